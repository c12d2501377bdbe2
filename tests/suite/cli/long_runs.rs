//! Battles that do not end are pointed out, and Ctrl-C stops them.

use turnwright::{Engine, Progress, Simulation};

use crate::project::{Project, assert_mentions, team, unit};
use crate::session::Session;

/// Nobody is ever hurt.
fn stalemate(max_rounds: u32, each_side: usize, extra: &str) -> Project {
    let side = |name: &str| {
        let units: Vec<String> = (0..each_side).map(|place| unit(&format!("{name}{place}"), 9.0, 1.0, 1, "")).collect();
        team(name, each_side, &units)
    };
    Project::new().damage("0").battle(&format!(
        "{extra} max_rounds: {max_rounds}, teams: [{}, {}]",
        side("A"),
        side("B")
    ))
}

#[test]
fn every_long_run_says_that_its_battles_reach_max_rounds() {
    let project = stalemate(700, 1, r#"expect: (win_rate: {"A": [0, 0]}, trials: 1000000000),"#);
    let lines = [
        "sim fight.ron --trials 1e12 --threads 1",
        "sim fight.ron --trials 1e12 --threads 1 --watch",
        "sweep fight.ron --vary units.A0.hp=1..2 --trials 1e12 --threads 1",
        "diff fight.ron --set units.A0.hp=2 --trials 1e12 --threads 1",
        "test fight.ron",
    ];
    for mut session in lines.map(|line| Session::piped(project.command(line))) {
        session.until("warning: battles are running to `max_rounds` (700)");
        assert_mentions(&session.until("shows why"), &["lower `max_rounds`", "--trial "]);
    }
}

#[test]
#[ignore = "slow"]
fn a_long_battle_ends_in_its_last_round_whatever_its_size() {
    for (max_rounds, each_side) in [(512, 1), (513, 1), (1500, 1), (3, 513)] {
        let summary = stalemate(max_rounds, each_side, "").simulate(2);
        let turns = f64::from(max_rounds) * 2.0 * each_side as f64;
        assert_eq!((summary.timeouts, summary.rounds.mean, summary.turns.mean), (2, max_rounds.into(), turns));
    }
}

#[test]
fn a_stop_gives_up_a_battle_of_any_size() {
    for each_side in [1, 600] {
        let (scenario, progress) =
            (stalemate(10_000_000, each_side, "").load(Engine::Auto).unwrap(), Progress::default());
        progress.stop();
        let error = Simulation::default().run_with(&scenario, &progress).unwrap_err();
        assert_mentions(&error.to_string(), &["stopped before any battle had ended"]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_battle_that_would_take_hours() {
    let project = stalemate(10_000_000, 100, "");
    for (line, last_words, status) in [
        ("sim fight.ron", "stopped before any battle had ended", 1),
        ("sweep fight.ron --vary units.A0.hp=1..2", "Stopped before any part was finished", 0),
    ] {
        let mut session = Session::piped(project.command(&format!("{line} --threads 1")));
        session.until("no battle has ended after");
        session.interrupt();
        session.until(last_words);
        assert_eq!(session.status(), Some(status), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_an_earlier_page_whole() {
    let (project, line) = (stalemate(2000, 1, ""), "sweep fight.ron --vary units.A0.hp=1..2 --threads 1 --report");
    project.stdout(&format!("{line} old.html --trials 1"));
    let read = |page: &str| std::fs::read_to_string(project.root().join(page)).unwrap();
    let whole = read("old.html");
    for (page, last_words) in [("old.html", "old.html is left as it was"), ("new.html", "(partial)")] {
        let mut session = Session::piped(project.command(&format!("{line} {page} --trials 1e12")));
        session.until("max_rounds");
        session.interrupt();
        session.until(last_words);
        assert_eq!(session.status(), Some(0));
    }
    assert!(read("old.html") == whole && read("new.html").contains("(partial)"));
}
