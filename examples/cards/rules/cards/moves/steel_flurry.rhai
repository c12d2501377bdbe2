// Strikes again and again, and refunds energy if it cuts deep.
fn on_use(user, target, move) {
    let dealt = 0;
    play(user, move, |combo| {
        for i in 0..archetype(move).hits {
            dealt += user.strike(target, move);
        }
    });
    if dealt >= 15 { user.energy += 1; }
}
