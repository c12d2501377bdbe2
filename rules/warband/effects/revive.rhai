// A copy, so it has its keywords back and has lost what it gained.
fn after_death(unit) {
    let copy = unit.summon_copy(unit, vacated_position(unit), params.revive_hp);
    if copy != () {
        copy.remove_effect("revive");
        inherit_mark(copy, unit);
    }
}
