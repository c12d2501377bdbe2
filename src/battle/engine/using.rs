//! Plays the move that a unit has chosen.

use super::event::Event;
use super::live::{Actor, LiveBattle};
use crate::battle::rules::data::PLAIN_ATTACK;
use crate::battle::rules::handles::{Effect, Move, Record, Unit};
use crate::battle::rules::hooks::Formula;
use crate::script::{EntryId, Flow, Word};

impl LiveBattle {
    /// Has a unit choose, and plays its move, unless that is a plain strike: then it gives the move, and leaves
    /// the target in `aimed_at`.
    #[inline]
    pub(super) fn choose_and_play(&mut self, unit: Unit) -> Flow<Move> {
        let (used, target) = self.choice_for_turn(unit)?;
        if used != Move::NONE && (!self.is_plain_strike(used) || !self.is_on_field(target)) {
            return self.use_move(unit, used, target).map(|()| Move::NONE);
        }
        self.game.aimed_at = target;
        Ok(used)
    }

    #[inline(never)]
    fn use_move(&mut self, unit: Unit, used: Move, target: Unit) -> Flow<()> {
        self.begin_action();
        if self.game.shape.is_observed {
            self.report_use(unit, used, target);
        }
        let formula = self.game.rules.is_defined(Formula::UseMove).then_some(Formula::UseMove.entry());
        let entry = formula.or(self.game.rules.move_scripts[used.index()]);
        entry.map_or(Ok(()), |entry| self.call_as_move(entry, unit, target, used))
    }

    #[cold]
    fn report_use(&mut self, unit: Unit, used: Move, target: Unit) {
        self.count_use(unit, used);
        if self.game.keeps_log && (self.has_script(used) || self.move_name(used) != PLAIN_ATTACK) {
            self.log(|live| Event::Use {
                unit: live.name(unit),
                r#move: live.move_name(used),
                target: live.name(target),
            });
        }
    }

    /// What `use_move` does by default.
    pub(crate) fn run_move(&mut self, unit: Unit, target: Unit, used: Move) -> Flow<()> {
        self.after_setup("use_move")?;
        match self.game.rules.move_scripts[used.index()] {
            Some(on_use) => self.nested(|live| live.call_as_move(on_use, unit, target, used)),
            None => self.scripted_strike(unit, target, used).map(drop),
        }
    }

    fn call_as_move(&mut self, entry: EntryId, unit: Unit, target: Unit, used: Move) -> Flow<()> {
        let (args, outer) =
            ([unit.word(), target.word(), used.word()], std::mem::replace(&mut self.game.move_in_use, used));
        self.acting(Actor { unit, effect: Effect::NONE }, |live| live.call_for::<()>(entry, [unit, target], args))?;
        self.game.move_in_use = outer;
        Ok(())
    }
}
