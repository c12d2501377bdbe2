// Takes a blow for an ally in danger, unless it is no better off itself.
fn intercept(unit, steps_in, ally) {
    if health(ally) >= params.cover_below || health(unit) <= health(ally) || unit.has_effect("stun") {
        return steps_in;
    }
    say(`${unit.name} covers ${ally.name}`);
    true
}
