const TAGS = ["item"];

fn on_hp_lost(unit) {
    if unit.hp <= unit.max_hp / 2 {
        unit.heal(share(unit, params.heal_once_divisor));
        this.remove();
    }
}
