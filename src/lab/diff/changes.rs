//! What differs between two versions of the rules.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;
use similar::{ChangeTag, TextDiff};

use crate::scenario::{Loaded, Origin};

/// The sections of `turnwright rules` that stand for scripts, whose text is compared instead.
const SCRIPT_SECTIONS: [&str; 3] = ["formulas.", "effects.", "move_scripts."];

/// A value that differs between two versions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ValueChange {
    /// As `turnwright rules` gives it.
    pub path: String,
    /// Null where there is none.
    pub before: Json,
    /// The same for the later version.
    pub after: Json,
}

/// A script that differs between two versions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScriptChange {
    /// The pack, and the file in it.
    pub file: String,
    /// The functions that have a changed line.
    pub functions: Vec<String>,
    /// A unified diff.
    pub diff: String,
}

/// For each key of either map whose value is not the same in both: the key and its values.
fn differing<T: PartialEq + Default>(
    mut before: BTreeMap<String, T>,
    after: BTreeMap<String, T>,
) -> Vec<(String, T, T)> {
    let mut pairs: Vec<_> =
        after.into_iter().map(|(key, new)| (before.remove(&key).unwrap_or_default(), key, new)).collect();
    pairs.extend(before.into_iter().map(|(key, old)| (old, key, T::default())));
    pairs.into_iter().filter(|(old, _, new)| old != new).map(|(old, key, new)| (key, old, new)).collect()
}

fn is_script(origin: &Origin) -> bool {
    // An effect may also be a row of a table, or be set by an override.
    let is_data = origin.path.starts_with("effects.") && !origin.span.source.name.to_lowercase().ends_with(".rhai");
    !is_data && SCRIPT_SECTIONS.iter().any(|section| origin.path.starts_with(section))
}

pub(super) fn values(versions: [&Loaded; 2]) -> Vec<ValueChange> {
    let [before, after] = versions.map(|loaded| {
        let origins = loaded.origins().into_iter();
        let data = origins.filter(|origin| !is_script(origin));
        data.map(|origin| (origin.path, origin.value)).chain(loaded.battle_settings()).collect()
    });
    differing(before, after).into_iter().map(|(path, before, after)| ValueChange { path, before, after }).collect()
}

pub(super) fn scripts(versions: [&Loaded; 2]) -> Vec<ScriptChange> {
    let [before, after] = versions.map(|Loaded { content, .. }| {
        let texts = content.scripts.iter().map(|script| {
            let folder = script.folder.map(|folder| format!("{folder}/")).unwrap_or_default();
            let file = format!("{}/{folder}{}.rhai", content.packs[script.pack].name, script.name.value);
            (file, format!("{}\n", script.source.text.trim_end()))
        });
        texts.collect()
    });
    let change = |(file, before, after): (String, String, String)| {
        let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(5)).diff_lines(&before, &after);
        let (mut functions, mut within) = (Vec::<String>::new(), None);
        for line in diff.iter_all_changes() {
            let defined = line.value().strip_prefix("fn ").and_then(|rest| rest.split('(').next());
            within = defined.map(str::trim).or(within);
            if let Some(name) =
                within.filter(|name| line.tag() != ChangeTag::Equal && !functions.iter().any(|own| own == name))
            {
                functions.push(name.to_owned());
            }
            within = within.filter(|_| !line.value().starts_with('}'));
        }
        ScriptChange { file, functions, diff: diff.unified_diff().context_radius(2).to_string() }
    };
    differing(before, after).into_iter().map(change).collect()
}
