fn on_use(user, target, move) {
    play(user, move, |combo| { user.energy += 1; });
}
