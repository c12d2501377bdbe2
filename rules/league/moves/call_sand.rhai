fn on_use(user, target, move) {
    start_weather("sand", params.sand_rounds);
}
