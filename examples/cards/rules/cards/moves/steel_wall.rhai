fn on_use(user, target, move) {
    play(user, move, |combo| {
        for i in 0..move.power.to_int() { user.add_effect(archetype(move).grants, 2); }
    });
}
