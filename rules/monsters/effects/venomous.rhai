fn on_hit(unit, hit) {
    if chance(params.venom_chance) {
        hit.target.add_effect("poison", 3);
    }
}
