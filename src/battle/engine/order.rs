//! Whose turn it is: the order of a round, and `next_actor`.

use super::live::LiveBattle;
use super::staging::BattleStage;
use crate::battle::rules::data::PRIORITY;
use crate::battle::rules::handles::{Move, Unit, Units};
use crate::battle::rules::hooks::Formula;
use crate::script::{Flow, Stop, Word};
use crate::text::count;

const MAX_TURNS_IN_A_ROUND: u32 = 100_000;

impl LiveBattle {
    /// An order that still holds need only lose those who have left the field.
    pub(super) fn renew_order(&mut self) -> Flow<()> {
        if !self.game.clock.order_holds {
            return self.set_order();
        }
        let mut end = self.game.clock.order;
        for place in self.game.clock.order..self.game.clock.order_end {
            self.runtime.memory[end] = self.runtime.memory[place];
            end += usize::from(self.is_on_field(Unit::from_word(self.runtime.memory[end])));
        }
        self.game.clock.order_end = end;
        Ok(())
    }

    #[inline(never)]
    fn set_order(&mut self) -> Flow<()> {
        self.game.ranking.clear();
        self.each_unit(|live, unit| if live.is_on_field(unit.now()) { live.rank(unit.now()) } else { Ok(()) })?;
        // Stable, so a tie goes to the unit listed first.
        self.game.ranking.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let was_drawn = self.game.prepared.has_random_ties && self.draw_ties()?;
        let length = self.game.ranking.len();
        if length > self.game.clock.order_room {
            (self.game.clock.order, self.game.clock.order_room) = (self.allocate(2 * length)?, 2 * length);
        }
        let order = &mut self.runtime.memory[self.game.clock.order..];
        order.iter_mut().zip(&self.game.ranking).for_each(|(word, (.., unit))| *word = unit.word());
        self.game.clock.order_end = self.game.clock.order + length;
        self.game.clock.order_holds = self.game.reusable.order.is_some() && !was_drawn;
        Ok(())
    }

    #[inline(always)]
    fn rank(&mut self, unit: Unit) -> Flow<()> {
        let priority = if self.game.rules.data.chooses_at_round_start { self.choose_early(unit)? } else { 0.0 };
        let initiative = self.ask(Formula::Initiative, unit, 0)?;
        let checked = self.finite("initiative", initiative);
        checked.map_err(|_| self.failed_in(Formula::Initiative.entry(), [unit, Unit::NONE]))?;
        // Adding 0 turns -0 into 0, so that they tie.
        self.game.ranking.push((priority + 0.0, initiative + 0.0, unit));
        Ok(())
    }

    /// Has a unit choose at the start of the round, and gives its move's priority.
    fn choose_early(&mut self, unit: Unit) -> Flow<f64> {
        let (used, target) = self.choose(unit)?;
        self.set(unit, Unit::INTENDED_MOVE, used);
        self.set(unit, Unit::INTENDED_TARGET, target);
        Ok(if used == Move::NONE { 0.0 } else { self.get(used, Move::stat(PRIORITY)) })
    }

    /// Shuffles each run of tied units, and gives whether there was one.
    fn draw_ties(&mut self) -> Flow<bool> {
        let (mut first_tied, mut was_drawn) = (0, false);
        for place in 1..self.game.ranking.len() {
            let [own, before] = [place, first_tied].map(|at| (self.game.ranking[at].0, self.game.ranking[at].1));
            if own == before {
                let other = self.roll(0, (place - first_tied) as i64, None)?;
                self.game.ranking.swap(place, first_tied + other as usize);
                was_drawn = true;
            } else {
                first_tied = place;
            }
        }
        Ok(was_drawn)
    }

    /// One that comes on during the turns has none in this round, even if it began the round on the field.
    #[cold]
    pub(super) fn take_out_of_order(&mut self, unit: Unit) {
        let to_come = &mut self.runtime.memory[self.game.clock.cursor..self.game.clock.order_end];
        to_come.iter_mut().filter(|word| **word == unit.word()).for_each(|word| *word = Unit::NONE.word());
    }

    #[inline(always)]
    fn is_waiting(&self, unit: Unit) -> bool {
        self.is_on_field(unit) && self.get(unit, Unit::DONE_WITH) != self.game.clock.round
    }

    /// No unit, if the round's turns are over or the battle is. The cursor stays put until they are.
    #[inline(never)]
    pub(super) fn ask_next_actor(&mut self) -> Flow<Unit> {
        self.begin_action();
        let order = self.game.clock.order..self.game.clock.order_end;
        let mut waiting: Units = self.reserve_list(order.len())?;
        for place in order {
            let unit = Unit::from_word(self.runtime.memory[place]);
            if self.is_waiting(unit) {
                self.push_to(&mut waiting, unit);
            }
        }
        let unit: Unit = self.call_for(Formula::NextActor.entry(), [Unit::NONE; 2], [waiting.word(), 0, 0])?;
        if unit == Unit::NONE {
            (self.game.clock.cursor, self.game.clock.turns_in_round) = (self.game.clock.order_end, 0);
            return self.ends_here().map(|_| Unit::NONE);
        }
        self.game.clock.turns_in_round += 1;
        if !self.is_on_field(unit) || self.game.clock.turns_in_round > MAX_TURNS_IN_A_ROUND {
            return Err(self.bad_actor(unit));
        }
        self.set(unit, Unit::DONE_WITH, self.game.clock.round);
        Ok(if self.ends_here()? || !self.is_on_field(unit) { Unit::NONE } else { unit })
    }

    #[cold]
    fn bad_actor(&mut self, unit: Unit) -> Stop {
        if self.is_on_field(unit) {
            let message = format!("`next_actor` gave over {} turns in one round", count(MAX_TURNS_IN_A_ROUND.into()));
            self.runtime.fail_with(message, "have it return `()` to end the round");
        } else {
            let message = format!("`next_actor` returned {}, who is not on the field", self.name(unit));
            self.runtime.fail_with(message, "choose from `waiting` or `battle.units`");
        }
        self.failed_in(Formula::NextActor.entry(), [unit, Unit::NONE])
    }
}
