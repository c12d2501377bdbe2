const TAGS = ["status"];
let count = 0;

fn on_enter(unit) {
    this.count = 0;
}

fn poison_step(unit) {
    this.count = min(this.count + 1, params.toxic_max_count);
    lose_hp(unit, this.count * share(unit, params.toxic_divisor));
}
