//! Games in which a player who peeked would win every time.

use super::{assert_close, game};
use crate::project::Project;

/// The hider chooses first, by the dice. The seeker wins by making the same choice, and has one try.
fn hide_and_seek(hider: &str, formulas: &str) -> Project {
    let rules = format!(
        r#"fn use_move(user, target, move) {{
            user.note = move.power;
            if user.name == "Seeker" {{ battle.win(if user.note == target.note {{ user.team }} else {{ target.team }}); }}
        }}
        {formulas}"#
    );
    let moves = "moves: [left, middle, right]";
    game("choose_at: RoundStart,", "{left: (power: 1), middle: (power: 2), right: (power: 3)}", &rules)
        .battle(&format!("units: [(name: Hider, hp: 1, {moves}, {hider}), (name: Seeker, hp: 1, {moves})]"))
}

const BY_THE_DICE: &str = "fn choose_move(unit) { pick(unit.moves) }";

/// Of 90 trials, 30 are expected, give or take 4.5.
#[track_caller]
fn assert_guesses(project: Project) {
    let wins = project.played_by("Seeker=search:9").wins(1, 90);
    assert!((15..=45).contains(&wins), "{wins} of 90");
}

#[test]
fn a_script_that_peeks_does_win_every_time() {
    let peeks = r#"fn choose_move(unit) {
        if unit.name == "Seeker" { unit.move(unit.enemies[0].chosen_move.name) } else { pick(unit.moves) }
    }"#;
    assert_eq!(hide_and_seek("", peeks).wins(1, 30), 30);
    assert_guesses(hide_and_seek("", peeks));
    assert_close(hide_and_seek("", peeks).played_by("Seeker=optimal").chance(1), 1.0 / 3.0);
}

#[test]
fn a_choice_is_hidden_whoever_makes_it() {
    assert_guesses(hide_and_seek("", "").played_by("Hider=random"));
    assert_guesses(hide_and_seek("", BY_THE_DICE).played_by("Hider=search:1"));
    // The same choice in each trial, and the seeker's differ.
    assert_guesses(hide_and_seek("plays: [right]", BY_THE_DICE));
    let leaves_a_trace = "fn choose_move(unit) { let move = pick(unit.moves); unit.note = move.power; move }";
    assert_guesses(hide_and_seek("", leaves_a_trace));
    assert_close(hide_and_seek("", leaves_a_trace).played_by("Seeker=optimal").chance(1), 1.0 / 3.0);
}

#[test]
fn a_habit_is_no_secret() {
    let habit = "fn choose_move(unit) { unit.moves[if unit.name == \"Hider\" && chance(0.8) { 2 } else { 0 }] }";
    assert_close(hide_and_seek("", habit).played_by("Seeker=optimal").chance(1), 0.8);
    assert!(hide_and_seek("", habit).played_by("Seeker=search:60").wins(1, 30) >= 18);
}

#[test]
fn the_dice_to_come_are_unknown_even_if_the_scenario_fixes_them() {
    let calls = |dice: &str| {
        let rules = "fn use_move(user, target, move) { battle.win(if roll(1, 3) == move.power { user.team } else { target.team }); }";
        let units = "(name: Seeker, hp: 1, moves: [one, two, three]), (name: B, hp: 1)";
        let project = game("", "{one: (power: 1), two: (power: 2), three: (power: 3)}", rules);
        project.battle(&format!("{dice} units: [{units}]")).played_by("Seeker=search:30").wins(0, 90)
    };
    for dice in ["", "dice: [3],"] {
        assert!((1..=45).contains(&calls(dice)), "{dice}");
    }
}

#[test]
fn a_replacement_in_mid_round_does_not_see_the_blow_to_come() {
    // The runner swaps out first. The hider's move then spares only the reserve of its own number.
    let rules = r#"
        fn choose_move(unit) { pick(unit.moves) }
        fn use_move(user, target, move) {
            if move.name == "run" { user.swap_out(); } else { battle.win(if target.note == move.power { target.team } else { user.team }); }
        }"#;
    let reserves = [1, 2, 3].map(|note| format!("(name: R{note}, hp: 1, note: {note}, moves: [run])")).join(", ");
    let project = || {
        game(
            "choose_at: RoundStart, active: 1,",
            "{run: (priority: 1), a: (power: 1), b: (power: 2), c: (power: 3)}",
            rules,
        )
        .battle(&format!(
            "teams: [(name: Hider, units: [(name: H, hp: 1, moves: [a, b, c])]),
                    (name: Seeker, units: [(name: Runner, hp: 1, moves: [run]), {reserves}])]"
        ))
    };
    assert_guesses(project());
    assert_close(project().played_by("Seeker=optimal").chance(1), 1.0 / 3.0);
}
