//! `turnwright run`

use clap::Args;

use super::output::{self, Done};
use super::scenario::ScenarioFlags;
use crate::report::{Narrator, render};

const FLUSH_BYTES: usize = 1 << 16;

/// Play one battle and print its log
#[derive(Args)]
#[command(after_help = "Example: turnwright run duel --trial 7")]
pub(super) struct Run {
    /// Which trial of a simulation to play
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    trial: u64,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

impl Run {
    pub fn execute(&self) -> Done {
        let scenario = self.scenario.load()?;
        let (mut narrator, coloured) = (Narrator::default(), output::is_coloured());
        let mut text = String::new();
        for event in scenario.replay(self.trial) {
            if text.len() > FLUSH_BYTES || event.is_err() {
                output::print(&std::mem::take(&mut text))?;
            }
            let event = event?;
            text +=
                &if self.scenario.json { output::json_line(&event)? } else { render(&narrator.tell(&event), coloured) };
        }
        output::print(&text)
    }
}
