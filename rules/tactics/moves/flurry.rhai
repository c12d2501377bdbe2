fn on_use(user, target, move) {
    user.strike(target, move);
    if !user.enemies.is_empty() {
        user.strike(choose_target(user, move), move);
    }
}
