fn on_faint(unit, hit) {
    // The dying are still on the board.
    let target = pick(unit.enemies.filter(|foe| foe.hp > 0));
    if target != () {
        deal_damage(target, params.parting_shot);
    }
}
