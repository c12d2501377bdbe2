fn health(unit) {
    unit.hp / unit.max_hp
}

fn most_hurt(units) {
    let worst = units[0];
    for unit in units {
        if health(unit) < health(worst) {
            worst = unit;
        }
    }
    worst
}
