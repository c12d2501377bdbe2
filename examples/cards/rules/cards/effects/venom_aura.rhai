fn on_hit(unit, hit) {
    if chance(0.6) { hit.target.add_effect(AILMENTS.venom, 3); }
}
