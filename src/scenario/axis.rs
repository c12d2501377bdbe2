//! `PATH=LO..HI[:STEP]` and `PATH=A,B,C`: the values that a study gives a path.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::argument;
use crate::battle::Player;
use crate::content::node::Name;
use crate::content::{Content, Override, Setting, Target, split_paths, starts_path};
use crate::diagnostic::{Error, Located, Result, Span};
use crate::text::{count, name_key, same_name};

pub(crate) const MAX_CELLS: usize = 100_000;
const SHAPES: &str = "write a range such as 1..50 or 0..1:0.1, or a list such as 1,2,5";

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
}

impl std::fmt::Display for Interval {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}..{}", self.low, self.high)?;
        self.step.map_or(Ok(()), |step| write!(f, ":{step}"))
    }
}

impl Interval {
    /// How many steps fit. A step is 1 unless it is given.
    pub fn steps(&self) -> f64 {
        ((self.high - self.low) / self.step.unwrap_or(1.0) + 1e-9).floor()
    }

    /// With no more decimals than were written, so that three steps of 0.1 make 0.3.
    pub fn after(&self, steps: f64) -> f64 {
        let step = self.step.unwrap_or(1.0);
        let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let (value, decimals) = (self.low + steps * step, decimals(self.low).max(decimals(step)));
        format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Values {
    Range(Interval),
    List(Vec<Setting>),
    /// `*`: every template, type or move.
    All,
}

impl Values {
    pub fn numbers(text: &str, place: &Span) -> Result<Self> {
        let number = |text: &str| {
            let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| place.error(format!("`{}` is not a number", text.trim())).help(SHAPES))
        };
        let Some((low, rest)) = text.split_once("..") else {
            return text
                .split(',')
                .map(|item| number(item).map(Setting::Number))
                .collect::<Result<_>>()
                .map(Self::List);
        };
        if rest.starts_with('.') {
            return Err(place.error("a range has two dots").help(SHAPES));
        }
        let (high, step) = rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
        let (low, high, step) = (number(low)?, number(high.trim_start_matches('='))?, step.map(number).transpose()?);
        Self::range(Interval { low, high, step }, place)
    }

    pub fn range(range @ Interval { low, high, step }: Interval, place: &Span) -> Result<Self> {
        if low > high || !(high - low).is_finite() {
            return Err(place.error(format!("cannot go from {low:?} up to {high:?}")).help("put the lower end first"));
        }
        if step.is_some_and(|step| !(step > 0.0 && step.is_finite())) {
            return Err(place.error("a step must be above 0").help(SHAPES));
        }
        Ok(Self::Range(range))
    }

    /// `all` is what `*` stands for.
    pub fn list<'a>(&self, all: impl Iterator<Item = &'a str>, place: &Span) -> Result<Vec<Setting>> {
        match self {
            Self::Range(range) if range.steps() >= MAX_CELLS as f64 => Err(too_many_cells().at(place)),
            Self::Range(range) => {
                Ok((0..=range.steps() as u32).map(|steps| Setting::Number(range.after(steps.into()))).collect())
            }
            Self::List(settings) => Ok(settings.clone()),
            Self::All => {
                let names: Vec<Setting> = all.map(|name| Setting::Name(name.to_owned())).collect();
                let none = || place.error("`*` stands for nothing here").help("list the names, with commas between");
                if names.is_empty() { Err(none()) } else { Ok(names) }
            }
        }
    }
}

fn too_many_cells() -> Error {
    Error::new(format!("a study may have at most {} cells", count(MAX_CELLS as u64)))
        .help("take a larger step, as in 1..1000:50, or vary fewer things at once")
}

/// Paths that move together, and their values. It can be parsed from `PATH=LO..HI[:STEP]`, `PATH=A,B,C` or `PATH=*`.
///
/// A path is written as for an [`Override`].
#[derive(Clone, Debug)]
pub struct Axis {
    pub(crate) paths: Override,
    pub(crate) values: Values,
    pub(crate) span: Span,
    /// The one scenario of several that it is for, as in `boss:units.Ogre.hp`.
    pub(crate) scenario: Option<Name>,
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&argument("--vary", text))
    }
}

