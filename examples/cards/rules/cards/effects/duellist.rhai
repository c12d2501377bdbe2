// Gains energy and draws up to a full hand.
fn on_turn_start(unit) {
    unit.energy = min(unit.energy + params.income, params.max_energy);
    let pile = unit.moves.filter(|c| c.name != "rest" && c.held == 0 && c.ready_at <= battle.round);
    let drawn = [];
    while hand(unit).len() < params.hand_size && !pile.is_empty() {
        let card = pile.remove(roll(0, pile.len() - 1));
        card.held = 1;
        drawn += card.name;
    }
    if drawn.len > 0 {
        say(`${unit.name} draws ${drawn.reduce(|text, name, i| if i == 0 { name } else { text + ", " + name }, "")}`);
    }
}
