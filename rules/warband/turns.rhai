// A round is one go for each side, and a go is the turn of one minion.
fn next_actor(waiting) {
    if !battle.teams.some(|team| team.goes_first) {
        choose_first_side();
    }
    // Done here, and not after the attack, so that a stopped turn counts too.
    for team in battle.teams.filter(|team| team.attacker != ()) {
        finish_go(team.attacker);
    }
    let ready = battle.teams.filter(|team| team.attacker == () && !team.units.is_empty());
    if ready.is_empty() {
        return ();
    }
    let side = ready.find(|team| team.goes_first) ?? ready[0];
    side.attacker = next_in_line(side.units);
    side.attacker
}

fn round_end() {
    for team in battle.teams {
        team.attacker = ();
    }
    previous::round_end();
}

fn choose_first_side() {
    let most = battle.teams.max_by(|team| team.units.len()).units.len();
    let side = pick(battle.teams.filter(|team| team.units.len() == most));
    side.goes_first = true;
    say(`${side.name} goes first`);
}
