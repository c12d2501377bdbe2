//! Strikes, direct losses, and the faints that follow them.

use super::event::Event;
use super::fight::World;
use super::hooks::{EffectHook, Formula};
use super::state::{BATTLE, Field, Hit, Move, Record, Status, Unit, Whole};
use crate::script::{Flow, Word};

/// A strike or a direct loss.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    /// For a direct loss: whoever answers for it, if anyone.
    pub attacker: Unit,
    pub target: Unit,
    /// [`Move::NONE`] for a direct loss.
    pub used: Move,
    pub amount: f64,
    /// In ticks.
    pub lost: i64,
}

impl World {
    /// Gives the HP that the target lost. Only a unit on the field strikes, or is struck.
    #[inline(always)]
    pub(super) fn strike(&mut self, attacker: Unit, target: Unit, used: Move) -> Flow<f64> {
        if !self.is_on_field(attacker) || !self.is_on_field(target) {
            return Ok(0.0);
        }
        let (formula, units) = (Formula::Damage.entry(), [attacker, target]);
        self.game.faints_wait += 1;
        let amount = self.call_for(formula, units, [attacker.word(), target.word(), used.word()])?;
        let amount = self.amount("`damage` returned", amount).map_err(|_| self.failed_in(formula, units))?;
        let mut blow = Blow { attacker, target, used, amount, lost: 0 };
        if (self.hooks(attacker) & EffectHook::DamageDealt.bit()) | (self.hooks(target) & EffectHook::DamageTaken.bit())
            != 0
        {
            blow.amount = self.adjust(&blow)?;
        }
        self.land(&mut blow);
        if blow.lost > 0
            && (self.hooks(attacker) & EffectHook::Hit.bit()) | (self.hooks(target) & EffectHook::Struck.bit()) != 0
        {
            self.with_hit(&blow, |world, hit| {
                world.react(attacker, EffectHook::Hit, hit, target)?;
                world.react(target, EffectHook::Struck, hit, attacker)
            })?;
        }
        self.game.faints_wait -= 1;
        self.resolve_faints()?;
        Ok(self.points(blow.lost))
    }

    /// The amount after the attacker's effects, and then the defender's, have had their say.
    fn adjust(&mut self, blow: &Blow) -> Flow<f64> {
        let units = [blow.attacker, blow.target];
        self.with_hit(blow, |world, hit| {
            for (unit, hook) in units.into_iter().zip([EffectHook::DamageDealt, EffectHook::DamageTaken]) {
                if !world.has_hook(unit, hook) {
                    continue;
                }
                world.each_effect(unit, hook, |world, effect, entry| {
                    let amount = world.call_for(entry, units, [effect.word(), unit.word(), hit.word()])?;
                    let what = if hook == EffectHook::DamageDealt {
                        "`damage_dealt` returned"
                    } else {
                        "`damage_taken` returned"
                    };
                    let amount = world.amount(what, amount).map_err(|_| world.failed_in(entry, units))?;
                    world.set(hit, Hit::AMOUNT, amount);
                    Ok(true)
                })?;
            }
            Ok(world.get(hit, Hit::AMOUNT))
        })
    }

    #[inline]
    fn react(&mut self, unit: Unit, hook: EffectHook, hit: Hit, other: Unit) -> Flow<()> {
        if !self.has_hook(unit, hook) {
            return Ok(());
        }
        self.each_effect(unit, hook, |world, effect, entry| {
            world.call_for(entry, [unit, other], [effect.word(), unit.word(), hit.word()]).map(|()| true)
        })
    }

