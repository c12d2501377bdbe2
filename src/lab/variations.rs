//! Battles that are made from a lab's own.

use super::Lab;
use super::study::SAME_KIND;
use crate::battle::TeamPlayer;
use crate::content::Override;
use crate::diagnostic::Result;
use crate::scenario::{BattleScenario, MatchupsQuestion, Study, StudyPlan};

impl Lab {
    /// The battle as it would be if it were loaded with these overrides and players too. It reads no file, and compiles
    /// again only the first time that it is given a set of params.
    pub fn varied(&self, overrides: &[Override], players: &[TeamPlayer]) -> Result<BattleScenario> {
        if self.variants.battle().teams.is_empty() {
            return self.scenario();
        }
        let mut battle = self.variants.battle().clone();
        battle.players.extend_from_slice(players);
        Ok(self.variants.of(battle, overrides.to_vec())?.scenario)
    }

    /// The text of a scenario in which two entrants of a round robin meet, in this order.
    pub fn matchup_text(&self, question: &MatchupsQuestion, entrants: [&str; 2]) -> Result<String> {
        let StudyPlan::Matchups(plan) = self.plan(&Study::Matchups(question.clone()))? else {
            unreachable!("{SAME_KIND}")
        };
        self.variants.loaded.pairing(&plan, entrants, &self.options)
    }
}
