//! Plays a battle on by the turn loop as it was compiled for the battle's shape, if it can, and else directly.

use super::live::{BattleContext, LiveBattle};
use super::turns;
use crate::script::{Emitter, Flow, Val, Way};

const TO_THE_END: Way<BattleContext> = Way {
    number: 0,
    write: |stage, [last_round, ..]| turns::play_rounds(stage, Emitter::take(last_round)).map(Emitter::give),
};
const ONE_STEP: Way<BattleContext> = Way {
    number: 1,
    write: |stage, [last_round, ..]| turns::step(stage, Emitter::take(last_round)).map(Emitter::give),
};

impl LiveBattle {
    /// If `last_round` is short of [`Self::last_round`], the battle is left in that round's end.
    #[inline(always)]
    pub(super) fn play_until(&mut self, last_round: i64) -> Flow<()> {
        self.advance(&TO_THE_END, last_round, turns::play_rounds).map(drop)
    }

    /// Gives whether there may be more.
    pub(crate) fn step(&mut self) -> Flow<bool> {
        if self.looks_ahead() {
            self.mark_step();
        }
        self.advance(&ONE_STEP, self.last_round(), turns::step)
    }

    #[inline(always)]
    fn advance(
        &mut self,
        way: &Way<BattleContext>,
        last_round: i64,
        directly: impl FnOnce(&mut Self, Val<Self, i64>) -> Flow<Val<Self, bool>>,
    ) -> Flow<bool> {
        // Exact odds count as fixed dice.
        let is_plain = !self.game.keeps_log && self.runtime.fixed_dice_left == 0;
        if is_plain
            && let Some(result) =
                self.run_specialised(way, last_round.cast_unsigned(), |game| &game.prepared.in_play.entries)
        {
            return result.map(|more| more != 0);
        }
        let before = self.game.clock.turns;
        let more = directly(self, last_round.into())?;
        if is_plain {
            self.note_work(way, self.game.clock.turns.abs_diff(before));
        }
        Ok(more.now())
    }
}
