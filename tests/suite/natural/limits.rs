//! Data and closures reach their limits at the same place on both engines.

use turnwright::Engine;

use crate::project::{Project, assert_mentions, unit};

fn one_blow(body: &str) -> Project {
    Project::new().damage(body).units(&[unit("A", 1.0, 1.0, 2, ""), unit("B", 1.0, 1.0, 1, "")])
}

#[test]
fn the_limit_on_work_falls_on_the_same_use() {
    // Padding costs 49,500, and so does each of 100 uses. The last 500 go on 2 items, 2 calls and the rounds.
    let project = |rounds| {
        one_blow(&format!(
            "let long = \"\"; long.pad(49500, 'x'); for i in 0..100 {{ long; }}
            let two = [1, 2]; two.all(|x| true); let one = [1];\nfor i in 0..{rounds} {{ one; }}\n9"
        ))
    };
    assert_eq!(project(496).play_compiled().end()["winner"], "A");
    assert_mentions(&project(497).failure(), &["5,000,000 units of work", "damage.rhai:4"]);
}

#[test]
fn runaway_data_stops_at_its_line() {
    for (line, reason) in [
        ("let a = [1]; loop { a += a; }", "too large"),
        ("let a = []; a.pad(10001, 1);", "too large"),
        ("let s = attacker.name; loop { s += s; }", "too large"),
        ("let m = #{}; let a = []; a.pad(600, m); loop { m.a = 1; m.b = 1; a = a.map(|x| m); }", "too large"),
        ("let a = [1]; a.for_each(|| { this = [1]; loop { this += this; } });", "too large"),
        ("let s = \"\"; s.pad(40000, 'x'); let a = []; a.pad(200, 0); a.map(|x| s.len());", "units of work"),
    ] {
        let project = one_blow(&format!("let fine = 1;\n{line}\n9"));
        assert!(project.load(Engine::Native).is_ok(), "{line}");
        assert_mentions(&project.failure(), &[reason, "damage.rhai:3"]);
    }
}

#[test]
fn a_result_that_doubles_with_each_call_stops() {
    let project = one_blow("twice(20).len()")
        .rule("helpers.rhai", "\nfn twice(n) { if n == 0 { [n] } else { twice(n - 1) + twice(n - 1) } }");
    assert!(project.load(Engine::Native).is_ok());
    assert_mentions(&project.failure(), &["too large", "helpers.rhai:2"]);
}

#[test]
#[ignore = "slow"]
fn hooks_with_large_frames_nest_to_the_limit_on_a_small_stack() {
    // Each value outlives the strike, and so takes a word of the frame.
    let values: String = (0..150).map(|n| format!("let v{n} = uniform(0, 1);\n")).collect();
    let uses: String = (0..150).map(|n| format!("unit.heal(v{n});\n")).collect();
    let helpers: String =
        (0..8).map(|n| format!("fn h{n}(unit, hit) {{\n{values}h{}(unit, hit);\n{uses}}}\n", n + 1)).collect();
    let hook = format!(
        "{helpers}fn h8(unit, hit) {{ unit.strike(hit.attacker, hit.move); }}\nfn on_struck(unit, hit) {{ h0(unit, hit); }}"
    );
    let project = Project::new()
        .effect("again", &hook)
        .units(&["A", "B"].map(|name| unit(name, 1e9, 1.0, 1, "effects: [again]")));
    let scenario = project.load(Engine::Native).unwrap();
    let play = move || crate::project::replay(&scenario, 1).1.unwrap();
    let error = std::thread::Builder::new().stack_size(96 << 10).spawn(play).unwrap().join().unwrap();
    assert_mentions(&error, &["more than 64 deep", "again.rhai"]);
}

#[test]
fn a_hook_that_would_take_too_long_to_compile_is_interpreted() {
    let lines: String =
        (0..2500).map(|n| format!("if attacker.atk > attacker.spd * 0.0 + {n}.5 {{ total += 1; }}\n")).collect();
    let project = Project::new().damage(&format!("let total = 0;\n{lines}total"));
    let scenario = project.load(Engine::Auto).unwrap();
    assert_mentions(&scenario.fallbacks()[0].to_string(), &["a function this large", "damage.rhai:1"]);
    assert_eq!(crate::project::replay(&scenario, 1).0.numbers("damage", "B", "amount")[0], 10.0);
}
