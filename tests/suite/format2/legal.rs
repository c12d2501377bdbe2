//! What a unit may do, and to whom.

use super::game::{game, game_with};
use crate::project::{Project, assert_mentions, unit};

/// A has 5 mana, a bolt of 4 for 2 mana, and a jab of 1.
fn mage() -> Project {
    game_with("move_stats: {cost: (default: 0)}", "mp: (default: 5)")
        .rule("moves.csv", "name,power,cost\nbolt,4,2\njab,1,0")
        .damage("move.power")
        .formulas(
            "fn can_use(unit, move) { move.cost <= unit.mp }
             fn use_move(user, target, move) { user.mp -= move.cost; previous::use_move(user, target, move); }",
        )
}

#[test]
fn a_unit_uses_its_first_usable_move_and_pays_in_one_place() {
    let project = mage().duel(3, "moves: [bolt, jab]", "hp: 20");
    assert_eq!(project.play_compiled().hp("B"), [16.0, 12.0, 11.0]);
    assert_eq!(project.told(&["stat"]), "A.mp=3 A.mp=1");
}

#[test]
fn with_no_usable_move_it_passes() {
    let log = mage().duel(3, "moves: [bolt]", "hp: 20").play_compiled();
    assert_eq!(log.story(&["round", "pass"]), "| | | pass(A)");
    assert_eq!(log.of("pass").next().unwrap()["has_no_move"], true);
}

#[test]
fn the_formula_and_every_effect_must_agree() {
    let project = mage().effect("silence", "fn can_use(unit, move) { move.cost == 0 }").duel(
        2,
        "moves: [bolt, jab], effects: [(name: silence, rounds: 1)]",
        "hp: 20",
    );
    assert_eq!(project.play_compiled().hp("B"), [19.0, 15.0]);
}

#[test]
fn a_forbidden_choice_is_an_error_at_its_line() {
    let project =
        mage().rule("ai.rhai", "\n\nfn choose_move(unit) { unit.moves[0] }").duel(3, "moves: [bolt, jab]", "hp: 20");
    assert_mentions(&project.failure(), &["ai.rhai:3", "bolt, which `can_use` forbids", "round 3"]);
    let fixed = mage().duel(3, "moves: [bolt, jab], plays: [bolt, bolt,\nbolt]", "hp: 20");
    assert_mentions(&fixed.failure(), &["fight.ron:2", "A cannot use bolt now"]);
}

#[test]
fn each_kind_of_target_gives_its_own_units() {
    let project = game("")
        .rule("moves.csv", "name,target\nfoe,Enemy\nfriend,Ally\nme,User\nraise,Fallen\ntag,Reserve")
        .effect(
            "lister",
            "fn on_turn_start(unit) { for move in unit.moves { say(`${targets(unit, move).map(|it| it.name)}`); } }
             fn on_enter(unit) { unit.reserves[1].hurt(99); }",
        )
        .teams(
            1,
            "active: 2, units: [(name: P), (name: A, moves: [foe, friend, me, raise, tag], effects: [lister]), (name: R), (name: F)]",
            "units: [(name: B)]",
        );
    assert_eq!(project.told(&["say"]), r#"["B"] ["P", "A"] ["A"] ["F"] ["R"]"#);
}

#[test]
fn a_move_on_oneself_is_played_with_no_enemy_on_the_field() {
    let project = game("")
        .rule("moves.csv", "name,target\nhit,Enemy\nrest,User")
        .on_use("rest", "say(`${target.name} rests`);")
        .teams(
            1,
            "units: [(name: P, atk: 10), (name: A, moves: [hit, rest])]",
            "active: 1, units: [(name: B), (name: C)]",
        );
    assert_eq!(project.told(&["say", "pass"]), "A rests");
}

#[test]
fn targets_can_be_narrowed_over_a_pack_of_format_1() {
    let taunt = r#"fn targets(unit, move) {
        let all = previous::targets(unit, move);
        let taunting = all.filter(|it| it.has_effect("taunt"));
        if taunting.is_empty() { all } else { taunting }
    }"#;
    let blue = [unit("B", 9.0, 1.0, 1, ""), unit("C", 2.0, 1.0, 1, "effects: [taunt]")].join(", ");
    let project = Project::new().pack("test", "format: 2").effect("taunt", "").formulas(taunt);
    let project = project.teams(2, &format!("units: [{}]", unit("A", 9.0, 2.0, 2, "")), &format!("units: [{blue}]"));
    assert_eq!(project.told(&["damage"]), "A>C:2 B>A:1 A>B:2 B>A:1");
    let stubborn = project.rule("ai.rhai", "fn choose_target(unit, move) { unit.enemies[0] }");
    assert_mentions(&stubborn.failure(), &["ai.rhai:1", "B, who is not among the targets of attack"]);
}

#[test]
fn a_choice_from_the_rounds_start_is_lost_if_it_can_no_longer_be_paid_for() {
    let project = game("choose_at: RoundStart, team_stats: {potions: (default: 0)}")
        .rule("moves.csv", "name,target\ndrink,User")
        .on_use("drink", "user.team.potions -= 1; say(`${user.name} sees ${user.allies[0].chosen_move?.name}`);")
        .formulas(r#"fn can_use(unit, move) { move.name != "drink" || unit.team.potions > 0 }"#)
        .teams(1, "potions: 1, units: [(name: A, moves: [drink]), (name: P, moves: [drink])]", "units: [(name: B)]");
    assert_eq!(project.told(&["say", "pass"]), "A sees drink pass(P)");
}

#[test]
fn moves_are_learnt_and_forgotten() {
    let project = game("")
        .rule("moves.csv", "name,power\nstudy,0\nblast,7")
        .on_use("study", r#"let blast = user.learn("blast"); blast.power += 1; user.forget("study"); say(`${user.move("study") == ()}`);"#)
        .damage("move.power")
        .effect("echo", "fn on_turn_end(unit) { say(unit.last_move.name); }")
        .duel(2, "moves: [study], effects: [echo]", "");
    assert_eq!(project.told(&["say"]), "true study blast");
    assert_eq!(project.play().hp("B"), [2.0]);
}
