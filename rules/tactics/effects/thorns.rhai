fn on_struck(unit, hit) {
    hit.attacker.hurt(hit.lost * params.thorns);
}
