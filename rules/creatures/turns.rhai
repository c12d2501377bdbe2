fn initiative(unit) {
    unit.speed
}

// The strongest move against the enemy, or a quick one when either side is nearly down.
fn choose_move(unit) {
    let enemy = unit.enemies[0];
    let hurry = min(unit.hp / unit.max_hp, enemy.hp / enemy.max_hp) < 0.2;
    let best = unit.moves[0];
    for move in unit.moves {
        if worth(move, enemy, hurry) > worth(best, enemy, hurry) {
            best = move;
        }
    }
    best
}

fn worth(move, enemy, hurry) {
    move.power * effectiveness(move.type, enemy) + if hurry { move.priority * 1000 } else { 0 }
}
