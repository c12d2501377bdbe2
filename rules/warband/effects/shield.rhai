// A blow that takes no HP sets off no `on_hit`, so this stops poison too.
fn incoming_damage(unit, amount) {
    if amount > 0 {
        this.remove();
    }
    0.0
}
