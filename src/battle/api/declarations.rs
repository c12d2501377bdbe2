//! What a battle's scripts may read and call under rules of any format, each declared once.

use crate::battle::engine::calls::{Origin, check_finite};
use crate::battle::engine::health::heal;
use crate::battle::engine::live::{BattleContext, LiveBattle};
use crate::battle::engine::staging::BattleStage;
use crate::battle::engine::state::reads::{ADDS_SHARED, HEALTH, PROGRESS, ROSTER, STATS};
use crate::battle::engine::state::{EFFECT_STARTS, Field, Layout, OPEN_PARAMS, Status};
use crate::battle::engine::stats::assign_stat;
use crate::battle::engine::strike::hurt;
use crate::battle::rules::data::{Data, HP};
use crate::battle::rules::effects::{EffectFile, effect_kind};
use crate::battle::rules::handles::{BATTLE, EFFECTS, Effect, Hit, Key, Move, Record, TYPES, Team, Unit, Units, Whole};
use crate::battle::rules::hooks::own_hook_bit;
use crate::content::Content;
use crate::content::table::Named;
use crate::script::Form::{Function, Getter, Setter};
use crate::script::{self, Body, Domain, Draw, Flow, Footprint, Presence, Type, Word, bind, bind_staged};

pub(super) type Api = script::Api<BattleContext>;

/// The hooks of the battle, of a unit and of its team. The unit's own set lacks the others while it is being set up.
const PRESENCE: Presence = Presence {
    shared: Unit::HOOKS.offset,
    paths: &[&[Unit::HOOKS.offset], &[Unit::TEAM.offset, Team::HOLDER.offset, Unit::HOOKS.offset]],
    bit: own_hook_bit,
};

pub(crate) fn declare(content: &Content, data: &Data, effects: &Named<EffectFile>, open_params: &[usize]) -> Api {
    let layout = &Layout::new(data);
    let mut domains = vec![
        Domain::new("type", data.chart.names()).without(data.chart.removed()),
        Domain::new("effect", effects.names()),
        Domain::new("move", data.moves.names()).without(data.moves.removed()),
    ];
    if data.format >= 2 {
        domains.extend([
            Domain::new("template", content.units.names()).without(content.units.removed()),
            Domain::new("stat", data.stats.names()),
            Domain::new("table", data.tables.names()),
            Domain::new("column", data.columns.names()),
        ]);
    }
    let mut api = Api::new(domains);
    // What packs name comes first, so that it hides any property that the host gains later.
    api.params(&data.params, |place| Some(OPEN_PARAMS + open_params.iter().position(|&open| open == place)?));
    declared_by_packs(&mut api, data, layout, effects);
    super::data::declared_by_packs(&mut api, data, layout);
    units(&mut api, layout, data);
    actions(&mut api);
    moves_and_hits(&mut api, data.hp_scale);
    own_effect(&mut api);
    whole_battle(&mut api);
    dice(&mut api);
    if data.format >= 2 {
        let first = api.declarations.functions.len();
        super::teams::declare(&mut api);
        super::moves::declare(&mut api);
        super::roster::declare(&mut api);
        super::data::declare(&mut api, data);
        let hooks: Vec<&str> = content.hooks.iter().map(|name| name.value.as_str()).collect();
        api.own_hooks(
            &hooks,
            Unit::KIND,
            Some(PRESENCE),
            bind!(|live: LiveBattle, unit: Unit, call: i64, hook: usize| -> Flow<()> { live.emit(unit, call, hook) }),
        );
        // A pack of format 1 that is loaded beside these may have functions of the same names.
        api.declarations.functions[first..].iter_mut().for_each(|function| function.is_late = true);
    }
    api
}

pub(super) fn field<'a, R: Record, T: Word>(
    api: &'a mut Api,
    name: &str,
    field: Field<R, T>,
) -> &'a mut script::Function {
    let Type::Handle(kind) = R::TYPE else { unreachable!("every record is a handle") };
    api.field(kind, name, T::TYPE, field.offset)
}

fn lookup<'a>(
    api: &'a mut Api,
    name: &str,
    params: [(&'static str, Type); 2],
    returns: Type,
    table: usize,
) -> &'a mut script::Function {
    api.declarations.add(script::Function::data(Function, name, &params, returns, Body::Lookup(table)))
}

