//! `turnwright explain`

use clap::{Args, value_parser};

use super::output::{self, Done};
use super::scenario::ScenarioFlags;
use crate::battle::{Moment, PreparedBattle};
use crate::report::{steps, steps_text};
use crate::{Engine, Options};

/// Show how every number in a turn was worked out
#[derive(Args)]
#[command(after_help = "Example: turnwright explain critical --trial 3 --round 2")]
pub(super) struct Explain {
    /// Which turn, counted across rounds
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    turn: u64,
    /// A whole round instead, with its start and its end; 0 is the set-up
    #[arg(long, value_name = "R", conflicts_with = "turn")]
    round: Option<u64>,
    /// Which trial of a simulation
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    trial: u64,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

impl Explain {
    pub fn execute(&self) -> Done {
        // Only the interpreter can show its working, and both engines play the same battle.
        let options = Options { engine: Engine::Interpreter, traces: true, ..self.scenario.options() };
        self.scenario.repeat(|pass| {
            let mut loaded = pass.settled(self.scenario.load_rules(&options))?;
            let prepared: std::sync::Arc<PreparedBattle> = loaded.prepared()?;
            let explanation = prepared.explain(loaded.seed(), self.trial, self.round.map_or(Moment::Turn(self.turn), Moment::Round))?;
            let steps = steps(&explanation, &loaded.content);
            pass.clear(self.scenario.json)?;
            output::diagnostics(&loaded.problems.into_warnings());
            let json = serde_json::json!({"rules_hash": prepared.rules.hash, "trial": self.trial, "round": explanation.round, "steps": steps});
            output::print(&if self.scenario.json { output::json_line(&json)? } else { steps_text(&steps, output::is_coloured()) })?;
            explanation.failure.map_or(Ok(None), |error| Err(error.into()))
        })
    }
}
