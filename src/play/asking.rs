//! A step that may stop for a player's choice, and be played again once that is made.

use serde::{Deserialize, Serialize};

use crate::battle::PreparedBattle;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Chooser, Players};
use crate::battle::engine::state::Phase;
use crate::battle::engine::trial::Checkpoint;
use crate::content::table::Named;
use crate::diagnostic::{Error, Result};
use crate::scenario::argument;

/// The end of a step, in the game's own terms. Later ones compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position {
    pub(super) round: u64,
    turns: u64,
    /// For round 0, whether the set-up is.
    round_is_over: bool,
    /// How many of a campaign's fights have begun.
    #[serde(default, skip_serializing_if = "is_zero")]
    fights: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Checks the trial and the teams that a game starts a battle with.
pub(crate) fn places_of_teams(prepared: &PreparedBattle, trial: u64, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    if trial == 0 {
        return Err(Error::new("there is no trial 0").help("trials count from 1"));
    }
    let mut teams = Named::default();
    prepared.team_names().try_for_each(|team| teams.add(&argument("team", team), ()))?;
    names.iter().map(|team| teams.find("team", &argument("players", team.as_ref()))).collect()
}

pub(super) fn players_for(prepared: &PreparedBattle, teams: &[usize], asks_for_replacements: bool) -> Option<Players> {
    let asks = (0..prepared.sides.len()).map(|team| teams.contains(&team)).collect();
    (!teams.is_empty()).then(|| Players { asks, asks_for_replacements, ..Players::default() })
}

impl LiveBattle {
    pub(super) fn position_in_time(&self) -> Position {
        let clock = &self.game.clock;
        Position {
            round: clock.round.cast_unsigned(),
            turns: clock.turns.cast_unsigned(),
            round_is_over: matches!(clock.phase, Phase::RoundStart | Phase::Rest | Phase::Over),
            fights: self.fights_begun(),
        }
    }

    /// Plays the next step, or as much of it as can be. Gives who it stopped for, in which
    /// case `start` is where to play it again from.
    pub(super) fn step_or_ask(&mut self, start: &mut Checkpoint) -> Result<Option<Chooser>> {
        let before = self.position_in_time();
        // The place in the order of a unit that has left the field is no step.
        while self.position_in_time() == before && self.game.clock.phase != Phase::Over {
            // Only a step that may stop pays for a checkpoint.
            if self.may_ask() {
                self.save_to(start);
                start.events = self.game.log.len();
            }
            if let Err(stop) = self.step() {
                let asked = self.game.players.as_mut().and_then(|players| players.asked.take());
                if asked.is_none() {
                    return Err(self.explain(stop));
                }
                self.dismiss(stop);
                self.drop_half_step();
                return Ok(asked);
            }
            if let Some(players) = &mut self.game.players {
                players.decisions.clear();
                players.taken = 0;
            }
        }
        if self.game.clock.phase == Phase::Over {
            self.check_dice_used().map_err(|stop| self.explain(stop))?;
        }
        Ok(None)
    }

    /// Goes back to the `start` of a step, with the decisions that have been made in it still to take.
    pub(super) fn rewind(&mut self, start: &Checkpoint) {
        self.restore(start);
        self.game.log.truncate(start.events);
        self.game.players.iter_mut().for_each(|players| players.taken = 0);
    }
}
