//! Order, reserves, endings and HP, each against values worked out by hand.

use serde_json::json;

use crate::project::{Project, assert_mentions, team, unit};

fn teams(max_rounds: u32, teams: &[String]) -> Project {
    Project::new().battle(&format!("max_rounds: {max_rounds}, teams: [{}]", teams.join(", ")))
}

#[test]
fn the_fastest_acts_first_and_a_tie_goes_to_the_first_listed() {
    let units = [("A", 1), ("B", 5), ("C", 5), ("D", 9)].map(|(name, spd)| unit(name, 99.0, 1.0, spd, ""));
    assert_eq!(Project::new().rounds(2, &units).play().turns(), "D B C A | D B C A");
}

#[test]
fn the_order_holds_for_the_round_and_changes_in_the_next() {
    let project = Project::new()
        .effect("slowing", "fn on_hit(unit, hit) { for enemy in unit.enemies { enemy.spd = 10 - enemy.spd; } }");
    let units =
        [unit("A", 99.0, 1.0, 9, "effects: [slowing]"), unit("B", 99.0, 1.0, 6, ""), unit("C", 99.0, 1.0, 3, "")];
    assert_eq!(project.rounds(3, &units).play_compiled().turns(), "A B C | A C B | A B C");
}

#[test]
fn a_fainted_unit_neither_acts_nor_is_attacked() {
    let units = [unit("A", 9.0, 5.0, 3, ""), unit("B", 5.0, 5.0, 2, ""), unit("C", 9.0, 1.0, 1, "")];
    let log = Project::new().units(&units).play();
    assert_eq!(log.story(&["round", "damage", "faint"]), "| A>B:5 faint(B) C>A:1 | A>C:5 C>A:1 | A>C:5 faint(C)");
    assert_eq!(log.end()["turns"], 5);
}

#[test]
fn reserves_come_in_at_the_next_round_in_listed_order() {
    let relay = team("Relay", 1, &["X", "Y", "Z"].map(|name| unit(name, 1.0, 1.0, 9, "")));
    let pair = team("Pair", 2, &[unit("A", 9.0, 1.0, 2, ""), unit("B", 9.0, 1.0, 1, "")]);
    let log = teams(9, &[relay, pair]).play();
    assert_eq!(
        log.story(&["round", "turn", "enter", "pass"]),
        "| X A B pass(B) | enter(Y) Y A B pass(B) | enter(Z) Z A"
    );
    assert_eq!(*log.end(), json!({"event": "end", "outcome": "win", "winner": "Pair", "rounds": 3, "turns": 8}));
}

#[test]
fn poison_does_not_tick_after_a_winning_blow() {
    let log = Project::new()
        .units(&[unit("A", 8.0, 5.0, 2, "start_hp: 1, effects: [poison]"), unit("B", 5.0, 1.0, 1, "")])
        .play();
    assert_eq!(log.story(&["damage"]), "A>B:5");
    assert_eq!(log.end()["winner"], "A");
}

#[test]
fn the_whole_round_end_runs_before_the_battle_is_judged() {
    let units = ["A", "B"].map(|name| unit(name, 8.0, 1.0, 1, "effects: [poison]"));
    // Each loses 1 to a strike and 1 to poison every round.
    let log = Project::new().units(&units).play();
    assert_eq!(*log.end(), json!({"event": "end", "outcome": "draw", "winner": null, "rounds": 4, "turns": 8}));
}

#[test]
fn a_timeout_is_not_a_draw_and_a_win_in_the_last_round_stands() {
    let units = [unit("A", 9.0, 1.0, 2, ""), unit("B", 3.0, 1.0, 1, "")];
    let log = Project::new().rounds(2, &units).play();
    assert_eq!(*log.end(), json!({"event": "end", "outcome": "timeout", "winner": null, "rounds": 2, "turns": 4}));
    assert_eq!(Project::new().rounds(3, &units).play().end()["outcome"], "win");
}

#[test]
fn ten_hits_of_a_tenth_fell_a_unit_with_one_hp() {
    let log = Project::new().damage("0.1").units(&[unit("A", 9.0, 1.0, 2, ""), unit("B", 1.0, 1.0, 1, "")]).play();
    assert_eq!(log.hp("B"), [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0]);
}

#[test]
fn hp_rounds_halves_away_from_zero() {
    // 19.875, 18.995 and 17.325 are all halves, though only the first is one as a float.
    for (decimals, blow, left) in [
        (2, "0.125", 19.88),
        (2, "1.005", 19.0),
        (2, "2.675", 17.33),
        (2, "0.126", 19.87),
        (0, "2.5", 18.0),
        (0, "0.4", 20.0),
    ] {
        let log = Project::new()
            .pack("test", &format!("hp_decimals: {decimals}"))
            .damage(blow)
            .set("units.A.spd=99")
            .rounds(1, &[unit("A", 20.0, 1.0, 1, ""), unit("B", 20.0, 1.0, 1, "")])
            .play();
        assert_eq!(log.hp("B"), [left], "{blow}");
        assert_eq!(log.numbers("damage", "B", "amount"), [blow.parse::<f64>().unwrap()]);
    }
}

