fn on_use(user, target, move) {
    if !user.reserves.is_empty() {
        user.swap(user.reserves[0]);
    }
}
