// Keeps the random word that it was dealt.
fn pick(families, game) {
    families.find(|family| family.contains(game.secret))
}
