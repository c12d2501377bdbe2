// Any legal move, even one that will fail. A cleverer opponent starts here.
fn choose_move(unit) {
    pick(unit.usable_moves)
}

// A move with no target is skipped, but a charge begins even when the foe has fallen.
fn targets(unit, move) {
    if unit.enemies.is_empty() && must_charge(unit, move) {
        return [unit];
    }
    previous::targets(unit, move)
}
