//! What compiles, what falls back, and the edges where Rhai's meaning is easy to miss.

use turnwright::{BattleScenario, Engine, Options};

use crate::project::{Project, assert_mentions, files_in, stem, unit};

/// What Rhai prints for an expression, which both engines must give, the first with no fallback.
pub fn value_of(helpers: &str, body: &str) -> String {
    let project =
        Project::new().rule("helpers.rhai", helpers).damage(&format!("let value = {{ {body} }};\nthrow `${{value}}`;"));
    project.load(Engine::Native).unwrap_or_else(|error| panic!("{error}"));
    project.failure().lines().next().unwrap().trim_start_matches("error: ").to_owned()
}

#[test]
fn every_shipped_pack_compiles() {
    // The word game's policies are always interpreted.
    for pack in files_in("rules").into_iter().filter(|pack| !pack.join("keepers").exists()) {
        let scenario = files_in("scenarios")
            .into_iter()
            .find(|path| std::fs::read_to_string(path).unwrap().contains(&format!("\"{}\"", stem(&pack))));
        let mut options = Options::default();
        options.engine = Engine::Native;
        let scenario = scenario.unwrap_or_else(|| panic!("no scenario uses {}", pack.display()));
        BattleScenario::load(scenario, &options).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn values_worked_out_by_hand() {
    let helpers = "const TABLE = [[1, 2.5], [3, 4]];\nfn fib(n) { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }\nfn half(x) { x / 2 }";
    for (body, expected) in [
        ("7 / 2", "3"),
        ("half(7) + half(7.0)", "6.5"),
        ("-2 ** 2", "4"),
        ("2 ** 3 ** 2", "512"),
        ("let x = 1; x += 0.5; x", "1.5"),
        ("let x = 7; if attacker.hp < 0 { x = 7.0; } x / 2", "3"),
        ("let x = 1; for i in 0..2 { x = x / 2 + 0.5; } x", "0.75"),
        ("sqrt(4) + floor(7 / 2)", "5.0"),
        ("max(1, 2) / 4", "0"),
        ("max(1, 2.0) / 4", "0.5"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("fib(15)", "610"),
        ("let x = 1; x + { x = 5; 2 }", "3"),
        ("let x = 1 ** 1; x + { x = 5; 2 }", "7"),
        ("round(2.0 / 3.0, 2) + round(1250, -2)", "1300.67"),
        ("defender.type", "Grass"),
        ("let total = 0; for x in TABLE[1] { x += 1; total += x; } total", "9"),
        ("TABLE[0][1] + TABLE[-1][0]", "5.5"),
        ("switch 1.0 { 1 => \"int\", 0..2 => \"range\", _ => \"none\" }", "range"),
        ("switch move.type { \"Water\" => 1, \"Fire\" => 2, _ => 3 }", "2"),
        ("let n = 0; do { n += 1; if n < 3 { continue; } } while false; n", "3"),
        ("let x = 1; max(x, { x = 5; 2 })", "5"),
        ("let total = 0; for (unit, i) in [attacker, defender] { total += unit.atk * (i + 1); } total", "26.0"),
        ("attacker.name + \" v \" + defender", "A v B"),
        ("9223372036854775807 + 1", "Addition overflow: 9223372036854775807 + 1"),
        ("1 / (1 - 1)", "Division by zero: 1 / 0"),
        ("2 ** -1", "Integer raised to a negative power: 2 ** -1"),
        ("attacker.enemies[1]", "there is no item 1 in a list of 1"),
        ("defender.has_type(attacker.name)", "unknown type `A`"),
    ] {
        assert_eq!(value_of(helpers, body), expected, "{body}");
    }
}

#[test]
fn float_comparisons_agree_on_every_pair_of_edge_values() {
    let edges = "const EDGES = [0.0, -0.0, 1.0, 1.0000000000000002, 1.0000000000000004, 1.000000000000001, 0.9999999999999999, -1.0, 1e-16, 3e-16, \
                 1e-15, 1e-200, 2e-200, 5e-324, 1e200, 1.0000000000000002e200, 1.7e308, -1.7e308, 1.0 / 0.0, -1.0 / 0.0, 0.0 / 0.0];";
    let body = "let hash = 0; for x in EDGES { for y in EDGES { for holds in [x < y, x <= y, x > y, x >= y, x == y, x != y] { \
                hash = (hash * 3 + if holds { 1 } else { 2 }) % 1000000007; } } } hash";
    assert!(value_of(edges, body).parse::<u64>().is_ok());
}

#[test]
fn a_list_of_units_stays_as_it_was_while_a_loop_changes_the_field() {
    let project = Project::new()
        .damage("for enemy in attacker.enemies { enemy.hurt(9); attacker.hurt(attacker.enemies.len()); } 0");
    let log = project.units(&["A", "B", "C", "D"].map(|name| unit(name, 9.0, 1.0, 1, ""))).play_compiled();
    assert_eq!(log.story(&["damage"]), "B-9 A-2 C-9 A-1 D-9");
}

#[test]
fn anything_else_falls_back_alone_and_says_where() {
    for (line, what, blow) in [
        ("let x = 0; try { fail(); } catch (thrown) { x = thrown; } x", "`try`", 6.0),
        (
            "let f = |f, n| if n > 0 { n + f.call(f, n - 1) } else { 0 }; let g = f; f.call(g, 3)",
            "nested this deep",
            6.0,
        ),
        ("let next = { let n = 0; || { n += 1; n } }; next.call() + next.call()", "which it has outlived", 3.0),
        ("let all = []; for k in 1..3 { all.push(|| k); } all[0].call()", "a variable older than", 2.0),
        ("let a = []; for i in 0..3 { a = [a]; } a.len()", "nests without end", 1.0),
        ("[1, 2].map(|| { this += 1; this })[1]", "changes `this`", 3.0),
        ("Fn(\"abs\").call(-3) + twice(1)", "`Fn` of anything but", 5.0),
    ] {
        let project = Project::new()
            .rule("helpers.rhai", "fn fail() { throw 6; }\nfn twice(x) { x * 2 }")
            .damage(&format!("let unused = 1;\n{line}"));
        assert_eq!(project.play().numbers("damage", "B", "amount")[0], blow, "{line}");
        let scenario = project.load(Engine::Auto).unwrap();
        let [fallback] = scenario.fallbacks() else { panic!("{:?}", scenario.fallbacks()) };
        assert_mentions(&fallback.to_string(), &["`damage` cannot be compiled", what, "damage.rhai:3"]);
        assert_mentions(&project.load(Engine::Native).err().unwrap().to_string(), &[what, "damage.rhai:3"]);
    }
}

#[test]
fn compiled_and_interpreted_hooks_call_each_other() {
    let project = Project::new()
        .effect(
            "echo",
            "fn on_struck(unit, hit) { try { if hit.lost > 2 { unit.strike(hit.attacker, unit.moves[0]); } } catch {} }",
        )
        .effect("fury", "fn on_struck(unit, hit) { if unit.hp == 18.0 { unit.strike(hit.attacker, unit.moves[0]); } }");
    let log = project
        .rounds(1, &[unit("A", 20.0, 3.0, 2, "effects: [fury]"), unit("B", 20.0, 2.0, 1, "effects: [echo]")])
        .play();
    assert_eq!(log.story(&["damage"]), "A>B:3 B>A:2 A>B:3 B>A:2 B>A:2");
}

#[test]
fn an_error_in_a_helper_names_the_helpers_own_file_and_column() {
    let project = Project::new()
        .rule("helpers.rhai", "\nfn one() { 1 }\nfn ratio(x) { for i in 0..1 { return one() + one() / x; } 0 }");
    assert_mentions(&project.damage("ratio(0)").failure(), &["Division by zero", "helpers.rhai:3:52"]);
}

#[test]
#[ignore = "slow"]
fn helpers_that_would_inline_without_end_fall_back_quickly() {
    let helpers: String =
        (1..40).map(|n| format!("fn h{n}(x) {{ if x > 0 {{ h{0}(x) }} else {{ h{0}(x + 1) }} }}\n", n - 1)).collect();
    let project = Project::new().rule("helpers.rhai", helpers + "fn h0(x) { x }").damage("h39(3)");
    assert_eq!(project.play().numbers("damage", "B", "amount")[0], 3.0);
    assert_mentions(&project.load(Engine::Native).err().unwrap().to_string(), &["a function this large"]);
}
