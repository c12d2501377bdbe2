//! `turnwright explain`

use clap::{Args, value_parser};

use super::output::{self, Done};
use super::scenario::ScenarioFlags;
use crate::lab::{Lab, Moment};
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
    /// Count from the start of this fight of a campaign, and not through the whole run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    fight: Option<u64>,
    /// Which trial of a simulation
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    trial: u64,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

impl Explain {
    pub fn execute(&self) -> Done {
        // Nothing would run the compiled rules.
        let options = Options { engine: Engine::Interpreter, ..self.scenario.options() };
        let moment = match (self.fight, self.round) {
            (None, None) => Moment::Turn(self.turn),
            (None, Some(round)) => Moment::Round(round),
            (Some(fight), None) => Moment::TurnOfFight(fight, self.turn),
            (Some(fight), Some(round)) => Moment::RoundOfFight(fight, round),
        };
        self.scenario.repeat(|pass| {
            let lab = pass.settled(Lab::open_battle(self.scenario.path(), &options))?;
            let answer = lab.explain(self.trial, moment)?;
            pass.clear(self.scenario.json)?;
            output::diagnostics(&answer.warnings);
            output::print_answer(&answer, self.scenario.json)?;
            answer.failure.map_or(Ok(None), |error| Err(error.into()))
        })
    }
}
