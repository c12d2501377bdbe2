//! Replacement, faints in waves, summons, and other ways to win.

use super::game::game;
use crate::project::{Project, assert_mentions};

const BLUE: &str = "active: 1, units: [(name: B, hp: 1), (name: C, hp: 1, effects: [frail]), (name: D, hp: 30)]";

fn bench(manifest: &str) -> Project {
    let red = "units: [(name: A, spd: 2), (name: P, spd: 1)]";
    game(manifest).effect("frail", "fn on_enter(unit) { unit.hurt(1); }").teams(2, red, BLUE)
}

#[test]
fn reserves_come_in_when_the_setting_says_and_one_that_falls_on_entry_is_replaced() {
    let story = |when: &str| bench(&format!("replace: {when}")).told(&["round", "turn", "enter"]);
    assert_eq!(story("AtOnce"), "| A enter(C) enter(D) P | A P D");
    assert_eq!(story("RoundEnd"), "| A P enter(C) enter(D) | A P D");
    assert_eq!(story("RoundStart"), "| A P | enter(C) enter(D) A P D");
}

#[test]
fn a_formula_or_the_scenario_chooses_the_replacement() {
    let sturdy = bench("").formulas("fn choose_replacement(team) { team.reserves.max_by(|it| it.hp) }");
    assert_eq!(sturdy.told(&["enter"]), "enter(D)");
    let fixed = sturdy.teams(2, "units: [(name: A)]", &format!("replacements: [C], {BLUE}"));
    assert_eq!(fixed.told(&["enter"]), "enter(C) enter(D)");
    let wrong = bench("").formulas("fn choose_replacement(team) { team.fallen[0] }");
    assert_mentions(&wrong.failure(), &["formulas.rhai:1", "B, who is not among the reserves of Blue"]);
}

#[test]
fn all_are_placed_before_any_enters_and_a_formula_orders_them() {
    let project = game("replace: RoundEnd")
        .effect("doom", "fn on_round_end(unit) { unit.hurt(99); }")
        .effect("greet", "fn on_enter(unit) { say(`${unit.name} meets ${unit.enemies[0].name}`); }")
        .teams(
            1,
            "active: 1, units: [(name: A, effects: [doom]), (name: R, effects: [greet])]",
            "active: 1, units: [(name: B, effects: [doom]), (name: C, spd: 5, effects: [greet])]",
        );
    assert_eq!(project.told(&["say"]), "R meets C C meets R");
    let by_speed =
        project.formulas("fn enter_wave(units) { previous::enter_wave(units.order(|a, b| a.spd > b.spd)); }");
    assert_eq!(by_speed.told(&["say"]), "C meets R R meets C");
}

#[test]
fn on_exit_runs_for_a_unit_that_leaves_alive() {
    let project = game("")
        .effect("mend", "fn on_exit(unit) { unit.heal(3); say(`${unit.on_field}`); }")
        .on_use("retreat", "user.swap_out();")
        .teams(2, "active: 1, units: [(name: A, start_hp: 5, moves: [retreat], effects: [mend]), (name: R, hp: 1, effects: [mend])]", "units: [(name: B)]");
    assert_eq!(project.told(&["heal", "say", "enter", "faint"]), "A+3 true enter(R) faint(R) enter(A)");
}

fn trading() -> Project {
    game("faints: AfterAction").formulas(
        "fn use_move(user, target, move) { user.strike(target, move); target.strike(user, target.moves[0]); }",
    )
}

#[test]
fn a_unit_at_no_hp_strikes_back_and_both_fall() {
    let log = trading().duel(1, "atk: 10", "atk: 10").play_compiled();
    assert_eq!(
        (log.story(&["damage", "faint"]).as_str(), &log.end()["outcome"]),
        ("A>B:10 B>A:10 faint(A) faint(B)", &"draw".into())
    );
}

#[test]
fn faints_that_a_wave_causes_form_the_next() {
    let project = trading()
        .effect("bomb", "fn on_faint(unit, hit) { say(`${unit.name}@${unit.position} sees ${battle.units.len()}`); for it in battle.units { it.hurt(3); } }")
        .teams(
            1,
            "units: [(name: A, atk: 10, effects: [bomb]), (name: P, hp: 3, effects: [bomb]), (name: Q, hp: 99)]",
            "units: [(name: B, atk: 10, effects: [bomb]), (name: C, hp: 9)]",
        );
    // P is at 0 HP from the first bomb on, and keeps its place until both have gone off.
    assert_eq!(project.told(&["faint", "say"]), "faint(A) faint(B) A@0 sees 3 B@0 sees 3 faint(P) P@0 sees 2 faint(C)");
    let backwards = project.rule(
        "waves.rhai",
        "fn faint_wave(units) { let order = units; order.reverse(); previous::faint_wave(order); }",
    );
    assert_eq!(backwards.told(&["say"]), "B@0 sees 3 A@0 sees 3 P@0 sees 2");
}

fn necromancy(call: &str) -> Project {
    game("")
        .rule("units.ron", "{Bones: (hp: 2, atk: 3, effects: [rattle]), Ghost: (hp: 1)}")
        .effect("rattle", "fn on_enter(unit) { say(`${unit.party.map(|it| it.name)}`); }")
        .on_use("raise", call)
}

