//! `turnwright sim`

use std::time::{Duration, Instant};

use clap::Args;

use super::interrupt::stop_on_interrupt;
use super::lab::LabFlags;
use super::output::{self, Done, Failure};
use super::progress::{with_hints, with_progress_bar};
use super::scenario::{ScenarioFlags, warn_of_tie};
use super::shard;
use super::watch::Pass;
use super::words::{WordFlags, only_for};
use crate::lab::Shard;
use crate::report::answers::Reportable;
use crate::report::document::Document;
use crate::report::{DIM, Line, comparison, render, summary_text};
use crate::text::{count, plural};
use crate::{BattleScenario, Error, Simulation, Summary};

/// Play many battles or word games, and report how they went
#[derive(Args)]
#[command(after_help = "Example: turnwright sim critical --error 0.1%")]
pub(super) struct Sim {
    /// How many battles to play; with --error, the most to play [default: 100000, or 1000 with a search]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    /// Play until each win rate is known to within this, as in 0.1% or 0.001
    #[arg(long, value_name = "MARGIN", value_parser = parse_margin)]
    error: Option<f64>,
    /// Show each unit's damage and healing by move and effect, and each effect's uptime; --report implies it
    #[arg(long)]
    breakdown: bool,
    #[command(flatten)]
    lab: LabFlags,
    /// Play only the I-th of N shares of the trials, and print JSON for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["error", "watch", "csv", "report"])]
    shard: Option<Shard>,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    words: WordFlags,
}

pub(super) fn parse_trials(text: &str) -> Result<u64, &'static str> {
    let number = text
        .replace('_', "")
        .parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && (1.0..=1e15).contains(number));
    number.map(|number| number as u64).ok_or("give a whole number from 1 to 1e15, as in 1000000, 1_000_000 or 1e6")
}

fn parse_margin(text: &str) -> Result<f64, &'static str> {
    crate::scenario::parse_share(text)
        .filter(|&margin| margin > 0.0 && margin < 1.0)
        .ok_or("give a margin above 0 and below 100%, as in 0.1% or 0.001")
}

impl Sim {
    pub fn execute(&self) -> Done {
        let breakdown = self.breakdown || self.lab.report.is_some();
        let simulation = Simulation { trials: self.trials, margin: self.error, threads: self.lab.threads, breakdown };
        if let Some(words) = self.words.command(&self.scenario)? {
            let flags =
                [("--breakdown", self.breakdown), ("--csv", self.lab.csv), ("--report", self.lab.report.is_some())];
            if let Some((flag, _)) = flags.into_iter().find(|(_, is_given)| *is_given) {
                return Err(only_for(flag, "battles").into());
            }
            return self.shard.map_or_else(|| words.sim(&simulation), |shard| words.share(&simulation, shard));
        }
        match self.shard {
            Some(shard) => self.share(&simulation, shard),
            None if self.scenario.watches() => self.follow(&simulation),
            None => self.once(&simulation),
        }
    }

    fn share(&self, simulation: &Simulation, place: Shard) -> Done {
        let lab = self.scenario.open()?;
        output::diagnostics(&[lab.scenario()?.warnings(), lab.fallbacks()].concat());
        let played = shard::play(&|progress| place.simulate(&lab, simulation, progress));
        shard::print(played.map_err(|error| self.scenario.with_replay(error))?, self.scenario.replay_around(&[]))
    }

    fn follow(&self, simulation: &Simulation) -> Done {
        // The last rules that loaded, if their run was cut short; and the last result shown.
        let (mut unfinished, mut last) = (None, None);
        self.scenario.repeat(|pass| {
            let loaded = pass.settled(self.scenario.load());
            let scenario = match (loaded, unfinished.take()) {
                (Ok(scenario), _) => scenario,
                (Err(Failure::Input(error)), Some(good)) => {
                    output::diagnostics(error.diagnostics());
                    return self.sharpen(simulation, good, pass, &mut unfinished, &mut last, Some(&error));
                }
                (Err(failure), good) => {
                    unfinished = good;
                    return Err(failure);
                }
            };
            self.sharpen(simulation, scenario, pass, &mut unfinished, &mut last, None)
        })
    }

