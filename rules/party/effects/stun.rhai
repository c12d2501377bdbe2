const DURATION_IN = "turns";

fn can_act(unit) {
    false
}
