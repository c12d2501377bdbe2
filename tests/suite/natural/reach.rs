//! A battle has room for the effects that its line-up can reach, and for no others.

use turnwright::Engine;

use crate::project::{Project, assert_mentions, unit};

fn with_wards(project: Project) -> Project {
    let ward =
        |project: Project, name| project.effect(name, "let left = 2; fn on_added(unit) { unit.hurt(this.left); }");
    ["fire_ward", "ward2", "ember", "a", "draw", "unused"].into_iter().fold(project, ward)
}

#[test]
fn an_effect_is_there_however_its_name_is_come_by() {
    for (name, expected) in [
        ("\"ward2\"", "ward2"),
        ("[\"ward2\", \"draw\"][roll(1, 1)]", "draw"),
        ("#{ Fire: \"draw\" }[move.type]", "draw"),
        ("{ let m = #{}; m.draw = 1; m.keys()[0] }", "draw"),
        ("`${move.type.to_lower()}_ward`", "fire_ward"),
        ("\"ward\" + roll(2, 2)", "ward2"),
        ("move.name", "ember"),
        ("attacker.name", "a"),
        ("\"withdrawn\".sub_string(4, 4)", "draw"),
        ("{ let name = \"\"; try { throw \"draw\"; } catch (it) { name = it; } name }", "draw"),
    ] {
        let project = with_wards(Project::new()).damage(&format!("defender.add_effect({name}); 99"));
        let log = project.units(&[unit("A", 9.0, 1.0, 2, "moves: [ember]"), unit("B", 9.0, 1.0, 1, "")]).play();
        assert_eq!(log.story(&["effect", "damage"]), format!("effect(B, {expected}) B-2 A>B:99"), "{name}");
    }
}

#[test]
fn effects_lead_to_others_and_the_rest_read_as_absent() {
    let project = with_wards(Project::new())
        .rule("moves/curse.rhai", "fn on_use(user, target, move) { battle.add_effect(\"first\"); }")
        .effect("first", "fn on_turn_end(unit) { unit.remove_effect(\"unused\"); unit.add_effect(\"second\"); }")
        .effect(
            "second",
            "fn on_added(unit) { unit.hurt(if unit.has_effect(\"unused\") { 9 } else { 1 } + unit.stacks(\"draw\")); }",
        );
    let log =
        project.rounds(1, &[unit("A", 9.0, 1.0, 2, "moves: [curse]"), unit("B", 9.0, 1.0, 1, "")]).play_compiled();
    assert_eq!(log.story(&["damage", "effect_end"]), "A-1 B>A:1 B-1");
}

#[test]
fn effects_that_nothing_adds_take_no_room() {
    // With room for each of these, 1,000 units would pass the limit on a battle's state.
    let effects = (0..300).fold(Project::new(), |project, n| {
        project.effect(&format!("idle{n}"), "let left = 1; fn on_added(unit) { this.left = 2; }")
    });
    let units: Vec<String> = (0..1000).map(|n| unit(&format!("U{n}"), 1.0, 1.0, 1, "")).collect();
    let project = effects.units(&units).damage("defender.add_effect(`idle${roll(1, 9)}`.to_lower() + \"x\"); 1");
    assert_mentions(&project.load(Engine::Auto).err().unwrap().to_string(), &["state would pass the limit"]);
    assert!(project.damage("defender.add_effect([\"idle1\", \"idle2\"][roll(0, 1)]); 1").load(Engine::Native).is_ok());
}
