fn on_use(user, target, move) {
    pay(user, move);
    battle.add_effect("hail", 2);
}
