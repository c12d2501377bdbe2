fn attack_count(unit, count) {
    count * params.double_attacks
}
