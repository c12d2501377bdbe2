//! Values worked out by hand, which both engines must give with every hook compiled.
//!
//! A has 20 HP, 10 `atk` and the type Fire, and strikes B, with 20 HP, 8 `atk` and the type Grass.

use turnwright::Engine;

use crate::project::{Project, assert_mentions, unit};
use crate::scripts::compiler::value_of;

#[track_caller]
fn check(helpers: &str, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(value_of(helpers, body), *expected, "{body}");
    }
}

#[test]
fn closures() {
    let helpers = "
        const RULES = #{ double: |x| x * 2, more: |x| x + STEP };
        fn adder(n) { |x| x + n }
        fn twice(f, x) { f.call(f.call(x)) }
        fn table(k) { let all = #{ more: |x| x + k, both: [|x| x * k, |x| x - k] }; |x| all.more(x) + all.both.sum(|f| f.call(x)) }
        fn minus(a, b) { a - b }
        fn best(list) { list[0] }
        fn bump(by) { this += by; }";
    check(
        &format!("const STEP = 5;{helpers}"),
        &[
            ("let f = |x| x * 2; f.call(4) + call(f, 1)", "10"),
            ("let n = 1; let f = || n; n = 5; f.call()", "5"),
            ("let n = 0; let count = || n += 1; count.call(); count.call(); n", "2"),
            ("twice(adder(3), 1) + twice(|x| twice(|y| y * x, 1), 2)", "23"),
            ("let k = 3; [1, 2].map(|x| [10, 20].map(|y| x * y + k))", "[[13, 23], [23, 43]]"),
            ("[5, 6].map(|x, i| x * i) + [5, 6].map(|| this + 1)", "[0, 6, 6, 7]"),
            ("let x = 4; x.call(|| this *= 2); x.bump(1); x", "9"),
            ("let f = if attacker.hp > 0 { |u| u.atk } else { |u| u.def }; f.call(defender)", "8.0"),
            ("RULES.double(4) + RULES[\"more\"].call(1)", "14"),
            ("let box = #{ n: 1, add: |k| this.n += k }; box.add(2); box.n", "3"),
            ("table(2).call(5)", "20"),
            (
                "let f = || 7; let box = #{ len: f, run: adder(1) }; box[\"get\"] = f; box.len() + box.run(1) + box.get()",
                "16",
            ),
            ("let n = 1; let f = || n; if n { 1 }", "this must be true or false"),
            ("[1, 2].reduce(minus, 10) + Fn(\"minus\").call(3, 1)", "9"),
            ("let best = best([7]); [1].map(|x| x + best + global::STEP)", "[13]"),
            ("[1].map(|x, i, other| x)", "`map` cannot call a function with 3 parameters"),
        ],
    );
}

#[test]
fn a_closure_may_read_the_variable_whose_list_it_walks() {
    check(
        "fn scaled(f) { this.map(f) }",
        &[
            ("attacker.enemies.filter(|u| u.atk < attacker.atk)", "[B]"),
            ("let a = [3, 1, 4]; a.filter(|x| x >= a[0])", "[3, 4]"),
            ("let a = [3, 1, 4]; a.retain(|x| x >= a.len()); a", "[3, 4]"),
            ("let a = [3, 1, 4]; a.sort(|x, y| (x - y) * a.len()); a", "[1, 3, 4]"),
            ("let r = #{ by: 2, all: [1, 2] }; r.all.for_each(|| this *= r.by); r.all", "[2, 4]"),
            ("let a = [1, 2]; let f = |x| x * a.len(); a.map(f) + a.scaled(f)", "[2, 4, 2, 4]"),
            ("let a = [1, 2]; a.map(|x| a.map(|y| a.sum() * x * y))", "[[3, 6], [6, 12]]"),
        ],
    );
}

#[test]
fn arrays() {
    check(
        "fn longer(list) { list.push(0); list }",
        &[
            (
                "let a = [1]; let b = a; b.push(2); a.push(3); [a, b, longer(a), a]",
                "[[1, 3], [1, 2], [1, 3, 0], [1, 3]]",
            ),
            ("let a = [1, 2]; let b = a; a.pop(); a.push(9); b[0] = 7; a + b", "[1, 9, 7, 2]"),
            ("let a = []; a += 1; a += [2.5, \"x\"]; a.push(defender); a", "[1, 2.5, \"x\", B]"),
            ("let grid = [[1], [2]]; grid[1].push(3); grid[-1][0] *= 5; grid", "[[1], [10, 3]]"),
            (
                "let a = [1, 2, 3, 4]; a.reverse(); a.insert(1, 9); [a.shift(), a.remove(-1), a.remove(7)] + a",
                "[4, 1, (), 9, 3, 2]",
            ),
            (
                "let a = [1, 2, 3, 4]; [a.extract(1, 2), a.extract(-1), a.extract(..2), a.extract(9)]",
                "[[2, 3], [4], [1, 2], []]",
            ),
            ("let a = [1, 2, 3, 4]; [a.drain(|x| x % 2 == 0), a]", "[[2, 4], [1, 3]]"),
            ("let a = [3, 2.5, 3, 1]; a.sort(); a.dedup(); a + a.order_desc()", "[1, 2.5, 3, 3, 2.5, 1]"),
            ("let a = [\"bb\", \"a\", \"cc\"]; a.sort(|x, y| y.len() - x.len()); a", "[\"bb\", \"cc\", \"a\"]"),
            ("[[5, 6].index_of(6), [5, 6].index_of(|x| x > 6), [\"a\", \"b\"].index_of(\"b\")]", "[1, -1, 1]"),
            ("[[].all(|x| false), [1].some(|x| x > 1), 2.0 in [1, 2], [1] == [1.0]]", "[true, false, true, true]"),
            ("[1, 2, 3].reduce_rev(|all, x| all * 10 + x, 0) + [1, 2].zip([3, 4, 5], |a, b| a * b).sum()", "332"),
            ("[[].sum(), [1, 2].sum(), [1, 0.5].sum(), battle.units.sum(|u| u.atk)]", "[0, 3, 1.5, 18.0]"),
            ("[battle.units.min_by(|u| u.atk), battle.units.max_by(|u| u.hp), [].min_by(|x| x)]", "[B, A, ()]"),
            ("let a = [1]; a.pad(3, 0); a.splice(0, 1, [7, 8]); a.chop(3); a", "[8, 0, 0]"),
            ("let a = [1]; a[1] = 2; a", "there is no item 1 in a list of 1"),
        ],
    );
}

#[test]
fn maps() {
    let helpers = "const CHART = #{ Fire: #{ Grass: 2 }, Grass: #{} };\nfn record(u) { #{ who: u, score: u.atk } }";
    check(
        helpers,
        &[
            (
                "let a = record(attacker); let b = a; b.score += 1; b.new_key = true; [a.score, b.score, a.len(), b.len()]",
                "[10.0, 11.0, 2, 3]",
            ),
            (
                "let all = battle.units.map(record); all.sort(|a, b| a.score - b.score); all[0].score = 1; all[0]",
                "#{\"score\": 1, \"who\": B}",
            ),
            (
                "[CHART[move.type][defender.type], CHART[defender.type][move.type] ?? 1, CHART[attacker.name]?.Grass]",
                "[2, 1, ()]",
            ),
            (
                "let n = #{}; for k in [\"b\", \"a\", \"b\"] { n[k] = (n[k] ?? 0) + 1; } [n.keys(), n.values()]",
                "[[\"a\", \"b\"], [1, 2]]",
            ),
            (
                "let m = #{ a: [] }; m[`${attacker}!`] = [1]; m.a.push(2); m[\"A\" + move.power.to_int()]?.push(3); m",
                "#{\"A!\": [1], \"a\": [2]}",
            ),
            (
                "let m = #{ a: 1, b: 2 } + #{ b: 3, c: 4 }; m.remove(\"a\"); [\"a\" in m, m.filter(|k, v| v > 3), m.map(|k, v| v * 2).b]",
                "[false, #{\"c\": 4}, 6]",
            ),
            ("let r = record(defender); r.who.atk = 3; defender.atk", "3.0"),
        ],
    );
}

#[test]
fn nothing() {
    check(
        "",
        &[
            ("let best = (); for u in battle.units { if best == () || u.atk < best.atk { best = u; } } best", "B"),
            ("[attacker.allies.get(0)?.hp, attacker.enemies.get(0)?.hp, () ?? () ?? 3]", "[(), 20.0, 3]"),
            (
                "let x = [1].find(|x| x > 1); [x > 0, x <= 0, x == (), type_of(x), \"a\" + x]",
                "[false, false, true, \"()\", \"a\"]",
            ),
            ("let n = 0; for x in [1, (), 2] { n += x ?? continue; } n", "3"),
            ("attacker.enemies.find(|u| u.hp < 0).hp", "this is `()`, which has no `hp`"),
            ("[1].find(|x| x > 1) + 1", "Function not found: + ((), i64)"),
        ],
    );
}

#[test]
fn text_and_maths() {
    check(
        "",
        &[
            (
                "let t = move.type; [t.starts_with(\"Fi\"), t.ends_with(\"x\"), \"ir\" in t, t.to_lower(), t.len()]",
                "[true, false, true, \"fire\", 4]",
            ),
            (
                "let name = defender.type.to_upper(); defender.has_type(name) && name != \"GRASS\" + attacker.name",
                "true",
            ),
            ("defender.add_effect(\"poi\" + \"SON\".to_lower()); defender.has_effect(\"poison\")", "true"),
            ("\"a_b\".split('_') + [move.type.sub_string(1, 2), move.type[0]]", "[\"a\", \"b\", \"ir\", F]"),
            ("[parse_int(\" 42\"), parse_int(\"ff\", 16), parse_float(\"0.5\")]", "[42, 255, 0.5]"),
            ("parse_int(attacker.name)", "`A` is not an integer"),
            ("[asin(1), acos(-1), atan(1, -1)].map(|x| round(to_degrees(x), 9))", "[90.0, 180.0, 135.0]"),
            ("[cosh(0), sinh(0), round(atanh(tanh(0.5)), 9), to_radians(180) / PI()]", "[1.0, 0.0, 0.5, 1.0]"),
        ],
    );
}

#[test]
fn a_packs_own_method_keeps_a_name_that_the_host_has_gained() {
    check("fn asin() { this * 2 }\nfn sum() { this.len() }", &[("let x = 4; x.asin() + [7, 7].sum()", "10")]);
}

#[test]
fn infinity_and_nan_compare_as_numbers_do() {
    let all = "fn all_of(x, y) { [x < y, x <= y, x == y, x >= y, x > y, x != y].map(|b| if b { 1 } else { 0 }) }";
    check(
        all,
        &[
            ("all_of(20.0 / 0, 2)", "[0, 0, 0, 1, 1, 1]"),
            ("all_of(-1.0 / 0, -1e308)", "[1, 1, 0, 0, 0, 1]"),
            ("all_of(1.0 / 0, 2.0 / 0)", "[0, 1, 1, 1, 0, 0]"),
            ("all_of(0.0 / 0, 0)", "[0, 0, 0, 0, 0, 1]"),
            ("[0.0 / 0 in [0.0], 1.0 / 0 in [2.0 / 0]]", "[false, true]"),
        ],
    );
}

#[test]
fn what_a_loop_keeps_comes_through_the_collection_of_its_garbage() {
    let body = "let rows = []; let names = #{}; let junk = []; junk.pad(100, 0);
        for i in 0..2000 { let more = junk + junk; if i % 500 == 0 { rows.push([i, `${i}!`]); names[`n${i}`] = more.len(); } }
        [rows, names]";
    let expected = r#"[[[0, "0!"], [500, "500!"], [1000, "1000!"], [1500, "1500!"]], #{"n0": 200, "n1000": 200, "n1500": 200, "n500": 200}]"#;
    check("", &[(body, expected)]);
}

#[test]
fn what_many_closures_hold_is_collected_once() {
    let body =
        "let text = \"\"; text.pad(49000, 'x'); let rows = []; rows.pad(5000, 0); let all = [holder(text, rows)];
        for i in 0..13 { all += all; } for i in 0..10 { all.reverse(); } all[-1].call() + all.len()";
    check("fn holder(a, b) { || a.len() + b.len() }", &[(body, "62192")]);
}

#[test]
fn a_closure_in_one_function_changes_nothing_in_another() {
    let helpers =
        "const k = 7;\nfn put(item) { this.push(item) }\nfn other(x) { || x }\nconst SCALE = { let k = 2; |x| x * k };";
    check(helpers, &[("let x = [2, 1]; x.put(x.pop()); x", "[2, 1]")]);
    let project = Project::new().rule("helpers.rhai", helpers).damage("say(`${other} ${SCALE}`); SCALE.call(2)");
    assert!(project.play().story(&["say", "damage"]).starts_with("Fn(other) Fn(closure) A>B:4 "));
}

#[test]
fn a_template_with_an_empty_piece_hides_no_function() {
    let function = |n: usize| format!("fn f{n}(x) {{ `${{x}}${{x}}`{} }}\n", ".to_lower()".repeat(n % 3));
    check(&(0..40).map(function).collect::<String>(), &[("f7(1) + f39(2)", "1122")]);
}

#[test]
fn an_error_in_a_closure_points_at_its_own_file_wherever_it_is_called() {
    let project = Project::new().rule("helpers.rhai", "\n\n\n\nfn each(list, f) { list.map(f) }");
    let project = project.damage("let zero = 0;\neach([1], |x| x / zero)[0]");
    assert_mentions(&project.failure(), &["Division by zero", "damage.rhai:3:17"]);
    assert_mentions(
        &project.damage("each([1],\n|x| defender.hurt(-x))[0]").failure(),
        &["negative", "damage.rhai:3:14"],
    );
}

#[test]
fn a_hook_keeps_its_data_while_others_run_inside_it() {
    let project = Project::new()
        .effect("echo", "fn on_struck(unit, hit) { let all = battle.units.map(|u| `${u}?`); all.sort(|a, b| b < a); }")
        .rule(
            "moves/volley.rhai",
            "fn on_use(user, target, move) {
            let foes = user.enemies.map(|u| #{ who: u, name: `${u}!` });
            foes.sort(|a, b| { user.strike(a.who, move); a.who.spd - b.who.spd });
            for foe in foes { foe.who.hurt(foe.name.len()); }
        }",
        );
    let units = [
        unit("A", 9.0, 1.0, 3, "moves: [volley]"),
        unit("B", 3.0, 1.0, 2, "effects: [echo]"),
        unit("Cc", 3.0, 1.0, 1, "effects: [echo]"),
    ];
    let project = project.rounds(1, &units);
    assert!(project.load(Engine::Native).is_ok());
    assert_eq!(project.play().story(&["damage"]), "A>Cc:1 Cc-3 B-2 B>A:1");
}
