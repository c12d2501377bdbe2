const DURATION_IN = "turns";

// The cap keeps a share of HP from melting a boss.
fn on_turn_end(unit) {
    unit.hurt(min(unit.max_hp * params.poison_share, params.poison_cap));
}
