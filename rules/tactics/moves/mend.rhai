fn on_use(user, target, move) {
    target.heal(params.mend);
}
