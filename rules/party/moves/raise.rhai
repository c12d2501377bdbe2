fn on_use(user, target, move) {
    target.revive(target.max_hp * params.raise_share);
}
