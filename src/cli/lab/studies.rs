//! The commands whose question can be saved in a scenario. Each flag is a field of its `study`.

use std::path::PathBuf;

use clap::Args;

use super::write::Destinations;
use super::{LabFlags, load};
use crate::cli::output::{self, Done, Failure};
use crate::cli::scenario::{ScenarioFlags, warn_of_tie};
use crate::cli::shard;
use crate::cli::sim::parse_trials;
use crate::cli::watch::Pass;
use crate::lab::shards::{Shard, Work};
use crate::lab::{Basis, Lab};
use crate::report::answers::{Reportable, describe_miss};
use crate::scenario::{Axis, Goal, Question, Study, Subject, TunePlan, Variants, argument, parse_rate};
use crate::{Error, Result};

/// A watched study first shows what so many trials give.
const FIRST_LOOK: u64 = 200;

/// Passes on a flag's text if it was read, so that one of the wrong shape is a wrong command line.
fn checked<T>(text: &str, read: Result<T>) -> Result<String, String> {
    let explain = |error: Error| {
        let first = &error.diagnostics()[0];
        [first.message()].into_iter().chain(first.help()).collect::<Vec<_>>().join(": ")
    };
    read.map(|_| text.to_owned()).map_err(explain)
}

pub(super) fn axis(text: &str) -> Result<String, String> {
    checked(text, Axis::parse(&argument("", text)))
}

fn threshold(text: &str) -> Result<String, String> {
    checked(text, parse_rate(text, &argument("", text).span))
}

fn goal(text: &str) -> Result<String, String> {
    checked(text, Goal::parse(&argument("", text)))
}

#[derive(Args)]
struct StudyFlags {
    /// Save the scenario with this study in it, for `turnwright study`
    #[arg(long, value_name = "FILE.ron", conflicts_with = "watch")]
    save: Option<PathBuf>,
    #[command(flatten)]
    lab: LabFlags,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

/// Simulate over ranges or lists of values, and find the breakpoints
#[derive(Args)]
#[command(
    after_help = "Example: turnwright sweep arena --vary units.Hero.level,units.Ogre.level=1..50 --vary 'units.Ogre.from=*'"
)]
pub(in crate::cli) struct Sweep {
    /// A range, or a list such as A,B,C; * is every template. Paths joined by commas move together
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = axis)]
    vary: Vec<String>,
    /// How many battles to play for each cell [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    /// Use exact odds in place of sampling
    #[arg(long, conflicts_with = "trials")]
    exact: bool,
    /// The team whose win rate is followed [default: the first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// A win rate whose crossings are breakpoints [default: 50%]
    #[arg(long, value_name = "RATE", value_parser = threshold)]
    threshold: Vec<String>,
    /// Measure only the I-th of N shares of the cells, and print JSON for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["watch", "csv", "report", "save"])]
    shard: Option<Shard>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Sweep {
    pub fn execute(&self) -> Done {
        let exact = (self.exact || self.trials.is_some()).then_some(self.exact);
        let study = Study::of_flags("Sweep").flag("vary", &self.vary).flag("trials", self.trials).flag("exact", exact);
        self.flags.run(
            Some(&study.flag("team", &self.team).flag("threshold", &self.threshold)),
            Extras { shard: self.shard, writes: false },
        )
    }
}

/// Play a round robin of teams or templates: a matrix, a ranking and any cycles
#[derive(Args)]
#[command(after_help = "Example: turnwright matchups arena --templates '*' --with level=20")]
pub(in crate::cli) struct Matchups {
    /// The templates that take part, or * [default: a scenario's teams, or all of a pack's templates]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    templates: Vec<String>,
    /// Give every unit this value
    #[arg(long, value_name = "STAT=VALUE", value_delimiter = ',')]
    with: Vec<String>,
    /// How many battles to play for each pair [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Matchups {
    pub fn execute(&self) -> Done {
        let study = Study::of_flags("Matchups").flag("templates", &self.templates).flag("with", &self.with);
        self.flags.run(Some(&study.flag("trials", self.trials)), Extras::default())
    }
}

#[derive(Args)]
struct StatFlags {
    /// The unit whose stats change [default: the first]
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
    /// The stats that change [default: those that the unit gives]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    stats: Vec<String>,
    /// How many points they change by at a time [default: 1]
    #[arg(long, value_name = "N")]
    step: Option<f64>,
}

