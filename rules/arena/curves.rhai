// A mod may replace any of these but `progress`.

fn health_curve(points) {
    params.health_low + (params.health_high - params.health_low) * progress(points, params.health_bend)
}

fn damage_curve(points) {
    params.damage_low + (params.damage_high - params.damage_low) * progress(points, params.damage_bend)
}

// The mean hit, as a share of the maximum. Each point closes a share of the gap to 1.
fn accuracy_curve(points) {
    let gap = 1.0 - params.accuracy_low;
    1.0 - gap * pow((1.0 - params.accuracy_high) / gap, progress(points, params.accuracy_bend))
}

fn combat_level(points) {
    max(1.0, floor(points / params.points_per_level + 0.000001))
}

fn player_points(level) {
    level * params.points_per_level
}

fn enemy_power(level) {
    level * params.power_per_level
}

// 0 at no points, and 1 at 99.
fn progress(points, bend) {
    pow(points / 99.0, bend)
}
