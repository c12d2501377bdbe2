fn damage(attacker, defender, move) {
    let amount = previous::damage(attacker, defender, move) * roll(85, 100) / 100.0;
    if chance(params.crit_chance) {
        say("A critical hit!");
        amount *= params.crit_multiplier;
    }
    amount
}