#[test]
fn summons_stand_after_their_summoner_in_order_and_act_from_the_next_round() {
    let project = necromancy(r#"user.summon("Bones");"#).teams(
        3,
        "active: 4, units: [(name: A, moves: [raise]), (name: P, atk: 0)]",
        "units: [(name: B, hp: 99, atk: 0)]",
    );
    let log = project.play_compiled();
    assert_eq!(log.story(&["say"]), r#"["A", "Bones", "P"] ["A", "Bones", "Bones 2", "P"]"#);
    assert_eq!(log.turns(), "A P B | A Bones P B | A Bones Bones 2 P B");
    let summary = project.simulate(5);
    let bones = &summary.units[3];
    assert_eq!((summary.units.len(), bones.name.as_str(), bones.team.as_str()), (4, "Bones", "Red"));
    assert_eq!((bones.summoned, bones.damage_per_battle.mean, bones.survival.distribution.mean), (Some(2.0), 9.0, 1.0));
}

#[test]
fn a_summon_is_set_up_under_its_teams_effects_and_may_be_placed_or_be_a_copy() {
    let project = necromancy(r#"let imp = user.summon("Ghost", 0); user.summon_copy(user); say(`${imp.name} ${imp.atk} ${imp.hp} ${imp.position}`);"#)
        .formulas("fn setup(unit) { unit.atk *= 2; unit.hp += 1; }")
        .effect("banner", "const ADD_STATS = #{ atk: 5, max_hp: 10 };")
        .teams(1, "effects: [banner], units: [(name: A, moves: [raise], start_hp: 4)]", "units: [(name: B, atk: 0)]");
    let log = project.play_compiled();
    assert_eq!(log.story(&["summon", "say"]), "summon(Ghost) summon(A 2) Ghost 7.0 12.0 0");
    assert_eq!(log.of("summon").map(|event| &event["position"]).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn a_fainted_unit_summons_in_its_place_and_keeps_its_team_alive() {
    let project = necromancy("")
        .effect("split", r#"fn on_faint(unit, hit) { unit.summon("Bones"); unit.summon("Ghost"); let third = unit.summon("Ghost"); say(`${third == ()}`); }"#)
        .teams(1, "units: [(name: A, atk: 10, spd: 1)]", "active: 2, units: [(name: B, effects: [split])]");
    let log = project.play_compiled();
    assert_eq!(
        (log.story(&["summon", "say"]).as_str(), &log.end()["outcome"]),
        (r#"summon(Bones) ["Bones"] summon(Ghost) true"#, &"timeout".into())
    );
}

#[test]
fn a_summoner_that_never_stops_meets_the_limit_and_one_that_ticks_only_doubles() {
    let endless = necromancy(r#"for i in 0..5000 { user.summon("Ghost"); }"#).duel(2, "moves: [raise]", "hp: 1e6");
    let error = crate::project::simulate(&endless.load(Default::default()).unwrap(), 1, 1).unwrap_err();
    assert_mentions(&error.to_string(), &["raise.rhai:1", "at most 10,000 units"]);
    let slimes = game("")
        .rule("units.ron", "{Slime: (atk: 0, effects: [divide])}")
        .effect("divide", r#"fn on_round_end(unit) { unit.summon(unit.template); }"#)
        .rounds(3, &["(from: Slime)".into(), "(name: B, atk: 0)".into()]);
    assert_eq!(slimes.play_compiled().of("summon").count(), 7);
}

#[test]
fn odds_follow_summons() {
    // A raises Bones half of the time in each of two rounds. Only one from the first round strikes.
    let project = necromancy(r#"if chance(0.5) { user.summon("Bones"); }"#).duel(2, "moves: [raise]", "hp: 3, atk: 0");
    let odds = project.on_both(|scenario| scenario.odds().unwrap());
    assert_eq!((odds.teams[0].probability, odds.timeout, odds.units[2].summoned), (0.5, 0.5, Some(1.0)));
}

#[test]
fn the_first_declared_win_outranks_an_elimination() {
    let project = game("")
        .effect("martyr", "fn on_faint(unit, hit) { battle.win(unit.team); battle.win(hit.attacker.team); }")
        .duel(5, "atk: 10", "effects: [martyr]");
    assert_eq!(project.play_compiled().end()["winner"], "B");
    let survival =
        game("").formulas("fn round_end() { if battle.round == 3 { battle.win(battle.teams[1]); } }").duel(9, "", "");
    let summary = survival.simulate(3);
    assert_eq!((summary.teams[1].wins, summary.rounds.mean), (3, 3.0));
}

#[test]
fn a_unit_that_a_starting_effect_summons_enters_with_the_rest() {
    let project = game("")
        .rule("units.ron", "{Imp: ()}")
        .effect("caller", "fn on_added(unit) { unit.summon(\"Imp\"); }")
        .effect("gate", "fn on_enter(unit) { say(unit.name); }")
        .teams(1, "effects: [gate], units: [(name: A, effects: [caller])]", "units: [(name: B)]");
    assert_eq!(project.told(&["say"]), "A Imp");
}
