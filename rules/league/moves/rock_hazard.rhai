// Aimed at the user, so that it needs no foe on the field.
fn on_use(user, target, move) {
    for team in battle.teams {
        if team != user.team && !team.has_effect("rock_hazard") {
            team.add_effect("rock_hazard");
        }
    }
}
