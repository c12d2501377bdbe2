// What each kind of card is for, and how much a duellist likes it.
const ARCHETYPES = #{
    attack: #{ weight: 1.0, tags: ["hostile"] },
    finisher: #{ weight: 1.1, tags: ["hostile", "burst"], hits: 3 },
    guard: #{ weight: 0.6, tags: ["self"], grants: "block" },
    stance: #{ weight: 1, tags: ["self", "setup"] },
    trick: #{ weight: 0.9, tags: ["hostile", "setup"] },
    cleanse: #{ weight: 0.8, tags: ["self"] },
};

const AILMENTS = #{ fire: "burn", venom: "poison" };

// Playing `second` straight after `first` earns the bonus.
const COMBOS = [
    #{ first: "fire_spark", second: "fire_blast", name: "Flashover", bonus: 4 },
    #{ first: "venom_dart", second: "steel_flurry", name: "Open Wounds", bonus: 1.5 },
    #{ first: "steel_wall", second: "steel_jab", name: "Riposte", bonus: 3, inflicts: "exposed" },
];

fn school(card) {
    card.name.split("_")[0]
}

fn kind(card) {
    if card.name.ends_with("_stance") { return "stance"; }
    switch card.name {
        "fire_blast" | "steel_flurry" => "finisher",
        "steel_wall" => "guard",
        "mind_purge" | "rest" => "cleanse",
        _ => if card.name.starts_with("mind") { "trick" } else { "attack" },
    }
}

fn archetype(card) {
    global::ARCHETYPES[kind(card)]
}

fn tagged(tag) {
    |card| tag in archetype(card).tags
}

fn previous_card(unit) {
    if unit.last_card >= 0 { unit.moves[unit.last_card.to_int()] }
}

fn combo_for(unit, card) {
    let before = previous_card(unit)?.name ?? "";
    COMBOS.find(|c| c.first == before && c.second == card.name)
}

fn ailments_on(unit) {
    let names = AILMENTS.values() + ["exposed"];
    names.filter(|name| unit.has_effect(name))
}

// Pays for the card, resolves it, and discards it.
fn play(user, card, resolve) {
    let combo = combo_for(user, card);
    let same_school = previous_card(user)?.type == card.type;
    user.energy -= card.cost;
    user.chain = if same_school { user.chain + 1 } else { 0 };
    if combo != () {
        say(`${user.name} lands ${combo.name.to_upper()}!`);
    }
    resolve.call(combo);
    card.held = 0;
    card.plays += 1;
    card.ready_at = battle.round + card.cooldown + 1;
    user.last_card = user.moves.index_of(|m| m.name == card.name);
}

fn attack(user, target, card) {
    play(user, card, |combo| {
        user.strike(target, card);
        let marks = [AILMENTS[school(card)], combo?.inflicts];
        for mark in marks.filter(|m| m != ()) {
            target.add_effect(mark, 3);
        }
    });
}

fn take_stance(user, card) {
    play(user, card, |combo| user.add_effect(`${school(card)}_aura`, 4));
}
