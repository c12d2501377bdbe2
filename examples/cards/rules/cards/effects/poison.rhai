// Bites harder for each ailment that the victim has.
const MAX_STACKS = 4;

fn on_round_end(unit) {
    unit.hurt(this.stacks + ailments_on(unit).len());
}
