// Keeps as many words as it can.
fn pick(families, game) {
    best(families, |family| family.size)
}
