//! The small values of a study. Each keeps the words that gave it, for errors to quote and for saving.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::content::node::{Name, Node, Value};
use crate::content::{Override, Setting};
use crate::diagnostic::{Error, Located, Result, Span};
use crate::scenario::argument;

/// A number, or a percentage of 1.
pub(crate) fn parse_share(text: &str) -> Option<f64> {
    let share = match text.trim().strip_suffix('%') {
        // Dividing by 100 would round twice.
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.trim().parse(),
    };
    share.ok().filter(|share: &f64| share.is_finite())
}

/// A number that errors quote as if it had followed `flag`.
pub(super) fn after_flag<T: ToString>(flag: &str, value: T) -> Located<T> {
    Located { span: argument(flag, &value.to_string()).span, value }
}

fn rate(share: Option<f64>, written: &str, place: &Span) -> Result<f64> {
    let error =
        || place.error(format!("`{}` is not a rate from 0 to 1", written.trim())).help("write it like 0.6 or 60%");
    share.filter(|rate| (0.0..=1.0).contains(rate)).ok_or_else(error)
}

/// A win rate from 0 to 1. It is made from a number, or parsed from `0.6` or `60%`.
#[derive(Clone, Debug)]
pub struct Rate(pub(super) Located<f64>);

impl Rate {
    fn parse(text: &Located<String>) -> Result<Self> {
        Ok(Self(Located { value: rate(parse_share(&text.value), &text.value, &text.span)?, span: text.span.clone() }))
    }

    pub(super) fn read(node: &Node) -> Result<Self> {
        if let Value::Number(number) = node.value { Ok(Self(node.located(number))) } else { Self::parse(&node.text()?) }
    }

    pub(super) fn checked(&self) -> Result<f64> {
        rate(Some(self.0.value), &self.0.value.to_string(), &self.0.span)
    }
}

impl From<f64> for Rate {
    fn from(rate: f64) -> Self {
        Self(after_flag("--threshold", rate))
    }
}

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&argument("--threshold", text))
    }
}

pub(super) fn not_positive(key: &str, place: &Span) -> Error {
    place.error(format!("`{key}` must be a number above 0"))
}

/// How far a tuned figure may be from its target. It is made from a number, or parsed from `0.005` or `0.5%`.
#[derive(Clone, Debug)]
pub struct Tolerance(pub(super) Located<f64>);

impl Tolerance {
    fn parse(key: &str, text: &Located<String>) -> Result<Self> {
        let value = parse_share(&text.value).ok_or_else(|| not_positive(key, &text.span))?;
        Ok(Self(Located { value, span: text.span.clone() }))
    }

    pub(super) fn read(key: &str, node: &Node) -> Result<Self> {
        if let Value::Number(number) = node.value {
            Ok(Self(node.located(number)))
        } else {
            Self::parse(key, &node.text()?)
        }
    }

    /// Reads what follows `--even`.
    #[cfg(feature = "cli")]
    pub(crate) fn of_even(text: &str) -> Result<Self> {
        Self::parse("even", &argument("--even", text))
    }
}

impl From<f64> for Tolerance {
    fn from(tolerance: f64) -> Self {
        Self(after_flag("--tolerance", tolerance))
    }
}

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse("tolerance", &argument("--tolerance", text))
    }
}

const GOAL_SHAPES: &str = "write it like Hero=60% or rounds=8";

/// What to tune for. It can be parsed from `TEAM=RATE` or `rounds=N`, with `FIRST..LAST` along a sweep.
///
/// Among several targets, `SCENARIO:` may come first, and `LO..HI` is the range that meets it.
#[derive(Clone, Debug)]
pub struct Goal {
    /// `None` for the length of the fight.
    pub(crate) team: Option<Name>,
    /// One that comes before a team may be left in its name, because only the scenarios show where that begins.
    pub(crate) scenario: Option<Name>,
    pub(crate) ends: [f64; 2],
    pub(super) span: Span,
}

impl Goal {
    /// That a team wins so often, from 0 to 1.
    pub fn win_rate(team: &str, rate: f64) -> Self {
        Self::new(None, Some(team), [rate; 2])
    }

    /// That a fight lasts so many rounds on average.
    pub fn rounds(mean: f64) -> Self {
        Self::new(None, None, [mean; 2])
    }

