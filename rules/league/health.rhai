fn share(unit, divisor) {
    floor(unit.max_hp / divisor)
}

// Use this in place of `hurt`, so that items hear of the loss.
fn lose_hp(unit, amount) {
    if unit.hurt(amount) > 0 && unit.on_field {
        unit.emit("on_hp_lost");
    }
}

// While a unit has cover, a foe's statuses and stages do not reach it.
fn cover_of(unit) {
    unit.fold("cover", 0.0)
}
