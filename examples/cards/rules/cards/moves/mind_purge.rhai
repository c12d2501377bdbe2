// Sheds every ailment, and heals for each.
fn on_use(user, target, move) {
    play(user, move, |combo| {
        let cured = ailments_on(user);
        cured.for_each(|| user.remove_effect(this));
        user.heal(move.power * cured.len());
    });
}
