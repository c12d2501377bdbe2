fn targets(unit, move) {
    let guards = unit.enemies.filter(|foe| foe.fold("draws_attacks", false));
    if guards.is_empty() { unit.enemies } else { guards }
}

fn choose_target(unit, move) {
    pick(targets(unit, move))
}

fn use_move(user, target, move) {
    trade_blows(user, target, move);
    for extra in 1..user.fold("attack_count", 1).to_int() {
        if !user.on_field || user.enemies.is_empty() {
            break;
        }
        trade_blows(user, choose_target(user, move), move);
    }
}

fn trade_blows(attacker, defender, move) {
    say(`${attacker.name} attacks ${defender.name}`);
    attacker.strike(defender, move);
    defender.strike(attacker, defender.moves[0]);
    attacker.emit("on_attack", defender, move);
    battle.settle_faints();
}
