fn damage(attacker, defender, move) {
    previous::damage(attacker, defender, move) * move.power
}
