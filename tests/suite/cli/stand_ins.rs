//! `--watch` never goes over to a built-in pack without saying so.

use std::fs;

use crate::project::{Project, assert_mentions};
use crate::session::Session;

const IDLE: &str = "Watching for a save";
const WARNING: &str = "monsters is gone, so `monsters` now means the built-in pack";

fn with_own_monsters() -> Project {
    let project = Project::empty();
    project.stdout("new --copy monsters");
    project
}

#[test]
fn every_result_says_so_until_the_pack_is_back() {
    for (from, to) in [("rules/monsters", "away"), ("rules", "away"), ("rules/monsters", "rules/old/monsters")] {
        let project = with_own_monsters().file("rules/old/notes.md", "");
        let [from, to] = [from, to].map(|path| project.root().join(path));
        let mut session = Session::piped(project.command("sim duel --trials 9 --watch"));
        assert!(!session.until(IDLE).contains(WARNING));
        fs::rename(&from, &to).unwrap();
        assert_mentions(&session.until(IDLE), &[WARNING, "win rate"]);
        let _project =
            project.file("duel.ron", r#"Battle(rules: "monsters", units: [(from: Ashwing), (from: Mossling)])"#);
        assert_mentions(&session.until(IDLE), &[WARNING, "Mossling"]);
        fs::rename(&to, &from).unwrap();
        assert!(!session.until(IDLE).contains(WARNING));
    }
}

#[test]
fn a_game_in_progress_says_so_too() {
    let project = with_own_monsters();
    let mut session = Session::piped(project.command("play duel --watch"));
    session.until("Round 1");
    fs::rename(project.root().join("rules/monsters"), project.root().join("away")).unwrap();
    assert_mentions(&session.until(WARNING), &["The rules have changed"]);
}
