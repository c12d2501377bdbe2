// Knocks the dearest card out of the foe's hand, and steals energy.
fn on_use(user, target, move) {
    play(user, move, |combo| {
        let cards = hand(target);
        cards.sort(|a, b| (b.cost - a.cost).to_int());
        let prize = cards.shift();
        if prize != () {
            prize.held = 0;
            prize.ready_at = battle.round + 2;
        }
        let stolen = min(target.energy, prize?.cost ?? 1);
        target.energy -= stolen;
        user.energy += stolen;
        user.strike(target, move);
    });
}
