//! `turnwright play`, from a pipe and in a pseudo-terminal.

use super::Output;
use crate::project::{Project, assert_mentions, team, unit};
use crate::session::Session;

/// The hero hits for 4, or for 6 with `splash`, and each of two foes hits back for 1.
fn project() -> Project {
    let foes = team(
        "Foes",
        2,
        &[unit("Old Rat", 6.0, 1.0, 2, "type: Fire"), unit("Bat", 8.0, 1.0, 1, "type: Fire, effects: [venomous]")],
    );
    Project::new().battle(&format!(
        "set: [\"params.venom_chance=0\"], teams: [{}, {foes}]",
        team("Us", 1, &[unit("Hero", 20.0, 4.0, 9, "moves: [vine, splash]")])
    ))
}

fn piped(project: &Project, line: &str, input: &str) -> Output {
    let project_input = project.root().join("input.txt");
    std::fs::write(&project_input, input).unwrap();
    let output = project.command(line).stdin(std::fs::File::open(project_input).unwrap()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().unwrap(), stdout, stderr }
}

#[test]
fn choices_come_by_name_by_number_or_by_default() {
    let output = piped(&project(), "play fight", "1 c\r\nSPLASH old rat\n\n");
    let blows: Vec<&str> =
        output.stdout.lines().filter_map(|line| line.strip_prefix("  Hero hits ")?.split(" for ").next()).collect();
    assert_eq!((output.status, blows), (0, vec!["Bat with vine", "Old Rat with splash", "Bat with vine"]));
    assert!(output.stdout.ends_with("Us wins in round 3, after 6 turns.\n"), "{}", output.stdout);
    assert_mentions(
        &output.stderr,
        &["c)  Bat", "█████░░░░░ 4/8", "venomous", "fainted", "1) vine (Grass)  2) splash (Water)"],
    );
}

#[test]
fn a_wrong_choice_from_a_pipe_is_an_error_and_running_out_is_not() {
    for (input, reason) in [
        ("splsh\n", "did you mean `splash`?"),
        ("3\n", "no move `3`"),
        ("1 Bta\n", "did you mean `Bat`?"),
        ("2 b\n2 b\n", "Old Rat is not on the field"),
    ] {
        let output = piped(&project(), "play fight", input);
        assert_eq!(output.status, 1, "{input}");
        assert_mentions(&output.stderr, &[reason, "of the input"]);
    }
    let output = piped(&project(), "play fight --team foes", "1\n");
    assert!(
        output.status == 0 && output.stderr.contains("Bat can use") && output.stderr.contains("Stopped after 1 choice"),
        "{}",
        output.stderr
    );
}

#[test]
fn a_saved_game_replays_exactly_with_its_seed_mods_and_overrides() {
    for (line, choices) in [
        ("fight --mod lucky --seed 8 --set units.Bat.hp=30 --set params.venom_chance=0.5", "2\n1\n2\n"),
        ("creatures --team Blue --seed 3", "2\n"),
        ("reported_fight", ""),
        ("swap", "2\n"),
    ] {
        let project = project();
        let input = format!("1\nundo\n{choices}{}", "1\n".repeat(40));
        let played = piped(&project, &format!("play {line} --json --save scenarios/game.ron"), &input);
        // After `undo`, the log starts again.
        let log = &played.stdout[played.stdout.rfind("{\"event\":\"start\"").unwrap()..];
        assert!(played.status == 0 && log.contains("\"event\":\"end\""), "{}", played.stderr);
        assert_eq!(project.stdout("run game --json"), log, "{line}");
        assert_mentions(
            &piped(&project, &format!("play {line} --save scenarios/game.ron"), "").stderr,
            &["already there"],
        );
    }
}

#[test]
fn an_edit_replays_the_choices_and_says_when_the_fight_no_longer_gets_that_far() {
    let project = project().damage("1");
    let mut session = Session::piped(project.command("play fight --watch"));
    for _ in 0..3 {
        session.until("can use");
        session.type_line("vine Bat");
    }
    session.until("5/8");
    session.until("can use");
    let project = project.damage("if attacker.name == \"Hero\" { 4 } else { 1 }");
    assert_mentions(
        &session.until("can use"),
        &["Replaying 3 choices", "Bat faints", "no longer gets that far: it uses 2 of your 3 choices"],
    );
    let project = project.damage("oops");
    assert_mentions(&session.until("can use"), &["damage.rhai:2", "last rules that worked"]);
    let _project = project.damage("2.0");
    let restored = session.until("can use");
    assert!(restored.contains(" 2/8") && !restored.contains("no longer"), "{restored}");
    assert_eq!(session.status(), Some(0));
}

#[cfg(unix)]
#[test]
fn in_a_terminal_a_slip_costs_nothing_and_edits_are_followed_unasked() {
    let project = project();
    let mut session = Session::in_terminal(project.command("play fight"));
    assert_mentions(&session.until("> "), &["undo, save FILE, quit", "\x1b[32m██████████"]);
    session.type_line("vien");
    session.until("did you mean `vine`?");
    session.type_line("2 b");
    session.until(" faints");
    let project = project.damage("20");
    session.until("Replaying 1 choice");
    session.until(" wins in round 1");
    session.type_line("save lost.ron");
    session.until("Saved lost.ron.");
    session.type_line("quit");
    assert_eq!(session.status(), Some(0));
    assert_mentions(&project.stdout("run lost"), &["Hero hits Old Rat with splash for 20", "Foes wins"]);
}
