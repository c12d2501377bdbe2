//! Between two fights of a campaign: what leaves with the last, and what the party keeps.

use std::sync::Arc;

use super::campaign::{Note, PARTY, SCALED_HP_AT_EXIT, empty_team};
use super::changes::Owner;
use super::event::Event;
use super::live::LiveBattle;
use super::state::{Phase, Status, reads};
use super::triggers;
use crate::battle::rules::handles::{Effect, Record, Team, Unit};
use crate::battle::rules::hooks::{EffectHook, FROM_THE_FOE, FROM_THE_START, Formula};
use crate::battle::rules::labels::LabelKind;
use crate::script::{Flow, Word};

impl LiveBattle {
    /// One step: clears away the fight that has been won, lets the party rest, and sets the next one up.
    #[cold]
    pub(super) fn rest_and_go_on(&mut self) -> Flow<()> {
        let prepared = Arc::clone(&self.game.prepared);
        let party = prepared.party_units();
        self.log(|live| Event::Rest { after: live.fights_won() as u64 });
        self.dismiss_all_but(party);
        // Whoever is revived here enters with the others, when the next fight begins.
        self.game.arriving.extend(party);
        party.iter().try_for_each(|&unit| triggers::trigger_on_field(self, unit.into(), EffectHook::Exit))?;
        self.end_effects_of_the_fight()?;
        self.settle_faints()?;
        self.forget_the_departed(party);
        if self.game.rules.is_defined(Formula::Rest) {
            for &unit in party {
                self.ask::<()>(Formula::Rest, unit, 0)?;
                self.settle_faints()?;
            }
        }
        self.game.arriving.clear();
        self.game.clock.phase = Phase::Setup;
        self.set_up()
    }

    /// The other side and every summon leave, with no hook and no event.
    fn dismiss_all_but(&mut self, party: &[Unit]) {
        self.forget_lists();
        self.forget_results(reads::ROSTER);
        for place in 0..self.unit_count() {
            let unit = self.unit(place);
            self.set(unit, Unit::LAST_SUMMON, Unit::NONE);
            if unit.index() >= party.len() {
                self.drop_effects(unit);
                self.set(unit, SCALED_HP_AT_EXIT, self.get(unit, Unit::SCALED_HP));
                self.set(unit, Unit::SCALED_HP, 0);
                self.set(unit, Unit::STATUS, Status::DEPARTED);
            }
        }
        let holder = self.get(self.game.prepared.sides[self.noted(Note::Foe)].record, Team::HOLDER);
        if holder != Unit::NONE {
            self.drop_effects(holder);
        }
        // A summon moves the places of every later side.
        self.game.prepared.sides.iter().for_each(|side| empty_team(&mut self.runtime.memory, side.record));
        self.note(Note::Foe, PARTY);

        self.game.units.clear();
        let (team, mut counts) = (self.game.prepared.sides[PARTY].record, [0; 2]);
        for &unit in party {
            self.set(unit, Unit::PLACE, self.unit_count() as u64);
            self.game.units.push(unit);
            counts = [counts[0] + i64::from(self.is_alive(unit)), counts[1] + i64::from(self.is_on_field(unit))];
        }
        self.publish_units(0);
        let [living, fielded] = counts;
        self.set(team, Team::END, party.len() as u64);
        self.set(team, Team::LIVING, living);
        self.set(team, Team::FIELDED, fielded);
        (self.game.clock.teams_left, self.game.clock.fielded) = (i64::from(living > 0), fielded);
    }

    /// Leaves a holder's stats as they were, for an effect that outlasts it to read.
    fn drop_effects(&mut self, holder: Unit) {
        loop {
            match self.get(holder, Unit::FIRST_EFFECT) {
                Effect::NONE => return,
                effect => self.detach(holder, effect),
            }
        }
    }

    /// The effects on the party's units, on its team and on the battle.
    fn lasting_holders_effects(&self) -> impl Iterator<Item = Effect> {
        let prepared = &self.game.prepared;
        let team = Some(self.get(prepared.sides[PARTY].record, Team::HOLDER)).filter(|&team| team != Unit::NONE);
        let holders = prepared.party_units().iter().copied().chain(team).chain([Unit::NONE]);
        holders.flat_map(|holder| self.effects_on(holder))
    }

    /// In a campaign's first set-up, notes whom the effects that have just landed are down to. Those
    /// that the party or the battle starts with stay for the run, whether a list or a script gave them.
    #[inline]
    pub(super) fn note_starting_effects(&mut self, by: Unit) {
        #[cold]
        fn note(live: &mut LiveBattle, by: Unit) {
            let is_own = by == Unit::NONE || live.get(by, Unit::TEAM).index() == PARTY;
            let mark = if is_own { FROM_THE_START } else { FROM_THE_FOE };
            let is_new = |live: &LiveBattle, effect| live.hooks_of(effect) & (FROM_THE_START | FROM_THE_FOE) == 0;
            let next = |live: &LiveBattle| live.lasting_holders_effects().find(|&effect| is_new(live, effect));
            while let Some(effect) = next(live) {
                live.set(effect, Effect::HOOKS, (live.hooks_of(effect) | mark).cast_signed());
            }
        }
        if self.is_campaign() && self.fights_won() == 0 {
            note(self, by);
        }
    }

    /// `on_removed` runs, because it may undo what `on_added` did. What it adds leaves too.
    fn end_effects_of_the_fight(&mut self) -> Flow<()> {
        let stays =
            |live: &Self, effect| live.hooks_of(effect) & FROM_THE_START != 0 || live.effect_rules(effect).persists;
        let next = |live: &Self| live.lasting_holders_effects().find(|&effect| !stays(live, effect));
        let mut notified = Vec::new();
        while let Some(effect) = next(self) {
            self.begin_action();
            // Once each, or an effect that renews itself would never leave.
            if notified.contains(&effect) {
                self.take_off(effect)?;
            } else {
                notified.extend(self.effect_rules(effect).hook(EffectHook::Removed).map(|_| effect));
                self.remove_effect(effect)?;
            }
        }
        Ok(())
    }

    /// Each stat of the party's that holds a unit who has left becomes `()`.
    fn forget_the_departed(&mut self, party: &[Unit]) {
        self.forget_the_departed_in(Owner::Team(self.game.prepared.sides[PARTY].record));
        for &unit in party {
            self.forget_the_departed_in(Owner::Unit(unit));
            for slot in 0..self.get(unit, Unit::MOVES).len() {
                self.forget_the_departed_in(Owner::Move(self.move_of(unit, slot)));
            }
        }
    }

    fn forget_the_departed_in(&mut self, owner: Owner) {
        for label in 0..self.labels_of(owner).0.len() {
            let (labels, first) = self.labels_of(owner);
            let held = Unit::from_word(self.runtime.memory[first + label]);
            if labels[label].1.kind == LabelKind::Unit && !self.is_on_stage(held) {
                self.assign_label(owner, label, Unit::NONE.word());
            }
        }
    }
}
