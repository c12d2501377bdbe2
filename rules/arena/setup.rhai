fn setup(unit) {
    if is_enemy(unit) {
        spend_power(unit);
    } else {
        spend_points(unit);
    }
    unit.combat_level = combat_level(unit.health + unit.damage + unit.accuracy);
    unit.hp = health_curve(unit.health);

    // Dice have whole sides. The rolls make up for the rounding, so the mean has no steps.
    let damage = damage_curve(unit.damage);
    unit.max_damage = max(1.0, ceil(damage));
    unit.reliability = clamp(accuracy_curve(unit.accuracy), 0.001, 0.999);
    let share = unit.reliability * max(1.0, damage) / unit.max_damage;
    unit.rolls = share / (1.0 - share);
}

fn is_enemy(unit) {
    unit.health_weight + unit.damage_weight + unit.accuracy_weight > 0
}

fn has_points(unit) {
    unit.health > 0 && unit.damage > 0 && unit.accuracy > 0
}

fn spend_power(unit) {
    if has_points(unit) {
        return;
    }
    if unit.level > 0 {
        unit.power = enemy_power(unit.level);
    } else if unit.power == 0 {
        throw "an enemy needs `power` or a `level`";
    }
    unit.health = unit.power * unit.health_weight;
    unit.damage = unit.power * unit.damage_weight;
    unit.accuracy = unit.power * unit.accuracy_weight;
}

fn spend_points(unit) {
    if unit.power > 0 {
        throw "`power` needs an archetype to split it: add `from`";
    }
    if unit.level > 0 {
        let points = player_points(unit.level) / (params.health_share + params.damage_share + params.accuracy_share);
        unit.health = clamp(points * params.health_share, 1.0, 99.0);
        unit.damage = clamp(points * params.damage_share, 1.0, 99.0);
        unit.accuracy = clamp(points * params.accuracy_share, 1.0, 99.0);
    } else if !has_points(unit) {
        throw "a player needs `health`, `damage` and `accuracy`, or a `level`";
    }
}
