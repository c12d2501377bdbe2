fn on_faint(unit, hit) {
    summon_tokens(unit, params.large_brood);
}
