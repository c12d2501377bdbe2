fn damage(attacker, defender, move) {
    if chance(0.85) { max(1.0, (attacker.atk - defender.def * 0.5) * uniform(0.7, 1.3)) } else { 0.0 }
}
