// `damage` also halves a burned unit's attacks.
fn on_round_end(unit) {
    unit.hurt(max(1, floor(unit.max_hp / 16)));
}
