const TAGS = ["status"];
let turns_left = 0;

fn on_added(unit) {
    this.turns_left = roll(1, params.longest_sleep);
}

fn can_act(unit) {
    if this.turns_left == 0 {
        this.remove();
        return true;
    }
    this.turns_left -= 1;
    false
}
