const TAGS = ["status"];

fn modify_stat(unit, value, stat) {
    if stat == "spe" { floor(value / 2) } else { value }
}

fn can_act(unit) {
    !chance(params.paralysis_chance)
}
