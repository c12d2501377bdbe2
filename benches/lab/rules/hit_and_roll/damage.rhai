fn damage(attacker, defender, move) {
    if chance(attacker.aim) { roll(1, attacker.sides) + attacker.bonus } else { 0 }
}
