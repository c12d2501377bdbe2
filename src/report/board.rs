//! The state of a battle, for a person who has to choose.

use super::log::hp_bar;
use super::{BOLD, DIM, Line, WARY, table, team_style};
use crate::battle::Prompt;

/// Units have letters, so that they cannot be taken for the numbers of moves.
pub(crate) fn unit_label(place: usize) -> String {
    let letter = char::from(b'a' + (place % 26) as u8);
    if place < 26 { letter.into() } else { format!("{}{letter}", unit_label(place / 26 - 1)) }
}

pub(crate) fn board(prompt: &Prompt) -> Vec<Line> {
    let rows = prompt.units.iter().enumerate().map(|(place, unit)| {
        let status = match unit.is_on_field {
            true => Line::default(),
            false => Line::styled(DIM, if unit.hp > 0.0 { "in reserve " } else { "fainted " }),
        };
        let label = Line::styled(DIM, format!("  {})", unit_label(place)));
        vec![
            label,
            Line::styled(team_style(unit.team), &unit.name),
            hp_bar(unit.hp, unit.max_hp),
            status + Line::styled(WARY, unit.effects.join(", ")),
        ]
    });
    let moves =
        prompt.moves.iter().enumerate().fold(Line::styled(BOLD, &prompt.unit) + " can use:", |line, (place, used)| {
            let kind = if used.kind.is_empty() { String::new() } else { format!(" ({})", used.kind) };
            line + Line::styled(DIM, format!("  {}) ", place + 1)) + &used.name + kind
        });
    let shared = (!prompt.battle_effects.is_empty())
        .then(|| Line::from("  On the battle: ") + Line::styled(WARY, prompt.battle_effects.join(", ")));
    [Line::default()].into_iter().chain(table("<<<<", rows.collect())).chain(shared).chain([moves]).collect()
}
