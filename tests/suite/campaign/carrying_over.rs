//! What the party keeps from one fight to the next, and what it does not.

use super::{HERO, RAT, dungeon};
use crate::project::{Project, assert_mentions};

/// Says something as each fight begins.
fn reporter(project: Project, what: &str) -> Project {
    project.effect("report", &format!("fn on_enter(unit) {{ say(`{what}`); }}"))
}

#[test]
fn wounds_stats_moves_and_potions_carry_over_and_setup_runs_once() {
    let project = reporter(dungeon(""), "${unit.hp} ${unit.mp} ${unit.moves[0].uses} ${unit.team.potions};")
        .formulas("fn setup(unit) { unit.mp += 10; }")
        .on_use("zap", "user.mp -= 1; move.uses += 1; user.team.potions -= 1; user.strike(target, move);")
        .rule("moves.ron", "{\"zap\": ()}")
        .campaign("", &format!("potions: 9, units: [({HERO}, moves: [zap], effects: [report])]"), &[RAT; 3]);
    assert_eq!(project.told(&["say"]), "20.0 10.0 0.0 9.0; 17.0 8.0 2.0 7.0; 14.0 6.0 4.0 5.0;");
}

#[test]
fn the_fallen_stay_fallen_unless_rest_revives_them() {
    let party = format!("units: [(name: B, hp: 3, atk: 0, effects: [report]), ({HERO})]");
    let project = reporter(dungeon(""), "in").campaign("", &party, &[RAT; 2]);
    assert_eq!(
        project.play_compiled().hp("A"),
        [17.0],
        "B takes the first rat's blow, and is not there for the second"
    );
    assert_eq!(project.told(&["say"]), "in");

    let project = project.formulas("fn rest(unit) { say(unit.name); unit.revive(2); }");
    assert_eq!(project.play_compiled().hp("B"), [0.0, 0.0]);
    assert_eq!(project.told(&["say", "revive"]), "in B revive(B) A in", "it enters once, and no rest follows the last");
}

#[test]
fn rest_heals_and_what_it_adds_lasts_for_one_fight() {
    let project = dungeon("")
        .effect("fed", "const ADD_STATS = #{ mp: 1 };")
        .formulas("fn rest(unit) { if unit.heal(2) > 0 && unit.hp == 19 { unit.add_effect(\"fed\"); } }")
        .rats("", 3);
    assert_eq!(project.play_compiled().hp("A"), [17.0, 16.0, 15.0]);
    assert_eq!(project.told(&["heal", "effect", "effect_end"]), "A+2 effect(A, fed) effect_end(A, fed) A+2");
}

#[test]
fn a_rest_that_kills_the_party_loses_the_next_fight() {
    for faints in ["", "faints: AfterAction"] {
        let project = dungeon(faints).formulas("fn rest(unit) { unit.hurt(99); }").rats("", 3);
        let log = project.play_compiled();
        assert_eq!((&log.end()["winner"], &log.end()["turns"]), (&"Fight 2".into(), &3.into()));
        let fights: Vec<_> = project.simulate(2).fights.iter().map(|fight| [fight.reached, fight.won]).collect();
        assert_eq!(fights, [[2, 2], [2, 0], [0, 0]]);
    }
}

#[test]
fn an_error_says_which_fight_or_rest_it_is_in() {
    let project = dungeon("").formulas("fn rest(unit) {\nunit.heal(unit.mp - 1); }").rats("", 2);
    assert_mentions(&project.failure(), &["formulas.rhai:2", "during the rest after the fight `Fight 1`, with A"]);
    let project = project.formulas("").damage("if attacker.hp < 15 && attacker.spd > 0 { -1.0 } else { attacker.atk }");
    assert_mentions(&project.failure(), &["in round 2, turn 3 of the fight `Fight 2`"]);
}

/// The first rat puts an effect on the hero, its team and the battle as it enters.
fn cursed(curse: &str, hero: &str) -> Project {
    let add = "unit.enemies[0].add_effect(\"curse\"); unit.enemies[0].team.add_effect(\"curse\"); battle.add_effect(\"curse\");";
    let has =
        "${unit.has_effect(\"curse\")} ${unit.team.has_effect(\"curse\")} ${battle.has_effect(\"curse\")} ${unit.mp};";
    dungeon("")
        .effect("curse", curse)
        .effect("witch", &format!("fn on_enter(unit) {{ {add} }}"))
        .effect("report", &format!("fn on_enter(unit) {{ if unit.hp < 20 {{ say(`{has}`); }} }}"))
        .campaign(
            "",
            &format!("units: [({HERO}, effects: [report, {hero}])]"),
            &["(units: [(from: Rat, effects: [witch])])", RAT],
        )
}

#[test]
fn effects_leave_with_the_fight_unless_they_persist() {
    let adds = "const ADD_STATS = #{ mp: 2 };";
    assert_eq!(cursed(adds, "").told(&["say"]), "false false false 0.0;");
    assert_eq!(cursed(&format!("const PERSISTS = true; {adds}"), "").told(&["say"]), "true true true 6.0;");
}

#[test]
fn an_effect_that_leaves_undoes_itself_and_cannot_renew_itself() {
    let undoes = "fn on_added(unit) { unit.mp += 1; } fn on_removed(unit) { unit.mp -= 1; }";
    assert_eq!(cursed(undoes, "").told(&["say"]), "false false false 0.0;");
    let renews = "fn on_removed(unit) { unit.add_effect(\"curse\"); battle.win(unit.team); }";
    let log = cursed(renews, "").play_compiled();
    assert_eq!((log.story(&["say"]), log.hp("A")), ("false false false 0.0;".into(), vec![17.0, 14.0]));
}

