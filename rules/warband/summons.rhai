// The host refuses those that a full board has no room for.
fn summon_tokens(dead, count) {
    for token in 0..count.to_int() {
        dead.summon("Grub", vacated_position(dead));
    }
}

fn enter_wave(units) {
    for unit in units.filter(|unit| unit.is_summon) {
        for ally in unit.allies {
            ally.emit("on_ally_summoned", unit);
        }
    }
    previous::enter_wave(units);
}
