// A taunt narrows what is legal, so it binds a player as it does the computer.
fn targets(unit, move) {
    let all = previous::targets(unit, move);
    let taunting = all.filter(|other| other.team != unit.team && other.has_effect("taunt"));
    if taunting.is_empty() || move.has_tag("area") { all } else { taunting }
}
