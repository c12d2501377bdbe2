//! Reads `Words(…)`, as far as that needs no rules and no other file.

use std::sync::Arc;

use crate::content::node::{Name, Node, Value};
use crate::content::{Override, ron};
use crate::diagnostic::{Error, Located, Result, Source};
use crate::scenario::plan::Written;
use crate::text::count;
use crate::words::{MAX_LETTERS, Objective, Spelling, Until, WordEvent, WordOutcome};

const LABEL: &str = "Words";
const FIELDS: [&str; 13] = [
    "rules",
    "seed",
    "secret",
    "dictionary",
    "length",
    "keeper",
    "guesser",
    "guesses",
    "until",
    "objective",
    "max_misses",
    "set",
    "expect",
];
const OUTCOMES: [(&str, WordOutcome); 4] = [
    ("Revealed", WordOutcome::Revealed),
    ("Determined", WordOutcome::Determined),
    ("Lost", WordOutcome::Lost),
    ("Unfinished", WordOutcome::Unfinished),
];
const MAX_COUNT: u64 = 1_000_000;
/// Each answer lists the misses so far, so a log grows with the square of this.
const MAX_GUESSES: usize = 2000;

#[derive(Clone)]
pub(in crate::scenario) struct WordPlan {
    /// The whole scenario.
    pub document: Node,
    pub secret: Option<Located<Spelling>>,
    /// A path, or a list of words.
    pub dictionary: Option<Node>,
    pub length: Option<Located<usize>>,
    pub keeper: Option<Name>,
    pub guesser: Option<Name>,
    pub guesses: Option<Vec<Located<String>>>,
    pub until: Until,
    pub objective: Objective,
    pub max_misses: Option<u32>,
    pub expected: Expected,
}

/// What a scenario expects of its first trial.
#[derive(Clone, Default)]
pub(in crate::scenario) struct Expected {
    outcome: Option<Located<WordOutcome>>,
    /// The guesses, and the misses.
    costs: [Option<Located<u32>>; 2],
}

pub(in crate::scenario) fn is_words(document: &Node) -> bool {
    matches!(&document.value, Value::Record { label: Some(label), .. } if label.eq_ignore_ascii_case(LABEL))
}

/// The same, also of a file that is too broken to parse.
pub(in crate::scenario) fn looks_like_words(source: &Arc<Source>) -> bool {
    let (text, label) = (source.text.to_ascii_lowercase(), LABEL.to_ascii_lowercase());
    let is_labelled = || text.contains(&format!("{label}("));
    text.contains(&label) && ron::parse(source).map_or_else(|_| is_labelled(), |document| is_words(&document))
}

fn whole(node: &Node, what: &str, least: u64) -> Result<u32> {
    node.whole(what, least..=MAX_COUNT).map(|number| number as u32)
}

fn guesses(list: &Node) -> Result<Vec<Located<String>>> {
    match list.list()?.get(MAX_GUESSES) {
        Some(extra) => {
            Err(extra.span.error(format!("a scenario may list at most {} guesses", count(MAX_GUESSES as u64))))
        }
        None => list.list()?.iter().map(Node::text).collect(),
    }
}

pub(super) fn word(text: &Located<String>) -> Result<Located<Spelling>> {
    let value = Spelling::read(&text.value).map_err(|error| error.at(&text.span))?;
    Ok(Located { value, span: text.span.clone() })
}

pub(in crate::scenario) fn read(document: &Node) -> Result<Written> {
    let fields = document.document(LABEL, &FIELDS)?;
    let mut written = Written::of_packs(fields.required("rules", "[\"a_pack\"]")?.names()?);
    written.seed = fields.optional("seed", |node| node.whole("seed", 0..=u64::MAX))?.unwrap_or(written.seed);
    written.overrides =
        fields.optional("set", |list| list.one_or_many().iter().map(Override::read).collect())?.unwrap_or_default();
    let untils = [("Revealed", Until::Revealed), ("Determined", Until::Determined)];
    let objectives = [("Guesses", Objective::Guesses), ("Misses", Objective::Misses)];
    written.words = Some(WordPlan {
        document: document.clone(),
        secret: fields.optional("secret", |node| word(&node.text()?))?,
        dictionary: fields.get("dictionary").cloned(),
        length: fields
            .optional("length", |node| Ok(node.located(node.whole("length", 1..=MAX_LETTERS as u64)? as usize)))?,
        keeper: fields.optional("keeper", Node::name)?,
        guesser: fields.optional("guesser", Node::name)?,
        guesses: fields.optional("guesses", guesses)?,
        until: fields.optional("until", |node| node.choice(&untils))?.unwrap_or_default(),
        objective: fields.optional("objective", |node| node.choice(&objectives))?.unwrap_or_default(),
        max_misses: fields.optional("max_misses", |node| whole(node, "max_misses", 1))?,
        expected: fields.optional("expect", Expected::read)?.unwrap_or_default(),
    });
    Ok(written)
}

impl Expected {
    fn read(node: &Node) -> Result<Self> {
        let fields = node.fields(&["outcome", "guesses", "misses"])?;
        let cost = |key| fields.optional(key, |node| Ok(node.located(whole(node, key, 0)?)));
        Ok(Self {
            outcome: fields.optional("outcome", |node| Ok(node.located(node.choice(&OUTCOMES)?)))?,
            costs: [cost("guesses")?, cost("misses")?],
        })
    }

    /// An error for each expectation that a game's last event fails.
    pub fn failures(&self, end: &WordEvent) -> Vec<Error> {
        let WordEvent::End { outcome, guesses, misses, .. } = end else { return Vec::new() };
        let wrong_outcome = self.outcome.iter().filter(|wanted| wanted.value != *outcome);
        let wrong_costs = self.costs.iter().zip([guesses, misses]);
        let wrong_costs = wrong_costs.filter_map(|(wanted, found)| {
            wanted.as_ref().filter(|wanted| wanted.value != *found).map(|wanted| (&wanted.span, found.to_string()))
        });
        let failures = wrong_outcome.map(|wanted| (&wanted.span, format!("{outcome:?}"))).chain(wrong_costs);
        failures.map(|(span, found)| span.error(format!("expected {}, but it is {found}", span.text()))).collect()
    }
}
