//! `turnwright sim`, for a word game.

use std::time::Instant;

use super::WordCommand;
use crate::Simulation;
use crate::cli::output::{self, Done, Failure};
use crate::cli::progress::{stop_on_interrupt, with_progress_bar};
use crate::report::{DIM, Line, render, word_summary_text};
use crate::text::{number, plural};

impl WordCommand<'_> {
    pub fn sim(&self, simulation: &Simulation) -> Done {
        let interruptible = (!self.scenario.watches()).then(stop_on_interrupt);
        let (json, coloured) = (self.scenario.json, output::is_coloured());
        self.repeat(|pass| {
            let scenario = pass.settled(self.load())?;
            let (progress, began) = (interruptible.as_deref().unwrap_or(pass.progress), Instant::now());
            let summary = with_progress_bar(progress, "games", || simulation.run_words(&scenario, progress));
            let summary = pass.settled(summary.map_err(|error| match error.trial() {
                Some(trial) => error.note(format!("replay it: {}", self.replay_command(trial))),
                None => error,
            }))?;
            let seconds = began.elapsed().as_secs_f64();
            pass.clear(json)?;
            output::diagnostics(scenario.warnings());
            let sample = self.replay_command(summary.hardest.first().map_or(1, |hardest| hardest.sample_trial));
            let hint = render(&[Line::default(), Line::styled(DIM, "Watch the hardest: ") + sample], coloured);
            let text =
                if json { output::json_line(&summary)? } else { word_summary_text(&summary, coloured) + hint.as_str() };
            output::print(&text)?;
            output::message(&format!("{DIM}{} in {seconds:.2} s{DIM:#}", plural(summary.trials, "game")));
            let [guesses, misses] = [summary.guesses.mean, summary.misses.mean].map(|mean| number(mean, 3));
            Ok::<_, Failure>(Some(format!("{guesses} guesses and {misses} misses")))
        })
    }
}
