// A bare strike cannot be dodged, so two units never trade counters for ever.
fn on_dodge(unit, attacker) {
    if !unit.has_effect("stun") && happens(params.counter_chance) {
        say(`${unit.name} counters`);
        unit.strike(attacker, unit.move("attack") ?? unit.moves[0]);
    }
}