impl StatFlags {
    fn study(&self, kind: &'static str) -> Study {
        Study::of_flags(kind).flag("unit", &self.unit).flag("stats", &self.stats).flag("step", self.step)
    }
}

/// Try every way to spend a budget of points: the best, the worst and the traps
#[derive(Args)]
#[command(after_help = "Example: turnwright builds arena --budget 60 --step 4 --against '*'")]
pub(in crate::cli) struct Builds {
    #[command(flatten)]
    stats: StatFlags,
    /// The points to spend [default: what the unit has in those stats]
    #[arg(long, value_name = "N")]
    budget: Option<f64>,
    /// Templates to make the first enemy from, or * [default: the scenario's enemies]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    against: Vec<String>,
    /// Make more enemies by varying a value, as `sweep` does
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = axis)]
    vary: Vec<String>,
    /// The most battles to play for one build against one enemy [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Builds {
    pub fn execute(&self) -> Done {
        let study = self.stats.study("Builds").flag("budget", self.budget).flag("against", &self.against);
        self.flags.run(Some(&study.flag("vary", &self.vary).flag("trials", self.trials)), Extras::default())
    }
}

/// Measure what a point of each stat is worth, on the same seeds
#[derive(Args)]
#[command(after_help = "Example: turnwright weights arena --unit Hero")]
pub(in crate::cli) struct Weights {
    #[command(flatten)]
    stats: StatFlags,
    /// How many pairs of battles to play for each stat [default: 100000]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Weights {
    pub fn execute(&self) -> Done {
        self.flags.run(Some(&self.stats.study("Weights").flag("trials", self.trials)), Extras::default())
    }
}

/// Find the value that gives a target win rate or fight length
#[derive(Args)]
#[command(after_help = "Example: turnwright tune arena --vary units.Ogre.power=10..200 --target Hero=60%")]
pub(in crate::cli) struct Tune {
    /// The range to search. With a STEP, the answer keeps to it
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = axis)]
    vary: Option<String>,
    /// TEAM=RATE or rounds=N; with --along, also TEAM=FIRST..LAST
    #[arg(long, value_name = "TEAM=RATE", value_parser = goal)]
    target: Option<String>,
    /// How far the true figure may be from the target [default: 0.5%, or 0.05 rounds]
    #[arg(long, value_name = "MARGIN")]
    tolerance: Option<String>,
    /// Tune at each value of this sweep, to fit a curve
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = axis)]
    along: Vec<String>,
    /// Use exact odds in place of sampling
    #[arg(long)]
    exact: bool,
    /// Write the answer into the file that the value came from
    #[arg(long, conflicts_with_all = ["along", "watch"])]
    write: bool,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Tune {
    pub fn execute(&self) -> Done {
        let study = Study::of_flags("Tune").flag("vary", &self.vary).flag("target", &self.target);
        let study = study
            .flag("tolerance", &self.tolerance)
            .flag("along", &self.along)
            .flag("exact", self.exact.then_some(true));
        self.flags.run(Some(&study), Extras { writes: self.write, shard: None })
    }
}

/// Run the study that a scenario has saved in it
#[derive(Args)]
#[command(after_help = "Example: turnwright study arena --report arena.html")]
pub(in crate::cli) struct Saved {
    #[command(flatten)]
    flags: StudyFlags,
}

impl Saved {
    pub fn execute(&self) -> Done {
        self.flags.run(None, Extras::default())
    }
}

/// The flags that are no part of a saved study.
#[derive(Clone, Copy, Default)]
struct Extras {
    writes: bool,
    shard: Option<Shard>,
}

