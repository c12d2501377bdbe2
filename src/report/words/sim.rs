//! A word simulation's result, as tables and charts.

use crate::report::sim::{bar, headings, histogram, percent, spread};
use crate::report::{BOLD, DIM, Line, WARY, render, table};
use crate::sim::WordSummary;
use crate::text::{count, number, plural};

/// The report that `turnwright sim` prints, without colour.
impl std::fmt::Display for WordSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&word_summary_text(self, false))
    }
}

pub(crate) fn word_summary_text(summary: &WordSummary, coloured: bool) -> String {
    let setup = &summary.setup;
    let heading = Line::styled(BOLD, plural(summary.trials, "game"))
        + Line::styled(WARY, if summary.partial { ", stopped early (partial)" } else { "" })
        + Line::styled(DIM, format!("  {} ({}), seed {}", setup.packs.join(" + "), setup.rules_hash, setup.seed));
    let costs = vec![
        headings(&["", "mean", "variance", "p5", "p50", "p95", "min, histogram, max"]),
        spread("guesses", &summary.guesses),
        spread("misses", &summary.misses),
    ];
    let sections = [
        vec![heading, Line::from("  ") + super::sides(setup)],
        outcomes(summary),
        histogram("Guesses", &summary.guesses),
        table("<>>>>><", costs),
        hardest(summary),
    ];
    render(&sections.join(&Line::default()), coloured)
}

fn outcomes(summary: &WordSummary) -> Vec<Line> {
    let &WordSummary { revealed, determined, lost, unfinished, unproven, trials, .. } = summary;
    let outcomes = [("Revealed", revealed), ("Determined", determined), ("Lost", lost), ("Unfinished", unfinished)];
    let rows = outcomes.into_iter().filter(|&(_, games)| games > 0).map(|(name, games)| {
        let rate = games as f64 / trials as f64;
        vec![name.into(), Line::styled(BOLD, percent(rate)), count(games).into(), bar(rate).into()]
    });
    let note = format!("The solver's nodes ran out in {}, so some moves are not proven.", plural(unproven, "game"));
    [table("<>><", rows.collect()), Vec::from_iter((unproven > 0).then(|| Line::styled(WARY, note)))].concat()
}

fn hardest(summary: &WordSummary) -> Vec<Line> {
    let heading = [vec![Line::styled(BOLD, "Hardest words")], headings(&["guesses", "misses", "games", "sample"])];
    let rows = summary.hardest.iter().map(|hard| {
        let (word, sample) = (format!("  {}", hard.word), format!("--trial {}", hard.sample_trial));
        [word, number(hard.guesses, 2), number(hard.misses, 2), count(hard.games), sample].map(Line::from).into()
    });
    table("<>>><", [heading.concat()].into_iter().chain(rows).collect())
}
