let strength = params.shield;

fn damage_taken(unit, hit) {
    let absorbed = min(this.strength, hit.amount);
    this.strength -= absorbed;
    say(`${unit.name}'s shield absorbs ${absorbed}`);
    if this.strength <= 0 {
        this.remove();
    }
    hit.amount - absorbed
}
