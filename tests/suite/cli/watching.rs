//! `--watch` through real processes, and the library's `Reloader`.

use std::fs;

use serde_json::Value;
use turnwright::{Options, Reloader};

use crate::project::{A, B, Project, assert_mentions, replay};
use crate::session::Session;

const IDLE: &str = "Watching for a save";

/// The mean blow of the first unit, in the last result before the process goes idle.
fn blow(session: &mut Session) -> f64 {
    let text = session.until(IDLE);
    let last = text.lines().rfind(|line| line.starts_with('{')).unwrap_or_else(|| panic!("{text}"));
    let summary: Value = serde_json::from_str(last).unwrap();
    assert!(summary.get("partial").is_none());
    summary["units"][0]["damage_per_hit"]["mean"].as_f64().unwrap()
}

#[test]
fn it_follows_every_kind_of_file_and_every_way_of_saving() {
    let project = Project::new();
    let mut session = Session::piped(project.command("sim fight.ron --trials 20 --json --watch"));
    assert_eq!(blow(&mut session), 4.5);
    let project = project.damage("2");
    assert_eq!(blow(&mut session), 2.0, "a file is added");
    let project = project.damage("3");
    assert_eq!(blow(&mut session), 3.0, "it is saved in place");
    let (project, script) = (project.rule(".swap", "fn damage(a, d, m) { 4 }"), "rules/test/damage.rhai");
    fs::rename(project.root().join("rules/test/.swap"), project.root().join(script)).unwrap();
    assert_eq!(blow(&mut session), 4.0, "it is saved by rename");
    fs::remove_file(project.root().join(script)).unwrap();
    assert_eq!(blow(&mut session), 4.5, "it is removed");
    let project = project.rule("types.csv", ",Grass\nFire,2");
    assert_eq!(blow(&mut session), 6.0, "data");
    let project = project.units(&[A.replace("atk: 10", "atk: 12"), B.into()]);
    assert_eq!(blow(&mut session), 8.0, "the scenario");
    fs::remove_dir_all(project.root().join("rules")).unwrap();
    assert_mentions(&session.until(IDLE), &["error: "]);
    let _project = project.pack("test", "");
    session.until("{");
    assert!(session.until(IDLE).contains("\"mean\":6.0"), "the folder is made again");
}

#[test]
fn a_broken_or_half_written_file_gives_its_error_and_no_result() {
    let mut project = Project::new().damage("2");
    let mut session = Session::piped(project.command("sim fight --trials 20 --json --watch"));
    assert_eq!(blow(&mut session), 2.0);
    for (text, error) in [
        ("", "damage.rhai is empty"),
        ("fn damage(a, d, m) {", "damage.rhai:1"),
        ("fn damage(a, d, m) { -1 }", "cannot be negative"),
    ] {
        project = project.rule("damage.rhai", text);
        let printed = session.until(IDLE);
        assert!(printed.contains(error) && !printed.contains("\"trials\""), "{printed}");
    }
    let _project = project.damage("5");
    assert_eq!(blow(&mut session), 5.0);
}

#[test]
fn an_estimate_sharpens_until_a_newer_save_cancels_it_and_no_result_mixes_versions() {
    let mut project = Project::new().damage("2");
    let mut session = Session::piped(project.command("sim fight --trials 1e14 --threads 1 --json --watch"));
    let mut estimate = || {
        session.until("{\"format\"");
        let summary: Value = serde_json::from_str(&format!("{{\"format\"{}", session.until("\n"))).unwrap();
        let hits = &summary["units"][0]["damage_per_hit"];
        assert!(summary["partial"] == true && hits["variance"] == 0.0, "{summary}");
        (hits["mean"].as_f64().unwrap(), summary["trials"].as_u64().unwrap())
    };
    assert!(estimate().1 < estimate().1);
    for amount in [3.0, 4.0] {
        project = project.damage(&format!("{amount:?}"));
        while estimate().0 != amount {}
    }
    // A broken save leaves the good rules running.
    let _project = project.damage("let");
    session.until("damage.rhai:");
    assert_mentions(&session.until("\"partial\":true"), &["\"trials\""]);
}

#[test]
fn every_command_that_reads_rules_can_watch() {
    for (line, after) in [
        ("run fight", "A wins in round 5, after 9 turns → A wins in round 3, after 5 turns"),
        ("run fight --json", "{\"events\":[{"),
        ("sim fight --trials 9", "5 → 3 rounds"),
        ("eval fight damage A B", "4.5 → 7"),
        ("explain fight", "damage(A, B, attack) = 7"),
        ("check", "1 warning"),
        ("rules fight", "rules/test/damage.rhai:1"),
        ("test fight.ron", "FAIL"),
    ] {
        let project = Project::new();
        project.stdout("test fight.ron --bless");
        let mut session = Session::piped(project.command(&format!("{line} --watch")));
        assert!(line.ends_with("--json") || !session.until(IDLE).contains(after), "{line}");
        let _project = project.damage("15 / 2");
        session.until(after);
    }
}

#[cfg(unix)]
#[test]
fn in_a_terminal_it_redraws_and_colour_follows_no_color() {
    for coloured in [true, false] {
        let project = Project::new();
        let mut command = project.command("sim fight --trials 9 --watch");
        if !coloured {
            command.env("NO_COLOR", "1");
        }
        let mut session = Session::in_terminal(command);
        session.until(IDLE);
        let _project = project.damage("if attacker.name == \"B\" { 99 } else { 1 }");
        let screen = session.until(IDLE);
        assert_mentions(&screen, &["\x1b[2J", "win rate 100.00% → "]);
        assert_eq!(screen.contains("\x1b[1m"), coloured, "{screen:?}");
    }
}

/// Polls until the reloader has something to say.
fn next_change(reloader: &mut Reloader) -> turnwright::Result<()> {
    for _ in 0..30_000 {
        if reloader.poll()? {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("the save was never noticed");
}

#[test]
fn a_reloader_swaps_only_good_rules_and_leaves_a_started_battle_alone() {
    let project = Project::new().damage("2");
    let mut reloader = Reloader::new(project.scenario_path(), &Options::default()).unwrap();
    let first_blow = |reloader: &Reloader| replay(reloader.current(), 1).0.numbers("damage", "B", "amount")[0];
    let mut started = reloader.current().replay(1);
    started.next();
    assert!(!reloader.poll().unwrap());
    let project = project.damage("attacker.akt");
    assert_mentions(&next_change(&mut reloader).unwrap_err().to_string(), &["did you mean `atk`?"]);
    assert!(!reloader.poll().unwrap() && first_blow(&reloader) == 2.0);
    let _project = project.damage("30");
    next_change(&mut reloader).unwrap();
    assert_eq!(first_blow(&reloader), 30.0);
    assert!(started.log().unwrap().contains("hits B for 2 "));
}
