// Equipment is added after this, so it does not grow with level.
fn setup(unit) {
    unit.max_hp *= lookup("growth", unit.level, "hp");
    unit.mp = round(unit.mp * lookup("growth", unit.level, "mp"));
    unit.max_mp = unit.mp;
    let growth = lookup("growth", unit.level, "stats");
    unit.atk *= growth;
    unit.mag *= growth;
    unit.def *= growth;
    unit.res *= growth;
    unit.gauge = head_start();
}

fn head_start() {
    roll(0, params.head_start)
}
