//! `turnwright sim`, for a word game.

use std::time::Instant;

use super::WordCommand;
use crate::cli::interrupt::stop_on_interrupt;
use crate::cli::output::{self, Done, Failure};
use crate::cli::progress::with_progress_bar;
use crate::cli::shard;
use crate::lab::Shard;
use crate::report::{DIM, Line, render, word_summary_text};
use crate::text::{number, plural};
use crate::{Error, Simulation, WordSummary};

impl WordCommand<'_> {
    pub fn sim(&self, simulation: &Simulation) -> Done {
        let interruptible = (!self.scenario.watches()).then(stop_on_interrupt);
        let json = self.scenario.json;
        self.repeat(|pass| {
            let scenario = pass.settled(self.load())?;
            let (progress, began) = (interruptible.as_deref().unwrap_or(pass.progress), Instant::now());
            let summary = with_progress_bar(progress, "games", || simulation.run_words(&scenario, progress));
            let summary = pass.settled(summary.map_err(|error| self.with_replay(error)))?;
            let seconds = began.elapsed().as_secs_f64();
            pass.clear(json)?;
            output::diagnostics(scenario.warnings());
            print(&summary, json, |trial| self.replay_command(trial))?;
            output::message(&format!("{DIM}{} in {seconds:.2} s{DIM:#}", plural(summary.trials, "game")));
            let [guesses, misses] = [summary.guesses.mean, summary.misses.mean].map(|mean| number(mean, 3));
            Ok::<_, Failure>(Some(format!("{guesses} guesses and {misses} misses")))
        })
    }

    pub fn share(&self, simulation: &Simulation, place: Shard) -> Done {
        let scenario = self.load()?;
        output::diagnostics(scenario.warnings());
        let played = shard::play(&|progress| place.simulate_words(&scenario, simulation, progress));
        shard::print(played.map_err(|error| self.with_replay(error))?, self.replay_around())
    }

    fn with_replay(&self, error: Error) -> Error {
        error.with_replay(|trial| self.replay_command(trial))
    }
}

pub fn print(summary: &WordSummary, json: bool, replay: impl Fn(u64) -> String) -> Done {
    let (sample, coloured) = (summary.hardest.first().map_or(1, |hardest| hardest.sample_trial), output::is_coloured());
    let hint = render(&[Line::default(), Line::styled(DIM, "Watch the hardest: ") + replay(sample)], coloured);
    output::print(&if json {
        output::json_line(summary)?
    } else {
        word_summary_text(summary, coloured) + hint.as_str()
    })
}
