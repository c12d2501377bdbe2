// A minion that this wave kills stays on the board until the next.
fn faint_wave(dead) {
    let survivors = battle.units;
    note_slots(dead);
    for unit in dead {
        for ally in unit.team.units {
            ally.emit("on_ally_death", unit);
        }
    }
    for side in sides_by_lot(dead) {
        previous::faint_wave(side);
    }
    let tokens = battle.units.filter(|unit| !survivors.contains(unit));
    shift_slots(dead, tokens);
    for unit in dead {
        unit.emit("after_death");
    }
    mark_tokens(dead, tokens);
}

// One list for each side that has any of these units, with the sides in a random order.
fn sides_by_lot(units) {
    let sides = battle.teams.map(|team| units.filter(|unit| unit.team == team));
    shuffle(sides.filter(|side| !side.is_empty()))
}
