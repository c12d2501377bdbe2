fn on_hit(unit, hit) {
    unit.heal(hit.lost * params.lifesteal);
}
