//! The state of a battle, for a person who has to choose.

use super::log::hp_bar;
use super::{BOLD, DIM, Line, WARY, table, team_style};
use crate::battle::{Effect, Prompt};

/// Units have letters, so that they cannot be taken for the numbers of moves.
pub(crate) fn unit_label(place: usize) -> String {
    let letter = char::from(b'a' + (place % 26) as u8);
    if place < 26 { letter.into() } else { format!("{}{letter}", unit_label(place / 26 - 1)) }
}

fn listed(effects: &[Effect]) -> Line {
    Line::styled(WARY, effects.iter().map(Effect::to_string).collect::<Vec<_>>().join(", "))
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
            status + listed(&unit.effects),
        ]
    });
    let moves =
        prompt.moves.iter().enumerate().fold(Line::styled(BOLD, &prompt.unit) + " can use:", |line, (place, used)| {
            let kind = used.r#type.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
            line + Line::styled(DIM, format!("  {}) ", place + 1)) + &used.name + kind
        });
    let shared =
        (!prompt.battle_effects.is_empty()).then(|| Line::from("  On the battle: ") + listed(&prompt.battle_effects));
    [Line::default()].into_iter().chain(table("<<<<", rows.collect())).chain(shared).chain([moves]).collect()
}
