// Between the fights of a campaign. A short rest, so that wounds, spells and potions all add up.
fn rest(unit) {
    if unit.hp > 0 {
        unit.heal(unit.max_hp * params.rest_hp);
    } else {
        unit.revive(unit.max_hp * params.rest_revive);
    }
    unit.mp = min(unit.mp + round(unit.max_mp * params.rest_mp), unit.max_mp);
    // `setup` runs only once, and the next fight's monsters will have fresh gauges too.
    unit.gauge = head_start();
}
