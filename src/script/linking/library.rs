//! Every script of a set of packs, and which definition each name means.
//!
//! A formula, or a function that a pack offers, means its last definition in load order. Any
//! other function is private to its pack, and a hook to its file.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Error, Located, Problems, Span};
use crate::script::host::functions::{Declarations, Form};
use crate::script::limits::MAX_PARAMS;
use crate::script::site::Site;
use crate::script::syntax::tree::{CallSite, Definition, Script, Style};
use crate::script::types::{Hook, Type};
use crate::text::{nearest, suggest};

pub(crate) struct File {
    pub script: Script,
    /// Its pack's place in the load order.
    pub pack: usize,
    /// The hooks that the file may define. `None` for one at the top of its pack, which may
    /// define formulas, and whose constants the whole pack sees.
    pub hooks: Option<&'static [Hook]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FunctionId {
    pub file: usize,
    pub index: usize,
}

/// A function's name and its number of parameters.
type Signature = (String, usize);

pub(crate) struct Library {
    pub files: Vec<File>,
    formulas: &'static [Hook],
    /// The definitions of each formula and offered function, in load order.
    replaceable: HashMap<Signature, Vec<FunctionId>>,
    /// By pack.
    private: HashMap<(usize, Signature), FunctionId>,
    /// By file.
    hooks: HashMap<(usize, Signature), FunctionId>,
    /// By pack: the keys under which a map may hold a function, each with whether one surely does.
    pub(crate) members: HashSet<(usize, (String, bool))>,
}

impl Library {
    /// `files` are in load order. `offers` names functions, each with the pack that offers it.
    pub fn link(
        files: Vec<File>,
        formulas: &'static [Hook],
        offers: &[(usize, Located<String>)],
        problems: &mut Problems,
    ) -> Self {
        let members = files.iter().flat_map(|file| file.script.members.iter().map(|name| (file.pack, name.clone())));
        let (replaceable, private, hooks) = Default::default();
        let mut library = Self { members: members.collect(), files, formulas, replaceable, private, hooks };
        for id in library.named_functions().collect::<Vec<_>>() {
            let (file, definition) = (&library.files[id.file], library.definition(id));
            let signature = (definition.name.clone(), definition.params.len());
            let declared_in =
                |hooks: &[Hook]| hooks.iter().any(|hook| (hook.name, hook.params.len()) == (&signature.0, signature.1));
            let offered = offers.iter().any(|(pack, name)| *pack <= file.pack && name.value == signature.0);
            let pack = file.pack;
            if file.hooks.is_some_and(declared_in) {
                library.hooks.insert((id.file, signature), id);
                continue;
            }
            if file.hooks.is_none() && (offered || declared_in(formulas)) {
                library.replaceable.entry(signature.clone()).or_default().push(id);
            }
            if let Some(first) = library.private.insert((pack, signature), id) {
                let message = format!("`{}` is defined twice in one pack", library.definition(id).name);
                let error = library.name_span(id).error(message).also(&library.name_span(first), "first defined here");
                problems.error(error.help("remove or rename one of them"));
            }
        }
        for (pack, name) in offers {
            let in_pack = library.named_functions().filter(|id| library.files[id.file].pack == *pack);
            let defined: Vec<&str> = in_pack
                .filter(|id| library.files[id.file].hooks.is_none())
                .map(|id| library.definition(id).name.as_str())
                .collect();
            if !defined.contains(&name.value.as_str()) && !library.is_in_doubt(&name.value) {
                let error = name.span.error(format!("the pack offers `{}`, but does not define it", name.value));
                problems.error(error.help(suggest(&name.value, defined)));
            }
        }
        library
    }

