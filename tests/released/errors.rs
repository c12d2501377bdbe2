//! Errors and warnings: where they point, and never how they are worded.

use turnwright::{BattleScenario, Diagnostic, Error, Options, Result, Simulation};

use crate::support::own_mod;

#[test]
fn signatures() {
    let _: fn(&Error) -> &[Diagnostic] = Error::diagnostics;
    let _: fn(&Error) -> Option<u64> = Error::trial;
    let _: fn(&Diagnostic) -> &str = Diagnostic::message;
    let _: fn(&Diagnostic) -> bool = Diagnostic::is_error;
    let _: fn(&Diagnostic) -> Option<&str> = Diagnostic::help;
    let _: fn(&Diagnostic) -> Option<(&str, usize)> = Diagnostic::location;
    let _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
    let _: fn(Result<u8, String>) -> std::result::Result<u8, String> = |result| result;
    let _: fn(Error) -> Box<dyn std::error::Error + Send + Sync> = Into::into;
}

#[test]
fn a_mistake_has_its_place_and_a_fix() {
    let text = "Battle(rules: [\"monsters\"], units: [\n(from: \"Mossling\"),\n(from: \"Cindercup\"),\n])";
    let error = BattleScenario::parse("fight.ron", text, &Options::default()).err().unwrap();
    let mistake = &error.diagnostics()[0];
    assert_eq!((mistake.is_error(), mistake.location(), error.trial()), (true, Some(("fight.ron", 3)), None));
    assert!(mistake.help().is_some() && !mistake.message().is_empty());
    assert!(mistake.to_string().contains(mistake.message()) && error.to_string().contains(mistake.message()));
}

#[test]
fn a_warning_does_not_stop_the_rules() {
    let integer_division = "fn damage(attacker, defender, move) {\nroll(85, 100) / 100\n}";
    let (_folder, options) = own_mod("monsters", &[("damage.rhai", integer_division)]);
    let scenario = BattleScenario::load("duel", &options).unwrap();
    let warning = &scenario.warnings()[0];
    let (file, line) = warning.location().unwrap();
    assert_eq!((warning.is_error(), file.ends_with("damage.rhai"), line), (false, true, 2));
}

#[test]
fn a_script_that_fails_ends_a_replay_and_names_its_trial() {
    let failing = "fn damage(attacker, defender, move) { if attacker.hp > 0 { throw \"no\"; } 1 }";
    let (_folder, options) = own_mod("monsters", &[("damage.rhai", failing)]);
    let scenario = BattleScenario::load("duel", &options).unwrap();
    let mut replay = scenario.replay(1);
    assert!(replay.any(|event| event.is_err()) && replay.next().is_none());
    assert!(scenario.replay(1).log().is_err());
    assert_eq!(Simulation::default().run(&scenario).unwrap_err().trial(), Some(1));
}
