//! A tiny game: two units, and effects that both carry.

use std::sync::Arc;

use super::api::Api;
use super::machine::{Game, Machine};
use super::{Engine, Mode, Program};
use crate::diagnostic::{Problems, Source};
use crate::script::host::functions::{Form, bind};
use crate::script::interpreter::Trace;
use crate::script::linking::entry::{Entry, EntryId};
use crate::script::linking::library::{File, Library, Role};
use crate::script::runtime::Flow;
use crate::script::runtime::numbered::Family;
use crate::script::runtime::vocabulary::Domain;
use crate::script::site::Site;
use crate::script::syntax::parse::parse;
use crate::script::types::{Datum, Hook, Kind, Maybe, NameArg, NameId, Type, word};

const UNIT: Kind = Kind::new("unit");
const EFFECT: Kind = Kind::new("effect");
const UNITS: u64 = 2 << 32 | 30;
const PARAMS: &[(&str, Type)] = &[("unit", Type::Handle(UNIT)), ("all", Type::List(UNIT))];
const FORMULAS: &[Hook] = &[
    Hook { name: "score", params: PARAMS, returns: Type::Float, since: 1, doc: "" },
    Hook { name: "targets", params: PARAMS, returns: Type::List(UNIT), since: 2, doc: "" },
    Hook { name: "next", params: PARAMS, returns: Type::Maybe(UNIT), since: 2, doc: "" },
];
const DEFAULTS: &str = "fn score(unit, all) { secret() } fn targets(unit, all) { all } fn next(unit, all) { all[5] }";
const PRELUDE: &str = include_str!("../../battle/rules/prelude.rhai");

#[derive(Clone, Copy)]
struct Unit(u64);
word!(Unit, Type::Handle(UNIT), Unit, |unit: Unit| unit.0);
#[derive(Clone, Copy)]
struct Spell(u64);
word!(Spell, Type::Key(0), Spell, |spell: Spell| spell.0);

struct Toy(usize, Family);
type Live = Machine<Toy>;

impl Game for Toy {
    fn say(&mut self, _: String) {}
    fn is_tracing(&self) -> bool {
        false
    }
    fn trace(&mut self, _: Site, _: Trace) {}
}

fn api() -> Api<Toy> {
    use Form::{Function, Setter};
    let mut api = Api::new(vec![Domain::new("spell", ["fire", "ice", "fire2"].into_iter())]);
    api.interns_literals();
    assert_eq!(api.intern("ice"), 0);
    api.field(UNIT, "hp", Type::Float, 0);
    api.field(UNIT, "rival", Type::Maybe(UNIT), 1);
    let set = bind!(|live: Live, unit: Unit, rival: Maybe<Unit>| -> () {
        live.runtime.memory[unit.0 as usize + 1] = rival.0.0
    });
    api.code(Setter, "rival", set);
    // It also ends the first unit's rivalry, which a chain through `rival` must not undo.
    let set = bind!(|live: Live, unit: Unit, hp: f64| -> () {
        (live.runtime.memory[unit.0 as usize], live.runtime.memory[11]) = (hp.to_bits(), 0);
    });
    api.code(Setter, "hp", set);
    api.code(Function, "roll", bind!(|_: Live, lo: i64, _hi: i64| -> i64 { lo }));
    api.code(Function, "secret", bind!(|_: Live| -> f64 { 7.0 })).private();
    api.code(Function, "cast", bind!(|_: Live, spell: Spell| -> u64 { spell.0 })).activates();
    api.code(
        Function,
        "wolf",
        bind!(|live: Live, n: u64| -> NameId { NameId(live.runtime.vocabulary.numbered(live.game.1, n as usize)) }),
    );
    let cell = bind!(|live: Live, column: NameArg| -> Datum {
        match live.runtime.name_text(column) {
            "spell" => Datum::name(0),
            "known" => Datum::flag(live.runtime.known_name(column).is_some()),
            other => Datum::number(other.len() as f64),
        }
    });
    api.code(Function, "cell", cell);
    let emit = bind!(|live: Live, unit: Unit, call: i64| -> Flow<()> {
        let entries: Vec<_> = (0..live.game.0).filter_map(|owner| live.own_entry(call, owner)).collect();
        entries.into_iter().try_for_each(|entry| live.call_own(call, entry, 40, unit.0))
    });
    api.own_hooks(&["boost", "on_dodge"], UNIT, None, emit);
    api
}

