//! What a team can see of a battle, as a hash. How the battle came to be so is no part of it.

use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Action, Chooser};
use crate::battle::engine::state::Phase;
use crate::battle::rules::handles::{Effect, Record, Team, Unit};
use crate::script::Word;

/// Search sees HP not at all, and in 3, 6 and 12 bands.
pub(super) const GRAINS: usize = 4;
const BANDS: f64 = 12.0;

#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    /// Floats differ in their high bits, so the high half of the product is folded back in.
    #[inline(always)]
    fn add(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word ^ 0xA076_1D64_78BD_642F) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline(always)]
    fn add_all(&mut self, words: &[u64]) {
        words.iter().for_each(|&word| self.add(word));
    }
}

/// A situation, with who chooses in it and from what.
pub(super) fn of_choice(situation: u64, chooser: Chooser, actions: &[Action]) -> u64 {
    let mut hash = Hash(situation);
    hash.add(match chooser {
        Chooser::Unit(place) => place as u64,
        Chooser::Team(team) => !(team as u64),
    });
    for action in actions {
        hash.add(match *action {
            Action::Use { r#move, target } => (r#move as u64) << 32 | target.map_or(0, |place| place as u64 + 1),
            Action::SendIn(place) => !(place as u64),
        });
    }
    hash.0
}

impl LiveBattle {
    /// Of the choices that are yet to be played, it has only those of `team`.
    pub(super) fn exact_situation(&self, team: Option<usize>) -> u64 {
        let mut hash = self.all_but_hp(team, true);
        self.game.units.iter().for_each(|&unit| hash.add(self.get(unit, Unit::SCALED_HP).word()));
        hash.0
    }

    /// The same for a choice, with HP ever more finely. Bands are narrower near 0, where a point matters most.
    pub(super) fn rough_situations(&self, chooser: Chooser, actions: &[Action], has_clock: bool) -> [u64; GRAINS] {
        let shared = of_choice(self.all_but_hp(Some(self.team_of(chooser)), has_clock).0, chooser, actions);
        let mut hashes: [Hash; GRAINS] = std::array::from_fn(|grain| Hash(shared.wrapping_add(grain as u64)));
        for &unit in &self.game.units {
            let share = self.get(unit, Unit::SCALED_HP) as f64 / self.get(unit, Unit::SCALED_MAX_HP).max(1) as f64;
            let band = ((share + share.sqrt()) * (BANDS / 2.0)) as u64;
            hashes.iter_mut().enumerate().skip(1).for_each(|(grain, hash)| hash.add(band >> (GRAINS - 1 - grain)));
        }
        hashes.map(|hash| hash.0)
    }

    fn all_but_hp(&self, team: Option<usize>, has_clock: bool) -> Hash {
        let (words, prepared, clock) = (&self.runtime.memory[..], &*self.game.prepared, &self.game.clock);
        let (layout, mut hash) = (&self.game.layout, Hash(clock.phase as u64));
        hash.add(self.fights_won() as u64);
        if has_clock {
            hash.add_all(&[self.round_of_fight().word(), self.turn_of_fight().word()]);
        }
        if clock.phase == Phase::Turn {
            hash.add_all(&words[clock.cursor..clock.order_end]);
        }
        for side in &prepared.sides {
            hash.add_all(&words[side.record.start()..][Team::WORDS..prepared.team_words()]);
        }
        for &unit in &self.game.units {
            let own = &words[unit.start()..];
            hash.add(own[Unit::STATUS.offset]);
            if !self.is_alive(unit) {
                continue;
            }
            let is_waiting = self.get(unit, Unit::DONE_WITH) != clock.round;
            hash.add_all(&[own[Unit::SCALED_MAX_HP.offset], own[Unit::LAST_MOVE.offset], is_waiting.into()]);
            hash.add_all(&own[layout.base_stats..layout.effectiveness]);
            hash.add_all(&own[layout.has_type..layout.effects]);
            if team == Some(self.get(unit, Unit::TEAM).index()) {
                hash.add_all(&[own[Unit::INTENDED_MOVE.offset], own[Unit::INTENDED_TARGET.offset]]);
            }
            self.own_moves(unit).for_each(|used| hash.add_all(&words[used.start()..][..prepared.move_words()]));
            self.add_effects(&mut hash, unit);
        }
        prepared.groups.iter().for_each(|&holder| self.add_effects(&mut hash, holder));
        hash
    }

    #[inline]
    fn add_effects(&self, hash: &mut Hash, holder: Unit) {
        for effect in self.effects_on(holder) {
            let own = &self.runtime.memory[effect.start()..];
            hash.add_all(&[effect.word(), own[Effect::STACKS.offset], own[Effect::ROUNDS_LEFT.offset]]);
            hash.add(own[Effect::SOURCE.offset]);
            hash.add_all(&own[Effect::WORDS..][..self.effect_rules(effect).numbers.len()]);
        }
    }
}
