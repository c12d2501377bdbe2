// Spent even on a blow that would have killed anyway.
fn on_hit(unit, hit) {
    hit.target.hurt(hit.target.hp);
    this.remove();
}
