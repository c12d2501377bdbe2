fn on_use(user, target, move) {
    pay(user, move);
    user.add_effect("haste", 3);
}
