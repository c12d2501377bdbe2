fn on_hit(unit, hit) {
    if chance(params.bleed_chance) {
        hit.target.add_effect("bleeding", 2);
    }
}
