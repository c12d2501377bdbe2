fn damage(attacker, defender, move) {
    let is_spell = move.has_tag("spell");
    let force = if is_spell { attacker.mag } else { attacker.atk };
    let armour = if is_spell { defender.res } else { defender.def };

    let amount = move.power * force * params.damage_scale / (params.armour_base + armour);
    amount *= effectiveness(move.type, defender);
    amount *= roll(100 - params.spread, 100 + params.spread) / 100.0;
    if defender.back_row && !is_spell { amount *= params.back_row_damage; }
    if happens(attacker.crit) {
        say("A critical hit!");
        amount *= params.crit_damage;
    }
    round(amount)
}
