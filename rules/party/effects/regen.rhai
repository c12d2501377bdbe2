const DURATION_IN = "turns";

fn on_turn_start(unit) {
    unit.heal(this.source.mag * params.regen_power);
}
