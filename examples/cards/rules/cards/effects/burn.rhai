const MAX_STACKS = 3;
const TICKS = [1, 2, 4];

fn on_round_end(unit) {
    unit.hurt(TICKS[this.stacks - 1]);
}
