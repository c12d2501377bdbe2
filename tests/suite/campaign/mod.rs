//! Runs of fights.

mod carrying_over;
#[cfg(feature = "cli")]
mod commands;
mod figures;
mod reading;
mod staging;

use crate::format2::game::game_with;
use crate::project::Project;

/// Acts first, and takes two blows to fell a rat, who gets one in between.
const HERO: &str = "name: A, hp: 20, atk: 5, spd: 9";

/// A game with mana and potions, whose template `Rat` has 10 HP and hits for 3. `manifest` adds fields.
fn dungeon(manifest: &str) -> Project {
    let manifest = format!("team_stats: {{potions: (default: 0)}}, move_stats: {{uses: (default: 0)}}, {manifest}");
    game_with(&manifest, "mp: (default: 0), rival: (kind: Unit)")
        .rule("units.ron", "{\"Rat\": (hp: 10, atk: 3), \"Imp\": (hp: 4, atk: 0)}")
}

impl Project {
    /// `party` is on line 2, after its name `Us`, and the `fights` are from line 4 on. `extra` adds fields.
    fn campaign(self, extra: &str, party: &str, fights: &[&str]) -> Self {
        let fights = fights.join(",\n");
        let fields = format!("{extra}\nparty: (name: Us, {party}),\nfights: [\n{fights}]");
        self.file("fight.ron", format!("Campaign(rules: [\"test\"], {fields})"))
    }

    /// The hero, with some more fields, against one rat after another.
    fn rats(self, hero: &str, fights: usize) -> Self {
        self.campaign("", &format!("units: [({HERO}, {hero})]"), &vec![RAT; fights])
    }
}

const RAT: &str = "(units: [(from: Rat)])";
