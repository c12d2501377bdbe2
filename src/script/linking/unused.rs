//! Functions that look like hooks, but that the host would never call.

use std::collections::HashSet;

use super::library::{FunctionId, Library, OWN_HOOKS_SINCE, Role};
use crate::diagnostic::{Error, Problems};
use crate::script::types::Hook;
use crate::text::{nearest, suggest};

impl Library {
    /// Warns of the functions that a later format would take for hooks.
    pub(super) fn check_later_hooks(&self, problems: &mut Problems) {
        for id in self.named_functions() {
            let (file, definition) = (&self.files[id.file], self.definition(id));
            let (name, arity) = (definition.name.as_str(), definition.params.len());
            let hook = file.hooks.unwrap_or(self.formulas).iter().find(|hook| hook.is(name, arity));
            let is_own = file.role == Role::Owner && arity > 0 && self.own_names.iter().any(|own| own == name);
            let since = hook.map(|hook| hook.since).or(is_own.then_some(OWN_HOOKS_SINCE));
            if let Some(since) = since.filter(|&since| since > file.format) {
                let what = if file.hooks.is_some() { "a hook" } else { "a formula" };
                let message = format!(
                    "`{name}` is only this pack's helper, but format {since} would make it {what} that the host calls"
                );
                let help = format!("to opt in, write `format: {since}` in pack.ron; to keep it a helper, rename it");
                problems.warn(self.name_span(id).error(message).help(help));
            }
        }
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
            if called.contains(&(file.pack, name)) || self.is_in_doubt(name) || self.is_built_in(id.file) {
                continue;
            }
            let expected = || file.hooks.unwrap_or(self.formulas).iter().filter(|hook| hook.since <= file.format);
            let names = || expected().map(|hook| hook.name).chain(self.own_names_in(id.file));
            let is_own = file.format >= OWN_HOOKS_SINCE && self.own_names.iter().any(|own| own == name);
            let has_it = |hooks: &[Hook]| hooks.iter().any(|hook| hook.name == name && hook.since <= file.format);
            let error = |message: String| -> Error { self.name_span(id).error(message) };
            let namesakes =
                self.replaceable.keys().filter(|((offered, _), since)| offered == name && *since <= file.format);
            let replaced = namesakes.map(|((_, arity), _)| arity).min();
            if let Some(hook) = expected().find(|hook| hook.name == name) {
                let message = format!("`{name}` has the wrong number of parameters");
                problems.error(error(message).help(format!("write `fn {}`", hook.signature())));
            } else if is_own && file.role == Role::Owner {
                let message = format!("`{name}` has the wrong number of parameters");
                problems.error(error(message).help("its first is the one that the hook is called on"));
            } else if is_own {
                let message = format!("`{name}` is never called from this file");
                problems
                    .error(error(message).help("a pack's own hooks are called only in its effects: move it to one"));
            } else if let Some((place, _)) = all_hooks.iter().find(|(_, hooks)| has_it(hooks)) {
                problems.error(
                    error(format!("`{name}` is never called from this file")).help(format!("move it to {place}")),
                );
            } else if let Some(near) = nearest(name, names()) {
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
                let help = suggest(name, names());
                problems.warn(error(format!("`{name}` is not a hook, and nothing calls it")).help(help));
            }
        }
    }
}
