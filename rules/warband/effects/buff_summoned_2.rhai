fn on_ally_summoned(unit, ally) {
    ally.attack += params.summon_attack;
}
