// The fastest unit acts first.
fn initiative(unit) {
    unit.spd
}

fn choose_move(unit) {
    unit.moves[0]
}

fn choose_target(unit, move) {
    unit.enemies[0]
}
