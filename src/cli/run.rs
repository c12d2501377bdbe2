//! `turnwright run`

use clap::Args;

use super::output::{self, Done, Failure};
use super::scenario::ScenarioFlags;
use super::watch::Pass;
use super::words::WordFlags;
use crate::BattleScenario;
use crate::report::{Narrator, ending, render};

const FLUSH_BYTES: usize = 1 << 16;

/// Play one battle or word game, and print its log
#[derive(Args)]
#[command(after_help = "Example: turnwright run duel --trial 7")]
pub(super) struct Run {
    /// Which trial of a simulation to play
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    trial: u64,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    words: WordFlags,
}

impl Run {
    pub fn execute(&self) -> Done {
        if let Some(words) = self.words.command(&self.scenario)? {
            return words.run(self.trial);
        }
        self.scenario.repeat(|pass| {
            let scenario = pass.settled(self.scenario.load())?;
            pass.clear(self.scenario.json)?;
            output::diagnostics(scenario.warnings());
            if self.scenario.json && pass.is_watched() {
                return self.print_as_one_line(&scenario, pass).map(|()| None);
            }
            self.print(&scenario, pass)
        })
    }

    /// The battle is played twice, so that a long one is never held whole and an error cuts no line short.
    fn print_as_one_line(&self, scenario: &BattleScenario, pass: &Pass<'_>) -> Done {
        for event in scenario.replay(self.trial) {
            if pass.progress.is_stopped() {
                return Err(Failure::Superseded);
            }
            event?;
        }
        let mut text = String::new();
        for (place, event) in scenario.replay(self.trial).enumerate() {
            if text.len() > FLUSH_BYTES {
                output::print(&std::mem::take(&mut text))?;
            }
            text += if place == 0 { "{\"events\":[" } else { "," };
            text += output::json_line(&serde_json::json!(event?))?.trim_end();
        }
        output::print(&(text + "]}\n"))
    }

    /// Gives the log's last line.
    fn print(&self, scenario: &BattleScenario, pass: &Pass<'_>) -> Result<Option<String>, Failure> {
        let (mut narrator, coloured) = (Narrator::default(), output::is_coloured());
        let (mut text, mut lines) = (String::new(), Vec::new());
        for event in scenario.replay(self.trial) {
            if pass.progress.is_stopped() {
                return Err(Failure::Superseded);
            }
            if text.len() > FLUSH_BYTES || event.is_err() {
                output::print(&std::mem::take(&mut text))?;
            }
            let event = event?;
            // With no reader it is still played to its end, which may be an error.
            if output::is_unread() {
                continue;
            }
            lines = narrator.tell(&event);
            text += &if self.scenario.json { output::json_line(&event)? } else { render(&lines, coloured) };
        }
        output::print(&text)?;
        Ok(Some(ending(&lines)))
    }
}
