fn initiative(unit) {
    stat_at(unit, "spe", unit.spe_stage)
}

// For the one or two units on the field. A tie is a fresh coin flip.
fn faster_first(units) {
    if units.len() < 2 {
        return units;
    }
    let lead = initiative(units[0]) - initiative(units[1]);
    if lead > 0 || (lead == 0 && chance(0.5)) { units } else { [units[1], units[0]] }
}

fn enter_wave(units) {
    for unit in units {
        clear_stages(unit);
    }
    for unit in faster_first(units) {
        if !is_over() {
            previous::enter_wave([unit]);
        }
    }
}

// Weather takes both sides before the end is tested. A later step stops at the tick that decides.
fn round_end() {
    for unit in faster_first(battle.units) {
        unit.emit("weather_step");
    }
    for unit in faster_first(battle.units) {
        if !is_over() { unit.emit("healing_step"); }
    }
    for unit in faster_first(battle.units) {
        if !is_over() { unit.emit("poison_step"); }
    }
    for unit in faster_first(battle.units) {
        if !is_over() { unit.emit("burn_step"); }
    }
    if !is_over() {
        previous::round_end();
    }
}
