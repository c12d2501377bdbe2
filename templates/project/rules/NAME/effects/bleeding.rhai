fn on_round_end(unit) {
    unit.hurt(3);
}
