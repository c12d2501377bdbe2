//! What each kind of study asks, read and checked as far as that needs no rules.

use super::axis::{Axis, Interval, Values};
use crate::content::node::{Fields, Name, Node, Value};
use crate::content::{Override, Setting};
use crate::diagnostic::{Located, Result, Span};

pub(super) const KINDS: [&str; 5] = ["Sweep", "Matchups", "Builds", "Weights", "Tune"];
const DEFAULT_TRIALS: u64 = 10_000;
/// A weight is a small difference, and needs more.
const DEFAULT_PAIRS: u64 = 100_000;
const MAX_TRIALS: u64 = 1_000_000_000_000;
const DEFAULT_RATE_TOLERANCE: f64 = 0.005;
const DEFAULT_ROUNDS_TOLERANCE: f64 = 0.05;

#[derive(Clone)]
pub(crate) enum Question {
    Sweep(SweepPlan),
    Matchups(MatchupsPlan),
    Builds(BuildsPlan),
    Weights(WeightsPlan),
    Tune(TunePlan),
}

#[derive(Clone)]
pub(crate) struct SweepPlan {
    pub axes: Vec<Axis>,
    /// `None` for exact odds.
    pub trials: Option<u64>,
    pub team: Option<Name>,
    pub thresholds: Vec<f64>,
}

#[derive(Clone)]
pub(crate) struct MatchupsPlan {
    /// With none, the scenario's teams take part.
    pub templates: Vec<Name>,
    /// `STAT=VALUE`, for every unit.
    pub with: Vec<Located<String>>,
    pub trials: u64,
}

#[derive(Clone)]
pub(crate) struct BuildsPlan {
    pub unit: Option<Name>,
    pub stats: Vec<Name>,
    pub budget: Option<Located<f64>>,
    pub step: f64,
    /// Templates for the first enemy.
    pub against: Vec<Name>,
    /// Each cell of these is one more kind of enemy.
    pub axes: Vec<Axis>,
    pub trials: u64,
}

#[derive(Clone)]
pub(crate) struct WeightsPlan {
    pub unit: Option<Name>,
    pub stats: Vec<Name>,
    pub step: f64,
    pub trials: u64,
}

#[derive(Clone)]
pub(crate) struct TunePlan {
    pub paths: Override,
    pub range: Interval,
    pub target: Goal,
    pub tolerance: f64,
    pub along: Vec<Axis>,
    pub is_exact: bool,
}

impl TunePlan {
    /// The two ends of the range.
    pub fn ends(&self) -> Axis {
        let values = Values::List([self.range.low, self.range.high].map(Setting::Number).into());
        Axis { paths: self.paths.clone(), values, span: self.paths.targets[0].row.span.clone() }
    }
}

/// `TEAM=RATE` or `rounds=N`. Along a sweep, `FIRST..LAST` in place of the one number.
#[derive(Clone)]
pub(crate) struct Goal {
    /// `None` for the length of the fight.
    pub team: Option<Name>,
    pub ends: [f64; 2],
    pub span: Span,
}

/// A number, or a percentage of 1.
pub(crate) fn parse_share(text: &str) -> Option<f64> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.trim().parse(),
    };
    share.ok().filter(|share: &f64| share.is_finite())
}

pub(crate) fn parse_rate(text: &str, place: &Span) -> Result<f64> {
    let error = || place.error(format!("`{}` is not a rate from 0 to 1", text.trim())).help("write it like 0.6 or 60%");
    parse_share(text).filter(|rate| (0.0..=1.0).contains(rate)).ok_or_else(error)
}

/// A rate may be a number or text.
fn as_text(node: &Node) -> Result<String> {
    if let Value::Number(number) = node.value { Ok(number.to_string()) } else { Ok(node.text()?.value) }
}

impl Goal {
    pub fn parse(text: &Located<String>) -> Result<Self> {
        let (span, help) = (&text.span, "write it like Hero=60% or rounds=8");
        let (name, value) = text.value.rsplit_once('=').ok_or_else(|| span.error("expected TEAM=RATE").help(help))?;
        let team =
            Some(Located { value: name.trim().to_owned(), span: span.clone() }).filter(|name| name.value != "rounds");
        let end = |text: &str| match team {
            Some(_) => parse_rate(text, span),
            None => {
                let rounds = text.trim().parse().ok().filter(|rounds: &f64| rounds.is_finite() && *rounds >= 0.0);
                rounds.ok_or_else(|| span.error(format!("`{text}` is not a number of rounds")).help(help))
            }
        };
        let (first, last) = value.split_once("..").unwrap_or((value, value));
        Ok(Self { ends: [end(first)?, end(last)?], team, span: span.clone() })
    }
}

/// The fields that several kinds have.
struct Common<'a>(Fields<'a>);

