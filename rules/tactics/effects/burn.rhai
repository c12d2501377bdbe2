const MAX_STACKS = 3;

fn on_round_end(unit) {
    unit.hurt(this.stacks * params.burn);
}
