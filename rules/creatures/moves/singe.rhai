fn on_use(user, target, move) {
    if user.strike(target, move) > 0 && !target.has_type("Fire") && chance(params.burn_chance) {
        target.add_effect("burned");
    }
}
