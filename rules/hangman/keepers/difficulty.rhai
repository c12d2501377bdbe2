// Honest at a difficulty of 0, and the largest family at 1.
fn pick(families, game) {
    if chance(params.difficulty) {
        best(families, |family| family.size)
    } else {
        families.find(|family| family.contains(game.secret))
    }
}
