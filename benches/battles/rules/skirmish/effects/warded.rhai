let ward = 10;

fn damage_taken(unit, hit) {
    let absorbed = min(this.ward, hit.amount);
    this.ward -= absorbed;
    hit.amount - absorbed
}
