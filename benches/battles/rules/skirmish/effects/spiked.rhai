fn on_struck(unit, hit) {
    hit.attacker.hurt(hit.lost * 0.25);
}