    /// Lets scripts see a blow while `run` runs.
    #[inline]
    fn with_hit<T>(&mut self, blow: &Blow, run: impl FnOnce(&mut Self, Hit) -> Flow<T>) -> Flow<T> {
        let hit = Hit::at(self.game.next_hit, 0);
        let is_strike = blow.used != Move::NONE;
        let (lost, used) = (self.points(blow.lost), if is_strike { blow.used } else { self.game.encounter.no_move });
        let words = &mut self.runtime.memory[hit.start()..][..Hit::WORDS];
        let first = Hit::at(0, 0);
        Hit::ATTACKER.set(words, first, if blow.attacker == Unit::NONE { blow.target } else { blow.attacker });
        Hit::TARGET.set(words, first, blow.target);
        Hit::MOVE.set(words, first, used);
        Hit::AMOUNT.set(words, first, blow.amount);
        Hit::LOST.set(words, first, lost);
        Hit::IS_STRIKE.set(words, first, is_strike);
        self.game.next_hit += Hit::WORDS;
        let result = run(self, hit);
        self.game.next_hit -= Hit::WORDS;
        result
    }

    /// Takes HP with no formula and no reactions, and gives what was lost.
    #[inline]
    pub(super) fn hurt(&mut self, target: Unit, amount: f64) -> Flow<f64> {
        self.after_setup("hurt")?;
        let amount = self.amount("`hurt` was given", amount)?;
        if amount == 0.0 {
            return Ok(0.0);
        }
        let mut blow = Blow { attacker: self.responsible(target), target, used: Move::NONE, amount, lost: 0 };
        self.land(&mut blow);
        self.resolve_faints()?;
        Ok(self.points(blow.lost))
    }

    /// Takes the blow's amount from its target, and reports it.
    #[inline(always)]
    fn land(&mut self, blow: &mut Blow) {
        let before = self.get(blow.target, Unit::TICKS);
        if before == 0 {
            return;
        }
        blow.lost = self.ticks_lost(blow.amount).min(before);
        self.set_ticks(blow.target, before - blow.lost);
        if let Some(tally) = &mut self.game.tally {
            tally.blow(blow);
        }
        let blow = *blow;
        self.log(move |world| world.damage_event(&blow));
        if blow.lost == before {
            self.change_status(blow.target, Status::FALLING);
            self.game.falling.push(blow);
        }
    }

    fn damage_event(&self, blow: &Blow) -> Event {
        let kind = (blow.used != Move::NONE).then(|| self.get(blow.used, Move::ATTACK_TYPE));
        let rules = &self.game.rules;
        Event::Damage {
            source: kind.map(|_| self.name(blow.attacker)),
            target: self.name(blow.target),
            amount: blow.amount,
            hp: self.get(blow.target, Unit::HP),
            max_hp: self.get(blow.target, Unit::MAX_HP),
            lost: self.points(blow.lost),
            r#move: kind.map(|_| self.move_name(blow.used)),
            r#type: kind.map(|kind| rules.data.chart[kind.0].0.value.clone()).filter(|name| !name.is_empty()),
            effectiveness: kind.map(|kind| self.get(blow.target, Field::at(rules.layout.effectiveness + kind.0))),
            cause: self.cause().filter(|_| kind.is_none()),
            by: self.name_if_any(blow.attacker).filter(|_| kind.is_none()),
        }
    }

    #[inline]
    fn resolve_faints(&mut self) -> Flow<()> {
        if self.game.falling.is_empty() || self.game.faints_wait > 0 { Ok(()) } else { self.run_faints() }
    }

    /// Faints that these set off join the same queue, so a long chain of them does not nest.
    fn run_faints(&mut self) -> Flow<()> {
        self.game.faints_wait += 1;
        let mut next = 0;
        while let Some(&blow) = self.game.falling.get(next) {
            next += 1;
            let (unit, round) = (blow.target, self.get(BATTLE, Whole::ROUND));
            self.finish_falling(unit);
            if let Some(tally) = &mut self.game.tally {
                tally.faint(unit, round);
            }
            self.log(|world| Event::Faint { unit: world.name(unit) });
            if self.has_hook(unit, EffectHook::Faint) {
                let react = |world: &mut Self, hit| world.react(unit, EffectHook::Faint, hit, blow.attacker);
                self.nested(|world| world.with_hit(&blow, react))?;
            }
        }
        self.game.falling.clear();
        self.game.faints_wait -= 1;
        Ok(())
    }
}
