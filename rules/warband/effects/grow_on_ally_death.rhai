fn on_ally_death(unit, ally) {
    unit.attack += params.growth_attack;
    unit.max_hp += params.growth_hp;
    unit.heal(params.growth_hp);
}