    /// Shows better and better estimates, and then the result. `broken` is the error of a newer save.
    fn sharpen(
        &self,
        simulation: &Simulation,
        scenario: BattleScenario,
        pass: &Pass<'_>,
        unfinished: &mut Option<BattleScenario>,
        last: &mut Option<Summary>,
        broken: Option<&Error>,
    ) -> Result<Option<String>, Failure> {
        let (before, json) = (last.clone(), self.scenario.json);
        let mut show = |summary: Summary| {
            let coloured = output::is_coloured();
            let report = if summary.partial { String::new() } else { summary_text(&summary, coloured) + "\n" };
            let text = report + comparison(before.as_ref(), &summary, coloured).as_str();
            // Rows of CSV could not say that they are only an estimate.
            if !(summary.partial && self.lab.csv) {
                pass.clear(json || self.lab.csv)?;
                deliver(&summary, text, json, &self.lab, true)?;
            }
            if !summary.partial {
                output::diagnostics(&[scenario.warnings(), scenario.fallbacks()].concat());
                warn_of_tie(&scenario, Some(summary.trials));
            }
            broken.filter(|_| !json).iter().for_each(|error| output::diagnostics(error.diagnostics()));
            *last = Some(summary);
            Ok(())
        };
        let mut shown: Done = Ok(());
        let mut estimate = |summary| {
            shown = std::mem::replace(&mut shown, Ok(())).and_then(|()| show(summary));
            if shown.is_err() || output::is_unread() {
                pass.progress.stop();
            }
        };
        let run = || simulation.run_estimating(&scenario, pass.progress, &mut estimate);
        let summary = with_hints(pass.progress, run);
        shown?;
        if summary.as_ref().map_or(pass.progress.is_stopped(), |summary| summary.partial) {
            *unfinished = Some(scenario);
            return Err(Failure::Superseded);
        }
        show(summary.map_err(|error| self.scenario.with_replay(error))?).map(|()| None)
    }

    fn once(&self, simulation: &Simulation) -> Done {
        let progress = stop_on_interrupt();
        let scenario = self.scenario.load()?;
        output::diagnostics(&[scenario.warnings(), scenario.fallbacks()].concat());
        let began = Instant::now();
        let summary = with_progress_bar(&progress, "battles", || simulation.run_with(&scenario, &progress));
        let (summary, elapsed) = (summary.map_err(|error| self.scenario.with_replay(error))?, began.elapsed());
        print(&summary, self.scenario.json, &self.lab, |trial| self.scenario.replay_command(trial))?;
        warn_of_tie(&scenario, Some(summary.trials));
        if self.error.is_some_and(|margin| summary.margin() > margin) && !summary.partial {
            output::message("note: --trials ran out before the intervals were as narrow as --error asks");
        }
        output::message(&timing(&summary, elapsed, simulation.thread_count(), &scenario));
        Ok(())
    }
}

pub(super) fn print(summary: &Summary, json: bool, lab: &LabFlags, replay: impl Fn(u64) -> String) -> Done {
    let (sample, coloured) =
        (summary.teams.iter().find_map(|team| team.sample_trial).unwrap_or(1), output::is_coloured());
    let hint = [Line::default(), Line::styled(DIM, "Watch a sample: ") + replay(sample)];
    deliver(summary, summary_text(summary, coloured) + render(&hint, coloured).as_str(), json, lab, false)
}

/// Prints the `text`, or the JSON or the CSV in its place, and writes any page.
fn deliver(summary: &Summary, text: String, json: bool, lab: &LabFlags, is_watched: bool) -> Done {
    let text = if json { output::json_line(summary)? } else { text };
    if !lab.wants_a_document() {
        return output::print(&text);
    }
    let print = |document: &Document| output::print(&if lab.csv { document.to_csv()? } else { text });
    lab.print_with_page(summary.document(), is_watched, print).map(drop)
}

fn timing(summary: &Summary, elapsed: Duration, threads: usize, scenario: &BattleScenario) -> String {
    let rules = match scenario.prepared.rules.is_compiled() {
        true => "compiled rules",
        false if scenario.fallbacks().is_empty() => "interpreted rules",
        false => "rules that are not all compiled",
    };
    let (seconds, threads) = (elapsed.as_secs_f64(), plural((threads as u64).min(summary.trials), "thread"));
    let rate = match summary.trials as f64 / seconds {
        slow if slow < 10.0 => format!("{slow:.2}"),
        rate => count(rate as u64),
    };
    format!(
        "{DIM}{} in {seconds:.2} s ({rate} a second) on {threads}, with {rules}{DIM:#}",
        plural(summary.trials, if summary.fights.is_empty() { "battle" } else { "run" })
    )
}
