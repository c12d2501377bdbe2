const TAGS = ["item"];

// To the nearest point, with halves down.
fn modify_damage(unit, amount, move) {
    floor((amount * params.power_for_hp_4096ths + 2047) / 4096)
}

fn after_attack(unit) {
    lose_hp(unit, share(unit, params.power_for_hp_divisor));
}
