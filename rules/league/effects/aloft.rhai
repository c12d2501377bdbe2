// Counted in turns, so that it also ends when the turn of the dive is lost.
const DURATION_IN = "turns";

fn can_use(unit, move) {
    move.charge == this.name
}

fn is_out_of_reach(unit, so_far) {
    true
}