    /// Whether a file that did not parse has the name in it, and so may define or use it.
    pub fn is_in_doubt(&self, name: &str) -> bool {
        let texts = self.files.iter().filter_map(|file| file.script.unparsed.as_ref());
        texts.flat_map(|source| source.text.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|word| word == name)
    }

    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        let ids = |(file, contents): (usize, &File)| {
            (0..contents.script.functions.len()).map(move |index| FunctionId { file, index })
        };
        self.files.iter().enumerate().flat_map(ids)
    }

    /// Every function but the closures.
    pub fn named_functions(&self) -> impl Iterator<Item = FunctionId> {
        self.functions().filter(|&id| !self.definition(id).is_closure)
    }

    pub fn definition(&self, id: FunctionId) -> &Definition {
        &self.files[id.file].script.functions[id.index]
    }

    /// Whether a function is a hook that the host takes no value from.
    pub fn is_value_ignored(&self, id: FunctionId) -> bool {
        let hooks = self.files[id.file].hooks.unwrap_or(self.formulas);
        hooks.iter().any(|hook| hook.name == self.definition(id).name && hook.returns == Type::Nothing)
    }

    pub fn site(&self, id: FunctionId) -> Site {
        Site::new(id.file, self.definition(id).at)
    }

    pub fn span(&self, site: Site) -> Span {
        self.files[site.file()].script.source.token_at(site.offset())
    }

    pub fn name_span(&self, id: FunctionId) -> Span {
        self.span(self.site(id))
    }

    /// The definitions of a formula, in load order.
    pub fn formula(&self, formula: &Hook) -> &[FunctionId] {
        self.replaceable.get(&(formula.name.to_owned(), formula.params.len())).map_or(&[], Vec::as_slice)
    }

    /// Each formula and offered function, with its definitions in load order.
    pub fn chains(&self) -> impl Iterator<Item = &[FunctionId]> {
        self.replaceable.values().map(Vec::as_slice)
    }

    /// Whether a definition's pack calls the one that it replaces.
    pub fn wraps(&self, id: FunctionId) -> bool {
        let calls =
            self.files.iter().filter(|file| file.pack == self.files[id.file].pack).flat_map(|file| &file.script.calls);
        calls.filter(|call| matches!(call.style, Style::Previous(_))).any(|call| call.name == self.definition(id).name)
    }

    /// Each definition that no longer runs, with the one that took its place.
    pub fn replacements(&self) -> impl Iterator<Item = (FunctionId, FunctionId)> {
        self.chains()
            .flat_map(|chain| chain.windows(2))
            .map(|pair| (pair[0], pair[1]))
            .filter(|&(_, new)| !self.wraps(new))
    }

    pub fn replaceable_names(&self) -> impl Iterator<Item = &str> {
        self.replaceable.keys().map(|(name, _)| name.as_str())
    }

    pub fn hook(&self, file: usize, hook: &Hook) -> Option<FunctionId> {
        self.hooks.get(&(file, (hook.name.to_owned(), hook.params.len()))).copied()
    }

    /// Whether a file has a hook of this name.
    pub fn is_hook(&self, file: usize, name: &str) -> bool {
        self.files[file].hooks.unwrap_or_default().iter().any(|hook| hook.name == name)
    }

    /// The function that `name(…)` means in a file.
    pub fn lookup(&self, file: usize, name: &str, arity: usize) -> Option<FunctionId> {
        let signature = (name.to_owned(), arity);
        let own = self.private.get(&(self.files[file].pack, signature.clone()));
        let shared = self.replaceable.get(&signature).filter(|chain| own.is_none_or(|own| chain.contains(own)));
        self.hooks.get(&(file, signature)).or(shared.and_then(|chain| chain.last())).or(own).copied()
    }

    /// The function that a name alone means, when it is passed as a value.
    pub fn lookup_any_arity(&self, file: usize, name: &str) -> Option<FunctionId> {
        (0..=MAX_PARAMS).find_map(|arity| self.lookup(file, name, arity))
    }

    /// The script function that a call means, or `None` if it is not a call to one.
    pub fn resolve(&self, file: usize, call: &CallSite, host: &Declarations) -> Option<FunctionId> {
        match call.style {
            Style::Method
                if host
                    .named(Form::Function, &call.name)
                    .any(|method| method.params.len() == call.arity + 1 && !method.is_late) =>
            {
                None
            }
            Style::Method => self.lookup(file, &call.name, call.arity).filter(|&id| self.definition(id).uses_this),
            Style::Function => self.lookup(file, &call.name, call.arity),
            Style::Previous(_) => {
                let chain = self.replaceable.get(&(call.name.clone(), call.arity))?;
                chain.iter().rev().find(|id| self.files[id.file].pack < self.files[file].pack).copied()
            }
        }
    }

    /// The functions that a file can call by name.
    pub fn visible(&self, file: usize) -> impl Iterator<Item = FunctionId> {
        self.named_functions().filter(move |&id| {
            let definition = self.definition(id);
            self.lookup(file, &definition.name, definition.params.len()) == Some(id)
        })
    }

    /// Reports functions that were meant as hooks or formulas, but that nothing would ever call.
    pub fn check_unused(&self, all_hooks: &[(&str, &[Hook])], problems: &mut Problems) {
        let called: HashSet<(usize, &str)> = self
            .files
            .iter()
            .flat_map(|file| file.script.calls.iter().map(|call| (file.pack, call.name.as_str())))
            .collect();
        let bound: HashSet<&FunctionId> = self.hooks.values().chain(self.replaceable.values().flatten()).collect();
        for id in self.named_functions().filter(|id| !bound.contains(id)) {
            let (file, name) = (&self.files[id.file], self.definition(id).name.as_str());
            if called.contains(&(file.pack, name)) || self.is_in_doubt(name) {
                continue;
            }
            let expected = file.hooks.unwrap_or(self.formulas);
            let error = |message: String| -> Error { self.name_span(id).error(message) };
            let replaced =
                self.replaceable.iter().filter(|((offered, _), _)| offered == name).map(|((_, arity), _)| arity).min();
            if let Some(hook) = expected.iter().find(|hook| hook.name == name) {
                let message = format!("`{name}` has the wrong number of parameters");
                problems.error(error(message).help(format!("write `fn {}`", hook.signature())));
            } else if let Some((place, _)) =
                all_hooks.iter().find(|(_, hooks)| hooks.iter().any(|hook| hook.name == name))
            {
                problems.error(
                    error(format!("`{name}` is never called from this file")).help(format!("move it to {place}")),
                );
            } else if let Some(near) = nearest(name, expected.iter().map(|hook| hook.name)) {
                problems.error(
                    error(format!("`{name}` is not a hook, and nothing calls it"))
                        .help(format!("did you mean `{near}`?")),
                );
            } else if let Some(arity) = replaced {
                problems.warn(
                    error(format!("nothing calls this `{name}`"))
                        .help(format!("the one it would replace has {arity} parameters")),
                );
            } else if file.hooks.is_some() {
                let help = suggest(name, expected.iter().map(|hook| hook.name));
                problems.warn(error(format!("`{name}` is not a hook, and nothing calls it")).help(help));
            }
        }
    }
}
