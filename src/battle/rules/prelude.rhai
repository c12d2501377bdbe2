// Helpers that every pack sees, unless it has its own.

fn pick(list) {
    let count = list.len();
    if count == 0 { () } else { list[roll(0, count - 1)] }
}

fn shuffle(list) {
    let last = list.len() - 1;
    while last > 0 {
        let other = roll(0, last);
        let held = list[last];
        list[last] = list[other];
        list[other] = held;
        last -= 1;
    }
    list
}