#[test]
fn a_starting_effect_stays_but_not_once_it_has_run_out_and_come_again() {
    assert_eq!(cursed("", "curse").told(&["say"]), "true false false 0.0;");
    let project = dungeon("")
        .effect("ward", "")
        .effect("late", "fn on_round_start(unit) { if battle.round == 2 { unit.enemies[0].add_effect(\"ward\"); } }");
    let fights = ["(units: [(from: Rat, effects: [late])])", RAT];
    let project = project.campaign("", &format!("units: [({HERO}, effects: [(name: ward, rounds: 1)])]"), &fights);
    let story = project.told(&["effect_end", "rest"]);
    assert_eq!(story, "effect_end(A, ward) rest(battle) effect_end(A, ward)");
}

#[test]
fn a_duration_goes_on_counting_in_the_next_fight() {
    let project = dungeon("").effect("ward", "").rats("effects: [(name: ward, rounds: 2)]", 3);
    assert_eq!(
        project.told(&["round", "effect_end", "rest"]),
        "| | rest(battle) | effect_end(A, ward) | rest(battle) | |"
    );
}

#[test]
fn what_the_partys_setup_adds_stays_and_what_a_foes_adds_does_not() {
    let setup =
        "fn setup(unit) { if unit.spd > 0 { unit.add_effect(\"gift\"); } else { battle.add_effect(\"fog\"); } }";
    let project = dungeon("").effect("gift", "").effect("fog", "").formulas(setup).rats("", 2);
    let expected = "effect(A, gift) effect(battle, fog) effect_end(battle, fog) effect(battle, fog)";
    assert_eq!(project.told(&["effect", "effect_end"]), expected);
}

#[test]
fn the_scenarios_effects_cover_every_fight_and_come_after_each_setup() {
    let project = dungeon("")
        .effect("rage", "const ADD_STATS = #{ atk: 1, max_hp: 1 };")
        .formulas("fn setup(unit) { if unit.spd == 0 { unit.atk *= 2; } }")
        .campaign("effects: [rage],", &format!("units: [({HERO})]"), &[RAT; 2]);
    let log = project.play_compiled();
    assert_eq!((log.hp("A"), log.hp("Rat 1"), log.hp("Rat 2")), (vec![14.0, 7.0], vec![5.0, 0.0], vec![5.0, 0.0]));
}

#[test]
fn summons_leave_and_stats_let_go_of_whoever_has() {
    let enter =
        "say(`${unit.party.len()} ${unit.fallen.len()} ${unit.rival == ()};`); unit.rival = unit.summon(\"Imp\");";
    let project = dungeon("")
        .effect("caller", &format!("fn on_enter(unit) {{ {enter} }}"))
        .formulas("fn rest(unit) { let imp = unit.summon(\"Imp\"); say(`${imp == ()};`); }")
        .campaign("", &format!("units: [({HERO}, effects: [caller])]"), &[RAT, "(units: [(from: Imp)])"]);
    let expected = "1 0 true; summon(Imp 2) true; 1 0 true; summon(Imp 3)";
    assert_eq!(project.told(&["say", "summon"]), expected, "the second fight has taken the name Imp");
    let summary = project.simulate(3);
    let imps = summary.units.iter().find(|unit| unit.summoned.is_some()).unwrap();
    assert_eq!((imps.summoned, imps.hp_left.as_ref().unwrap().mean), (Some(2.0), 4.0));
}

#[test]
fn a_source_that_has_left_can_be_read_but_not_touched() {
    let touch = "let s = this.source; if battle.round == 1 && unit.hp < 17 { s.add_effect(\"curse\"); s.max_hp = 3; \
        let done = [s.heal(1) > 0, s.hurt(1) > 0, s.revive(1), s.summon(\"Imp\") != ()].contains(true); \
        say(`${s.name} ${s.atk} ${s.hp} ${s.on_field} ${s.allies.len()} ${s.position} ${done}`); }";
    let project = dungeon("")
        .effect("curse", &format!("const PERSISTS = true; fn on_round_end(unit) {{ {touch} }}"))
        .effect("witch", "fn on_hit(unit, hit) { hit.target.add_effect(\"curse\"); }")
        .campaign("", &format!("units: [({HERO})]"), &["(units: [(from: Rat, effects: [witch])])", RAT]);
    assert_eq!(project.told(&["say"]), "Rat 1 3.0 0.0 false 0 0 false");
}

#[test]
fn a_pack_of_format_1_keeps_its_own_rest_and_persists() {
    let hero = "(name: A, hp: 20, atk: 10, def: 0, spd: 9)";
    let rat = "(units: [(name: Rat, hp: 10, atk: 6, def: 0, spd: 1, effects: [witch])])";
    let project = Project::new()
        .rule("own.rhai", "fn rest(unit) { unit.heal(9) } fn setup(unit) { if unit.spd > 99 { rest(unit); } }")
        .effect("curse", "const PERSISTS = true; fn can_act(unit) { PERSISTS }")
        .effect("witch", "fn on_hit(unit, hit) { hit.target.add_effect(\"curse\"); }")
        .campaign("", &format!("units: [{hero}]"), &[rat; 2]);
    assert_eq!(project.play_compiled().hp("A"), [17.0, 14.0]);
    assert_eq!(project.told(&["effect_end"]), "effect_end(A, curse)");
    assert_eq!(project.set("teams.Fight 2.units.atk=2").play().hp("A"), [17.0, 16.0]);
}
