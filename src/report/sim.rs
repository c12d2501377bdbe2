//! A simulation's result, as tables and charts.

use indexmap::IndexMap;

use super::table::table;
use super::{BOLD, DIM, Line, WARY, render, team_style};
use crate::sim::{Summary, UnitSummary};
use crate::stats::{Distribution, wilson};
use crate::text::{count, number, plural};

const BAR_WIDTH: f64 = 20.0;

/// The report that `turnwright sim` prints, without colour.
impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&summary_text(self, false))
    }
}

pub(crate) fn summary_text(summary: &Summary, coloured: bool) -> String {
    let mut heading = Line::styled(BOLD, plural(summary.trials, trial_noun(summary)));
    if summary.partial {
        heading = heading + Line::styled(WARY, ", stopped early (partial)");
    }
    heading = heading
        + Line::styled(DIM, format!("  {} ({}), seed {}", summary.packs.join(" + "), summary.rules_hash, summary.seed));
    if !summary.players.is_empty() {
        heading = heading + format!(", {}", players(&summary.players));
    }
    let sections = [vec![heading], outcomes(summary), histogram("Length in rounds", &summary.rounds), spreads(summary)];
    let figures =
        summary.tallies.iter().map(|tally| vec![format!("  {}", tally.name).into(), figure(tally.mean).into()]);
    let heading = vec![Line::styled(BOLD, "Tallies"), Line::styled(DIM, "mean")];
    let tallies = (!summary.tallies.is_empty()).then(|| table("<>", [heading].into_iter().chain(figures).collect()));
    let [tables, findings] = super::breakdown::sections(summary);
    let sections = sections.into_iter().chain(tables).chain(tallies).chain(findings);
    render(&sections.collect::<Vec<_>>().join(&Line::default()), coloured)
        + super::campaign::fights_text(summary, coloured).as_str()
}

fn trial_noun(summary: &Summary) -> &'static str {
    if summary.fights.is_empty() { "battle" } else { "run" }
}

/// The win rates and the length, each beside what it was `before` a save.
#[cfg(feature = "cli")]
pub(crate) fn comparison(before: Option<&Summary>, now: &Summary, coloured: bool) -> String {
    let arrow = |old: Option<String>, new: String| {
        Line::from(old.map(|old| old + " → ").unwrap_or_default()) + Line::styled(BOLD, new)
    };
    let rows = now.teams.iter().enumerate().map(|(index, team)| {
        let old = before.and_then(|before| before.teams.iter().find(|old| old.name == team.name));
        let rate = arrow(old.map(|old| percent(old.win_rate)), percent(team.win_rate));
        vec![
            Line::styled(team_style(index), &team.name),
            Line::from("win rate ") + rate + Line::styled(DIM, format!("  {}", interval(team.interval))),
        ]
    });
    let rounds = arrow(before.map(|before| figure(before.rounds.mean)), figure(now.rounds.mean)) + " rounds";
    let basis =
        format!("{} {}", if now.partial { "Estimate from" } else { "From" }, plural(now.trials, trial_noun(now)));
    let timeouts = (now.timeouts > 0).then(|| {
        let share = percent(now.timeouts as f64 / now.trials as f64);
        vec!["Timeout".into(), Line::styled(WARY, share + " run to `max_rounds`")]
    });
    let rows = rows.chain([vec!["Length".into(), rounds]]).chain(timeouts);
    render(&[vec![Line::styled(DIM, basis)], table("<<", rows.collect())].concat(), coloured)
}

pub(super) fn players(players: &IndexMap<String, String>) -> String {
    players.iter().map(|(team, kind)| format!("{team}={kind}")).collect::<Vec<_>>().join(", ")
}

pub(super) fn headings(names: &[&str]) -> Vec<Line> {
    names.iter().map(|name| Line::styled(DIM, name)).collect()
}

/// With two decimals, or as many as keep a rare outcome from reading as 0% or 100%.
pub(super) fn percent(rate: f64) -> String {
    let rarity = rate.min(1.0 - rate) * 100.0;
    let decimals = (2..8).find(|&decimals| rarity == 0.0 || rarity >= 10f64.powi(-decimals)).unwrap_or(8);
    format!("{:.*}%", decimals as usize, rate * 100.0)
}

fn interval([low, high]: [f64; 2]) -> String {
    format!("{} – {}", percent(low).trim_end_matches('%'), percent(high))
}

/// To three or four significant digits.
pub(super) fn figure(value: f64) -> String {
    number(
        value,
        [100.0, 10.0, 0.1, 0.01].iter().filter(|&&limit| value.abs() < limit).count()
            + usize::from(value.abs() < 1000.0),
    )
}

