fn damage(attacker, defender, move) {
    let base = max(1.0, (attacker.atk - defender.def) * 0.5);
    base * effectiveness(move.type, defender)
}
