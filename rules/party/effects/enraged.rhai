const MULTIPLY_STATS = #{ spd: params.enraged_speed, mag: params.enraged_magic };
