fn on_use(user, target, move) {
    take_stance(user, move);
}