    /// Moves evenly to `last` along the first axis of [`TuneQuestion::along`](super::TuneQuestion::along). Among
    /// several targets, it is met anywhere up to `last`.
    #[must_use]
    pub fn moving_to(self, last: f64) -> Self {
        Self::new(value_of(&self.scenario), value_of(&self.team), [self.ends[0], last])
    }

    /// In only one of several scenarios, which goes by its file's name without the ending.
    #[must_use]
    pub fn in_scenario(self, name: &str) -> Self {
        Self::new(Some(name), value_of(&self.team), self.ends)
    }

    fn new(scenario: Option<&str>, team: Option<&str>, ends @ [first, last]: [f64; 2]) -> Self {
        let rest = if first == last { String::new() } else { format!("..{last}") };
        let start = scenario.map(|name| format!("{name}:")).unwrap_or_default();
        let span = argument("--target", &format!("{start}{}={first}{rest}", team.unwrap_or("rounds"))).span;
        let [scenario, team] =
            [scenario, team].map(|name| Some(Located { value: name?.to_owned(), span: span.clone() }));
        Self { team, scenario, ends, span }
    }

    pub(super) fn parse(text: &Located<String>) -> Result<Self> {
        let span = text.span.clone();
        let (name, value) =
            text.value.rsplit_once('=').ok_or_else(|| span.error("expected TEAM=RATE").help(GOAL_SHAPES))?;
        let part = |text: &str| Located { value: text.trim().to_owned(), span: span.clone() };
        let scenario = name.rsplit_once(':').filter(|(_, last)| last.trim() == "rounds").map(|(first, _)| part(first));
        let team = (name.trim() != "rounds" && scenario.is_none()).then(|| part(name));
        let goal = Self { team, scenario, ends: [0.0; 2], span };
        let end =
            |text: &str| goal.end(if goal.team.is_some() { parse_share(text) } else { text.trim().parse().ok() }, text);
        let (first, last) = value.split_once("..").unwrap_or((value, value));
        Ok(Self { ends: [end(first)?, end(last)?], ..goal })
    }

    fn end(&self, number: Option<f64>, written: &str) -> Result<f64> {
        if self.team.is_some() {
            return rate(number, written, &self.span);
        }
        let error = || self.span.error(format!("`{written}` is not a number of rounds")).help(GOAL_SHAPES);
        number.filter(|rounds| rounds.is_finite() && *rounds >= 0.0).ok_or_else(error)
    }

    pub(super) fn check(&self) -> Result<()> {
        self.ends.iter().try_for_each(|&end| self.end(Some(end), &end.to_string()).map(drop))
    }
}

fn value_of(name: &Option<Name>) -> Option<&str> {
    name.as_ref().map(|name| name.value.as_str())
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&argument("--target", text))
    }
}

/// A value for every unit of a round robin. It can be parsed from `STAT=VALUE`.
#[derive(Clone, Debug)]
pub struct UnitValue {
    /// Its place is that of the whole.
    pub(super) stat: Name,
    setting: Setting,
}

impl UnitValue {
    /// A number for a stat, or a name for `from`, `type`, `moves` or `effects`.
    pub fn new(stat: &str, value: impl Into<Setting>) -> Self {
        let setting = value.into();
        Self { stat: Located { value: stat.to_owned(), ..argument("--with", &format!("{stat}={setting}")) }, setting }
    }

    pub(super) fn parse(text: &Located<String>) -> Result<Self> {
        let (stat, setting) = Override::parse_unit_field(text)?;
        Ok(Self { stat, setting })
    }

    pub(crate) fn for_unit(&self, unit: &Name) -> Override {
        Override::of_unit_field(unit, &self.stat, &self.setting)
    }
}

impl FromStr for UnitValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&argument("--with", text))
    }
}

/// What is picked. It can be parsed from the word that it displays as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pickable {
    /// Templates, for a team.
    Units,
    /// One unit's moves.
    Moves,
    /// One unit's starting effects, such as its equipment.
    Effects,
}

impl Pickable {
    pub(super) const NAMED: [(&str, Self); 3] =
        [("units", Self::Units), ("moves", Self::Moves), ("effects", Self::Effects)];
}

impl fmt::Display for Pickable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMED[*self as usize].0)
    }
}

impl FromStr for Pickable {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Node { span: argument("--of", text).span, value: Value::Text(text.to_owned()) }.choice(&Self::NAMED)
    }
}
