fn draws_attacks(unit, flag) {
    true
}
