fn on_round_end(unit) {
    if !unit.has_type("Water") {
        unit.hurt(params.hail);
    }
}
