const ADD_STATS = #{ atk: 8, def: -2 };
