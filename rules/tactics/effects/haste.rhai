const MULTIPLY_STATS = #{ spd: 2, atk: 1.1 };
