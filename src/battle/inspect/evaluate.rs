//! Calls one formula outside a battle, for every way that its dice can fall.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::Serialize;

use crate::battle::engine::dice::branches::Halt;
use crate::battle::engine::health::hits_needed;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::trial::State;
use crate::battle::rules::handles::{Move, Unit};
use crate::battle::rules::hooks::{FORMULAS, Formula};
use crate::content::node::{Name, unknown};
use crate::diagnostic::Result;
use crate::dice::Dice;
use crate::script::{Flow, Word};
use crate::text::plural;

/// Past this many ways for the dice to fall, as many samples are taken instead.
pub(crate) const MAX_WAYS: u64 = 100_000;
const WITH_A_VALUE: [Formula; 4] = [Formula::Damage, Formula::Initiative, Formula::ChooseMove, Formula::ChooseTarget];

/// What a formula gives.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum FormulaValue {
    /// An amount.
    Number(f64),
    /// Of a move or a unit.
    Name(String),
}

/// One value that a formula can give.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Possibility {
    /// The value.
    pub value: FormulaValue,
    /// How likely it is.
    pub probability: f64,
}

impl Possibility {
    pub(crate) fn number(&self) -> Option<f64> {
        if let FormulaValue::Number(number) = self.value { Some(number) } else { None }
    }
}

/// What one formula can give.
/// Serialises to the output of `eval --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// Its name.
    pub formula: &'static str,
    /// The units and the move that it was given.
    pub arguments: Vec<String>,
    /// If there is only one.
    pub value: Option<FormulaValue>,
    /// The least, if it gives numbers.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// The mean.
    pub mean: Option<f64>,
    /// The HP of the second unit, if it takes one.
    pub defender_hp: Option<f64>,
    /// How many of the largest blow fell the defender, and how many of the smallest. `None` is never.
    pub hits_to_fell: Option<[Option<u64>; 2]>,
    /// `None` when the probabilities are exact.
    pub samples: Option<u64>,
    /// In rising order.
    pub outcomes: Vec<Possibility>,
}

pub(crate) struct Question {
    pub formula: Formula,
    pub units: [Unit; 2],
    pub used: Move,
}

impl PreparedBattle {
    /// Sets the battle up as its first trial does, and calls a formula with the first unit's first move.
    pub(crate) fn evaluate(self: &Arc<Self>, name: &Name, units: &[Name], seed: u64) -> Result<Evaluation> {
        let hook = |formula: Formula| &FORMULAS[formula as usize];
        let formula = WITH_A_VALUE.into_iter().find(|&formula| hook(formula).name == name.value);
        let formula = formula
            .ok_or_else(|| unknown("formula with a value", name, WITH_A_VALUE.map(|formula| hook(formula).name)))?;
        let wanted = hook(formula).params.iter().filter(|(_, param)| *param == Unit::TYPE).count();
        // Any further units are there to be chosen among.
        let chooses = matches!(formula, Formula::ChooseMove | Formula::ChooseTarget);
        if chooses && self.sides.len() < 2 {
            return Err(name
                .span
                .error(format!("`{}` needs an opponent", name.value))
                .help("name a second unit, or use a scenario"));
        }
        if units.len() < wanted || (units.len() > wanted && !chooses) {
            let error = name.span.error(format!("`{}` takes {}", name.value, plural(wanted as u64, "unit")));
            return Err(error.help(format!("it is `{}`; give a move with `--move`", hook(formula).signature())));
        }
        let units: Vec<Unit> =
            units[..wanted].iter().map(|unit| Ok(self.units[self.specs.find("unit", unit)?])).collect::<Result<_>>()?;
        let mut live = LiveBattle::after_setup_of(self, seed)?;
        let (used, defender) = (live.move_of(units[0], 0), units.get(1).copied());
        let question = Question { formula, units: [units[0], defender.unwrap_or(Unit::NONE)], used };
        let takes_move = hook(formula).params.len() > wanted;
        let arguments =
            units.iter().map(|&unit| live.name(unit)).chain(takes_move.then(|| live.move_name(used))).collect();
        let defender_hp = defender.map(|defender| live.hp(defender));

        let after_setup = live.save();
        let (outcomes, samples) = live.answers(&after_setup, seed, MAX_WAYS, |live| live.answer(&question))?;
        let number = Possibility::number;
        let (min, max) = (outcomes.first().and_then(number), outcomes.last().and_then(number));
        let hits_to_fell = defender.zip(max.zip(min)).map(|(defender, (max, min))| {
            [max, min]
                .map(|amount| hits_needed(Unit::SCALED_HP.get(&after_setup.words, defender), live.scaled_loss(amount)))
        });
        Ok(Evaluation {
            rules_hash: self.rules.hash().to_owned(),
            formula: hook(formula).name,
            arguments,
            value: outcomes.first().filter(|_| outcomes.len() == 1).map(|only| only.value.clone()),
            min,
            max,
            mean: outcomes.iter().map(|outcome| Some(number(outcome)? * outcome.probability)).sum(),
            defender_hp,
            hits_to_fell,
            samples,
            outcomes,
        })
    }
}

