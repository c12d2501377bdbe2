fn on_round_end(unit) {
    unit.hurt(unit.max_hp * params.poison_share);
}
