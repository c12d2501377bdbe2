//! A script reaches nothing outside the battle, and its limits fall alike on both engines.

use crate::project::{Project, assert_mentions, unit};

#[test]
fn nothing_outside_the_battle_can_be_named() {
    for (line, reason) in [
        ("eval(\"1\")", "`eval` is not available"),
        ("import \"../x\" as x; 1", "is not available"),
        ("timestamp(); 1", "unknown function `timestamp`"),
        ("sleep(100); 1", "unknown function `sleep`"),
        ("exit(1)", "unknown function `exit`"),
        ("print(1); 1", "`print` is not available"),
        ("debug(1); 1", "`debug` is not available"),
        ("let f = Fn(\"abs\"); f.curry(1); 1", "`curry` is not available"),
        ("tw__step(); 1", "unknown function `tw__step`"),
    ] {
        assert_mentions(&Project::new().damage(line).refusal(), &["damage.rhai:2", line, reason]);
    }
    // With the wrong arguments, a function that is there would fail too.
    for (name, arguments) in
        [("eval", "\"1\""), ("print", "\"1\""), ("sleep", "0"), ("timestamp", ""), ("tw__step", "")]
    {
        assert_mentions(
            &Project::new().damage(&format!("Fn(\"{name}\").call({arguments}); 1")).failure(),
            &["damage.rhai:2"],
        );
    }
}

#[test]
fn params_cannot_be_changed() {
    assert_mentions(
        &Project::new().damage("params.venom_chance = 1.0; 1").refusal(),
        &["damage.rhai:2", "cannot be changed"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_pack_is_refused() {
    let project = Project::new().file("secret.txt", "hidden words");
    std::os::unix::fs::symlink(project.root().join("secret.txt"), project.root().join("rules/test/leak.rhai")).unwrap();
    let error = project.refusal();
    assert!(error.contains("leak.rhai is a link") && !error.contains("hidden words"), "{error}");
}

#[test]
fn the_limit_on_steps_falls_on_the_same_step() {
    // 999,996 rounds and 2 more with a call in each come to exactly a million.
    let project = |rounds| {
        let project = Project::new()
            .rule("helpers.rhai", "fn nothing() {}")
            .damage(&format!("for i in 0..{rounds} {{}}\nfor i in 0..2 {{\nnothing();\n}}\n99"));
        project.units(&[unit("A", 1.0, 1.0, 2, ""), unit("B", 1.0, 1.0, 1, "")])
    };
    assert_eq!(project(999_996).play_compiled().end()["winner"], "A");
    assert_mentions(&project(999_997).failure(), &["more than 1,000,000 steps", "damage.rhai:4"]);
}

#[test]
fn the_limit_on_depth_falls_on_the_same_call() {
    let project = |depth| {
        Project::new()
            .rule("helpers.rhai", "\nfn dive(n) { if n == 1 { 99 } else { dive(n - 1) } }")
            .damage(&format!("dive({depth})"))
    };
    assert_eq!(project(64).play_compiled().end()["winner"], "A");
    assert_mentions(&project(65).failure(), &["more than 64 deep", "helpers.rhai:2"]);
}

#[test]
fn hooks_that_set_each_other_off_reach_a_limit() {
    let units = |effect: &str| ["A", "B"].map(|name| unit(name, 1e9, 1.0, 1, &format!("effects: [{effect}]")));
    for hook in [
        "fn on_struck(unit, hit) { unit.strike(hit.attacker, hit.move); }",
        "fn on_added(unit) { unit.add_effect(\"again\"); }",
        "fn on_removed(unit) { unit.add_effect(\"again\"); this.remove(); }\nfn on_turn_end(unit) { this.remove(); }",
    ] {
        assert_mentions(
            &Project::new().effect("again", hook).units(&units("again")).failure(),
            &["more than 64 deep", "again.rhai:1"],
        );
    }
}

#[test]
fn a_limit_cannot_be_caught() {
    let project = Project::new().rule("helpers.rhai", "fn dive() { dive() }").damage("try { dive(); } catch {}\n1");
    assert_mentions(&project.failure(), &["more than 64 deep"]);
}
