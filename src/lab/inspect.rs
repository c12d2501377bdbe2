//! Questions that play no trials: what a formula gives, where values come from, and how a turn was worked out.

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::Lab;
use crate::battle::Evaluation;
use crate::content::node::Name;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::scenario::{Origin, argument, evaluate};
use crate::text::{name_key, suggest};

/// One formula, and the units to call it on.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct EvalQuestion {
    formula: Name,
    units: Vec<Name>,
    used: Option<Name>,
}

impl EvalQuestion {
    /// The formula is `damage`, `initiative`, `choose_move` or `choose_target`. Each unit is the scenario's, or a template.
    pub fn new(formula: &str, units: &[&str]) -> Self {
        Self {
            formula: argument("eval", formula),
            units: units.iter().map(|unit| argument("eval", unit)).collect(),
            used: None,
        }
    }

    /// Uses this move, and not the first unit's first.
    pub fn using(self, name: &str) -> Self {
        Self { used: Some(argument("--move", name)), ..self }
    }
}

/// The answer to an [`EvalQuestion`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Evaluated {
    /// What the formula can give.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// Of the rules, and of the units that were named.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// One value of the merged rules, and where it comes from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleValue {
    /// As an override writes it, where one can set it.
    pub path: String,
    /// The value.
    pub value: Json,
    /// The name of its file.
    pub file: String,
    /// Its line, counted from 1.
    pub line: usize,
    /// In a workbook, its sheet and its cell.
    pub cell: Option<String>,
}

/// The merged rules.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleValues {
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// Section by section.
    pub values: Vec<RuleValue>,
}

impl Serialize for RuleValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = |RuleValue { path, value, file, line, .. }: &RuleValue| json!({"path": path, "value": value, "file": file, "line": line});
        json!({"rules_hash": self.rules_hash, "values": self.values.iter().map(entry).collect::<Vec<_>>()})
            .serialize(serializer)
    }
}

/// What one hook compiles to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The name of its file.
    pub file: String,
    /// The line that it starts on.
    pub line: usize,
    /// For people to read. Its form may change.
    pub code: String,
}

/// What a step of the working is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepKind {
    /// A turn begins.
    Turn,
    /// A line of the log.
    Event,
    /// An effect changes an amount.
    Effect,
    /// A script's function is called.
    Function,
    /// A variable is set.
    Variable,
    /// A param is read.
    Param,
    /// A field of a unit or a move is read.
    Read,
    /// A built-in function is called.
    Call,
    /// An entry of the type chart is read.
    Chart,
    /// A remark on the step before.
    Note,
}

/// One line of the working.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What it is.
    pub kind: StepKind,
    /// How many calls it is inside.
    pub depth: usize,
    /// What happened.
    pub text: String,
    /// What that gave.
    pub value: Option<String>,
    /// The name of the file that did it.
    pub file: Option<String>,
    /// The line there.
    pub line: Option<usize>,
    /// The pack that has the file.
    pub pack: Option<String>,
}

/// How every number in a turn or a round was worked out, from [`Lab::explain`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explained {
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// The trial that was played.
    pub trial: u64,
    /// The round that the steps are in.
    pub round: u64,
    /// In order.
    pub steps: Vec<Step>,
    /// The error that cut them short, if one did.
    pub failure: Option<Error>,
    /// Of the rules and the units.
    pub warnings: Vec<Diagnostic>,
}

impl Serialize for Explained {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"rules_hash": self.rules_hash, "trial": self.trial, "round": self.round, "steps": self.steps})
            .serialize(serializer)
    }
}

impl Lab {
    /// Calls one formula outside a battle, for every way that its dice can fall.
    pub fn eval(&self, question: &EvalQuestion) -> Result<Evaluated> {
        let EvalQuestion { formula, units, used } = question;
        let (evaluation, warnings) = evaluate(&self.variants, formula, units, used.as_ref())?;
        Ok(Evaluated { evaluation, warnings })
    }

    /// The merged values whose paths start with `prefix`, which may be empty.
    pub fn rules(&self, prefix: &str) -> Result<RuleValues> {
        let (loaded, prefix) = (&self.variants.loaded, name_key(prefix));
        let origins = loaded.origins();
        let value = |Origin { path, value, span }: &Origin| RuleValue {
            path: path.clone(),
            value: value.clone(),
            file: span.source.name.clone(),
            line: span.line(),
            cell: span.cell(),
        };
        let values: Vec<_> =
            origins.iter().filter(|origin| name_key(&origin.path).starts_with(&prefix)).map(value).collect();
        if values.is_empty() {
            let sections = origins.iter().filter_map(|origin| origin.path.split('.').next());
            return Err(Error::new(format!("no path starts with `{prefix}`")).help(suggest(&prefix, sections)));
        }
        Ok(RuleValues { rules_hash: loaded.rules.hash().to_owned(), values })
    }

    /// What each hook of this name compiles to.
    pub fn listings(&self, hook: &str) -> Result<Vec<Listing>> {
        let (wanted, others): (Vec<_>, Vec<_>) =
            self.variants.loaded.rules.listings().partition(|(name, ..)| *name == hook);
        if wanted.is_empty() {
            let help = suggest(hook, others.iter().map(|(name, ..)| *name));
            return Err(Error::new(format!("no hook called `{hook}` compiles here")).help(help));
        }
        Ok(wanted
            .into_iter()
            .map(|(_, span, code)| Listing { file: span.source.name.clone(), line: span.line(), code })
            .collect())
    }
}
