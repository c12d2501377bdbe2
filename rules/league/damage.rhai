// Every step rounds down.
fn damage(attacker, defender, move) {
    let is_critical = chance(1 / move.crit_one_in);
    let growth = floor(2 * attacker.level / 5) + 2;
    let attack = attack_of(attacker, move, is_critical);
    let defence = defence_of(defender, move, is_critical);
    let amount = floor(floor(growth * move.power * attack / defence) / 50) + 2;
    if is_critical {
        say("A critical hit!");
        amount = floor(amount * params.crit_bonus);
    }
    amount = floor(amount * roll(params.lowest_roll, 100) / 100);
    if attacker.has_type(move.type) {
        amount = floor(amount * params.own_type_bonus);
    }
    amount = floor(amount * effectiveness(move.type, defender));
    max(1, attacker.fold("modify_damage", amount, move))
}

// A critical hit ignores the stages that would weaken it.
fn attack_of(unit, move, is_critical) {
    let stat = if move.category == "special" { "spa" } else { "atk" };
    let stage = stage_of(unit, stat);
    stat_at(unit, stat, if is_critical { max(stage, 0) } else { stage })
}

fn defence_of(unit, move, is_critical) {
    let stat = if move.category == "special" { "spd" } else { "def" };
    let stage = stage_of(unit, stat);
    max(1, stat_at(unit, stat, if is_critical { min(stage, 0) } else { stage }))
}
