const TAGS = ["ability"];

fn is_immune(unit, so_far, move) {
    so_far || move.type == "Ground"
}