impl StudyFlags {
    /// Runs the study that was `asked` for, or else the scenario's own.
    fn run(&self, asked: Option<&Study>, extras: Extras) -> Done {
        self.save.as_deref().map_or(Ok(()), output::refuse_existing)?;
        self.scenario.repeat(|pass| {
            let (path, options) = (self.scenario.path(), self.scenario.options());
            let takes_pack = asked.is_some_and(|study| study.kind == "Matchups");
            let subject = pass.settled(if takes_pack { Subject::find(path) } else { Subject::read(path) })?;
            if self.save.is_some() && subject.battle().teams.is_empty() {
                return Err(Error::new("a study is saved in a scenario, and this is a pack")
                    .help("name a scenario that has the pack, and keep `--templates`")
                    .into());
            }
            let none = || {
                Error::new(format!("{} has no `study`", path.display())).help("save one with a lab command's `--save`")
            };
            let study =
                asked.map(|asked| asked.clone().over(subject.study())).or(subject.study().cloned()).ok_or_else(none)?;
            let (question, variants) = (study.question()?, pass.settled(load(subject, &options))?);
            variants.check(&question)?;
            super::warn_of_short_ranges(question.axes());
            if let Some(rough) = question.roughly(FIRST_LOOK).filter(|_| pass.is_watched()) {
                Run { flags: self, variants: &variants, pass, is_rough: true }.answer(&rough, extras)?;
            }
            let headline = Run { flags: self, variants: &variants, pass, is_rough: false }.answer(&question, extras)?;
            if let Some(file) = &self.save {
                output::write_atomically(file, &variants.loaded.with_study(&study, &options))?;
            }
            // A round robin shares out going first. Some scenarios are whole only with a study's values.
            if let Some(plain) = variants.with(Vec::new()).ok().filter(|_| !matches!(question, Question::Matchups(_))) {
                warn_of_tie(&plain.scenario, None);
            }
            Ok(headline)
        })
    }
}

struct Run<'a> {
    flags: &'a StudyFlags,
    variants: &'a Variants,
    pass: &'a Pass<'a>,
    is_rough: bool,
}

type Headline = Result<Option<String>, Failure>;

impl Run<'_> {
    fn work<T>(&self, is_exact: bool, work: impl FnOnce(Lab<'_>) -> Result<T>) -> Result<T, Failure> {
        self.flags.lab.work_on(&self.flags.scenario, self.pass, if is_exact { "cells" } else { "battles" }, work)
    }

    fn show<T: Reportable>(&self, mut answer: T, basis: fn(&mut T) -> &mut Basis) -> Headline {
        basis(&mut answer).partial |= self.is_rough;
        self.flags.lab.show(&answer, self.flags.scenario.json, self.pass)
    }

    fn answer(&self, question: &Question, extras: Extras) -> Headline {
        let variants = self.variants;
        match question {
            Question::Sweep(plan) if let Some(place) = extras.shard => {
                let own = |lab: Lab<'_>| lab.sweep_some(variants, plan, |&cell| place.has_cell(cell));
                let (outline, cells) = self.work(plan.trials.is_none(), own)?;
                let (partial, replay) = (outline.basis.partial, |trial| self.flags.scenario.replay_command(trial));
                shard::print(place, variants.loaded.fingerprint(), replay, Work::Sweep { outline, cells }, partial)
                    .map(|()| None)
            }
            Question::Sweep(plan) => self
                .show(self.work(plan.trials.is_none(), |lab| lab.sweep(variants, plan))?, |sweep| {
                    &mut sweep.outline.basis
                }),
            Question::Matchups(plan) => {
                self.show(self.work(false, |lab| lab.matchups(variants, plan))?, |it| &mut it.basis)
            }
            Question::Builds(plan) => {
                self.show(self.work(false, |lab| lab.builds(variants, plan))?, |it| &mut it.basis)
            }
            Question::Weights(plan) => {
                self.show(self.work(false, |lab| lab.weights(variants, plan))?, |it| &mut it.basis)
            }
            Question::Tune(plan) => self.tune(plan, extras.writes),
        }
    }

    fn tune(&self, plan: &TunePlan, writes: bool) -> Headline {
        let destinations = writes.then(|| Destinations::of(&self.variants.loaded, plan)).transpose()?;
        let tuning = self.work(plan.is_exact, |lab| lab.tune(self.variants, plan))?;
        let headline = self.flags.lab.show(&tuning, self.flags.scenario.json, self.pass)?;
        if let Some((why, help)) = tuning.fits.iter().find_map(|fit| describe_miss(&tuning, fit)) {
            return Err(Error::new(why).help(help).into());
        }
        if tuning.basis.partial {
            return Err(Error::new("stopped before the search was done").into());
        }
        destinations.zip(tuning.value).map_or(Ok(()), |(destinations, value)| destinations.write(value))?;
        Ok(headline)
    }
}
