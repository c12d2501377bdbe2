fn on_round_end(unit) {
    unit.heal(params.mending);
}
