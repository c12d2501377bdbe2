fn on_use(user, target, move) {
    pay(user, move);
    target.revive(target.max_hp / 2);
}
