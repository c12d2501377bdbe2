//! How scripts of format 2 bring units on, and take them off.

use super::declarations::Api;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::reads::{COPIES, ROSTER};
use crate::battle::rules::handles::{Key, TEMPLATES, Unit, Whole};
use crate::script::Form::{Function, Getter};
use crate::script::{Flow, Footprint, Maybe, NameId, bind};

pub(super) fn declare(api: &mut Api) {
    api.code(Getter, "position", bind!(|live: LiveBattle, unit: Unit| -> i64 { live.position(unit) }))
        .touches(ROSTER)
        .doc("Its place in its party, from 0. For a fainted unit, where it stood. -1 in reserve.");
    api.code(Function, "swap_out", bind!(|live: LiveBattle, unit: Unit| -> Flow<bool> { live.swap_out(unit) }))
        .doc("Changes places with the reserve that `choose_replacement` or its player picks. Gives whether it did.");
    api.code(
        Function,
        "settle_faints",
        bind!(|live: LiveBattle, _battle: Whole| -> Flow<()> { live.nested(LiveBattle::settle_faints) }),
    )
    .doc("With `faints: AfterAction`, has the units at 0 HP leave now. Does nothing inside a strike or a wave.");
    summons(api);

    let defaults = [
        ("run_on_enter", bind!(|live: LiveBattle, unit: Unit| -> Flow<()> { live.run_on_enter(unit) })),
        ("run_on_faint", bind!(|live: LiveBattle, unit: Unit| -> Flow<()> { live.run_on_faint(unit) })),
        ("run_on_round_end", bind!(|live: LiveBattle, _battle: Whole| -> Flow<()> { live.run_on_round_end() })),
    ];
    for (name, default) in defaults {
        api.code(Function, name, default).private();
    }
}

fn summons(api: &mut Api) {
    let after = bind!(|live: LiveBattle, unit: Unit, template: Key<TEMPLATES>| -> Flow<Maybe<Unit>> {
        live.summon_template(unit, template, None).map(Maybe)
    });
    api.code(Function, "summon", after).activates().doc(
        "A new unit joins its team, after it and its earlier summons. Gives that, or `()` if the team fields its `active`.",
    );
    let at = bind!(|live: LiveBattle, unit: Unit, template: Key<TEMPLATES>, position: f64| -> Flow<Maybe<Unit>> {
        live.summon_template(unit, template, Some(position)).map(Maybe)
    });
    api.code(Function, "summon", at).activates().doc("The same, at that position in the party, or else last.");

    let copies = Footprint::ACTS.with(Footprint::CHANGES).with(COPIES);
    let after = bind!(|live: LiveBattle, unit: Unit, original: Unit| -> Flow<Maybe<Unit>> {
        live.summon_copy(unit, original, None, None).map(Maybe)
    });
    api.code(Function, "summon_copy", after)
        .touches(copies)
        .doc("Summons a unit as `original` was listed or summoned: with nothing that has happened to it since.");
    let at = bind!(|live: LiveBattle, unit: Unit, original: Unit, position: f64| -> Flow<Maybe<Unit>> {
        live.summon_copy(unit, original, Some(position), None).map(Maybe)
    });
    api.code(Function, "summon_copy", at).touches(copies).doc("The same, at that position.");
    let wounded = bind!(|live: LiveBattle, unit: Unit, original: Unit, position: f64, hp: f64| -> Flow<Maybe<Unit>> {
        live.summon_copy(unit, original, Some(position), Some(hp)).map(Maybe)
    });
    api.code(Function, "summon_copy", wounded).touches(copies).doc("The same, with so much HP, up to its maximum.");

    let template = bind!(|live: LiveBattle, unit: Unit| -> NameId {
        let prepared = &live.game.prepared;
        NameId(prepared.name_word(prepared.spec(unit).template.as_deref().unwrap_or_default()))
    });
    api.code(Getter, "template", template).touches(Footprint::NONE).doc("The template that it is `from`, or `\"\"`.");
    api.code(
        Getter,
        "is_summon",
        bind!(|live: LiveBattle, unit: Unit| -> bool { live.game.prepared.summon_kind(unit).is_some() }),
    )
    .touches(Footprint::NONE)
    .doc("Whether it was summoned.");
}
