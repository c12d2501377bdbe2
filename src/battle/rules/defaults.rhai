// The formulas that hold until a pack defines its own. A pack must define `damage`.

fn setup(unit) {}

fn initiative(unit) { 0 }

fn choose_move(unit) { unit.moves[0] }

fn choose_target(unit, move) { unit.enemies[0] }
