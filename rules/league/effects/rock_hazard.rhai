// On a team. It comes before abilities, which a unit that it fells never uses.
const PRIORITY = 1;

fn on_enter(unit) {
    lose_hp(unit, max(1, floor(unit.max_hp * effectiveness("Rock", unit) / params.hazard_divisor)));
}
