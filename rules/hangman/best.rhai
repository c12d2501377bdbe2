// The item with the highest score. A tie goes to the first.
fn best(items, score) {
    let winner = items[0];
    let highest = score.call(winner);
    for item in items.extract(1) {
        let points = score.call(item);
        if points > highest {
            winner = item;
            highest = points;
        }
    }
    winner
}
