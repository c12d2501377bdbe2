fn initiative(unit) {
    unit.speed
}

fn damage(attacker, defender, move) {
    max(1, attacker.might + roll(1, 6) - defender.armour)
}
