fn on_use(user, target, move) {
    pay(user, move);
    user.strike(target, move);
}
