// Rolled once, and kept for the whole fight.
fn setup(unit) {
    unit.order = roll(1, 20) + unit.agility;
}

fn initiative(unit) {
    unit.order
}
