fn initiative(unit) {
    unit.wits + roll(1, 6)
}

fn raw_damage(attacker, defender, card) {
    let bonus = combo_for(attacker, card)?.bonus ?? 0;
    let factors = [effectiveness(card.type, defender), 1 + attacker.chain * params.chain_bonus];
    factors.reduce(|total, f| total * f, card.power + attacker.might + bonus)
}

fn damage(attacker, defender, move) {
    max(1, raw_damage(attacker, defender, move) + roll(-1, 1))
}
