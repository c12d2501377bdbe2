// Says "miss" for as long as any word lets it, and otherwise keeps as many words as it can.
fn pick(families, game) {
    best(families, |family| if family.hit { family.size } else { game.size + 1 })
}
