//! Faults that were reported against other battle engines.

use serde_json::json;

use crate::project::{Project, assert_mentions, team, unit};

fn tactics(units: &[String]) -> Project {
    Project::new().with_mod("tactics").units(units)
}

#[test]
fn two_reflecting_effects_do_not_loop() {
    let log =
        tactics(&["A", "B"].map(|name| unit(name, 10.0, 4.0, 1, "effects: [thorns]"))).set("params.thorns=1").play();
    assert_eq!(log.story(&["damage"]), "A>B:4 A-4 B>A:4 B-4 A>B:4 A-2");
}

#[test]
fn lifesteal_does_not_count_overkill() {
    let log =
        tactics(&[unit("A", 900.0, 500.0, 2, "start_hp: 1, effects: [lifesteal]"), unit("B", 4.0, 1.0, 1, "")]).play();
    assert_eq!(log.story(&["heal"]), "A+2");
}

#[test]
fn every_kind_of_death_runs_its_triggers_once() {
    let martyr = "fn on_faint(unit, hit) { say(`${hit.attacker}:${hit.is_strike}:${hit.lost}`); unit.hurt(9); }";
    for (on_a, on_b, blow, expected) in [
        ("", "", 9.0, "A:true:8.0"),
        ("", "poison", 7.0, "B:false:1.0"),
        ("venomous", "", 7.0, "A:false:1.0"),
        ("doom", "", 1.0, "A:false:7.0"),
    ] {
        let project = Project::new()
            .effect("martyr", martyr)
            .effect("doom", "fn on_hit(unit, hit) { hit.target.hp = 0; }")
            .set("params.venom_chance=1");
        let log = project
            .units(&[
                unit("A", 9.0, blow, 2, &format!("effects: [{on_a}]")),
                unit("B", 8.0, 1.0, 1, &format!("effects: [martyr, {on_b}]")),
            ])
            .play();
        assert_eq!(log.story(&["faint", "say"]), format!("faint(B) {expected}"));
    }
}

#[test]
fn a_long_chain_of_death_triggers_runs_to_its_end() {
    let project = Project::new()
        .effect("keg", "fn on_faint(unit, hit) { if !unit.allies.is_empty() { unit.allies[0].hurt(9); } }");
    let kegs: Vec<String> = (0..200).map(|n| unit(&format!("K{n}"), 1.0, 1.0, 1, "effects: [keg]")).collect();
    let log = project
        .battle(&format!("teams: [{}, {}]", team("Spark", 1, &[unit("A", 1.0, 1.0, 9, "")]), team("Kegs", 200, &kegs)))
        .play();
    assert_eq!((log.of("faint").count(), &log.end()["turns"]), (200, &json!(1)));
}

#[test]
fn a_double_knockout_is_a_draw_whoever_attacks_and_whoever_is_listed_first() {
    for spd in [[1, 2], [2, 1]] {
        let units = [("A", spd[0]), ("B", spd[1])].map(|(name, spd)| unit(name, 4.0, 9.0, spd, "effects: [thorns]"));
        assert_eq!(tactics(&units).set("params.thorns=1").play().end()["outcome"], "draw");
    }
}

#[test]
fn regeneration_ends_in_a_timeout() {
    let project = Project::new().effect("regrow", "fn on_round_end(unit) { unit.heal(9); }");
    let scenario = project
        .units(&["A", "B"].map(|name| unit(name, 5.0, 1.0, 1, "effects: [regrow]")))
        .load(turnwright::Engine::Auto)
        .unwrap();
    let summary = crate::project::simulate(&scenario, 1, 1).unwrap();
    assert_eq!((summary.timeouts, summary.draws, summary.rounds.mean), (1, 0, 10_000.0));
}

