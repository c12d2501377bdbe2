// The letter whose answer tells the most, on average.
fn guess(game) {
    best(game.choices, |choice| choice.entropy).letter
}
