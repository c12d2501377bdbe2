//! The commands whose question can be saved in a scenario. Each flag is a field of its `study`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Headline, LabFlags, given, parsed, words, work};
use crate::cli::interrupt::was_interrupted;
use crate::cli::output::{self, Done};
use crate::cli::scenario::ScenarioFlags;
use crate::cli::shard;
use crate::cli::sim::parse_trials;
use crate::cli::watch::{Pass, repeat};
use crate::lab::{
    Axis, Balance, BuildsQuestion, Destinations, Goal, Lab, MatchupsQuestion, MovesQuestion, Pickable, Rate, Replaced,
    Shard, Study, StudyAnswer, SweepQuestion, Tolerance, TuneQuestion, Tuning, UnitValue, WeightsQuestion,
};
use crate::report::answers::describe_miss;
use crate::text::{plural, printable};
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
        self.flags.run(Some(&Study::Sweep(question)), Extras { shard: self.shard, ..Extras::default() })
    }
}

/// Play a round robin of teams or templates: a matrix, a ranking, any cycles and the pick rates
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
        let question = MatchupsQuestion::default().templates(&words(&self.templates)).with(unit_values(&self.with)?);
        let question = given(question, self.trials, MatchupsQuestion::trials);
        self.flags.run(Some(&Study::Matchups(question)), Extras { takes_pack: true, ..Extras::default() })
    }
}

fn unit_values(flag: &[String]) -> Result<Vec<UnitValue>> {
    flag.iter().map(|value| value.parse()).collect()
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

/// Rank the ways to spend a budget of points, or to pick a party, moves or equipment
#[derive(Args)]
#[command(after_help = "Example: turnwright builds arena --budget 60 --step 4 --against '*'
Example: turnwright builds party --pick 4 --from Knight,Cleric,Mage,Rogue,Ranger,Bard")]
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
    /// With more candidates than this, search, and try at most so many [default: 5000; for points, all up to 100000]
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    #[command(flatten)]
    picks: PickFlags,
    #[command(flatten)]
    flags: StudyFlags,
    /// With --pick, more scenarios for each candidate to play
    #[arg(value_name = "SCENARIO", help_heading = None)]
    further: Vec<PathBuf>,
}

#[derive(Args)]
struct PickFlags {
    /// Pick so many templates for a team, or moves or effects for --unit, in place of spending points
    #[arg(long, value_name = "K")]
    pick: Option<u64>,
    /// What to pick from, or * for all
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    from: Vec<String>,
    /// What those are: units, moves or effects [default: what most of the names are]
    #[arg(long, value_name = "KIND", value_parser = parsed::<Pickable>)]
    of: Option<Pickable>,
    /// What every candidate has beside its picks
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    keep: Vec<String>,
    /// The team that picks [default: the first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// Give this value to each unit that is picked
    #[arg(long, value_name = "STAT=VALUE", value_delimiter = ',')]
    with: Vec<String>,
}

impl PickFlags {
    fn question(&self) -> Result<BuildsQuestion> {
        let question = BuildsQuestion::default().among(&words(&self.from)).keep(&words(&self.keep));
        let question = given(question.with(unit_values(&self.with)?), self.pick, BuildsQuestion::count);
        Ok(given(given(question, self.of, BuildsQuestion::of), self.team.as_deref(), BuildsQuestion::team))
    }
}