#[test]
fn a_stun_of_zero_rounds_is_no_stun() {
    let project = Project::new().effect("held", "fn can_act(unit) { false }").effect(
        "grip",
        "fn on_hit(unit, hit) { hit.target.add_effect(\"held\", 0); hit.target.add_effect(\"held\", 0.0); }",
    );
    let log = project
        .rounds(
            2,
            &[unit("A", 9.0, 1.0, 2, "effects: [grip]"), unit("B", 9.0, 1.0, 1, "effects: [(name: held, rounds: 0)]")],
        )
        .play();
    assert_eq!(log.story(&["pass", "effect"]), "effect(A, grip)");
}

#[test]
fn a_negative_or_fractional_duration_is_an_error() {
    for rounds in ["-1", "0.5"] {
        assert_mentions(
            &Project::new().damage(&format!("defender.add_effect(\"poison\", {rounds}); 1")).failure(),
            &["cannot last", "damage.rhai:2"],
        );
    }
}

#[test]
fn healing_stops_at_the_maximum_and_does_not_raise_the_dead() {
    let project = Project::new().effect("flood", "fn on_struck(unit, hit) { unit.heal(1e300); }\nfn on_faint(unit, hit) { unit.hp = 5; this.remove(); unit.revive(1e300); }");
    let units = |blow| [unit("A", 9.0, blow, 2, ""), unit("B", 8.0, 1.0, 1, "effects: [flood]")];
    let project = project.rounds(1, &units(3.0));
    assert_eq!(project.play().numbers("heal", "B", "hp"), [8.0]);
    let log = project.rounds(1, &units(8.0)).play();
    assert_eq!((log.of("heal").count(), &log.of("revive").next().unwrap()["hp"]), (0, &json!(8.0)));
}

#[test]
fn a_fainted_unit_is_never_sent_in() {
    let project = Project::new().effect(
        "clumsy",
        "fn on_turn_start(unit) { let next = unit.reserves[0]; next.hurt(9); let swapped = unit.swap(next); say(swapped); unit.hurt(9); }",
    );
    let bench = team(
        "Bench",
        1,
        &[unit("X", 1.0, 1.0, 9, "effects: [clumsy]"), unit("Y", 1.0, 1.0, 9, ""), unit("Z", 1.0, 1.0, 9, "")],
    );
    let log = project.battle(&format!("teams: [{bench}, {}]", team("Foe", 1, &[unit("A", 9.0, 1.0, 1, "")]))).play();
    assert_eq!(log.story(&["faint", "say", "enter"]), "faint(Y) false faint(X) enter(Z) faint(Z)");
}

#[test]
fn a_missing_mod_is_an_error_or_shows_in_the_result() {
    let error = Project::empty()
        .file("fight.ron", "Battle(rules: [monsters,\nabsent], units: [(from: Ashwing), (from: Mossling)])")
        .refusal();
    assert_mentions(&error, &["unknown pack `absent`", "fight.ron:2"]);
    let [plain, modded] = [Project::new(), Project::new().with_mod("lucky")].map(|project| project.simulate(1));
    assert!(
        plain.rules_hash != modded.rules_hash
            && plain.packs == ["monsters", "test"]
            && modded.packs == ["monsters", "test", "lucky"]
    );
}

#[test]
fn the_order_in_which_files_were_written_changes_nothing() {
    let names: Vec<String> = (0..12).map(|n| format!("e{n}")).collect();
    let play = |written: &mut dyn Iterator<Item = &String>| {
        let write = |project: Project, name: &String| {
            project.effect(name, &format!("fn on_hit(unit, hit) {{ say(\"{name}\"); unit.hurt(uniform(0, 1)); }}"))
        };
        written
            .fold(Project::new(), write)
            .rounds(
                1,
                &[unit("A", 99.0, 1.0, 2, &format!("effects: [{}]", names.join(", "))), unit("B", 9.0, 1.0, 1, "")],
            )
            .play()
    };
    let log = play(&mut names.iter());
    // As listed in the scenario, and not as the names sort.
    assert_eq!(log.story(&["say"]), names.join(" "));
    assert_eq!(log, play(&mut names.iter().rev()));
}
