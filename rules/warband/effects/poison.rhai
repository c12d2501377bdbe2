fn on_hit(unit, hit) {
    hit.target.hurt(hit.target.hp);
}