impl Axis {
    /// The numbers of a range. With no `step`, a sweep takes steps of 1 and `tune` tries any number.
    pub fn range(paths: &[&str], range: RangeInclusive<f64>, step: Option<f64>) -> Result<Self> {
        let range = Interval { low: *range.start(), high: *range.end(), step };
        let axis = Self::given(paths, Values::Range(range), &range.to_string())?;
        Values::range(range, &axis.span).map(|_| axis)
    }

    /// These numbers or names, in this order.
    pub fn list(paths: &[&str], values: impl IntoIterator<Item = impl Into<Setting>>) -> Result<Self> {
        Self::of_settings(paths, values.into_iter().map(Into::into).collect())
    }

    /// Every template, type or move, for a path that takes one.
    pub fn every(paths: &[&str]) -> Result<Self> {
        Self::given(paths, Values::All, "*")
    }

    fn of_settings(paths: &[&str], settings: Vec<Setting>) -> Result<Self> {
        let written = settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(",");
        Self::given(paths, Values::List(settings), &written)
    }

    /// Its place is the flag that would give it, where the values are `written` so.
    fn given(paths: &[&str], values: Values, written: &str) -> Result<Self> {
        let joined = paths.join(",");
        let span = argument("--vary", &format!("{joined}={written}")).span;
        if paths.is_empty() || matches!(&values, Values::List(settings) if settings.is_empty()) {
            return Err(span.error("an axis needs a path and a value"));
        }
        let paths = Override::of_paths(&joined, paths, &span)?;
        let takes_name = paths.takes_name();
        let suits = |setting: &Setting| match setting {
            Setting::Number(number) => !takes_name && number.is_finite(),
            Setting::Name(word) => takes_name || paths.may_take_word(word),
        };
        let is_suited = match &values {
            Values::Range(_) => !takes_name,
            Values::List(settings) => settings.iter().all(suits),
            Values::All => takes_name,
        };
        let wanted = if takes_name { "names" } else { "finite numbers" };
        if is_suited {
            Ok(Self { paths, values, span, scenario: None })
        } else {
            Err(span.error(format!("this path takes {wanted}")))
        }
    }

    pub(super) fn parse(text: &Located<String>) -> Result<Self> {
        let shapeless = || text.span.error("expected PATH=LO..HI").help("write it like units.A.hp=10..20");
        let (paths, values) = text.value.split_once('=').ok_or_else(shapeless)?;
        let scoped = paths.split_once(':').filter(|(_, rest)| starts_path(rest) && !starts_path(paths));
        let scenario = scoped.map(|(name, _)| Located { value: name.trim().to_owned(), span: text.span.clone() });
        let paths = scoped.map_or(paths, |(_, rest)| rest);
        let paths = Override::of_paths(paths, &split_paths(paths), &text.span)?;
        let values = match values.trim() {
            "*" if paths.takes_name() => Values::All,
            names if paths.takes_name() => Values::List(names.split(',').map(|name| name.trim().into()).collect()),
            words if !words.contains("..") && paths.may_take_word(words) => {
                let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
                let setting = |word: &str| number(word).map_or_else(|| word.into(), Setting::Number);
                Values::List(words.split(',').map(str::trim).map(setting).collect())
            }
            numbers => Values::numbers(numbers, &text.span)?,
        };
        Ok(Self { paths, values, span: text.span.clone(), scenario })
    }

    /// Makes errors quote it after another flag.
    pub(super) fn after_flag(self, flag: &str) -> Self {
        let span = argument(flag, self.span.text()).span;
        Self { paths: self.paths.at(&span), span, ..self }
    }

    /// Makes `*`, for a player, the kinds that exact odds can follow.
    pub(crate) fn suit_exact_odds(&mut self) {
        if matches!(self.values, Values::All) && self.paths.targets.iter().all(Target::may_name_player) {
            self.values = Values::List(["random", "script", "optimal"].map(Setting::from).into());
        }
    }

    /// Whether any of its values has a team search.
    pub(crate) fn has_search(&self) -> bool {
        let searches = |setting: &Setting| Player::parse(&setting.to_string(), &self.span).is_ok_and(Player::searches);
        self.paths.targets.iter().any(Target::may_name_player)
            && !matches!(&self.values, Values::List(settings) if !settings.iter().any(searches))
    }

