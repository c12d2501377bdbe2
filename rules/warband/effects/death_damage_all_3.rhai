fn on_faint(unit, hit) {
    for target in battle.units {
        deal_damage(target, params.explosion);
    }
}
