//! A scenario under rules that are already compiled.

use std::sync::Arc;

use crate::battle::{PreparedBattle, Rules, TeamPlayer};
use crate::content::node::Node;
use crate::diagnostic::{Problems, Result};
use crate::scenario::BattleScenario;

impl BattleScenario {
    /// Checks a `Battle(…)` as a file's would be. Its `rules`, `set` and `players` are not acted on.
    pub(crate) fn assemble(
        rules: &Arc<Rules>,
        document: &Node,
        seed: Option<u64>,
        players: Vec<TeamPlayer>,
    ) -> Result<Self> {
        let (mut written, mut problems) = (super::plan::read(document)?, Problems::default());
        written.battle.players = players;
        Ok(Self {
            prepared: Arc::new(PreparedBattle::new(rules, &written.battle, &mut problems)?),
            expectations: Arc::new(written.expectations),
            seed: seed.unwrap_or(written.seed),
            warnings: problems.into_warnings().into(),
        })
    }
}
