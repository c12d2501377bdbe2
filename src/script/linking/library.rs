//! Every script of a set of packs, and which definition each name means.
//!
//! A formula, or a function that a pack offers, means its last definition in load order. Any
//! other function is private to its pack, and a hook to its file.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Located, Problems, Span};
use crate::script::host::functions::{Declarations, Form};
use crate::script::limits::MAX_PARAMS;
use crate::script::site::Site;
use crate::script::syntax::tree::{CallSite, Definition, Script, Style};
use crate::script::types::{Hook, Type};
use crate::text::suggest;

/// The first format of packs that has hooks of its own.
pub(super) const OWN_HOOKS_SINCE: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// It may define the packs' own hooks.
    Owner,
    /// The host's formulas. Those of a later file replace those of an earlier one.
    Defaults,
    /// The host's helpers, which a pack sees unless it has its own.
    Prelude,
}

pub(crate) struct File {
    pub script: Script,
    /// Its pack's place in the load order.
    pub pack: usize,
    /// The hooks that the file may define. `None` for one at the top of its pack, which may
    /// define formulas, and whose constants the whole pack sees.
    pub hooks: Option<&'static [Hook]>,
    /// Its pack's. It sees no hook of a later format.
    pub format: u64,
    pub role: Role,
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
    pub(super) formulas: &'static [Hook],
    pub(super) own_names: Vec<String>,
    /// The definitions of each formula and offered function, in load order. Each is under the first
    /// format that sees it, so that an older pack can offer a function with a later formula's name.
    pub(super) replaceable: HashMap<(Signature, u64), Vec<FunctionId>>,
    prelude: HashMap<Signature, FunctionId>,
    /// By pack.
    private: HashMap<(usize, Signature), FunctionId>,
    /// By file.
    pub(super) hooks: HashMap<(usize, Signature), FunctionId>,
    /// By pack: the keys under which a map may hold a function, each with whether one surely does.
    pub(crate) members: HashSet<(usize, (String, bool))>,
}

