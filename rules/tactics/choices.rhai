// The first move that is ready and of use, or else the last.
fn choose_move(unit) {
    for move in unit.moves {
        if is_ready(unit, move) && is_of_use(unit, move) {
            return move;
        }
    }
    unit.moves[-1]
}

fn is_of_use(unit, move) {
    switch move.name {
        "mend" => health(most_hurt(unit.party)) < 1,
        "raise" => !unit.fallen.is_empty(),
        "retreat" => health(unit) < 0.5 && !unit.reserves.is_empty() && health(unit.reserves[0]) >= 0.5,
        _ => true,
    }
}

fn choose_target(unit, move) {
    switch move.name {
        "mend" => most_hurt(unit.party),
        "raise" if !unit.fallen.is_empty() => unit.fallen[0],
        "rally" | "call_hail" | "retreat" | "quake" => unit,
        _ => previous::choose_target(unit, move),
    }
}