fn load(engine: Engine, format: u64, top: &str, effects: &[&str]) -> Result<Live, String> {
    let problems = &mut Problems::default();
    let mut file = |name: &str, text: &str, pack, format, role| {
        let hooks = (role == Role::Owner).then_some(&[][..]);
        File { script: parse(&Source::new(name, text), problems), pack, hooks, format, role }
    };
    let mut files =
        vec![file("defaults", DEFAULTS, 0, 2, Role::Defaults), file("prelude", PRELUDE, 0, 2, Role::Prelude)];
    files.push(file("top", top, 1, format, Role::Plain));
    files.extend(effects.iter().map(|text| file("effect", text, 1, format, Role::Owner)));
    let owners: Vec<_> = (3..files.len()).map(|file| Some((file, EFFECT))).collect();
    let library = Library::link(files, FORMULAS, &[], &["boost", "on_dodge"], problems);
    library.check_unused(&[], problems);
    let entry = |hook| Entry { function: *library.formula(hook).last().unwrap(), hook, this: None };
    let entries: Vec<Entry> = FORMULAS.iter().map(entry).collect();
    let program = Program::build(library, api(), &entries, &owners, Mode { engine, traces: false }, problems);
    let program = Arc::new(program.map_err(told)?);
    let own = (0..owners.len()).flat_map(|owner| program.own_entries(owner));
    program.prepare(&(0..3).map(EntryId).chain(own).collect::<Vec<_>>()).unwrap();
    let mut vocabulary = program.vocabulary.clone();
    let toy = Toy(owners.len(), vocabulary.add_numbered("Wolf", 20));
    let mut live = Live::new(&program, &Arc::new(vocabulary), toy, false);
    for (place, word) in [(10, 3f64.to_bits()), (11, 20), (20, 5f64.to_bits()), (30, 10), (31, 20)] {
        live.runtime.memory[place] = word;
    }
    Ok(live)
}

fn told(error: crate::diagnostic::Error) -> String {
    let first = &error.diagnostics()[0];
    let (file, line) = first.location().unwrap_or_default();
    format!("{file}:{line} {} / {}", first.message(), first.help().unwrap_or_default())
}

/// A formula's result as text, once both engines agree on it and on what it has spent.
fn run_as(strict: Engine, format: u64, formula: u32, top: &str, effects: &[&str]) -> String {
    let strict = if cfg!(feature = "native") { strict } else { Engine::Auto };
    let [interpreted, compiled] = [Engine::Interpreter, strict].map(|engine| {
        let mut live = load(engine, format, top, effects)?;
        let word = live.call(EntryId(formula), [10, UNITS, 0, 0]).map_err(|stop| told(live.error(stop)))?;
        let shown = match formula {
            0 => f64::from_bits(word).to_string(),
            1 => {
                live.runtime.copy_returned(word, 100);
                format!("{:?}", &live.runtime.memory[100..][..live.runtime.returned_length(word)])
            }
            _ => word.to_string(),
        };
        Ok((shown, live.runtime.budget()))
    });
    assert_eq!(interpreted, compiled, "{top}");
    compiled.map_or_else(|error: String| error, |(shown, _)| shown)
}

fn run(formula: u32, body: &str, effects: &[&str]) -> String {
    let top = format!("fn {}(unit, all) {{\n{body} }}", FORMULAS[formula as usize].name);
    run_as(Engine::Native, 2, formula, &top, effects)
}

