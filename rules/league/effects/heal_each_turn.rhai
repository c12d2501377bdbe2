const TAGS = ["item"];

fn healing_step(unit) {
    unit.heal(share(unit, params.heal_each_turn_divisor));
}