impl Builds {
    pub fn execute(&self) -> Done {
        let question = self.picks.question()?.scenarios(&self.further).stats(&words(&self.stats.stats));
        let question = given(question, self.limit, BuildsQuestion::limit);
        let question = question.against(&words(&self.against)).vary(self.vary.clone());
        let question = given(question, self.budget, BuildsQuestion::budget);
        let question = given(question, self.stats.unit.as_deref(), BuildsQuestion::unit);
        let question = given(question, self.stats.step, BuildsQuestion::step);
        let question = given(question, self.trials, BuildsQuestion::trials);
        self.flags.run(Some(&Study::Builds(question)), Extras { further: &self.further, ..Extras::default() })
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

/// Find the values that give target win rates or fight lengths, or an even roster
#[derive(Args)]
#[command(after_help = "Example: turnwright tune arena --vary units.Ogre.power=10..200 --target Hero=60%
Example: turnwright tune d20 --even 5% --vary 'templates.*.hp=5..60:1'")]
pub(in crate::cli) struct Tune {
    /// A range to search. With a STEP, the answer keeps to it. In a path, * is each template, unit or move
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    vary: Vec<Axis>,
    /// TEAM=RATE or rounds=N, after SCENARIO: if there are several. LO..HI is a band or, with --along, a slope
    #[arg(long, value_name = "TEAM=RATE", value_parser = parsed::<Goal>)]
    target: Vec<Goal>,
    /// In place of targets, bring every mean win rate of a round robin within this of 50%
    #[arg(long, value_name = "MARGIN")]
    even: Option<String>,
    /// The templates of that round robin, or * [default: all, or a scenario's teams unless templates.* is varied]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    templates: Vec<String>,
    /// Give every unit of that round robin this value
    #[arg(long, value_name = "STAT=VALUE", value_delimiter = ',')]
    with: Vec<String>,
    /// With several numbers or targets, the most battles for one reading of a fight [default: what the tolerance needs]
    #[arg(long, value_name = "N", value_parser = parse_trials, conflicts_with = "exact")]
    trials: Option<u64>,
    /// How far the true figure may be from the target [default: 0.5%, or 0.05 rounds]
    #[arg(long, value_name = "MARGIN")]
    tolerance: Option<String>,
    /// Tune at each value of this sweep, to fit a curve
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    along: Vec<Axis>,
    /// Use exact odds in place of sampling
    #[arg(long)]
    exact: bool,
    /// Write the answer into the files that the values came from: all of them, or none
    #[arg(long, conflicts_with_all = ["along", "watch"])]
    write: bool,
    #[command(flatten)]
    flags: StudyFlags,
    /// More scenarios for the targets to be of
    #[arg(value_name = "SCENARIO", help_heading = None)]
    further: Vec<PathBuf>,
}

impl Tune {
    pub fn execute(&self) -> Done {
        let tolerance = self.tolerance.as_deref().map(str::parse::<Tolerance>).transpose()?;
        let question = TuneQuestion::default().along(self.along.clone()).scenarios(&self.further);
        let question = question.vary_all(self.vary.clone()).targets(self.target.clone());
        let question = question.templates(&words(&self.templates)).with(unit_values(&self.with)?);
        let question = given(question, self.even.as_deref().map(Tolerance::of_even).transpose()?, TuneQuestion::even);
        let question = given(question, self.trials, TuneQuestion::trials);
        let question = given(question, tolerance, TuneQuestion::tolerance);
        let question = given(question, self.exact.then_some(true), TuneQuestion::exact);
        self.flags.run(
            Some(&Study::Tune(question)),
            Extras { writes: self.write, takes_pack: self.even.is_some(), further: &self.further, shard: None },
        )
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
struct Extras<'a> {
    writes: bool,
    takes_pack: bool,
    /// The scenarios after the first, which are watched too.
    further: &'a [PathBuf],
    shard: Option<Shard>,
}

impl StudyFlags {
    /// Runs the study that was `asked` for, or else the scenario's own.
    fn run(&self, asked: Option<&Study>, extras: Extras<'_>) -> Done {
        self.save.as_deref().map_or(Ok(()), output::refuse_existing)?;
        let files = [&[self.scenario.path().to_owned()], extras.further].concat();
        repeat(self.scenario.watches(), &files, &self.scenario.options(), |pass| {
            let lab = self.lab.ready(pass.settled(self.open(extras.takes_pack))?);
            let study = asked.map_or_else(|| lab.saved_study(), |asked| Ok(asked.clone()))?;
            let text_for = |file: &Path| lab.scenario_text_in(&study, file.parent().unwrap_or(Path::new("")));
            let saved = self.save.as_ref().map(|file| text_for(file).map(|text| (file, text))).transpose()?;
            output::diagnostics(&lab.vet(&study)?);
            let headline = self.answer(&lab, &study, extras, pass)?;
            saved.map_or(Ok(()), |(file, text)| output::write_atomically(file, &text))?;
            // A round robin shares out going first.
            if !lab.is_round_robin(&study) && !was_interrupted() {
                output::diagnostics(lab.tie_in_initiative(None).as_slice());
            }
            Ok(headline)
        })
    }

    fn open(&self, takes_pack: bool) -> Result<Lab> {
        let flags = self.scenario.clone();
        let lab = if takes_pack { Lab::open(flags.path(), &flags.options()) } else { flags.open() }?;
        Ok(lab.with_replay(move |trial, changes| flags.replay_changed(trial, changes)))
    }

    fn answer(&self, lab: &Lab, study: &Study, extras: Extras<'_>, pass: &Pass<'_>) -> Headline {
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
        match &answer {
            StudyAnswer::Tune(tuning) => conclude(tuning, destinations)?,
            StudyAnswer::Balance(balance) => conclude_several(balance, destinations)?,
            _ => {}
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

/// The same for several values.
fn conclude_several(balance: &Balance, destinations: Option<Destinations>) -> Result<()> {
    let unwritten = if destinations.is_some() { ", so nothing was written" } else { "" };
    if balance.basis.partial {
        return Err(Error::new(format!("stopped before the search was done{unwritten}")));
    }
    if !balance.met {
        let missed = plural(balance.targets.iter().filter(|target| !target.met).count() as u64, "target");
        let error = Error::new(format!("the nearest values still miss {missed}{unwritten}"));
        return Err(error.help("widen a range or a target, or vary one more number"));
    }
    for replaced in destinations.map(|places| places.write_changes(balance)).transpose()?.unwrap_or_default() {
        output::message(&printable(&format!("Wrote {replaced} ({})", replaced.path)));
    }
    Ok(())
}
