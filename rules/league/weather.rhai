// Weather that is already up is not renewed.
fn start_weather(name, rounds) {
    if !battle.has_effect(name) {
        battle.add_effect(name, rounds);
    }
}
