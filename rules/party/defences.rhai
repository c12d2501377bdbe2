// Only a blow can be covered, dodged or softened by the back row. A spell always finds its mark.
fn is_blow(move) {
    move.power > 0 && !move.has_tag("spell")
}

// The unit that really takes the move.
fn covered(target, move) {
    if !is_blow(move) { return target; }
    target.allies.find(|ally| ally.fold("intercept", false, target)) ?? target
}

fn dodges(defender, attacker, move) {
    if !is_blow(move) || !happens(defender.eva) { return false; }
    say(`${defender.name} dodges ${attacker.name}`);
    defender.emit("on_dodge", attacker);
    true
}

fn resistance(target, move) {
    if move.resisted_by == "" { 0.0 } else { target.stat(move.resisted_by) }
}

// Equipment can push a chance past 0 or 1. What is certain needs no entry in a scenario's `dice`.
fn happens(p) {
    p >= 1 || (p > 0 && chance(p))
}
