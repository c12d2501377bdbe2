// The player acts first.
fn initiative(unit) {
    if is_enemy(unit) { 0 } else { 1 }
}

// Every attack lands. More rolls raise the mean and narrow the spread.
fn damage(attacker, defender, move) {
    roll_best(1, attacker.max_damage, attacker.rolls)
}
