const DURATION_IN = "turns";
const MULTIPLY_STATS = #{ spd: params.slow_speed };
