let hp = 0;

fn on_added(unit) {
    this.hp = share(unit, params.decoy_divisor);
}

fn cover(unit, hp) {
    hp + this.hp
}

fn damage_taken(unit, hit) {
    let taken = min(hit.amount, this.hp);
    say(`${unit.name}'s decoy takes ${taken.to_int()}`);
    this.hp -= taken;
    if this.hp == 0 {
        this.remove();
    }
    0
}

fn on_exit(unit) {
    this.remove();
}
