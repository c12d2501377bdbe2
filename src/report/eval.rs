//! The value of one formula, as a damage calculator shows it.

use super::sim::{bar, percent};
use super::{BOLD, DIM, Line, render, table};
use crate::battle::{Evaluation, FormulaValue};
use crate::text::{count, number};

const DECIMALS: usize = 4;
/// With more distinct values than this, only the range is shown.
const MAX_ROWS: usize = 40;

pub(super) fn value_text(value: &FormulaValue) -> String {
    match value {
        FormulaValue::Number(value) => number(*value, DECIMALS),
        FormulaValue::Name(name) => name.clone(),
    }
}

/// The value or its range, and the words that follow that.
fn value_and_mean(evaluation: &Evaluation) -> [String; 2] {
    let value = match (&evaluation.value, evaluation.min.zip(evaluation.max)) {
        (Some(only), _) => value_text(only),
        (None, Some((min, max))) => between(min, max, DECIMALS),
        (None, None) => format!("one of {}", evaluation.outcomes.len()),
    };
    let mean = evaluation.mean.filter(|_| evaluation.value.is_none());
    [value, mean.map(|mean| format!(", mean {}", number(mean, DECIMALS))).unwrap_or_default()]
}

/// What it gives, in a few words.
pub(crate) fn headline(evaluation: &Evaluation) -> String {
    value_and_mean(evaluation).concat()
}

pub(super) fn evaluation_text(evaluation: &Evaluation, coloured: bool) -> String {
    let Evaluation { formula, arguments, outcomes, .. } = evaluation;
    let [value, mean] = value_and_mean(evaluation);
    let mut lines =
        vec![Line::from(format!("{formula}({}) = ", arguments.join(", "))) + Line::styled(BOLD, value) + mean];
    if let Evaluation { defender_hp: Some(hp), min: Some(min), max: Some(max), hits_to_fell: Some(hits), .. } =
        *evaluation
    {
        let to_fell = match hits {
            [Some(least), Some(most)] => format!("hits to fell it: {}", between(least as f64, most as f64, 0)),
            [Some(least), None] => format!("hits to fell it: {least} or more"),
            [None, _] => "it never falls".to_owned(),
        };
        let share = between(100.0 * min / hp, 100.0 * max / hp, 1);
        lines.push(format!("{share}% of {}'s {} HP, before effects; {to_fell}", arguments[1], number(hp, 6)).into());
    }
    lines.extend(evaluation.samples.map(|samples| {
        Line::styled(DIM, format!("From {} samples: the dice have too many ways to fall to list.", count(samples)))
    }));
    if (2..=MAX_ROWS).contains(&outcomes.len()) {
        let likeliest = outcomes.iter().map(|outcome| outcome.probability).fold(0.0, f64::max);
        let rows = outcomes.iter().map(|outcome| {
            vec![
                Line::default(),
                value_text(&outcome.value).into(),
                percent(outcome.probability).into(),
                bar(outcome.probability / likeliest).into(),
            ]
        });
        lines.push(Line::default());
        lines.extend(table("<>><", rows.collect()));
    }
    render(&lines, coloured)
}

fn between(low: f64, high: f64, decimals: usize) -> String {
    let [low, high] = [low, high].map(|value| number(value, decimals));
    if low == high { low } else { format!("{low} to {high}") }
}
