//! The state of a battle, for a person who has to choose.

use std::collections::HashSet;

use super::log::{hp_bar, shown};
use super::{BOLD, DIM, Line, WARY, table, team_style};
use crate::battle::{Effect, MoveView, Prompt, TeamView, UnitView, Vacancy};

/// Units have letters, so that they cannot be taken for the numbers of moves.
pub(crate) fn unit_label(place: usize) -> String {
    let letter = char::from(b'a' + (place % 26) as u8);
    if place < 26 { letter.into() } else { format!("{}{letter}", unit_label(place / 26 - 1)) }
}

fn listed(effects: &[Effect]) -> Line {
    Line::styled(WARY, effects.iter().map(Effect::to_string).collect::<Vec<_>>().join(", "))
}

fn board(units: &[UnitView], teams: &[TeamView], on_battle: &[Effect], question: Line) -> Vec<Line> {
    let rows = units.iter().enumerate().map(|(place, unit)| {
        let status = match unit.is_on_field {
            true => Line::default(),
            false => Line::styled(DIM, if unit.hp > 0.0 { "in reserve " } else { "fainted " }),
        };
        let label = Line::styled(DIM, format!("  {})", unit_label(place)));
        vec![
            label,
            Line::styled(team_style(unit.team), &unit.name),
            hp_bar(unit.hp, unit.max_hp),
            status + listed(&unit.effects),
        ]
    });
    // A campaign's other fights have no units here.
    let present: HashSet<usize> = units.iter().map(|unit| unit.team).collect();
    let teams = teams.iter().enumerate().filter(|(index, _)| present.contains(index));
    let teams = teams.filter(|(_, team)| !team.stats.is_empty() || !team.effects.is_empty());
    let teams = teams.map(|(index, team)| {
        let stats: String = team.stats.iter().map(|(stat, value)| format!("{stat} {}  ", shown(value))).collect();
        Line::from("  ") + Line::styled(team_style(index), &team.name) + ": " + stats + listed(&team.effects)
    });
    let shared = (!on_battle.is_empty()).then(|| Line::from("  On the battle: ") + listed(on_battle));
    [Line::default()]
        .into_iter()
        .chain(table("<<<<", rows.collect()))
        .chain(teams)
        .chain(shared)
        .chain([question])
        .collect()
}

fn numbered(question: Line, options: impl Iterator<Item = Line>) -> Line {
    options
        .enumerate()
        .fold(question, |line, (place, option)| line + Line::styled(DIM, format!("  {}) ", place + 1)) + option)
}

/// The labels of a move's targets, unless it may be aimed at everyone on the field.
fn targets(used: &MoveView, units: &[UnitView]) -> Line {
    let legal: HashSet<&String> = used.targets.iter().collect();
    if units.iter().all(|unit| !unit.is_on_field || legal.contains(&unit.name)) {
        return Line::default();
    }
    let labels = (0..units.len()).filter(|&place| legal.contains(&units[place].name)).map(unit_label);
    Line::styled(DIM, format!(" → {}", labels.collect::<Vec<_>>().join(" ")))
}

pub(crate) fn move_board(prompt: &Prompt) -> Vec<Line> {
    let moves = prompt.moves.iter().map(|used| {
        let kind = used.r#type.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
        Line::from(&used.name) + kind + targets(used, &prompt.units)
    });
    let question = numbered(Line::styled(BOLD, &prompt.unit) + " can use:", moves);
    board(&prompt.units, &prompt.teams, &prompt.battle_effects, question)
}

pub(crate) fn vacancy_board(vacancy: &Vacancy) -> Vec<Line> {
    let question =
        numbered(Line::styled(BOLD, &vacancy.team) + " can send in:", vacancy.reserves.iter().map(Line::from));
    board(&vacancy.units, &vacancy.teams, &vacancy.battle_effects, question)
}