pub(super) fn bar(share: f64) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((share * BAR_WIDTH * 8.0).round() as usize).max(usize::from(share > 0.0));
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

fn outcomes(summary: &Summary) -> Vec<Line> {
    let teams = summary.teams.iter().enumerate().map(|(index, team)| {
        let verb = if index == 0 && !summary.fights.is_empty() { " clears" } else { " wins" };
        (Line::styled(team_style(index), &team.name) + verb, team_style(index), team.wins, team.sample_trial)
    });
    let others = [("Draw", summary.draws, summary.draw_trial), ("Timeout", summary.timeouts, summary.timeout_trial)];
    let rows = teams.chain(others.map(|(name, battles, trial)| (name.into(), DIM, battles, trial))).map(
        |(name, style, battles, trial)| {
            let rate = battles as f64 / summary.trials as f64;
            vec![
                name,
                Line::styled(BOLD, percent(rate)),
                interval(wilson(battles, summary.trials)).into(),
                count(battles).into(),
                trial.map(|trial| format!("--trial {trial}")).unwrap_or_default().into(),
                Line::styled(style, bar(rate)),
            ]
        },
    );
    table(
        "<>>><<",
        [headings(&["", "rate", "95% interval", &format!("{}s", trial_noun(summary)), "sample", ""])]
            .into_iter()
            .chain(rows)
            .collect(),
    )
}

/// Of whole numbers.
pub(super) fn histogram(title: &str, counts: &Distribution) -> Vec<Line> {
    let tallest = counts.histogram.iter().map(|bar| bar.count).max().unwrap_or(1) as f64;
    let rows = counts.histogram.iter().map(|column| {
        let last = column.high - 1.0;
        let label = if column.low == last { column.low.to_string() } else { format!("{}–{last}", column.low) };
        let share = percent(column.count as f64 / counts.count as f64);
        vec![Line::default(), label.into(), share.into(), bar(column.count as f64 / tallest).into()]
    });
    [vec![Line::styled(BOLD, title)], table("<>><", rows.collect())].concat()
}

fn sparkline(distribution: &Distribution) -> Line {
    const HEIGHTS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let tallest = distribution.histogram.iter().map(|bar| bar.count).max().unwrap_or(1) as f64;
    let bars: String =
        distribution.histogram.iter().map(|bar| HEIGHTS[(bar.count as f64 / tallest * 8.0).ceil() as usize]).collect();
    Line::styled(DIM, figure(distribution.min) + " ")
        + bars
        + Line::styled(DIM, format!(" {}", figure(distribution.max)))
}

pub(super) fn spread(name: &str, distribution: &Distribution) -> Vec<Line> {
    let Distribution { mean, variance, percentiles, .. } = distribution;
    let figures =
        [*mean, *variance, percentiles.p5, percentiles.p50, percentiles.p95].map(|value| figure(value).into());
    [format!("  {name}").into()].into_iter().chain(figures).chain([sparkline(distribution)]).collect()
}

fn spreads(summary: &Summary) -> Vec<Line> {
    let mut rows = vec![headings(&["", "mean", "variance", "p5", "p50", "p95", "min, histogram, max"])];
    rows.extend([
        vec![Line::styled(BOLD, if summary.fights.is_empty() { "Battle" } else { "Run" })],
        spread("rounds", &summary.rounds),
        spread("turns", &summary.turns),
    ]);
    for unit in &summary.units {
        rows.push(vec![unit_heading(summary, unit)]);
        let quantities = [
            ("damage per hit", unit.damage_per_hit.as_ref()),
            ("damage per battle", Some(&unit.damage_per_battle)),
            ("HP if it survives", unit.hp_left.as_ref()),
            ("round of defeat", unit.time_to_defeat.as_ref()),
        ];
        rows.extend(quantities.into_iter().filter_map(|(name, distribution)| Some(spread(name, distribution?))));
    }
    table("<>>>>><", rows)
}

fn unit_heading(summary: &Summary, unit: &UnitSummary) -> Line {
    let style = summary.teams.iter().position(|team| team.name == unit.team).map_or(BOLD, team_style);
    let team = if unit.team == unit.name { String::new() } else { format!(" ({})", unit.team) };
    let summoned = unit.summoned.map(|mean| format!(", summoned {} times a battle,", figure(mean))).unwrap_or_default();
    let survives = format!("{summoned} survives {}", percent(unit.survival.distribution.mean));
    Line::styled(style, &unit.name)
        + team
        + survives
        + Line::styled(DIM, format!("  {}", interval(unit.survival.interval)))
}
