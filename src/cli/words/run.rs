//! `turnwright run`, for a word game.

use super::WordCommand;
use crate::cli::output::{self, Done};
use crate::report::{WordNarrator, ending, render};
use crate::{Result, WordEvent};

impl WordCommand<'_> {
    pub fn run(&self, trial: u64) -> Done {
        let json = self.scenario.json;
        self.repeat(|pass| {
            let scenario = pass.settled(self.load())?;
            let events = pass.settled(Ok(scenario.replay(trial)))?;
            pass.clear(json)?;
            output::diagnostics(scenario.warnings());
            if json && pass.is_watched() {
                let events: Vec<WordEvent> = events.collect::<Result<_>>()?;
                return output::print(&output::json_line(&serde_json::json!({"events": events}))?).map(|()| None);
            }
            let (mut narrator, mut lines) = (WordNarrator::default(), Vec::new());
            for event in events {
                let event = event?;
                lines = narrator.tell(&event);
                output::print(&if json { output::json_line(&event)? } else { render(&lines, output::is_coloured()) })?;
            }
            Ok(Some(ending(&lines)))
        })
    }
}
