//! Strikes and direct losses.

use super::detail::Detail;
use super::event::Event;
use super::live::LiveBattle;
use super::state::{Blow, Field};
use crate::battle::rules::handles::{Effect, Hit, Move, Record, Unit};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::script::{EntryId, Flow, Word};

impl LiveBattle {
    /// A strike that a script asks for. Only a unit on the field strikes, or is struck.
    pub(crate) fn scripted_strike(&mut self, attacker: Unit, target: Unit, used: Move) -> Flow<f64> {
        self.after_setup("strike")?;
        let stands = self.is_on_field(attacker) && self.is_on_field(target);
        let lost = self.nested(|live| if stands { live.strike(attacker, target, used) } else { Ok(0) })?;
        Ok(self.points(lost))
    }

    /// Gives the scaled HP that the target lost.
    #[inline(always)]
    pub(crate) fn strike(&mut self, attacker: Unit, target: Unit, used: Move) -> Flow<i64> {
        let (formula, units) = (Formula::Damage.entry(), [attacker, target]);
        self.game.faints_wait += 1;
        let amount = match self.game.branches {
            None => self.call_damage(units, used)?,
            Some(_) => self.branch_on_damage(attacker, target, used)?,
        };
        let amount = self.amount("`damage` returned", amount).map_err(|_| self.failed_in(formula, units))?;
        let mut blow = Blow { attacker, target, used, amount, lost: 0 };
        if (self.hooks(attacker) & EffectHook::DamageDealt.bit()) | (self.hooks(target) & EffectHook::DamageTaken.bit())
            != 0
        {
            blow.amount = self.adjust(blow)?;
        }
        self.land(&mut blow);
        if blow.lost > 0
            && (self.hooks(attacker) & EffectHook::Hit.bit()) | (self.hooks(target) & EffectHook::Struck.bit()) != 0
        {
            let hit = self.open_hit(&blow);
            self.react(attacker, EffectHook::Hit, hit, target)?;
            self.react(target, EffectHook::Struck, hit, attacker)?;
            self.close_hit();
        }
        self.game.faints_wait -= 1;
        self.resolve_faints()?;
        Ok(blow.lost)
    }

    /// The amount after the attacker's effects, and then the defender's, have had their say.
    #[inline(never)]
    fn adjust(&mut self, blow: Blow) -> Flow<f64> {
        let hit = self.open_hit(&blow);
        let units = [blow.attacker, blow.target];
        self.adjust_by(blow.attacker, EffectHook::DamageDealt, "`damage_dealt` returned", hit, units)?;
        self.adjust_by(blow.target, EffectHook::DamageTaken, "`damage_taken` returned", hit, units)?;
        self.close_hit();
        Ok(self.get(hit, Hit::AMOUNT))
    }

    #[inline(always)]
    fn adjust_by(&mut self, unit: Unit, hook: EffectHook, what: &str, hit: Hit, units: [Unit; 2]) -> Flow<()> {
        self.each_effect(
            unit,
            hook,
            #[inline(always)]
            move |live, effect, entry| {
                let amount = live.call_for(entry, units, [effect.word(), unit.word(), hit.word()])?;
                let amount = live.amount(what, amount).map_err(|_| live.failed_in(entry, units))?;
                if live.game.details.is_some() {
                    live.note_adjustment(effect, entry, live.get(hit, Hit::AMOUNT), amount);
                }
                live.set(hit, Hit::AMOUNT, amount);
                Ok(true)
            },
        )
    }

    #[cold]
    fn note_adjustment(&mut self, effect: Effect, entry: EntryId, before: f64, after: f64) {
        if before != after {
            let (site, effect) = (self.game.rules.program.site(entry), self.effect_name(effect));
            self.game.note(site, Detail::Adjustment { effect, before, after });
        }
    }

    #[inline(always)]
    pub(super) fn react(&mut self, unit: Unit, hook: EffectHook, hit: Hit, other: Unit) -> Flow<()> {
        self.each_effect(
            unit,
            hook,
            #[inline(always)]
            move |live, effect, entry| {
                live.call_for(entry, [unit, other], [effect.word(), unit.word(), hit.word()]).map(|()| true)
            },
        )
    }

    /// Lets scripts see a blow, until [`Self::close_hit`].
    #[inline(always)]
    pub(super) fn open_hit(&mut self, blow: &Blow) -> Hit {
        let hit = Hit::at(self.game.next_hit, 0);
        self.game.next_hit += Hit::WORDS;
        let words = &mut self.runtime.memory[..];
        Hit::ATTACKER.set(words, hit, blow.attacker);
        Hit::TARGET.set(words, hit, blow.target);
        Hit::MOVE.set(words, hit, blow.used);
        Hit::AMOUNT.set(words, hit, blow.amount);
        Hit::LOST.set(words, hit, blow.lost);
        Hit::IS_STRIKE.set(words, hit, true);
        hit
    }

    #[inline(always)]
    pub(super) fn close_hit(&mut self) {
        self.game.next_hit -= Hit::WORDS;
    }

    /// Takes HP with no formula and no reactions, and gives what was lost.
    #[inline(always)]
    pub(crate) fn hurt(&mut self, target: Unit, amount: f64) -> Flow<f64> {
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
        let before = self.get(blow.target, Unit::SCALED_HP);
        if before == 0 {
            return self.count_idle_blow(blow.attacker, blow.used);
        }
        blow.lost = self.scaled_loss(blow.amount).min(before);
        self.set(blow.target, Unit::SCALED_HP, before - blow.lost);
        if let Some(ledger) = &mut self.game.ledger {
            ledger.blow(blow);
        } else if let Some(branches) = self.game.branches.as_mut().filter(|_| blow.used != Move::NONE) {
            branches.strikes.push((blow.attacker.index(), blow.amount));
        }
        if blow.lost == before || self.game.is_observed {
            self.report(blow.attacker, blow.target, blow.used, blow.amount, blow.lost);
        }
    }

    /// Takes the blow in parts, so that the usual one, which needs none of this, stays in registers.
    #[inline(never)]
    fn report(&mut self, attacker: Unit, target: Unit, used: Move, amount: f64, lost: i64) {
        let blow = Blow { attacker, target, used, amount, lost };
        if self.game.is_observed {
            self.count_blow(&blow);
            self.log(|live| live.damage_event(&blow));
        }
        if self.get(target, Unit::SCALED_HP) == 0 {
            self.fell(blow);
        }
    }

    fn damage_event(&self, blow: &Blow) -> Event {
        let kind = (blow.used != Move::NONE).then(|| self.get(blow.used, Move::ATTACK_TYPE));
        let rules = &self.game.rules;
        Event::Damage {
            source: kind.map(|_| self.name(blow.attacker)),
            target: self.name(blow.target),
            amount: blow.amount,
            hp: self.hp(blow.target),
            max_hp: self.get(blow.target, Unit::MAX_HP),
            lost: self.points(blow.lost),
            r#move: kind.map(|_| self.move_name(blow.used)),
            r#type: kind.map(|kind| rules.data.chart[kind.0].0.value.clone()).filter(|name| !name.is_empty()),
            effectiveness: kind.map(|kind| self.get(blow.target, Field::at(self.game.layout.effectiveness + kind.0))),
            cause: self.cause().filter(|_| kind.is_none()),
            by: self.name_if_any(blow.attacker).filter(|_| kind.is_none()),
        }
    }
}
