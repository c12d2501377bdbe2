fn is_ready(unit, move) {
    battle.round >= move.ready_in_round && unit.mana >= move.cost
}

fn pay(unit, move) {
    unit.mana -= move.cost;
    move.ready_in_round = battle.round + move.cooldown + 1;
}
