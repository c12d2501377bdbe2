//! What `check` finds in closures and data, and what it leaves alone.

use turnwright::Engine;

use crate::project::{Project, assert_mentions};

#[cfg(feature = "cli")]
#[test]
fn check_fails_on_a_mistake_that_a_pack_can_play_with() {
    for (line, fix) in [
        ("#{ score: 1 }.scroe", "did you mean `score`?"),
        ("attacker.enemies.map(|u| #{ who: u, score: u.hp }).filter(|r| r.scor > 1)", "did you mean `score`?"),
        ("[#{ who: defender }].map(|r| r.who.akt)", "did you mean `atk`?"),
        ("#{ a: || defender.hpp, b: || 1 }[attacker.name].call()", "did you mean `hp`?"),
        ("let row = #{ score: 1 }; row.scroe += 1", "did you mean `score`?"),
        ("defender.add_effect(#{ Fire: \"posion\" }.Fire)", "did you mean `poison`?"),
        ("defender.add_effect(#{ Fire: \"posion\" }[move.type] ?? \"poison\")", "did you mean `poison`?"),
        ("attacker.moves.map(|m| m.hp)", "a move has no `hp`"),
        ("attacker.enemies.find(|u| u.hp > 0).power", "a unit has no `power`"),
        ("attacker.moves.find(|m| m.name == \"embr\")", "did you mean `ember`?"),
        ("attacker.enemies.sum()", "give it a closure"),
        ("let all = attacker.enemies; all.sort()", "give `sort` a comparer"),
        ("[2, 1].sort(|a, b| a - b)[0]", "`order` gives a sorted copy"),
        ("[1].filter(|a, b, c| true)", "with 3 parameters"),
        ("[1].map(|x| this.hp)", "there is no `this` here"),
        ("for key in ROW {}", "its `keys()`"),
        ("SEEN.push(1)", "`SEEN` is a constant"),
        ("SEEN[0] = 1", "`SEEN` is a constant"),
        ("ROW.n += 1", "`ROW` is a constant"),
        ("push(SEEN, 1)", "`SEEN` is a constant"),
        ("const OWN = [1]; OWN.clear()", "`OWN` is a constant"),
        ("let a = [1]; a.retain(|x| { a.push(x); true })", "that change is lost"),
    ] {
        let project = Project::new().rule("x.rhai", "const SEEN = [0];\nconst ROW = #{ n: 1 };");
        let project = project.damage(&format!("if attacker.hp < 0 {{\n{line};\n}}\n9"));
        let checked = project.run("check");
        assert_eq!(checked.status, 1, "{line}");
        assert_mentions(&(checked.stdout + checked.stderr.as_str()), &["damage.rhai:3", fix]);
        assert_mentions(&project.warnings(), &["damage.rhai:3", fix]);
        assert_eq!(project.play().end()["winner"], "A");
    }
}

#[test]
fn traps_are_warnings() {
    for (line, warning) in [
        ("attacker.enemies.for_each(|u| attacker.heal(u))", "the index, and not the item"),
        ("attacker.enemies.filter(|u| u.hp)", "takes as false"),
        ("attacker.enemies.sort(|a, b| a.hp - b.hp)", "only a copy of `enemies`"),
        ("#{ Fier: 2 }[move.type]", "did you mean `Fire`?"),
        ("#{ hits: 2 }.hit ?? 1", "did you mean `hits`?"),
        ("let row = #{ score: 1 }; row.scroe = 2", "adds the key `scroe`"),
        ("[#{ weight: 1 }, #{ wieght: 2 }, #{ weight: 3 }]", "only this row has the key `wieght`"),
        ("let rows = [#{ n: 1 }]; for row in rows { row.n += 1; }", "this change is lost"),
        ("floor((7 - 10) / 2)", "`/ 2.0`"),
        ("floor((attacker.atk.to_int() - 10) / 2)", "`/ 2.0`"),
        ("floor(roll(-3, 3) / 2)", "`/ 2.0`"),
    ] {
        assert_mentions(&Project::new().damage(&format!("{line};\n9")).warnings(), &["damage.rhai:2", warning]);
    }
}

#[test]
fn what_tests_for_nothing_first_is_left_alone() {
    let helpers = "const USUAL = #{ extra: 1, luck: 1 };
        fn bonus(options) { if options.extra != () && options.extra > 0 { options.extra * 2 } else { 0 } }
        fn lucky(options) { if \"luck\" in options { return options.luck + 1; } 0 }
        fn hp(unit) { if unit == () { return 0; } unit.hp }";
    for body in [
        "bonus(#{ extra: 1 }) + bonus(#{}) + lucky(#{ luck: 1 }) + lucky(#{}) + hp(()) + hp(defender)",
        "let row = #{ min_hp: 1, tier1: 2 }; row.max_hp ?? row.tier2 ?? 9",
        "let pair = [defender, 2]; pair[0].def * pair[1] * 9",
        "floor(battle.round / 2) + floor(attacker.enemies.len() * 3 / 2) + int(-7 / 2) + 9",
    ] {
        let project = Project::new().rule("helpers.rhai", helpers).damage(body);
        assert_eq!(
            (project.warnings().as_str(), &project.play_compiled().end()["winner"]),
            ("", &"A".into()),
            "{body}"
        );
    }
}

#[test]
fn every_hook_that_stays_interpreted_is_named() {
    let hook = "fn on_hit(unit, hit) { careful(); }";
    let project = Project::new().rule("helpers.rhai", "fn careful() { try { 1 } catch {}\ntry { 2 } catch {} }");
    let scenario = project.effect("first", hook).effect("second", hook).load(Engine::Auto).unwrap();
    let [first, second] = scenario.fallbacks() else { panic!("{:?}", scenario.fallbacks()) };
    assert_mentions(&first.to_string(), &["first.rhai", "because of `try`", "and `try`"]);
    assert_mentions(&second.to_string(), &["second.rhai", "because of `try`"]);
}

#[test]
fn errors_use_the_names_that_were_written() {
    for (line, shown) in [
        ("throw `${twice}`;", "twice"),
        ("throw `${|x| x}`;", "closure"),
        ("let seen = #{}; seen[attacker] = 1; 1", "incorrect: handle"),
        ("let f = twice; f.call(1, 2)", "`call` cannot call a function with 1 parameter"),
        ("try { [1].map(|x| twice(())); } catch (error) { throw error; } 1", "((), i64)"),
    ] {
        let error = Project::new().rule("helpers.rhai", "fn twice(x) { x * 2 }").damage(line).failure();
        assert!(error.contains(shown) && !error.contains("tw__") && !error.contains("anon$"), "{error}");
    }
}
