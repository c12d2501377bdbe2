//! The commands whose question can be saved in a scenario. Each flag is a field of its `study`.

use std::path::PathBuf;

use clap::Args;

use super::{Headline, LabFlags, given, parsed, words, work};
use crate::cli::interrupt::was_interrupted;
use crate::cli::output::{self, Done};
use crate::cli::scenario::ScenarioFlags;
use crate::cli::shard;
use crate::cli::sim::parse_trials;
use crate::cli::watch::Pass;
use crate::lab::{
    Axis, BuildsQuestion, Destinations, Goal, Lab, MatchupsQuestion, MovesQuestion, Rate, Replaced, Shard, Study,
    StudyAnswer, SweepQuestion, Tolerance, TuneQuestion, Tuning, UnitValue, WeightsQuestion,
};
use crate::report::answers::describe_miss;
use crate::text::printable;
use crate::{Error, Result};

/// A watched study first shows what so many trials give.
const FIRST_LOOK: u64 = 200;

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
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    vary: Vec<Axis>,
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
    #[arg(long, value_name = "RATE", value_parser = parsed::<Rate>)]
    threshold: Vec<Rate>,
    /// Measure only the I-th of N shares of the cells, and print JSON for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["watch", "csv", "report", "save"])]
    shard: Option<Shard>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Sweep {
    pub fn execute(&self) -> Done {
        let question = SweepQuestion::default().vary(self.vary.clone()).thresholds(self.threshold.clone());
        let question = given(question, self.trials, SweepQuestion::trials);
        let question = given(question, self.exact.then_some(true), SweepQuestion::exact);
        let question = given(question, self.team.as_deref(), SweepQuestion::team);
        self.flags.run(Some(&Study::Sweep(question)), Extras { shard: self.shard, writes: false })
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
        let values: Vec<UnitValue> = self.with.iter().map(|value| value.parse()).collect::<Result<_>>()?;
        let question = MatchupsQuestion::default().templates(&words(&self.templates)).with(values);
        let question = given(question, self.trials, MatchupsQuestion::trials);
        self.flags.run(Some(&Study::Matchups(question)), Extras::default())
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
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    vary: Vec<Axis>,
    /// The most battles to play for one build against one enemy [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Builds {
    pub fn execute(&self) -> Done {
        let question = BuildsQuestion::default().stats(&words(&self.stats.stats));
        let question = question.against(&words(&self.against)).vary(self.vary.clone());
        let question = given(question, self.budget, BuildsQuestion::budget);
        let question = given(question, self.stats.unit.as_deref(), BuildsQuestion::unit);
        let question = given(question, self.stats.step, BuildsQuestion::step);
        let question = given(question, self.trials, BuildsQuestion::trials);
        self.flags.run(Some(&Study::Builds(question)), Extras::default())
    }
}

/// Measure what a point of each stat, or each move, is worth, on the same seeds
#[derive(Args)]
#[command(after_help = "Example: turnwright weights arena --unit Hero")]
pub(in crate::cli) struct Weights {
    #[command(flatten)]
    stats: StatFlags,
    /// Weigh each of a team's moves in place of stats, by forbidding it
    #[arg(long, conflicts_with_all = ["unit", "stats", "step"])]
    moves: bool,
    /// The team whose moves are weighed [default: the first]
    #[arg(long, value_name = "NAME", requires = "moves")]
    team: Option<String>,
    /// How many pairs of battles to play for each stat or move [default: 100000, or 10000 with --moves]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    #[command(flatten)]
    flags: StudyFlags,
}

impl Weights {
    pub fn execute(&self) -> Done {
        if self.moves {
            let question = given(MovesQuestion::default(), self.team.as_deref(), MovesQuestion::team);
            let question = given(question, self.trials, MovesQuestion::trials);
            return self.flags.run(Some(&Study::Moves(question)), Extras::default());
        }
        let question = WeightsQuestion::default().stats(&words(&self.stats.stats));
        let question = given(question, self.stats.unit.as_deref(), WeightsQuestion::unit);
        let question = given(question, self.stats.step, WeightsQuestion::step);
        let question = given(question, self.trials, WeightsQuestion::trials);
        self.flags.run(Some(&Study::Weights(question)), Extras::default())
    }
}

/// Find the value that gives a target win rate or fight length
#[derive(Args)]
#[command(after_help = "Example: turnwright tune arena --vary units.Ogre.power=10..200 --target Hero=60%")]
pub(in crate::cli) struct Tune {
    /// The range to search. With a STEP, the answer keeps to it
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    vary: Option<Axis>,
    /// TEAM=RATE or rounds=N; with --along, also TEAM=FIRST..LAST
    #[arg(long, value_name = "TEAM=RATE", value_parser = parsed::<Goal>)]
    target: Option<Goal>,
    /// How far the true figure may be from the target [default: 0.5%, or 0.05 rounds]
    #[arg(long, value_name = "MARGIN")]
    tolerance: Option<String>,
    /// Tune at each value of this sweep, to fit a curve
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    along: Vec<Axis>,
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
        let tolerance = self.tolerance.as_deref().map(str::parse::<Tolerance>).transpose()?;
        let question = TuneQuestion::default().along(self.along.clone());
        let question = given(question, self.vary.clone(), TuneQuestion::vary);
        let question = given(question, self.target.clone(), TuneQuestion::target);
        let question = given(question, tolerance, TuneQuestion::tolerance);
        let question = given(question, self.exact.then_some(true), TuneQuestion::exact);
        self.flags.run(Some(&Study::Tune(question)), Extras { writes: self.write, shard: None })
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
            let lab = self.lab.ready(pass.settled(self.open(asked))?);
            let study = asked.map_or_else(|| lab.saved_study(), |asked| Ok(asked.clone()))?;
            let saved =
                self.save.as_ref().map(|file| lab.scenario_text(&study).map(|text| (file, text))).transpose()?;
            output::diagnostics(&lab.vet(&study)?);
            let headline = self.answer(&lab, &study, extras, pass)?;
            saved.map_or(Ok(()), |(file, text)| output::write_atomically(file, &text))?;
            // A round robin shares out going first.
            if !matches!(study, Study::Matchups(_)) && !was_interrupted() {
                output::diagnostics(lab.tie_in_initiative(None).as_slice());
            }
            Ok(headline)
        })
    }

    fn open(&self, asked: Option<&Study>) -> Result<Lab> {
        let flags = self.scenario.clone();
        let takes_pack = matches!(asked, Some(Study::Matchups(_)));
        let lab = if takes_pack { Lab::open(flags.path(), &flags.options()) } else { flags.open() }?;
        Ok(lab.with_replay(move |trial, changes| flags.replay_changed(trial, changes)))
    }

    fn answer(&self, lab: &Lab, study: &Study, extras: Extras, pass: &Pass<'_>) -> Headline {
        let sampled = if matches!(study, Study::Moves(_)) { "trials" } else { "battles" };
        let (noun, json) = (if lab.is_exact(study) { "cells" } else { sampled }, self.scenario.json);
        if let (Study::Sweep(question), Some(place)) = (study, extras.shard) {
            let share = work(pass, noun, |progress| place.sweep(lab, question, progress))?;
            return shard::print(share, self.scenario.replay_around(&[])).map(|()| None);
        }
        if pass.is_watched()
            && let Some(rough) = work(pass, noun, |progress| lab.first_look(study, FIRST_LOOK, progress))?
        {
            self.lab.show(&rough, json, pass)?;
        }
        let destinations = match study {
            Study::Tune(question) if extras.writes => Some(lab.destinations(question)?),
            _ => None,
        };
        let answer = work(pass, noun, |progress| lab.ask(study, progress))?;
        let headline = self.lab.show(&answer, json, pass)?;
        if let StudyAnswer::Tune(tuning) = &answer {
            conclude(tuning, destinations)?;
        }
        Ok(headline)
    }
}

/// Fails unless the search met its targets, and otherwise writes the value.
fn conclude(tuning: &Tuning, destinations: Option<Destinations>) -> Result<()> {
    if let Some((why, help)) = tuning.fits.iter().find_map(|fit| describe_miss(tuning, fit)) {
        return Err(Error::new(why).help(help));
    }
    if tuning.basis.partial {
        return Err(Error::new("stopped before the search was done"));
    }
    let Some((destinations, value)) = destinations.zip(tuning.value) else { return Ok(()) };
    for Replaced { file, line, before, .. } in destinations.write(value)? {
        output::message(&printable(&format!("Wrote {file}:{line}: {before} → {value}")));
    }
    Ok(())
}
