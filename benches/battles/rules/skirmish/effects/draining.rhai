fn on_hit(unit, hit) {
    unit.heal(hit.lost * 0.5);
}
