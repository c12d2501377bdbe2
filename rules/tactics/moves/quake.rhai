fn on_use(user, target, move) {
    for enemy in user.enemies {
        user.strike(enemy, move);
    }
}
