fn hand(unit) {
    unit.moves.filter(|card| card.held > 0)
}

// A duellist's mood follows their health.
fn mood(unit) {
    switch (unit.hp * 100 / unit.max_hp).to_int() {
        0..30 => #{ guard: 1.6, stance: 0.4 },
        30..=70 => #{ finisher: 1.2 },
        _ => #{ stance: 1.5 },
    }
}

// Gives a function that rates a card against this foe.
fn rater(unit, foe) {
    let taste = mood(unit);
    let worth = #{
        guard: |card| if unit.has_effect("block") { 0 } else { card.power },
        stance: |card| 6,
        cleanse: |card| ailments_on(unit).map(|a| unit.stacks(a)).reduce(|sum, n| sum + n * 3, 0),
        trick: |card| card.power + foe.energy,
    };
    let blow = |card| raw_damage(unit, foe, card) * (archetype(card).hits ?? 1);
    |card| {
        let k = kind(card);
        let judge = worth[k] ?? blow;
        judge.call(card) * archetype(card).weight * (taste[k] ?? 1.0)
    }
}

fn weakest(units) {
    units.reduce(|best, u| if best == () || u.hp < best.hp { u } else { best })
}

fn choose_move(unit) {
    let rate = rater(unit, weakest(unit.enemies));
    let is_setup = tagged("setup");
    let options = [];
    for card in hand(unit) {
        if card.cost > unit.energy { continue; }
        let option = #{ card: card, score: rate.call(card) - card.cost * 0.5 };
        if is_setup.call(card) && battle.round <= 2 { option.score += 2; }
        if COMBOS.some(|c| c.first == card.name) { option.opener = true; }
        if option.opener ?? false { option.score += 1; }
        option.score += uniform(0, params.whim);
        options.push(option);
    }
    options.sort(|a, b| if a.score > b.score { -1 } else if a.score < b.score { 1 } else { 0 });
    options.get(0)?.card ?? unit.moves.find(|m| m.name == "rest")
}

fn choose_target(unit, move) {
    if tagged("self").call(move) { unit } else { weakest(unit.enemies) }
}
