fn on_hit(unit, hit) {
    hit.target.add_effect("burn", 2);
}
