// Takes one turn, whether the unit has acted in this round or not.
fn can_act(unit) {
    this.remove();
    false
}
