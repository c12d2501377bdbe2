// The formulas that hold until a pack defines its own, once any pack is of format 2.

fn setup(unit) {}

fn initiative(unit) { 0 }

fn choose_move(unit) { unit.usable_moves[0] }

fn choose_target(unit, move) { unit.legal_targets(move)[0] }

fn can_use(unit, move) { true }

fn targets(unit, move) { unit.default_targets(move) }

fn use_move(user, target, move) { user.run_move(target, move); }

fn next_actor(waiting) { waiting.get(0) }

fn round_end() { battle.run_on_round_end(); }

fn choose_replacement(team) { team.reserves[0] }

fn enter_wave(units) { for unit in units { unit.run_on_enter(); } }

fn faint_wave(units) { for unit in units { unit.run_on_faint(); } }

fn rest(unit) {}