impl Library {
    /// `files` are in load order. `offers` names functions, each with the pack that offers it.
    /// `own_names` are the hooks that the packs declare.
    pub fn link(
        files: Vec<File>,
        formulas: &'static [Hook],
        offers: &[(usize, Located<String>)],
        own_names: &[&str],
        problems: &mut Problems,
    ) -> Self {
        let members = files.iter().flat_map(|file| file.script.members.iter().map(|name| (file.pack, name.clone())));
        let (replaceable, prelude, private, hooks) = Default::default();
        let (members, own_names) = (members.collect(), own_names.iter().map(|&name| name.to_owned()).collect());
        let mut library = Self { members, files, formulas, own_names, replaceable, prelude, private, hooks };
        for id in library.named_functions().collect::<Vec<_>>() {
            let (file, definition) = (&library.files[id.file], library.definition(id));
            let signature = (definition.name.clone(), definition.params.len());
            let declared_in = |hooks: &[Hook]| {
                hooks.iter().any(|hook| hook.is(&signature.0, signature.1) && hook.since <= file.format)
            };
            let offered = offers.iter().any(|(pack, name)| *pack <= file.pack && name.value == signature.0);
            let (pack, role) = (file.pack, file.role);
            let is_own = signature.1 > 0 && library.own_names_in(id.file).any(|own| own == signature.0);
            if is_own || file.hooks.is_some_and(declared_in) {
                library.hooks.insert((id.file, signature), id);
                continue;
            }
            if file.hooks.is_none() && (offered || declared_in(formulas)) {
                library.replaceable.entry(library.chain_key(id.file, &signature)).or_default().push(id);
            }
            if role == Role::Prelude {
                library.prelude.insert(signature.clone(), id);
            }
            if let Some(first) = library.private.insert((pack, signature), id).filter(|_| role != Role::Defaults) {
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
        if problems.is_checking {
            library.check_later_hooks(problems);
        }
        library
    }

    fn formula_seen(&self, file: usize, (name, arity): &Signature) -> Option<&Hook> {
        self.formulas.iter().find(|hook| hook.is(name, *arity) && hook.since <= self.files[file].format)
    }

    fn chain_key(&self, file: usize, signature: &Signature) -> (Signature, u64) {
        (signature.clone(), self.formula_seen(file, signature).map_or(1, |hook| hook.since))
    }

    /// The packs' own hooks that a file may define.
    pub(super) fn own_names_in(&self, file: usize) -> impl Iterator<Item = &str> {
        let File { role, format, .. } = self.files[file];
        let names = if role == Role::Owner && format >= OWN_HOOKS_SINCE { &self.own_names[..] } else { &[] };
        names.iter().map(String::as_str)
    }

    /// A file's definitions of the packs' own hooks.
    pub(in crate::script) fn own_hooks(&self, file: usize) -> impl Iterator<Item = FunctionId> {
        let ids = (0..self.files[file].script.functions.len()).map(move |index| FunctionId { file, index });
        ids.filter(move |&id| {
            let Definition { name, params, is_closure, .. } = self.definition(id);
            !is_closure && !params.is_empty() && self.own_names_in(file).any(|own| own == name)
        })
    }

    /// Whether a file is the host's, which no user can open.
    pub fn is_built_in(&self, file: usize) -> bool {
        matches!(self.files[file].role, Role::Defaults | Role::Prelude)
    }

    /// Where to report what goes wrong at `site`, given the last call from a pack to the host's scripts.
    pub(in crate::script) fn blamed(&self, site: Site, caller: Option<Site>) -> Site {
        caller.filter(|_| self.is_built_in(site.file())).unwrap_or(site)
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
        let file = &self.files[id.file];
        let mut hooks = file.hooks.unwrap_or(self.formulas).iter().filter(|hook| hook.since <= file.format);
        hooks.any(|hook| hook.name == self.definition(id).name && hook.returns == Type::Nothing)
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
        self.replaceable
            .get(&((formula.name.to_owned(), formula.params.len()), formula.since))
            .map_or(&[], Vec::as_slice)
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

    pub fn replaceable_names(&self, file: usize) -> impl Iterator<Item = &str> {
        let seen = self.replaceable.keys().filter(move |(_, since)| *since <= self.files[file].format);
        seen.map(|((name, _), _)| name.as_str())
    }

    pub fn hook(&self, file: usize, hook: &Hook) -> Option<FunctionId> {
        let found = self.hooks.get(&(file, (hook.name.to_owned(), hook.params.len())));
        found.copied().filter(|_| hook.since <= self.files[file].format)
    }

    /// Whether a file has a hook of this name.
    pub fn is_hook(&self, file: usize, name: &str) -> bool {
        let File { hooks, format, .. } = self.files[file];
        hooks.unwrap_or_default().iter().any(|hook| hook.name == name && hook.since <= format)
            || self.own_names_in(file).any(|own| own == name)
    }

    /// The function that `name(…)` means in a file.
    pub fn lookup(&self, file: usize, name: &str, arity: usize) -> Option<FunctionId> {
        self.lookup_in_packs(file, name, arity).or_else(|| self.prelude.get(&(name.to_owned(), arity)).copied())
    }

    fn lookup_in_packs(&self, file: usize, name: &str, arity: usize) -> Option<FunctionId> {
        let signature = (name.to_owned(), arity);
        let own = self.private.get(&(self.files[file].pack, signature.clone()));
        // What a pack offers must not change what the host's scripts mean.
        let is_open = !self.is_built_in(file) || self.formula_seen(file, &signature).is_some();
        let shared = self.replaceable.get(&self.chain_key(file, &signature));
        let shared = shared.filter(|chain| is_open && own.is_none_or(|own| chain.contains(own)));
        self.hooks.get(&(file, signature)).or(shared.and_then(|chain| chain.last())).or(own).copied()
    }

    /// The function that a name alone means, when it is passed as a value.
    pub fn lookup_any_arity(&self, file: usize, name: &str) -> Option<FunctionId> {
        let in_packs = (0..=MAX_PARAMS).find_map(|arity| self.lookup_in_packs(file, name, arity));
        in_packs.or_else(|| self.prelude.iter().filter(|((own, _), _)| own == name).map(|(_, id)| *id).min())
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
                let chain = self.replaceable.get(&self.chain_key(file, &(call.name.clone(), call.arity)))?;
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
}
