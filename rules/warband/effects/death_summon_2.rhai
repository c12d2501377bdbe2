fn on_faint(unit, hit) {
    summon_tokens(unit, params.small_brood);
}
