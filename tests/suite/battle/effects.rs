//! The order of hooks, stacks and durations.

use crate::project::{Project, unit};

/// A hits for 4 and B for 1, A first. Each may carry effects.
fn fight(project: Project, rounds: u32, on_a: &str, on_b: &str) -> Project {
    project.rounds(
        rounds,
        &[
            unit("A", 40.0, 4.0, 2, &format!("effects: [{on_a}]")),
            unit("B", 40.0, 1.0, 1, &format!("effects: [{on_b}]")),
        ],
    )
}

#[test]
fn venom_poisons_for_three_ticks_the_first_in_the_round_it_lands() {
    let project = Project::new().battle(&format!(
        "max_rounds: 5, dice: [true, false, false, false, false], units: [{}, {}]",
        unit("A", 40.0, 4.0, 2, "effects: [venomous]"),
        unit("B", 48.0, 1.0, 1, ""),
    ));
    let log = project.play_compiled();
    // An eighth of 48 is 6.
    assert_eq!(log.hp("B"), [44.0, 38.0, 34.0, 28.0, 24.0, 18.0, 14.0, 10.0]);
    let tick = log.of("damage").find(|event| event["source"].is_null()).unwrap();
    assert_eq!((&tick["cause"], &tick["by"]), (&"poison".into(), &"A".into()));
}

#[test]
fn a_strike_runs_its_hooks_in_order() {
    let hooks = ["damage_dealt", "damage_taken", "on_hit", "on_struck", "on_faint"];
    let script: String = hooks
        .map(|hook| {
            format!(
                "fn {hook}(unit, hit) {{ say(`{hook}(${{unit}},${{hit.amount}},${{hit.lost}})`); hit.amount * 4 }}\n"
            )
        })
        .concat();
    let log = fight(Project::new().effect("spy", &script), 1, "spy", "spy").play_compiled();
    let expected = "damage_dealt(A,4.0,0.0) damage_taken(B,16.0,0.0) A>B:64 on_hit(A,64.0,40.0) on_struck(B,64.0,40.0) faint(B) on_faint(B,64.0,40.0)";
    assert_eq!(log.story(&["say", "damage", "faint"]), expected);
}

#[test]
fn a_strike_that_takes_no_hp_sets_nothing_off() {
    let project =
        Project::new().effect("wall", "fn damage_taken(unit, hit) { 0 }\nfn on_struck(unit, hit) { throw 1; }");
    let log = fight(project.effect("eager", "fn on_hit(unit, hit) { throw 2; }"), 1, "eager", "wall").play_compiled();
    assert_eq!(log.hp("B"), [40.0]);
}

#[test]
fn effects_run_by_priority_highest_first_and_then_as_added() {
    let effect = |project: Project, (name, priority, change)| {
        project.effect(
            name,
            &format!("const PRIORITY = {priority};\nfn damage_dealt(unit, hit) {{ hit.amount {change} }}"),
        )
    };
    let project = || {
        [("double", 0, "* 2"), ("plus", 0, "+ 1"), ("early", 5, "+ 3"), ("late", -1, "/ 2")]
            .into_iter()
            .fold(Project::new(), effect)
    };
    let amount = |effects| fight(project(), 1, effects, "").play_compiled().numbers("damage", "B", "amount");
    assert_eq!(amount("late, double, plus, early"), [((4.0 + 3.0) * 2.0 + 1.0) / 2.0]);
    assert_eq!(amount("plus, early, late, double"), [(4.0 + 3.0 + 1.0) * 2.0 / 2.0]);
}

#[test]
fn adding_again_adds_a_stack_up_to_the_limit_and_keeps_the_longer_duration() {
    let project = Project::new()
        .effect("rot", "const MAX_STACKS = 2;\nfn on_round_end(unit) { unit.hurt(this.stacks); }")
        .effect(
            "rotting",
            "fn on_hit(unit, hit) { hit.target.add_effect(\"rot\", [4, 1, 1, 0, 0, 0][battle.round - 1]); }",
        );
    let log = fight(project, 6, "rotting", "").play_compiled();
    let ticks: Vec<_> =
        log.of("damage").filter(|event| event["cause"] == "rot").map(|event| event["amount"].clone()).collect();
    assert_eq!(ticks, [1.0, 2.0, 2.0, 2.0]);
    assert_eq!(log.of("effect_end").count(), 1);
}