    pub(crate) fn shortfall(&self) -> Option<Error> {
        let Values::Range(range) = &self.values else { return None };
        let (last, step) = (range.after(range.steps()), range.step.unwrap_or(1.0));
        let warning = self.span.error(format!("steps of {step} end at {last}, short of {}", range.high));
        (range.high - last > step * 1e-6).then(|| warning.help("give a step that fits, as in 0.1..0.9:0.2"))
    }

    fn settings(&self, content: &Content) -> Result<Vec<Setting>> {
        let known: Vec<&str> = match name_key(&self.paths.targets[0].field.key.value).as_str() {
            "from" => content.templates().map(|name| name.value.as_str()).collect(),
            "type" => content.types.names().collect(),
            "moves" => content.moves.names().collect(),
            "player" => vec!["random", "script", "search"],
            _ => Vec::new(),
        };
        let settings = self.values.list(known.iter().copied(), &self.span)?;
        Ok(if matches!(self.values, Values::List(_)) { rejoined(&settings, &known) } else { settings })
    }
}

/// Puts together again each of the `known` names that was cut at its commas, unless every piece is a name too.
fn rejoined(mut pieces: &[Setting], known: &[&str]) -> Vec<Setting> {
    let keys: HashSet<String> = known.iter().map(|name| name_key(name)).collect();
    let is_known = |piece: &str| keys.contains(&name_key(piece.trim()));
    let with_commas: Vec<&str> =
        known.iter().copied().filter(|name| name.contains(',') && !name.split(',').all(is_known)).collect();
    let mut settings = Vec::new();
    while let Some(first) = pieces.first() {
        let length = |name: &&str| name.split(',').count();
        let is_next = |name: &&str| {
            let mut pairs = name.split(',').zip(pieces);
            length(name) <= pieces.len() && pairs.all(|(part, piece)| same_name(part.trim(), &piece.to_string()))
        };
        let name = with_commas.iter().copied().filter(is_next).max_by_key(length);
        settings.push(name.map_or_else(|| first.clone(), |name| Setting::Name(name.to_owned())));
        pieces = &pieces[name.as_ref().map_or(1, length)..];
    }
    settings
}

/// Every combination of the values of some axes. The first axis changes slowest.
#[derive(Default)]
pub(crate) struct Grid {
    pub axes: Vec<(Override, Vec<Setting>)>,
}

impl Grid {
    pub fn new(axes: &[Axis], content: &Content) -> Result<Self> {
        let (mut grid, mut seen) = (Self::default(), Vec::<&Target>::new());
        for axis in axes {
            if axis.scenario.is_some() {
                let error = axis.span.error("only the ranges that `tune` searches can name a scenario");
                return Err(error.help("start with the path"));
            }
            for target in &axis.paths.targets {
                if seen.iter().any(|other| other.has_path_of(target)) {
                    return Err(axis.span.error("this path is varied twice").help("give each path once"));
                }
                seen.push(target);
            }
            grid.axes.push((axis.paths.clone(), axis.settings(content)?));
            grid.check_size(1).map_err(|error| error.at(&axis.span))?;
        }
        Ok(grid)
    }

    /// Refuses a study of this grid so many `times` over, if that is too large.
    pub fn check_size(&self, times: usize) -> Result<()> {
        if self.len().saturating_mul(times) > MAX_CELLS { Err(too_many_cells()) } else { Ok(()) }
    }

    pub fn len(&self) -> usize {
        self.axes.iter().fold(1, |cells, (_, settings)| cells.saturating_mul(settings.len()))
    }

    /// A cell's value on each axis.
    pub fn cell(&self, index: usize) -> Vec<Setting> {
        let mut stride = self.len();
        let on_axis = |(_, settings): &(Override, Vec<Setting>)| {
            stride /= settings.len();
            settings[index / stride % settings.len()].clone()
        };
        self.axes.iter().map(on_axis).collect()
    }

    pub fn changes(&self, index: usize) -> Vec<Override> {
        self.axes.iter().zip(self.cell(index)).map(|((paths, _), setting)| paths.with(&setting)).collect()
    }
}
