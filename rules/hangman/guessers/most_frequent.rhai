// The letter that the most words have.
fn guess(game) {
    best(game.choices, |choice| choice.hits).letter
}
