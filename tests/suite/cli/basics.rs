//! The first commands that anyone runs: their output, their status and their errors.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, assert_mentions, unit};

#[test]
fn the_bare_command_gives_a_first_command_that_works_in_an_empty_folder() {
    let nowhere = Project::empty();
    let welcome = nowhere.stdout("");
    let first = welcome.lines().find_map(|line| line.strip_prefix("To start: turnwright ")).unwrap();
    assert_mentions(&nowhere.stdout(first), &["Round 1", " hits ", " wins in round "]);
}

#[test]
fn run_prints_one_event_a_line_and_the_end_last() {
    let events: Vec<Value> =
        Project::empty().stdout("run duel --json").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let blow = events.iter().find(|event| event["event"] == "damage").unwrap();
    assert_eq!(
        [&blow["source"], &blow["target"], &blow["amount"], &blow["hp"]],
        [&json!("A"), &json!("B"), &json!(4.5), &json!(15.5)]
    );
    assert_eq!((&events[0]["format"], events[0]["rules_hash"].as_str().unwrap().len()), (&json!(1), 16));
    assert_eq!(
        events[events.len() - 2..],
        [
            json!({"event": "faint", "unit": "B"}),
            json!({"event": "end", "outcome": "win", "winner": "A", "rounds": 5, "turns": 9})
        ]
    );
}

#[test]
fn sim_prints_the_same_bytes_on_any_threads_and_engine() {
    let nowhere = Project::empty();
    let usual = nowhere.stdout("sim critical --trials 300 --json");
    for flags in ["--threads 1", "--threads 5", "--engine interpreter", "--seed 1"] {
        assert_eq!(nowhere.stdout(&format!("sim critical --trials 300 --json {flags}")), usual);
    }
    let summary: Value = serde_json::from_str(&usual).unwrap();
    for key in [
        "/trials",
        "/teams/0/wins",
        "/teams/1/win_rate",
        "/teams/0/interval/1",
        "/draws",
        "/timeouts",
        "/rounds/mean",
        "/rounds/variance",
    ] {
        assert!(summary.pointer(key).is_some_and(Value::is_number), "{key}");
    }
    assert!(summary.get("partial").is_none());
}

#[test]
fn each_sample_trial_replays_its_outcome() {
    let nowhere = Project::empty();
    for team in nowhere.json("sim poison --trials 200 --seed 9 --json")["teams"].as_array().unwrap() {
        let log = nowhere.stdout(&format!("run poison --seed 9 --trial {}", team["sample_trial"]));
        assert_mentions(&log, &[&format!("{} wins", team["name"].as_str().unwrap())]);
    }
}

#[test]
fn a_script_error_gives_a_command_that_replays_it() {
    let project = Project::new()
        .pack("odd mod", "")
        .file("rules/odd mod/x.rhai", "fn damage(a, d, m) {\nif chance(params.venom_chance) { -1 } else { 9 }\n}");
    let failed = project.run("sim fight.ron --mod 'odd mod' --seed 5 --set params.venom_chance=0.01 --json");
    assert_eq!((failed.status, failed.stdout.as_str()), (1, ""));
    let (error, command) = failed.stderr.split_once("replay it: turnwright ").unwrap();
    assert_mentions(error, &["x.rhai:1", "cannot be negative", " with ", "A", "B"]);
    let replayed = project.run(command.trim());
    assert_eq!(replayed.status, 1);
    assert!(
        error.starts_with(replayed.stderr.trim_end()) && replayed.stdout.contains("Round 1"),
        "{}",
        replayed.stderr
    );
}

#[cfg(feature = "native")]
#[test]
fn sim_says_what_was_not_compiled() {
    let project = Project::new().damage("try { attacker.heal(1); } catch {} 4");
    let output = project.run("sim fight --trials 5");
    assert_mentions(&output.stderr, &["damage.rhai:2", "`try`", "not all compiled"]);
    assert_eq!((output.status, project.run("sim fight --engine native").status), (0, 1));
    assert_mentions(&Project::new().run("sim fight --trials 5").stderr, &["with compiled rules"]);
}

#[test]
fn bad_input_exits_with_1_and_a_wrong_command_line_with_2() {
    let project = Project::new();
    for line in [
        "run missing.ron",
        "run poisn",
        "run rules",
        "run fight --mod nothing",
        "run fight --rules nowhere",
        "sim fight --set units.Z.hp=1",
    ] {
        assert_eq!(project.run(line).status, 1, "{line}");
    }
    for line in [
        "fight",
        "run",
        "run fight --trial 0",
        "sim fight --trials 0",
        "sim fight --threads 0",
        "sim fight --error 5",
        "sim fight --set hp",
        "sim fight --set units.A.hp=NaN",
        "run fight --engine jit",
    ] {
        assert_eq!(project.run(line).status, 2, "{line}");
    }
}

#[test]
fn names_cannot_drive_the_terminal() {
    let name = "\u{1b}[2J\u{9b}X\u{202e}";
    let project = Project::new().units(&[unit(name, 5.0, 1.0, 2, ""), unit("B", 5.0, 1.0, 1, "")]);
    let broken = Project::new().file("fight.ron", format!("Battle(rules: [\"{name}\"], {name})"));
    for (project, line) in [
        (&project, "run fight"),
        (&project, "sim fight --trials 2"),
        (&project, "run fight --json"),
        (&broken, "run fight"),
    ] {
        let output = project.command(line).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains("[2J") && !text.contains("\u{1b}[2J") && !text.contains(['\u{9b}', '\u{202e}']),
            "{line}: {text:?}"
        );
    }
    assert!(!project.stdout("run fight").contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Project::new().units(&["A", "B"].map(|name| unit(name, 1e6, 1.0, 1, "")));
    let mut child = project.command("run fight").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_done() {
    // The warning shows that the handler is set.
    let project = Project::new().damage("7 / 2");
    let mut child = project
        .command("sim fight --trials 1e12 --json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let summary: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!((&summary["partial"], &summary["teams"][0]["wins"]), (&json!(true), &summary["trials"]));
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let project = Project::empty();
    let (help, bash) = (project.stdout("--help"), project.stdout("completions bash"));
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.contains(&"sweep") && commands.contains(&"solve"));
    for name in commands {
        let help = project.stdout(&format!("{name} --help"));
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("turnwright {name}"))),
            "{help}"
        );
        assert!(bash.contains(&format!("turnwright,{name})")), "{name}");
    }
}
