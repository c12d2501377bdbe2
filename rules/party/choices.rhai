// A hero uses its last move that is worth it, so list the most urgent last. A monster uses any such.
// Moves are judged by their columns, so a new row of moves.csv needs nothing here.
fn choose_move(unit) {
    let moves = unit.usable_moves;
    if unit.has_tag("hero") { moves.reverse(); } else { moves = shuffle(moves); }
    moves.find(|move| is_worth_using(unit, move)) ?? moves[-1]
}

fn choose_target(unit, move) {
    let options = worthy_targets(unit, move);
    // A player may choose a move that the computer would not.
    if options.is_empty() { options = targets(unit, move); }
    // `pick` would roll even for this, and every scenario's `dice` would have to list it.
    if options.len() == 1 { return options[0]; }
    if options[0].team == unit.team { return options.min_by(|ally| health(ally)); }
    if unit.has_tag("hero") { options.min_by(|foe| foe.hp) } else { pick(options) }
}

fn is_worth_using(unit, move) {
    worthy_targets(unit, move).len() >= if move.has_tag("area") { params.crowd } else { 1.0 }
}

fn worthy_targets(unit, move) {
    targets(unit, move).filter(|target| is_worthy(unit, target, move))
}

fn is_worthy(unit, target, move) {
    if heals(move) {
        return health(target) < if move.potions > 0 { params.potion_below } else { params.heal_below };
    }
    if move.status == "" { return true; }
    if target.has_effect(move.status) || resistance(target, move) >= 1 { return false; }
    if move.status == "regen" { return health(target) < params.regen_below; }
    if move.status == "taunt" { return health(unit) > params.taunt_above; }
    // A curse that does no damage is wasted on a foe who will soon fall.
    target.team == unit.team || move.power > 0 || target.hp > unit.max_hp
}

fn health(unit) {
    unit.hp / unit.max_hp
}