impl LiveBattle {
    /// The first trial, ready for its first round.
    pub(crate) fn after_setup_of(prepared: &Arc<PreparedBattle>, seed: u64) -> Result<Self> {
        let mut live = Self::create(prepared, false);
        live.start_from(prepared.clock, &prepared.words, Dice::new(seed, 1));
        live.step().map_err(|stop| live.explain(stop))?;
        Ok(live)
    }

    /// What `ask` can give in a state, and how many samples that comes from if the dice can fall
    /// in more than `most` ways.
    pub(crate) fn answers(
        &mut self,
        state: &State,
        seed: u64,
        most: u64,
        ask: impl Fn(&mut Self) -> Flow<FormulaValue>,
    ) -> Result<(Vec<Possibility>, Option<u64>)> {
        let mut outcomes = Vec::new();
        self.game.branches = None;
        for _ in 0..most {
            self.branch_from(state.clock, &state.words, 0);
            match (ask(self), self.branches().halt) {
                (Ok(value), _) => outcomes.push(Possibility { value, probability: self.branches().probability }),
                (Err(stop), None) => return Err(self.explain(stop)),
                (Err(stop), Some(_)) => self.drop_way(stop),
            }
            if self.branches().halt == Some(Halt::Continuous) {
                break;
            }
            if !self.branches().advance() {
                return Ok((merged(outcomes), None));
            }
        }
        self.game.branches = None;
        let sample = |trial| {
            self.start_from(state.clock, &state.words, Dice::new(seed, trial));
            self.runtime.fixed_dice_left = 0;
            Ok(Possibility { value: ask(self).map_err(|stop| self.explain(stop))?, probability: 1.0 / most as f64 })
        };
        Ok((merged((1..=most).map(sample).collect::<Result<_>>()?), Some(most)))
    }

    pub(crate) fn answer(&mut self, question: &Question) -> Flow<FormulaValue> {
        let Question { formula, units, used } = *question;
        self.begin_action();
        let second = if formula == Formula::Damage { units[1].word() } else { used.word() };
        let word = self.call_for::<i64>(formula.entry(), units, [units[0].word(), second, used.word()])?.word();
        let checked = match formula {
            Formula::ChooseMove => return Ok(FormulaValue::Name(self.move_name(Move::from_word(word)))),
            Formula::ChooseTarget => return Ok(FormulaValue::Name(self.name(Unit::from_word(word)))),
            Formula::Damage => self.amount("`damage` returned", f64::from_word(word)),
            _ => self.finite("initiative", f64::from_word(word)),
        };
        checked.map(FormulaValue::Number).map_err(|_| self.failed_in(formula.entry(), units))
    }
}

/// In order, with equal values as one.
fn merged(mut outcomes: Vec<Possibility>) -> Vec<Possibility> {
    outcomes.sort_by(|a, b| a.value.partial_cmp(&b.value).unwrap_or(Ordering::Equal));
    outcomes.dedup_by(|next, kept| {
        let is_same = next.value == kept.value;
        kept.probability += if is_same { next.probability } else { 0.0 };
        is_same
    });
    outcomes
}
