fn on_use(user, target, move) {
    attack(user, target, move);
}
