//! Teams that play at random, by search or perfectly.

#[cfg(feature = "cli")]
mod commands;
mod duel;
mod optimal;
mod random;
mod search;
mod secrets;

use turnwright::{BattleScenario, Engine};

use crate::project::{Project, simulate};

impl Project {
    /// `TEAM=KIND`, over any that came before.
    pub fn played_by(mut self, player: &str) -> Self {
        self.options.players.push(player.parse().unwrap());
        self
    }

    #[track_caller]
    fn loaded(&self) -> BattleScenario {
        self.load(Engine::Auto).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Of the team at that place, exactly.
    #[track_caller]
    fn chance(&self, team: usize) -> f64 {
        self.loaded().odds().unwrap_or_else(|error| panic!("{error}")).teams[team].probability
    }

    #[track_caller]
    fn wins(&self, team: usize, trials: u64) -> u64 {
        simulate(&self.loaded(), trials, 2).unwrap_or_else(|error| panic!("{error}")).teams[team].wins
    }
}

/// A pack of format 2 in which a move does its `power`, unless `formulas` say more.
fn game(settings: &str, moves: &str, formulas: &str) -> Project {
    let manifest = format!(
        "Pack(format: 2, version: \"1.0.0\", hp_decimals: 0, {settings}
            stats: {{hp: (), note: (default: 0)}}, move_stats: {{power: (default: 0)}})"
    );
    let damage = if formulas.contains("fn damage") { "" } else { "fn damage(a, d, move) { move.power }" };
    Project::empty()
        .rule("pack.ron", manifest)
        .rule("moves.ron", moves)
        .rule("rules.rhai", format!("{formulas}\n{damage}"))
}

#[track_caller]
fn assert_close(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-11, "{found} is not {wanted}");
}
