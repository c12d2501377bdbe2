// Plays a row of moves.csv, so that most moves need no script.
fn use_move(user, target, move) {
    pay(user, move);
    let reached = if move.has_tag("area") { targets(user, move) } else { [covered(target, move)] };
    for unit in reached {
        // A counter can fell the user halfway through.
        if !user.on_field { break; }
        if dodges(unit, user, move) { continue; }

        // The default is the move's script, or else a strike, which a cure or a charm must not be.
        if move.power > 0 || (!heals(move) && move.status == "") { previous::use_move(user, unit, move); }
        if heals(move) { unit.heal(move.heal * user.mag + move.heal_hp); }
        if move.status != "" { inflict(unit, move); }
    }
}

fn heals(move) {
    move.heal > 0 || move.heal_hp > 0
}

fn inflict(target, move) {
    if !target.on_field { return; }
    if happens(resistance(target, move)) {
        say(`${target.name} resists ${move.status}`);
    } else {
        target.add_effect(move.status, move.turns);
    }
}
