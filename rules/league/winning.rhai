fn is_out(team) {
    team.units.is_empty() && team.reserves.is_empty()
}

fn is_over() {
    battle.teams.some(|team| is_out(team))
}

// There are no draws: when both sides are out, the last to fall wins.
fn faint_wave(units) {
    previous::faint_wave(units);
    if battle.teams.all(|team| is_out(team)) {
        battle.win(units[-1].team);
    }
}
