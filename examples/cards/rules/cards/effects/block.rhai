// Each stack stops one point of damage.
const MAX_STACKS = 20;

fn damage_taken(unit, hit) {
    let stopped = min(this.stacks, hit.amount.to_int());
    this.stacks -= stopped;
    hit.amount - stopped
}
