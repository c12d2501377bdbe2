const TAGS = ["status"];
// It halves damage before an item raises it.
const PRIORITY = 1;

fn modify_damage(unit, amount, move) {
    if move.category == "physical" { floor(amount / 2) } else { amount }
}

fn burn_step(unit) {
    lose_hp(unit, share(unit, params.burn_divisor));
}