#[test]
fn an_effect_with_no_duration_outlasts_one_added_over_it() {
    let project =
        Project::new().effect("sting", "fn on_hit(unit, hit) { hit.target.add_effect(\"poison\", 1); this.remove(); }");
    assert_eq!(fight(project, 3, "sting", "poison").play().hp("B"), [36.0, 31.0, 27.0, 22.0, 18.0, 13.0]);
}

#[test]
fn an_effect_that_lands_at_the_rounds_end_still_ticks_in_full_whoever_is_listed_first() {
    let spores = "fn on_round_end(unit) { unit.enemies[0].add_effect(\"poison\", 2); this.remove(); }";
    for (on_a, on_b, victim) in [("spores", "", "B"), ("", "spores", "A")] {
        let log = fight(Project::new().effect("spores", spores), 4, on_a, on_b).play();
        assert_eq!(log.numbers("damage", victim, "amount").iter().filter(|&&amount| amount == 5.0).count(), 2);
    }
}

#[test]
fn an_effect_removed_by_an_earlier_one_does_not_run() {
    let project =
        Project::new().effect("cure", "const PRIORITY = 1;\nfn on_round_end(unit) { unit.remove_effect(\"poison\"); }");
    assert_eq!(fight(project, 1, "", "poison, cure").play().hp("B"), [36.0]);
}

#[test]
fn a_stopped_turn_still_counts() {
    let log = fight(Project::new().effect("frozen", "fn can_act(unit) { false }"), 2, "", "frozen").play_compiled();
    assert_eq!(log.story(&["damage", "pass"]), "A>B:4 pass(B) A>B:4 pass(B)");
    assert_eq!(log.end()["turns"], 4);
}

#[test]
fn every_moment_of_a_round_has_its_hook() {
    let hooks =
        ["on_added", "on_enter", "on_round_start", "on_turn_start", "on_turn_end", "on_round_end", "on_removed"];
    let script: String = hooks.map(|hook| format!("fn {hook}(unit) {{ say(\"{hook}\"); }}\n")).concat();
    let log = fight(Project::new().effect("spy", &script), 1, "(name: spy, rounds: 1)", "").play_compiled();
    assert_eq!(
        log.story(&["say", "round", "damage"]),
        "on_added on_enter | on_round_start on_turn_start A>B:4 on_turn_end B>A:1 on_round_end on_removed"
    );
}

#[test]
fn an_effects_numbers_start_afresh_each_time_it_lands() {
    let project = Project::new()
        .effect("fuse", "let burnt = 1;\nfn on_round_end(unit) { unit.hurt(this.burnt); this.burnt *= 3; }")
        .effect(
            "lighter",
            "fn on_hit(unit, hit) { if !hit.target.has_effect(\"fuse\") { hit.target.add_effect(\"fuse\", 2); } }",
        );
    assert_eq!(
        fight(project, 4, "lighter", "").play_compiled().numbers("damage", "B", "amount"),
        [4.0, 1.0, 4.0, 3.0, 4.0, 1.0, 4.0, 3.0]
    );
}

#[test]
fn setting_hp_is_a_loss_or_a_heal_within_the_limits() {
    let project = Project::new()
        .effect("swing", "fn on_round_end(unit) { unit.hp = 10.004; unit.hp = 99; unit.max_hp = 25; unit.hp -= 99; }");
    let log = fight(project, 1, "", "swing").play_compiled();
    assert_eq!(log.story(&["damage", "heal", "stat", "faint"]), "A>B:4 B>A:1 B-26 B+30 B-15 B.max_hp=25 B-25 faint(B)");
}
