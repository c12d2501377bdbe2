//! Looks at a scenario's text, and adds to it, without loading its rules.

use std::path::{Path, PathBuf};

use super::save::quoted;
use super::words::plan::looks_like_words;
use super::{Further, Subject, campaign, candidates, word_lists_under};
use crate::battle::TeamPlayer;
use crate::content::node::{Name, Node, Value};
use crate::content::{Override, ron};
use crate::diagnostic::{Result, Source};
use crate::text::same_name;

/// What a scenario is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScenarioKind {
    /// One fight.
    Battle,
    /// A run of fights.
    Campaign,
    /// A word game.
    Words,
}

impl ScenarioKind {
    /// Judges by a scenario's text, which may have mistakes in it. One that is clearly neither of the others is a battle.
    pub fn of(text: &str) -> Self {
        let source = Source::new("scenario", text);
        if looks_like_words(&source) {
            Self::Words
        } else if ron::parse(&source).is_ok_and(|document| campaign::is_campaign(&document)) {
            Self::Campaign
        } else {
            Self::Battle
        }
    }
}

/// The files besides packs that a scenario leads to: its word list, and the further scenarios of its study.
pub fn files_named_by(scenario: &Path) -> Vec<PathBuf> {
    let study = Subject::read(scenario).ok().and_then(|subject| Some(subject.study()?.further(None)));
    let found = |further: &Further| candidates(&further.path()).find(|file| file.exists() && !file.is_dir());
    word_lists_under(&[scenario.to_owned()]).into_iter().chain(study.iter().flatten().filter_map(found)).collect()
}

/// The packs that a scenario's text names in its `rules`. There are none if it cannot be read.
pub fn packs_of_scenario(text: &str) -> Vec<String> {
    let Ok(document) = ron::parse(&Source::new("scenario", text)) else { return Vec::new() };
    let names = field(&document, "rules").into_iter().flat_map(|(_, list)| list.one_or_many());
    names.filter_map(|name| Some(name.text().ok()?.value)).collect()
}

fn field<'a>(document: &'a Node, wanted: &str) -> Option<(&'a Name, &'a Node)> {
    document.entries().ok()?.find(|(key, _)| same_name(&key.value, wanted)).map(|(key, node)| (key, node))
}

/// A scenario's text with these in its `set` and its `players`, in place of any there for the same path or team.
/// The rest of the text stays as it is. Errors call it `name`.
pub fn amend_scenario(name: &str, text: &str, overrides: &[Override], players: &[TeamPlayer]) -> Result<String> {
    let overrides = overrides.iter().map(|change| ("set", change.to_string()));
    let mut items = overrides.chain(players.iter().map(|given| ("players", given.to_string())));
    let text = items.try_fold(text.to_owned(), |text, (key, item)| with_item(name, text, key, &item))?;
    Subject::scenario(&Source::new(name, text.as_str()), None).map(|_| text)
}

/// Puts `NAME=VALUE` in the list under `key`.
fn with_item(name: &str, mut text: String, key: &str, item: &str) -> Result<String> {
    let document = ron::parse(&Source::new(name, text.as_str()))?;
    let subject = |item: &str| item.rsplit_once('=').map_or("", |(subject, _)| subject).trim().to_owned();
    let is_replaced = |old: &&Node| old.text().is_ok_and(|old| same_name(&subject(&old.value), &subject(item)));
    let after = |node: &Node| node.span.range.end..node.span.range.end;
    let item = quoted(item);
    let (range, new) = match field(&document, key).map(|(_, list)| (list, list.one_or_many())) {
        Some((_, items)) if let Some(old) = items.iter().rfind(is_replaced) => (old.span.range.clone(), item),
        Some((list, [.., last])) if matches!(list.value, Value::List(_)) => (after(last), format!(", {item}")),
        Some((list, [only])) => (list.span.range.clone(), format!("[{}, {item}]", only.span.text())),
        Some((list, _)) => (list.span.range.clone(), format!("[{item}]")),
        None => {
            let (first, _) =
                field(&document, "rules").ok_or_else(|| document.span.error("this scenario has no `rules`"))?;
            let (start, line) = (first.span.range.start, first.span.whole_line().range.start);
            let indent = Some(&text[line..start]).filter(|before| before.trim().is_empty());
            (start..start, format!("{key}: [{item}],{}", indent.map_or(" ".into(), |indent| format!("\n{indent}"))))
        }
    };
    text.replace_range(range, &new);
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::amend_scenario;

    #[test]
    fn an_item_replaces_its_namesake_or_joins_the_list() {
        let scenario = |fields: &str| format!("Battle({fields}rules: [\"a\"], units: [(name: \"A\"), (name: \"B\")])");
        for (before, after) in [
            ("", r#"set: ["params.x=2"], "#),
            ("set: [], ", r#"set: ["params.x=2"], "#),
            (r#"set: "params.y=1", "#, r#"set: ["params.y=1", "params.x=2"], "#),
            (r#"set: ["params.y=1" /* why */], "#, r#"set: ["params.y=1", "params.x=2" /* why */], "#),
            (r#"set: ["params.X = 1", "params.y=1"], "#, r#"set: ["params.x=2", "params.y=1"], "#),
        ] {
            let amended = amend_scenario("s", &scenario(before), &["params.x=2".parse().unwrap()], &[]);
            assert_eq!(amended.unwrap(), scenario(after));
        }
    }
}
