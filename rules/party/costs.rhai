fn can_use(unit, move) {
    move.mp <= unit.mp && move.potions <= unit.team.potions
}

fn pay(unit, move) {
    unit.mp -= move.mp;
    unit.team.potions -= move.potions;
}
