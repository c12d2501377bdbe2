const MAX_STACKS = 7;

fn on_ally_summoned(unit, ally) {
    ally.attack += params.summon_attack * this.stacks;
}
