fn on_attack(unit, target, move) {
    for neighbour in target.allies.filter(|other| abs(other.position - target.position) == 1) {
        unit.strike(neighbour, move);
    }
}
