//! Calls one formula outside a battle, for every way that its dice can fall.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::Serialize;

use super::branches::Branches;
use super::encounter::Encounter;
use super::fight::World;
use super::hooks::{FORMULAS, Formula};
use super::runner::State;
use super::state::{Move, Unit};
use crate::content::node::{Name, unknown};
use crate::diagnostic::Result;
use crate::dice::Dice;
use crate::script::{Flow, Word};
use crate::text::plural;

/// Past this many ways for the dice to fall, as many samples are taken instead.
const MAX_WAYS: u64 = 100_000;
const WITH_A_VALUE: [Formula; 4] = [Formula::Damage, Formula::Initiative, Formula::ChooseMove, Formula::ChooseTarget];

#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    Number(f64),
    /// Of a move or a unit.
    Name(String),
}

#[derive(Debug, Serialize)]
pub(crate) struct Possibility {
    pub value: Answer,
    pub probability: f64,
}

/// Serialises to the output of `eval --json`.
#[derive(Debug, Serialize)]
pub(crate) struct Evaluation {
    pub rules_hash: String,
    pub formula: &'static str,
    pub arguments: Vec<String>,
    /// If there is only one.
    pub value: Option<Answer>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub mean: Option<f64>,
    pub defender_hp: Option<f64>,
    /// `None` when the probabilities are exact.
    pub samples: Option<u64>,
    /// In rising order.
    pub outcomes: Vec<Possibility>,
}

struct Question {
    formula: Formula,
    units: [Unit; 2],
    used: Move,
    after_setup: State,
}

impl Encounter {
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
        let units: Vec<Unit> = units[..wanted]
            .iter()
            .map(|unit| Ok(self.units[self.sheets.find("unit", unit)?]))
            .collect::<Result<_>>()?;
        let mut world = World::create(self, false);
        world.start_from(self.clock, &self.words, Dice::new(seed, 1));
        world.step().map_err(|stop| world.explain(stop))?;
        let (used, defender) = (world.move_of(units[0], 0), units.get(1).copied());
        let question =
            Question { formula, units: [units[0], defender.unwrap_or(Unit::NONE)], used, after_setup: world.save() };
        let takes_move = hook(formula).params.len() > wanted;
        let arguments =
            units.iter().map(|&unit| world.name(unit)).chain(takes_move.then(|| world.move_name(used))).collect();
        let defender_hp = defender.map(|defender| world.hp(defender));

        let (outcomes, samples) = world.answers(&question, seed).map_err(|stop| world.explain(stop))?;
        let number =
            |outcome: &Possibility| if let Answer::Number(number) = outcome.value { Some(number) } else { None };
        Ok(Evaluation {
            rules_hash: self.rules.hash.clone(),
            formula: hook(formula).name,
            arguments,
            value: outcomes.first().filter(|_| outcomes.len() == 1).map(|only| only.value.clone()),
            min: outcomes.first().and_then(number),
            max: outcomes.last().and_then(number),
            mean: outcomes.iter().map(|outcome| Some(number(outcome)? * outcome.probability)).sum(),
            defender_hp,
            samples,
            outcomes,
        })
    }
}

impl World {
    /// The possible answers, and how many samples they come from if they are not exact.
    fn answers(&mut self, question: &Question, seed: u64) -> Flow<(Vec<Possibility>, Option<u64>)> {
        let (mut outcomes, mut branches) = (Vec::new(), Branches::default());
        while !branches.is_continuous && (outcomes.len() as u64) < MAX_WAYS {
            branches.begin();
            self.game.branches = Some(branches);
            let value = self.answer(question, Dice::new(seed, 1));
            branches = self.game.branches.take().unwrap_or_default();
            outcomes.push(Possibility { value: value?, probability: branches.probability });
            if !branches.is_continuous && !branches.advance() {
                return Ok((merged(outcomes), None));
            }
        }
        let sample = |trial| {
            Ok(Possibility {
                value: self.answer(question, Dice::new(seed, trial))?,
                probability: 1.0 / MAX_WAYS as f64,
            })
        };
        Ok((merged((1..=MAX_WAYS).map(sample).collect::<Flow<_>>()?), Some(MAX_WAYS)))
    }

    fn answer(&mut self, question: &Question, dice: Dice) -> Flow<Answer> {
        let Question { formula, units, used, ref after_setup } = *question;
        self.start_from(after_setup.clock, &after_setup.words, dice);
        // Any draw then leaves the fast path, and finds the branches.
        self.game.fixed_dice_left = if self.game.branches.is_some() { usize::MAX } else { 0 };
        self.begin_action();
        let second = if formula == Formula::Damage { units[1].word() } else { used.word() };
        let word = self.call_for::<i64>(formula.entry(), units, [units[0].word(), second, used.word()])?.word();
        let checked = match formula {
            Formula::ChooseMove => return Ok(Answer::Name(self.move_name(Move::from_word(word)))),
            Formula::ChooseTarget => return Ok(Answer::Name(self.name(Unit::from_word(word)))),
            Formula::Damage => self.amount("`damage` returned", f64::from_word(word)),
            _ => self.finite("initiative", f64::from_word(word)),
        };
        checked.map(Answer::Number).map_err(|_| self.failed_in(formula.entry(), units))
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
