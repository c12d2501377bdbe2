const TAGS = ["ability"];

fn on_enter(unit) {
    start_weather("sand", params.sand_rounds);
}
