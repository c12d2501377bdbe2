fn damage(attacker, defender, move) {
    defender.fold("incoming_damage", attacker.attack)
}

// Damage that is no blow, as from the dead. A bare `hurt` would pass through a shield.
fn deal_damage(target, amount) {
    target.hurt(target.fold("incoming_damage", amount));
}
