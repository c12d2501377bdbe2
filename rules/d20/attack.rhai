// A 1 always misses. A 20 always hits, and doubles the dice.
fn damage(attacker, defender, move) {
    let die = if attacker.has_effect("advantage") { roll_best(1, 20, 2) } else { roll(1, 20) };
    let hits = die == 20 || (die > 1 && die + attacker.to_hit >= defender.armour);
    say(`${attacker.name} rolls ${die}: ${if die == 20 { "a critical hit" } else if hits { "a hit" } else { "a miss" }}`);
    if !hits {
        return 0;
    }
    let total = attacker.might;
    for count in 0..move.dice.to_int() * if die == 20 { 2 } else { 1 } {
        total += roll(1, move.sides);
    }
    max(1, total)
}
