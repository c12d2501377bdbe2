fn on_round_end(unit) {
    unit.heal(2);
}