/// Each case is a formula, its body, and how its result starts.
fn check(effects: &[&str], cases: &[(u32, &str, &str)]) {
    let results = cases.iter().map(|&(formula, body, wanted)| (body, run(formula, body, effects), wanted));
    let wrong: Vec<_> = results
        .filter(|(_, found, wanted)| found != wanted && !(wanted.contains(':') && found.starts_with(wanted)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn handles_and_lists_cross_both_ways() {
    check(
        &[],
        &[
            (2, "unit.rival", "20"),
            (2, "unit.rival = unit.rival.rival; unit.rival", "0"),
            (2, "unit.rival.hp = 1; unit.rival", "0"),
            (2, "if unit.hp > 4 { unit }", "0"),
            (1, "previous::targets(unit, all)", "[10, 20]"),
            (1, "[]", "[]"),
            (1, "[unit.rival, unit]", "[20, 10]"),
            (1, "[unit.rival.rival]", "top:1 `targets` must return a list of units, but returned a list with"),
        ],
    );
}

#[test]
fn names_and_data_come_from_the_host() {
    check(
        &[],
        &[
            (0, r#"cell("abc") * cell('x') + cell(`n${unit.hp}`)"#, "7"),
            (0, r#"if cell("known") { cast(cell("spell")) } else { 9 }"#, "1"),
            (0, r#"switch wolf(2) { "Wolf 2" => 1, _ => 0 }"#, "1"),
            (0, r#"let m = #{}; m[`Wolf ${all.len() + 9}`] = 4; m[wolf(11)] + wolf(3).len()"#, "10"),
        ],
    );
}

#[test]
fn a_name_from_the_host_reaches_only_whole_names() {
    for (body, places) in [(r#"cast(cell("spell"))"#, vec![0]), (r#"cast(`${cell("spell")}${all.len()}`)"#, vec![0, 2])]
    {
        let live = load(Engine::Interpreter, 2, &format!("fn score(unit, all) {{ {body} }}"), &[]).unwrap();
        let (reach, domain) = (live.scripts.program.reach(EntryId(0)), &live.runtime.vocabulary.domains[0]);
        assert_eq!((reach.within(0, domain, &["fire"]), reach.within(1, domain, &["fire"])), (places, vec![]));
    }
}

#[test]
fn own_hooks_fold_in_order_and_nest() {
    let effects = [
        r#"fn boost(unit, value, by) { unit.emit("on_dodge", [unit]); value * by }"#,
        "fn boost(unit, value, by) { value + by } fn on_dodge(unit, list) { unit.hp += list.len(); }",
    ];
    check(
        &effects,
        &[
            (0, r#"let x = unit.fold("boost", 2, 3); x * 10 + unit.hp"#, "94"),
            (0, r#"unit.fold("boost", cell("ab"), cell("abc"))"#, "9"),
            (0, r#"unit.emit("on_dodge", all); unit.hp"#, "5"),
            (0, r#"unit.emit("on_doge", all); 0"#, "top:2 unknown hook `on_doge` / did you mean `on_dodge`?"),
            (0, r#"unit.emit("on_dodge"); 0"#, "effect:1 `on_dodge` has 2 parameters, but is called with 1"),
            (0, r#"unit.emit("on_dodge", #{}); 0"#, "top:2 `on_dodge` is given a value that no hook can take"),
        ],
    );
    let unseen = r#"fn score(unit, all) { try { return unit.fold("boost", 1.5, 2.0); } catch {} 0 }"#;
    assert_eq!(run_as(Engine::Auto, 2, 0, unseen, &effects), "5");
}

#[test]
fn a_fold_keeps_its_type() {
    let double = "fn boost(unit, value) { value + value }";
    check(
        &[double, double],
        &[(0, r#"unit.fold("boost", "ab").len()"#, "8"), (1, r#"unit.fold("boost", [unit])"#, "[10, 10, 10, 10]")],
    );
    check(
        &["fn boost(unit, value) { true }"],
        &[(0, r#"unit.fold("boost", 1)"#, "effect:1 `boost` returns true or false")],
    );
    check(&["fn boost(unit, value) { unit.hq }"], &[(0, "0", "effect:1 a unit has no `hq`")]);
    check(&["fn bost(unit, value) { 0 }"], &[(0, "0", "effect:1 `bost` is not a hook")]);
}

#[test]
fn the_hosts_scripts_serve_packs() {
    check(
        &[],
        &[
            (0, "previous::score(unit, all) + 1", "8"),
            (0, "secret()", "top:2 unknown function `secret`"),
            (2, "previous::next(unit, all)", "top:2 there is no item 5"),
            (2, "pick(all)", "10"),
            (2, "pick([])", "0"),
            (1, "shuffle(all)", "[20, 10]"),
            (0, "let x = shuffle([1, 2, 3]); x[0] * 100 + x[1] * 10 + x[2]", "231"),
        ],
    );
}

#[test]
fn an_older_pack_keeps_its_helpers() {
    let top = "fn targets(a, b) { 4 } fn pick(x) { 2 } fn score(unit, all) { targets(1, 2) + pick(all) }";
    assert_eq!(run_as(Engine::Native, 1, 0, top, &[]), "6");
    assert_eq!(run_as(Engine::Native, 1, 1, top, &[]), "[10, 20]");
}
