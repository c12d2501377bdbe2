// Checks on its own turn, so that poison counts as well as strikes.
fn on_turn_start(unit) {
    if health(unit) < 0.5 {
        say(`${unit.name} roars!`);
        unit.add_effect("enraged");
        this.remove();
    }
}
