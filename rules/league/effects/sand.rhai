// On the battle. It blows itself out in its last round, and does no harm then.
fn weather_step(unit) {
    if this.rounds_left != 1 && !shrugs_off(unit, "sand") {
        lose_hp(unit, share(unit, params.sand_divisor));
    }
}

fn modify_stat(unit, value, stat) {
    if stat == "spd" && unit.has_type("Rock") { floor(value * params.sand_spd_bonus) } else { value }
}
