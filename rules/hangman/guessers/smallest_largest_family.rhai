// The letter whose worst answer leaves the fewest words.
fn guess(game) {
    best(game.choices, |choice| -choice.largest).letter
}
