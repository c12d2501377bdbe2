fn on_use(user, target, move) {
    if user.has_effect("decoy") || user.hp <= user.max_hp / params.decoy_divisor {
        say("It fails");
        return;
    }
    lose_hp(user, share(user, params.decoy_divisor));
    // One with no HP would be gone at once.
    if share(user, params.decoy_divisor) > 0 {
        user.add_effect("decoy");
    }
}
