//! Teams, as scripts of format 2 see them.

use super::declarations::{Api, field};
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::Status;
use crate::battle::engine::state::reads::{ADDS_SHARED, PROGRESS, ROSTER};
use crate::battle::rules::handles::{EFFECTS, Effect, Key, List, Record, Team, Unit, Units, Whole};
use crate::script::Form::{Function, Getter};
use crate::script::{Flow, Footprint, Type, bind};

pub(super) fn declare(api: &mut Api) {
    field(api, "team", Unit::TEAM).doc("Its team.");
    api.field(Team::KIND, "name", Type::Name, Team::NAME.offset).doc("Its name.");
    let lists = [
        ("units", bind!(|live: LiveBattle, team: Team| -> Flow<Units> { live.party(team) }), "Its units on the field."),
        (
            "reserves",
            bind!(|live: LiveBattle, team: Team| -> Flow<Units> { live.teammates(team, Status::RESERVE) }),
            "Its living reserves.",
        ),
        (
            "fallen",
            bind!(|live: LiveBattle, team: Team| -> Flow<Units> { live.teammates(team, Status::FAINTED) }),
            "Its fainted units.",
        ),
    ];
    for (name, list, doc) in lists {
        api.code(Getter, name, list).touches(if name == "fallen" { PROGRESS } else { ROSTER }).doc(doc);
    }
    effects(api);

    let teams = bind!(|live: LiveBattle, _battle: Whole| -> Flow<List<Team>> {
        let [first, second] = live.sides_on_stage();
        live.reserve_list(first.len() + second.len()).map(|mut teams| {
            first.chain(second).for_each(|team| live.push_to(&mut teams, live.game.prepared.sides[team].record));
            teams
        })
    });
    api.code(Getter, "teams", teams)
        .touches(Footprint::NONE)
        .doc("Every team, in listed order. In a campaign, the party and the present fight.");
    api.code(
        Function,
        "win",
        bind!(|live: LiveBattle, _battle: Whole, team: Team| -> () { live.declare_winner(team) }),
    )
    .doc("That team wins when the end is next checked. The first call stands, and outranks a draw or an elimination.");
}

fn effects(api: &mut Api) {
    let has_effect = bind!(|live: LiveBattle, team: Team, name: Key<EFFECTS>| -> bool {
        live.stacks(live.get(team, Team::HOLDER), name) > 0
    });
    api.code(Function, "has_effect", has_effect).touches(PROGRESS).doc("Whether the effect is on the team.");
    let stacks = bind!(|live: LiveBattle, team: Team, name: Key<EFFECTS>| -> i64 {
        live.stacks(live.get(team, Team::HOLDER), name)
    });
    api.code(Function, "stacks", stacks).touches(PROGRESS).doc("The team's stacks of the effect, or 0.");
    let add = bind!(|live: LiveBattle, team: Team, name: Key<EFFECTS>| -> Flow<()> {
        live.add_effect(live.get(team, Team::HOLDER), name, Effect::FOREVER, 1)
    });
    api.code(Function, "add_effect", add)
        .touches(ADDS_SHARED)
        .activates()
        .doc("Adds an effect whose hooks run for each of its units on the field, with one `this` for all.");
    let add_for = bind!(|live: LiveBattle, team: Team, name: Key<EFFECTS>, rounds: f64| -> Flow<()> {
        live.add_effect_for(live.get(team, Team::HOLDER), name, rounds)
    });
    api.code(Function, "add_effect", add_for).touches(ADDS_SHARED).activates().doc("The same for that many rounds.");
    let remove = bind!(|live: LiveBattle, team: Team, name: Key<EFFECTS>| -> Flow<()> {
        live.remove_every_copy(live.get(team, Team::HOLDER), name)
    });
    api.code(Function, "remove_effect", remove).doc("Removes the effect from the team.");

    let lists = [
        (
            bind!(|live: LiveBattle, unit: Unit| -> Flow<List<Effect>> { live.list_effects(unit) }),
            "Its own effects, in the order in which they run. Each has what `this` has, but for its own numbers.",
        ),
        (
            bind!(|live: LiveBattle, team: Team| -> Flow<List<Effect>> {
                live.list_effects(live.get(team, Team::HOLDER))
            }),
            "The effects on the team.",
        ),
        (
            bind!(|live: LiveBattle, _battle: Whole| -> Flow<List<Effect>> { live.list_effects(Unit::NONE) }),
            "The effects on the whole battle.",
        ),
    ];
    for (list, doc) in lists {
        api.code(Getter, "effects", list).touches(PROGRESS).doc(doc);
    }
    api.code(Getter, "name", bind!(|_live: LiveBattle, effect: Effect| -> Key<EFFECTS> { Key(effect.index()) }))
        .touches(Footprint::NONE)
        .doc("Its name.");
}
