const TAGS = ["ability"];

fn on_exit(unit) {
    unit.heal(share(unit, params.exit_heal_divisor));
}