#[test]
fn setup_derives_hp_under_either_name() {
    for name in ["hp", "max_hp"] {
        let project = Project::new()
            .rule("setup.rhai", format!("fn setup(unit) {{ unit.{name} = unit.hp + unit.def; unit.atk += 2; }}"));
        let log = project.play_compiled();
        assert_eq!(log.0[0]["units"][1]["max_hp"], 24.0);
        // (12 - 4) × 0.5 × 1.5 from 24.
        assert_eq!(log.hp("B")[0], 18.0);
    }
}

#[test]
fn setup_must_leave_some_hp() {
    let error = Project::new().rule("setup.rhai", "\nfn setup(unit) { unit.hp = unit.def - 4; }").failure();
    assert_mentions(&error, &["B would have a maximum of 0 HP", "setup.rhai:2"]);
}

#[test]
fn units_that_choose_at_round_start_act_by_priority_and_then_initiative() {
    let project = || {
        Project::new().rule("moves.ron", r#"{"quick": (priority: 1), "slow": (priority: -1)}"#).rounds(
            1,
            &[
                unit("A", 9.0, 1.0, 9, "moves: [slow]"),
                unit("B", 9.0, 1.0, 1, "moves: [quick]"),
                unit("C", 9.0, 1.0, 2, ""),
                unit("D", 9.0, 1.0, 3, ""),
            ],
        )
    };
    assert_eq!(project().pack("test", "choose_at: RoundStart").play().turns(), "B D C A");
    assert_eq!(project().play().turns(), "A D C B");
}

#[test]
fn an_early_choice_finds_a_new_target_if_its_own_has_fallen() {
    let red = team("Red", 2, &[unit("A", 9.0, 5.0, 9, ""), unit("B", 9.0, 2.0, 8, "")]);
    let blue = team("Blue", 2, &[unit("X", 5.0, 1.0, 2, ""), unit("Y", 9.0, 1.0, 1, "")]);
    let log = teams(1, &[red, blue]).pack("test", "choose_at: RoundStart").play();
    assert_eq!(log.story(&["damage"]), "A>X:5 B>Y:2 Y>A:1");
}

#[test]
fn a_bad_amount_names_the_function_that_returned_it() {
    for (value, reason) in
        [("-1", "cannot be negative"), ("1.0 / 0.0", "must be finite"), ("sqrt(-1)", "must be finite")]
    {
        let error = Project::new().damage(&format!("\n{value}")).failure();
        assert_mentions(&error, &["`damage` returned", reason, "damage.rhai:1", "in round 1, turn 1, with A and B"]);
    }
}

#[test]
fn a_bad_amount_names_the_line_of_the_call() {
    for call in ["hurt", "heal"] {
        let error = Project::new().damage(&format!("let x = 1;\ndefender.{call}(-x);\n1")).failure();
        assert_mentions(&error, &[&format!("`{call}` was given -1"), "damage.rhai:3"]);
    }
}

#[test]
fn a_fainted_unit_cannot_be_chosen_as_a_target() {
    let project = Project::new().rule(
        "aim.rhai",
        "fn choose_target(unit, move) { if unit.fallen.is_empty() { unit.enemies[0] } else { unit.fallen[0] } }",
    );
    let blue = team("Blue", 2, &[unit("X", 1.0, 1.0, 2, ""), unit("Y", 9.0, 1.0, 1, "")]);
    let error =
        project.battle(&format!("teams: [{}, {blue}]", team("Red", 1, &[unit("A", 9.0, 5.0, 9, "")]))).failure();
    assert_mentions(&error, &["returned X, who has fainted", "aim.rhai:1"]);
}

#[test]
fn hundreds_of_units_fight_to_a_finish() {
    let army = |name: &str, size: usize| {
        team(name, 150, &(0..size).map(|n| unit(&format!("{name}{n}"), 1.0, 1.0, 1, "")).collect::<Vec<_>>())
    };
    // Red acts first, and each of its blows fells one of Blue, whose reserves never get to act.
    let log = teams(9, &[army("Red", 150), army("Blue", 400)]).play();
    assert_eq!(*log.end(), json!({"event": "end", "outcome": "win", "winner": "Red", "rounds": 3, "turns": 400}));
}

#[cfg(feature = "native")]
#[test]
#[ignore = "slow"]
fn thousands_of_faints_in_one_round_do_not_use_up_the_room_for_lists() {
    let army = |name: &str| {
        team(name, 3000, &(0..3000).map(|n| unit(&format!("{name}{n}"), 1.0, 1.0, 1, "")).collect::<Vec<_>>())
    };
    let scenario = teams(1, &[army("Red"), army("Blue")]).load(turnwright::Engine::Native).unwrap();
    assert_eq!(crate::project::simulate(&scenario, 1, 1).unwrap().turns.mean, 3000.0);
}
