// Every step rounds down.
fn damage(attacker, defender, move) {
    let chart = effectiveness(move.type, defender);
    if chart == 0 {
        return 0;
    }
    let growth = floor(2 * attacker.level / 5) + 2;
    let amount = floor(floor(growth * move.power * attacker.attack / defender.defense) / 50) + 2;
    if chance(params.crit_chance) {
        say("A critical hit!");
        amount = floor(amount * 1.5);
    }
    amount = floor(amount * roll(85, 100) / 100);
    if attacker.has_type(move.type) {
        amount = floor(amount * 1.5);
    }
    amount = floor(amount * chart);
    if attacker.has_effect("burned") {
        amount = floor(amount / 2);
    }
    max(1, amount)
}
