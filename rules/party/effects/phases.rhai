let phase = 1;

// On its own turn and not when struck, so that poison counts and a killing blow summons nothing.
fn on_turn_start(unit) {
    if this.phase == 1 && health(unit) < params.second_phase {
        this.phase = 2;
        call_minions(unit);
    }
    if this.phase == 2 && health(unit) < params.third_phase {
        this.phase = 3;
        unit.add_effect("enraged");
        call_minions(unit);
    }
}

// Those that still stand count towards the number.
fn call_minions(unit) {
    let standing = unit.allies.filter(|ally| ally.is_summon).len();
    for i in standing..params.minions.to_int() {
        unit.summon(unit.minion);
    }
}
