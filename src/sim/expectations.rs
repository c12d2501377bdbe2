//! Judges what a scenario expects, with sampling error in mind.

use super::play;
use crate::battle::Event;
use crate::diagnostic::{Error, Problems, Result};
use crate::progress::Progress;
use crate::scenario::{BattleScenario, Range};
use crate::stats::wilson_at;
use crate::text::{count, number};

/// Of a two-sided 99.9% interval, so that a suite of many ranges still seldom fails by chance.
const Z: f64 = 3.290_526_731_491_9;
const FIRST_TRIALS: u64 = 2000;
const GROWTH: u64 = 8;

/// Adds an error for each expectation that fails, and a warning for each that is too close to call.
/// `end` is the last event of the first trial.
pub(crate) fn judge(
    scenario: &BattleScenario,
    end: &Event,
    threads: usize,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<()> {
    let expected = &scenario.expectations;
    if let Event::End { outcome, winner, .. } = end {
        let found = winner
            .as_ref()
            .map_or_else(|| format!("it is a {outcome:?}").to_lowercase(), |winner| format!("{winner} wins"));
        let spans = expected.winner.iter().filter(|name| Some(&name.value) != winner.as_ref()).map(|name| &name.span);
        for span in
            spans.chain(expected.outcome.iter().filter(|wanted| wanted.value != *outcome).map(|wanted| &wanted.span))
        {
            problems.error(span.error(format!("expected {}, but {found}", span.text())));
        }
    }
    if expected.win_rates.is_empty() && expected.rounds.is_none() {
        return Ok(());
    }
    let mut trials = FIRST_TRIALS.min(expected.trials);
    loop {
        progress.plan_more(trials);
        let tally = play(scenario, 1..trials + 1, threads, progress)?;
        if tally.trials() < trials {
            return Err(Error::new("stopped before the expectations were judged"));
        }
        let rates = expected.win_rates.iter().map(|(team, range)| {
            let (name, wins) =
                (scenario.prepared.team_names().nth(*team).unwrap_or_default(), tally.wins[*team].battles);
            (format!("the win rate of {name}"), wins as f64 / trials as f64, wilson_at(Z, wins, trials), range)
        });
        let rounds = tally.rounds.moments();
        let length = expected
            .rounds
            .iter()
            .map(|range| ("the mean length".to_owned(), rounds.mean(), rounds.mean_interval(Z), range));
        let estimates: Vec<(String, f64, [f64; 2], &Range)> = rates.chain(length).collect();
        let is_inside = |[low, high]: [f64; 2], range: &Range| range.value[0] <= low && high <= range.value[1];
        let is_outside = |[low, high]: [f64; 2], range: &Range| high < range.value[0] || range.value[1] < low;
        // A range that ends at a rate's own limit, as [1, 1] does, is met for as long as it is not broken.
        let is_met = |value: f64, interval, range: &Range| is_inside(interval, range) || (range.value == [value; 2]);
        if trials < expected.trials
            && estimates
                .iter()
                .any(|&(_, _, interval, range)| !is_inside(interval, range) && !is_outside(interval, range))
        {
            trials = (trials * GROWTH).min(expected.trials);
            continue;
        }
        for (what, value, interval, range) in
            estimates.into_iter().filter(|&(_, value, interval, range)| !is_met(value, interval, range))
        {
            let [value, low, high] = [value, interval[0], interval[1]].map(|value| number(value, 4));
            let evidence = format!("99.9% interval {low} to {high}, from {} trials", count(trials));
            if is_outside(interval, range) {
                problems.error(
                    range.span.error(format!("{what} is {value}, outside {}", range.span.text())).note(evidence),
                );
            } else {
                let close =
                    range.span.error(format!("{what} is {value}, too near an end of {} to call", range.span.text()));
                problems.warn(close.note(evidence).help("widen the range, or raise `trials`"));
            }
        }
        return Ok(());
    }
}