impl Common<'_> {
    fn each<T>(&self, key: &str, read: impl Fn(&Node) -> Result<T>) -> Result<Vec<T>> {
        self.0.get(key).into_iter().flat_map(Node::one_or_many).map(read).collect()
    }

    fn axes(&self, key: &str) -> Result<Vec<Axis>> {
        self.each(key, |node| Axis::parse(&node.text()?))
    }

    fn trials(&self, default: u64) -> Result<u64> {
        Ok(self.0.optional("trials", |node| node.whole("trials", 1..=MAX_TRIALS))?.unwrap_or(default))
    }

    fn is_exact(&self) -> Result<bool> {
        Ok(self.0.optional("exact", Node::truth)?.unwrap_or_default())
    }

    fn positive(&self, key: &str, read: impl Fn(&Node) -> Result<Option<f64>>) -> Result<Option<f64>> {
        let error = |node: &Node| node.span.error(format!("`{key}` must be a number above 0"));
        self.0.optional(key, |node| read(node)?.filter(|number| *number > 0.0).ok_or_else(|| error(node)))
    }

    fn step(&self) -> Result<f64> {
        Ok(self.positive("step", |node| Ok(Some(node.number()?.value).filter(|step| step.is_finite())))?.unwrap_or(1.0))
    }

    fn vary(&self, whole: &Span) -> Result<Vec<Axis>> {
        let help = "give `--vary units.A.hp=10..20`, or `vary: [\"units.A.hp=10..20\"]` in the scenario's `study`";
        let axes = self.axes("vary")?;
        if axes.is_empty() { Err(whole.error("nothing is varied").help(help)) } else { Ok(axes) }
    }
}

impl Question {
    pub(super) fn read(kind: &str, node: &Node) -> Result<Self> {
        let fields = |known: &[&str]| node.fields(known).map(Common);
        Ok(match kind {
            "Sweep" => {
                let fields = fields(&["vary", "trials", "exact", "team", "threshold"])?;
                let thresholds = fields.each("threshold", |node| parse_rate(&as_text(node)?, &node.span))?;
                Self::Sweep(SweepPlan {
                    axes: fields.vary(&node.span)?,
                    trials: (!fields.is_exact()?).then_some(fields.trials(DEFAULT_TRIALS)?),
                    team: fields.0.optional("team", Node::name)?,
                    thresholds: if thresholds.is_empty() { vec![0.5] } else { thresholds },
                })
            }
            "Matchups" => {
                let fields = fields(&["templates", "with", "trials"])?;
                Self::Matchups(MatchupsPlan {
                    templates: fields.each("templates", Node::name)?,
                    with: fields.each("with", Node::text)?,
                    trials: fields.trials(DEFAULT_TRIALS)?,
                })
            }
            "Builds" => {
                let fields = fields(&["unit", "stats", "budget", "step", "against", "vary", "trials"])?;
                Self::Builds(BuildsPlan {
                    unit: fields.0.optional("unit", Node::name)?,
                    stats: fields.each("stats", Node::name)?,
                    budget: fields.0.optional("budget", Node::number)?,
                    step: fields.step()?,
                    against: fields.each("against", Node::name)?,
                    axes: fields.axes("vary")?,
                    trials: fields.trials(DEFAULT_TRIALS)?,
                })
            }
            "Weights" => {
                let fields = fields(&["unit", "stats", "step", "trials"])?;
                Self::Weights(WeightsPlan {
                    unit: fields.0.optional("unit", Node::name)?,
                    stats: fields.each("stats", Node::name)?,
                    step: fields.step()?,
                    trials: fields.trials(DEFAULT_PAIRS)?,
                })
            }
            _ => Self::Tune(tune(&fields(&["vary", "target", "tolerance", "along", "exact"])?, &node.span)?),
        })
    }

    /// Those that it steps along.
    pub fn axes(&self) -> &[Axis] {
        match self {
            Self::Sweep(SweepPlan { axes, .. })
            | Self::Builds(BuildsPlan { axes, .. })
            | Self::Tune(TunePlan { along: axes, .. }) => axes,
            Self::Matchups(_) | Self::Weights(_) => &[],
        }
    }

    /// The same question with at most so many trials, if it samples more and may be cut short.
    pub fn roughly(&self, most: u64) -> Option<Self> {
        let mut rough = self.clone();
        let trials = match &mut rough {
            Self::Sweep(plan) => plan.trials.as_mut()?,
            Self::Matchups(MatchupsPlan { trials, .. })
            | Self::Builds(BuildsPlan { trials, .. })
            | Self::Weights(WeightsPlan { trials, .. }) => trials,
            Self::Tune(_) => return None,
        };
        (std::mem::replace(trials, most) > most).then_some(rough)
    }
}

fn tune(fields: &Common<'_>, whole: &Span) -> Result<TunePlan> {
    let axes = fields.vary(whole)?;
    let [Axis { paths, values: Values::Range(range), .. }] = &axes[..] else {
        let error = axes[axes.len() - 1].span.error("`tune` searches one range of numbers");
        return Err(error.help("write PATH=LO..HI, and join paths that move together with commas"));
    };
    let missing = || whole.error("there is no target").help("give `--target TEAM=60%` or `--target rounds=8`");
    let target = Goal::parse(&fields.0.get("target").ok_or_else(missing)?.text()?)?;
    let along = fields.axes("along")?;
    if along.is_empty() && target.ends[0] != target.ends[1] {
        return Err(target.span.error("a target can change only along a sweep").help("add `--along PATH=LO..HI`"));
    }
    let default = if target.team.is_some() { DEFAULT_RATE_TOLERANCE } else { DEFAULT_ROUNDS_TOLERANCE };
    let tolerance = fields.positive("tolerance", |node| Ok(parse_share(&as_text(node)?)))?.unwrap_or(default);
    if let Some(node) = fields.0.get("tolerance").filter(|_| target.team.is_some() && tolerance >= 0.5) {
        return Err(node.span.error("this tolerance would let any rate pass").help("write one point as 1% or 0.01"));
    }
    Ok(TunePlan { paths: paths.clone(), range: *range, target, tolerance, along, is_exact: fields.is_exact()? })
}