fn has_effect<'a>(api: &'a mut Api, holder: (&'static str, Type)) -> &'a mut script::Function {
    let function = lookup(api, "has_effect", [holder, ("name", Type::Key(EFFECTS))], Type::Bool, 0);
    function.body = Body::Indirect { table: EFFECT_STARTS, offset: Effect::IS_PRESENT.offset };
    function.touches(PROGRESS)
}

fn declared_by_packs(api: &mut Api, data: &Data, layout: &Layout, effects: &Named<EffectFile>) {
    for (stat, name) in data.stats.names().enumerate().filter(|&(stat, _)| stat != HP) {
        api.field(Unit::KIND, name, Type::Float, layout.stats + stat).touches(STATS);
        let assign = bind_staged!(|stage: BattleContext, unit: Unit, value: f64, stat: usize| -> Flow<()> {
            assign_stat(stage, unit, stat.now(), value).map(Val::from)
        });
        api.staged(Setter, name, assign).bind_last(stat as u64);
    }
    for (stat, name) in data.move_stats.names().enumerate() {
        let docs = [
            "Whatever the pack's formulas make of it. 0 by default.",
            "Orders the round, in a pack whose units choose at its start.",
        ];
        field(api, name, Move::stat(stat)).touches(STATS).doc(docs.get(stat).unwrap_or(&""));
        let assign = bind!(|live: LiveBattle, used: Move, value: f64, stat: i64| -> Flow<()> {
            live.assign_move_stat(used, stat as usize, value)
        });
        api.code(Setter, name, assign).bind_last(stat as u64);
    }
    for (index, (_, effect)) in effects.iter().enumerate() {
        for (number, name) in effect.numbers.iter().enumerate() {
            api.field(effect_kind(index), name, Type::Float, Effect::number(number).offset).touches(PROGRESS);
            let mut assign =
                bind_staged!(|stage: BattleContext, effect: Effect, value: f64, number: usize| -> Flow<()> {
                    check_finite(stage, Origin::EffectNumber, value)?;
                    stage.set(effect, Effect::number(number.now()), value);
                    Ok(().into())
                });
            assign.0.params[0].1 = Type::Handle(effect_kind(index));
            api.staged(Setter, name, assign).bind_last(number as u64);
        }
    }
}

fn units(api: &mut Api, layout: &Layout, data: &Data) {
    // Only scripts of format 2 can change a unit's types and moves.
    let (hp_scale, may_change) = (data.hp_scale, if data.format >= 2 { STATS } else { Footprint::NONE });
    let (unit, kind) = (("unit", Unit::TYPE), ("type", Type::Key(TYPES)));
    api.field(Unit::KIND, "name", Type::Name, Unit::NAME.offset).doc("Its name.");
    api.scaled(Unit::KIND, "hp", Unit::SCALED_HP.offset, hp_scale)
        .touches(PROGRESS.with(HEALTH))
        .doc("Its HP. Setting it is a direct loss or a heal of the difference.");
    api.code(Setter, "hp", bind!(|live: LiveBattle, unit: Unit, hp: f64| -> Flow<()> { live.assign_hp(unit, hp) }));
    field(api, "max_hp", Unit::MAX_HP).touches(STATS).doc("The most HP it can have. Raising it does not heal.");
    api.code(
        Setter,
        "max_hp",
        bind!(|live: LiveBattle, unit: Unit, hp: f64| -> Flow<()> { live.assign_max_hp(unit, hp) }),
    );
    api.field(Unit::KIND, "moves", Type::List(Move::KIND), Unit::MOVES.offset)
        .touches(may_change)
        .doc("Its moves, in listed order. Never empty.");
    field(api, "type", Unit::FIRST_TYPE)
        .touches(may_change)
        .doc("Its first type, or `\"\"`. `has_type` looks at them all.");
    let enemies = bind!(|live: LiveBattle, unit: Unit| -> Flow<Units> { live.enemies(unit) });
    let head = bind!(|live: LiveBattle, unit: Unit| -> Flow<Units> { live.head_of_enemies(unit) });
    api.list("enemies", enemies, head).touches(ROSTER).doc("The units of other teams on the field.");
    let rosters = [
        (
            "allies",
            bind!(|live: LiveBattle, unit: Unit| -> Flow<Units> { live.allies(unit) }),
            "The others of its team on the field.",
        ),
        (
            "party",
            bind!(|live: LiveBattle, unit: Unit| -> Flow<Units> { live.party(live.get(unit, Unit::TEAM)) }),
            "Its team on the field, itself included.",
        ),
        (
            "reserves",
            bind!(|live: LiveBattle, unit: Unit| -> Flow<Units> {
                live.teammates(live.get(unit, Unit::TEAM), Status::RESERVE)
            }),
            "Its team's living reserves.",
        ),
        (
            "on_field",
            bind!(|live: LiveBattle, unit: Unit| -> bool { live.is_on_field(unit) }),
            "Whether it is alive and not in reserve.",
        ),
    ];
    for (name, list, doc) in rosters {
        api.code(Getter, name, list).touches(ROSTER).doc(doc);
    }
    let fallen = bind!(|live: LiveBattle, unit: Unit| -> Flow<Units> {
        live.teammates(live.get(unit, Unit::TEAM), Status::FAINTED)
    });
    api.code(Getter, "fallen", fallen).touches(PROGRESS).doc("Its team's fainted units.");
    lookup(api, "has_type", [unit, kind], Type::Bool, layout.has_type)
        .touches(may_change)
        .doc("Whether it has the type.");
    has_effect(api, unit).doc("Whether it carries the effect. One on its team or on the whole battle does not count.");
    let stacks = bind!(|live: LiveBattle, unit: Unit, name: Key<EFFECTS>| -> i64 { live.stacks(unit, name) });
    api.code(Function, "stacks", stacks).touches(PROGRESS).doc("Its stacks of the effect, or 0.");
    lookup(api, "effectiveness", [kind, unit], Type::Float, layout.effectiveness)
        .touches(may_change)
        .doc("The chart's multiplier for an attack of that type: the product over the unit's types.");
}

fn actions(api: &mut Api) {
    let strike = bind!(|live: LiveBattle, unit: Unit, target: Unit, r#move: Move| -> Flow<f64> {
        live.scripted_strike(unit, target, r#move)
    });
    api.code(Function, "strike", strike)
        .doc("A full strike. Gives the HP lost. Does nothing unless both units are on the field.");
    let loss = bind_staged!(|stage: BattleContext, unit: Unit, amount: f64| -> Flow<f64> { hurt(stage, unit, amount) });
    api.staged(Function, "hurt", loss).doc("A direct loss: no formula, `on_hit` or `on_struck`. Gives the HP lost.");
    let gain = bind_staged!(|stage: BattleContext, unit: Unit, amount: f64| -> Flow<f64> { heal(stage, unit, amount) });
    api.staged(Function, "heal", gain).doc("Heals up to `max_hp`, but not from 0. Gives the HP gained.");
    let actions = [
        (
            "revive",
            bind!(|live: LiveBattle, unit: Unit, hp: f64| -> Flow<bool> { live.revive(unit, hp) }),
            "Brings a fainted unit back with that HP, into reserve if the field is full. Gives whether it did.",
        ),
        (
            "swap",
            bind!(|live: LiveBattle, unit: Unit, reserve: Unit| -> Flow<bool> { live.swap(unit, reserve) }),
            "Changes places with a living reserve of its team. Gives whether it did.",
        ),
        (
            "add_effect",
            bind!(|live: LiveBattle, unit: Unit, name: Key<EFFECTS>| -> Flow<()> {
                live.add_effect(unit, name, Effect::FOREVER, 1)
            }),
            "Adds the effect, or a stack of it, until it is removed. Does nothing at 0 HP.",
        ),
        (
            "add_effect",
            bind!(|live: LiveBattle, unit: Unit, name: Key<EFFECTS>, rounds: i64| -> Flow<()> {
                if rounds >= 0 {
                    live.add_effect(unit, name, rounds, 1)
                } else {
                    live.add_effect_for(unit, name, rounds as f64)
                }
            }),
            "",
        ),
        (
            "add_effect",
            bind!(|live: LiveBattle, unit: Unit, name: Key<EFFECTS>, rounds: f64| -> Flow<()> {
                live.add_effect_for(unit, name, rounds)
            }),
            "The same for that many rounds, counting this one. The longer duration is kept, and 0 adds nothing.",
        ),
        (
            "remove_effect",
            bind!(|live: LiveBattle, unit: Unit, name: Key<EFFECTS>| -> Flow<()> {
                live.remove_every_copy(unit, name)
            }),
            "Removes the effect with all its stacks, if it is there.",
        ),
    ];
    for (name, action, doc) in actions {
        api.code(Function, name, action).doc(doc).activates = name == "add_effect";
    }
}

fn moves_and_hits(api: &mut Api, hp_scale: f64) {
    field(api, "name", Move::NAME).doc("Its name. That of a unit without moves is `attack`.");
    field(api, "type", Move::ATTACK_TYPE).doc("Its type, or else its user's first type, or else `\"\"`.");
    field(api, "attacker", Hit::ATTACKER).doc("Who struck. For a direct loss, whoever caused it, or else the target.");
    field(api, "target", Hit::TARGET).doc("Who was hit.");
    field(api, "move", Hit::MOVE).doc("The move. For a direct loss, one named `\"\"`.");
    field(api, "amount", Hit::AMOUNT)
        .doc("The blow so far, with overkill. A hook changes it by returning the new amount.");
    api.scaled(Hit::KIND, "lost", Hit::LOST.offset, hp_scale).doc("The HP really lost. 0 until the blow lands.");
    field(api, "is_strike", Hit::IS_STRIKE).doc("False for a direct loss.");
}

fn own_effect(api: &mut Api) {
    field(api, "stacks", Effect::STACKS).touches(PROGRESS).doc("Its stacks. Setting it to 0 removes the effect.");
    api.code(
        Setter,
        "stacks",
        bind!(|live: LiveBattle, effect: Effect, stacks: f64| -> Flow<()> { live.assign_stacks(effect, stacks) }),
    );
    let rounds_left = bind!(|live: LiveBattle, effect: Effect| -> i64 {
        Some(live.get(effect, Effect::ROUNDS_LEFT)).filter(|&rounds| rounds != Effect::FOREVER).unwrap_or(-1)
    });
    api.code(Getter, "rounds_left", rounds_left)
        .touches(PROGRESS)
        .doc("The rounds it has left, counting this one, or -1 with no duration. `add_effect` can lengthen it.");
    let source = bind!(|live: LiveBattle, effect: Effect| -> Unit {
        let candidates = [live.get(effect, Effect::SOURCE), live.get(effect, Effect::HOLDER), live.game.actor.unit];
        candidates.into_iter().find(|&unit| !live.is_group(unit)).unwrap_or(live.unit(0))
    });
    api.code(Getter, "source", source)
        .touches(PROGRESS)
        .doc("The unit that last added it, or else the hook's own unit.");
    let remove = bind!(|live: LiveBattle, effect: Effect| -> Flow<()> { live.remove_effect(effect) });
    api.code(Function, "remove", remove).doc("Removes the effect with all its stacks.");
}

fn whole_battle(api: &mut Api) {
    api.global("battle", Whole::KIND, BATTLE.word());
    api.code(Getter, "round", bind!(|live: LiveBattle, _battle: Whole| -> i64 { live.read_clock().round_of_fight() }))
        .touches(PROGRESS)
        .doc("The round, from 1. 0 during set-up. Each fight of a campaign counts afresh.");
    api.code(Getter, "turn", bind!(|live: LiveBattle, _battle: Whole| -> i64 { live.read_clock().turn_of_fight() }))
        .touches(PROGRESS)
        .doc("The turn, counted across a fight's rounds from 1.");
    let units = bind!(|live: LiveBattle, _battle: Whole| -> Flow<Units> { live.everyone() });
    api.code(Getter, "units", units).touches(ROSTER).doc("Every unit on the field.");
    has_effect(api, ("battle", Whole::TYPE)).doc("Whether the effect is on the whole battle.");
    let add = bind!(|live: LiveBattle, _battle: Whole, name: Key<EFFECTS>| -> Flow<()> {
        live.add_effect(Unit::NONE, name, Effect::FOREVER, 1)
    });
    api.code(Function, "add_effect", add)
        .touches(ADDS_SHARED)
        .activates()
        .doc("Adds an effect whose hooks run for every unit on the field, with one `this` for all.");
    let add_for = bind!(|live: LiveBattle, _battle: Whole, name: Key<EFFECTS>, rounds: f64| -> Flow<()> {
        live.add_effect_for(Unit::NONE, name, rounds)
    });
    api.code(Function, "add_effect", add_for).touches(ADDS_SHARED).activates().doc("The same for that many rounds.");
    let remove = bind!(|live: LiveBattle, _battle: Whole, name: Key<EFFECTS>| -> Flow<()> {
        live.remove_every_copy(Unit::NONE, name)
    });
    api.code(Function, "remove_effect", remove).doc("Removes the effect from the battle.");
}

fn dice(api: &mut Api) {
    let chance = bind!(|live: LiveBattle, p: f64| -> Flow<bool> { live.chance(p) });
    api.code(Function, "chance", chance)
        .touches(Footprint::ACTS)
        .draws(Draw::Chance)
        .doc("True with probability `p`, from 0 to 1.");
    api.code(Function, "roll", bind!(|live: LiveBattle, lo: i64, hi: i64| -> Flow<i64> { live.roll(lo, hi, None) }))
        .touches(Footprint::ACTS)
        .draws(Draw::Roll);
    let roll = bind!(|live: LiveBattle, lo: f64, hi: f64| -> Flow<i64> { live.roll_floats(lo, hi, None) });
    api.code(Function, "roll", roll)
        .touches(Footprint::ACTS)
        .doc("An integer from `lo` to `hi`, both included. The bounds must be whole.");
    let best =
        bind!(|live: LiveBattle, lo: f64, hi: f64, times: f64| -> Flow<i64> { live.roll_floats(lo, hi, Some(times)) });
    api.code(Function, "roll_best", best)
        .touches(Footprint::ACTS)
        .doc("The best of `times` such rolls, in one draw. `times` may be fractional.");
    let uniform = bind!(|live: LiveBattle, lo: f64, hi: f64| -> Flow<f64> { live.uniform(lo, hi) });
    api.code(Function, "uniform", uniform).touches(Footprint::ACTS).doc("A float from `lo` to `hi`.");
}
