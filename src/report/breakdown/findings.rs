//! What stands out in a breakdown, in words.

use super::{Side, cause_of, deed, sides, total, trial, unit_of};
use crate::report::answers::listed;
use crate::report::document::Scale;
use crate::report::sim::figure;
use crate::sim::{Breakdown, BreakdownRow, CauseKind, Summary};
use crate::text::count;

/// Of each kind. The tables have the rest.
const MOST_FINDINGS: usize = 5;
/// A move or an effect is rare with fewer uses than this in the mean battle.
const RARE_USES: f64 = 0.05;
const MUCH_OVERHEALING: f64 = 0.3;
/// A part that is smaller than this share of its whole is not worth a sentence.
const NOTABLE_SHARE: f64 = 0.05;

/// Whole sentences, the most important first.
pub(super) fn findings(summary: &Summary, breakdown: &Breakdown) -> Vec<String> {
    let mut ranked: Vec<Side<'_>> = sides(breakdown).filter(|side| side.team.is_some()).collect();
    // After a campaign's party come the fights that end the most runs.
    if let Some(fights) = ranked.get_mut(1..).filter(|_| !summary.fights.is_empty()) {
        let ended = |side: &Side<'_>| summary.teams.iter().find(|team| team.name == side.title()).map(|team| team.wins);
        fights.sort_by_cached_key(|side| std::cmp::Reverse(ended(side)));
    }
    let teams = || ranked.iter().copied();
    let units = || teams().flat_map(Side::units);
    let mut friendly: Vec<&BreakdownRow> = breakdown.rows.iter().filter(|row| row.friendly_damage > 0.0).collect();
    friendly.sort_by(|a, b| b.friendly_damage.total_cmp(&a.friendly_damage));
    let trial = trial(summary);
    [
        some(teams().filter_map(main_source), "the other teams' damage"),
        some(units().filter_map(unused_moves), "more moves that are never used"),
        some(breakdown.rows.iter().filter_map(|row| rarity(row, trial)), "more that is seldom used"),
        some(sides(breakdown).flat_map(|side| overhealing(side, trial)), "more overhealing"),
        some(friendly.into_iter().map(|row| friendly_fire(row, trial)), "more friendly fire"),
        uncredited(&breakdown.rows).into_iter().collect(),
    ]
    .concat()
}

/// The first few, and a sentence about the `rest`.
fn some(mut all: impl Iterator<Item = String>, rest: &str) -> Vec<String> {
    let mut kept: Vec<String> = all.by_ref().take(MOST_FINDINGS).collect();
    kept.extend(all.next().map(|_| format!("The tables show {rest}.")));
    kept
}

fn share(part: f64, whole: f64) -> String {
    Scale::Rate.write(part / whole)
}

fn main_source(side: Side<'_>) -> Option<String> {
    let (team, damage) = (side.title(), total(side.rows, |row| row.damage));
    let top = side.rows.iter().max_by(|a, b| a.damage.total_cmp(&b.damage))?;
    let (deed, share) = (side.label(top), share(top.damage, damage));
    match () {
        () if damage == 0.0 => Some(format!("{team} does no damage to its enemies.")),
        () if side.rows.len() == 1 => None,
        () if top.damage == damage => Some(format!("All of {team}'s damage comes from {deed}.")),
        () if top.damage > damage / 2.0 => Some(format!("Most of {team}'s damage comes from {deed}: {share}.")),
        () => Some(format!("The largest part of {team}'s damage comes from {deed}: {share}.")),
    }
}

fn unused_moves(own: &[BreakdownRow]) -> Option<String> {
    let (unit, moves) = (unit_of(&own[0])?, || own.iter().filter(|row| row.kind == CauseKind::Move));
    // A script may strike with a move that no turn is spent on.
    let is_idle = |row: &&BreakdownRow| row.uses + row.damage + row.friendly_damage + row.healing == 0.0;
    let unused: Vec<String> = moves().filter(is_idle).map(|row| cause_of(row).to_owned()).collect();
    match unused.split_last()? {
        _ if unused.len() == moves().count() => Some(format!("{unit} never uses any move.")),
        (last, []) => Some(format!("{unit} never uses {last}.")),
        (last, others) => Some(format!("{unit} never uses {} or {last}.", others.join(", "))),
    }
}

fn rarity(row: &BreakdownRow, trial: &str) -> Option<String> {
    let unit = unit_of(row).filter(|_| row.uses > 0.0 && row.uses < RARE_USES)?;
    let battles = count(row.uses.recip().round() as u64);
    Some(match row.kind {
        CauseKind::Move => format!("{unit} uses {} only once in {battles} {trial}s.", cause_of(row)),
        _ => format!("The effect {} hurts or heals for {unit} only once in {battles} {trial}s.", cause_of(row)),
    })
}

fn overhealing(side: Side<'_>, trial: &str) -> impl Iterator<Item = String> {
    let offered = |row: &BreakdownRow| row.healing + row.overhealing;
    let least = NOTABLE_SHARE * total(side.rows, offered);
    let is_wasteful =
        move |row: &&BreakdownRow| offered(row) > least && row.overhealing >= MUCH_OVERHEALING * offered(row);
    side.rows.iter().filter(is_wasteful).map(move |row| {
        let (share, amount) = (share(row.overhealing, offered(row)), figure(row.overhealing));
        format!("Overhealing wastes {share} of {}: {amount} HP a {trial}.", deed(row))
    })
}

fn friendly_fire(row: &BreakdownRow, trial: &str) -> String {
    format!("Friendly fire: {} costs its own side {} HP a {trial}.", deed(row), Scale::Plain.write(row.friendly_damage))
}

fn uncredited(rows: &[BreakdownRow]) -> Option<String> {
    let own = || rows.iter().filter(|row| row.unit.is_none() && row.damage > 0.0);
    let (lost, all) = (own().map(|row| row.damage).sum(), total(rows, |row| row.damage + row.friendly_damage));
    let causes: Vec<String> = own().take(MOST_FINDINGS).map(|row| cause_of(row).to_owned()).collect();
    let above_all = if own().count() > causes.len() { " above all" } else { "" };
    (lost > NOTABLE_SHARE * all).then(|| {
        format!(
            "No unit is credited with {} of the HP lost: it comes{above_all} from {}.",
            share(lost, all),
            listed(&causes)
        )
    })
}
