//! A small game of format 2 to try each mechanic in: a strike takes `atk`, and `spd` orders the round.

use crate::project::Project;

/// `manifest` adds fields to pack.ron, and `stats` adds stats.
pub fn game_with(manifest: &str, stats: &str) -> Project {
    let stats = format!("hp: (default: 10), atk: (default: 1), spd: (default: 0), {stats}");
    Project::empty()
        .rule("pack.ron", format!("Pack(format: 2, version: \"1.0.0\", stats: {{{stats}}}, {manifest})"))
        .rule("order.rhai", "fn initiative(unit) { unit.spd }")
        .damage("attacker.atk")
}

pub fn game(manifest: &str) -> Project {
    game_with(manifest, "")
}

impl Project {
    pub fn formulas(self, text: &str) -> Self {
        self.rule("formulas.rhai", text)
    }

    pub fn on_use(self, name: &str, body: &str) -> Self {
        self.rule(&format!("moves/{name}.rhai"), format!("fn on_use(user, target, move) {{ {body} }}"))
    }

    /// The teams Red and Blue, each given by its fields.
    pub fn teams(self, rounds: u32, red: &str, blue: &str) -> Self {
        self.battle(&format!("max_rounds: {rounds}, teams: [(name: Red, {red}), (name: Blue, {blue})]"))
    }

    /// A against B, each given by its further fields.
    pub fn duel(self, rounds: u32, a: &str, b: &str) -> Self {
        self.rounds(rounds, &[format!("(name: A, {a})"), format!("(name: B, {b})")])
    }

    /// The story of the first trial, with every hook compiled.
    pub fn told(&self, kinds: &[&str]) -> String {
        self.play_compiled().story(kinds)
    }
}
