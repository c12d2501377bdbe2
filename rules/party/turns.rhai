// Gauges fill at their units' speeds, and the first to be full acts. A round lasts until everyone
// has had a turn, so the quick have several. That is why effects count turns and not rounds.
const FULL = 100.0;

fn next_actor(waiting) {
    if waiting.is_empty() { return (); }
    let actor = battle.units.min_by(|unit| time_to_fill(unit));
    let time = time_to_fill(actor);
    for unit in battle.units {
        unit.gauge += pace(unit) * time;
    }
    actor.gauge = 0;
    actor
}

fn time_to_fill(unit) {
    (FULL - unit.gauge) / pace(unit)
}

// Armour can take speed to 0, and then the round would never end.
fn pace(unit) {
    max(unit.spd, 1.0)
}
