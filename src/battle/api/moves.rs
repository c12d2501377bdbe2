//! What scripts of format 2 know of a unit's moves, and can change of them.

use super::declarations::Api;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::reads::{HEALTH, PROGRESS, ROSTER, STATS};
use crate::battle::rules::handles::{Key, List, MOVES, Move, Unit, Units};
use crate::script::Form::{Function, Getter};
use crate::script::{Flow, Footprint, Maybe, Type, bind};

/// `can_use` and `targets` may read anything.
const WHATEVER: Footprint = PROGRESS.with(HEALTH).with(STATS).with(ROSTER);

pub(super) fn declare(api: &mut Api) {
    let usable = bind!(|live: LiveBattle, unit: Unit| -> Flow<List<Move>> {
        live.nested(|live| live.usable_moves(unit, usize::MAX))
    });
    api.code(Getter, "usable_moves", usable)
        .touches(WHATEVER)
        .doc("Its moves that `can_use` allows and that have a target.");
    let named =
        bind!(|live: LiveBattle, unit: Unit, name: Key<MOVES>| -> Maybe<Move> { Maybe(live.own_move(unit, name)) });
    api.code(Function, "move", named).touches(STATS).doc("Its own copy of that move, if it has one.");
    api.field(Unit::KIND, "chosen_move", Type::Maybe(Move::KIND), Unit::INTENDED_MOVE.offset)
        .touches(PROGRESS)
        .doc("With `choose_at: RoundStart`, the move that it has chosen and not yet begun.");
    api.field(Unit::KIND, "last_move", Type::Maybe(Move::KIND), Unit::LAST_MOVE.offset)
        .touches(PROGRESS)
        .doc("The move that it is using, or else the last that it used.");
    api.code(
        Function,
        "learn",
        bind!(|live: LiveBattle, unit: Unit, name: Key<MOVES>| -> Flow<Move> { live.learn(unit, name) }),
    )
    .activates()
    .doc("Adds a move after its others, unless it has it. Gives its copy.");
    api.code(
        Function,
        "forget",
        bind!(|live: LiveBattle, unit: Unit, name: Key<MOVES>| -> Flow<bool> { live.forget(unit, name) }),
    )
    .doc("Removes a move, but never its last. Gives whether it had it.");

    let legal = bind!(|live: LiveBattle, unit: Unit, r#move: Move| -> Flow<Units> {
        live.nested(|live| live.legal_targets(unit, r#move))
    });
    api.code(Function, "legal_targets", legal).touches(WHATEVER).private();
    let by_default =
        bind!(|live: LiveBattle, unit: Unit, r#move: Move| -> Flow<Units> { live.default_targets(unit, r#move) });
    api.code(Function, "default_targets", by_default).touches(PROGRESS.with(ROSTER)).private();
    let run = bind!(|live: LiveBattle, unit: Unit, target: Unit, r#move: Move| -> Flow<()> {
        live.run_move(unit, target, r#move)
    });
    api.code(Function, "run_move", run).private();
}
