//! Rules that follow their files.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use turnwright::{BattleScenario, Lineup, Options, Reloader, Result, Rulebook, Team, Unit};

use crate::support::{first_blow, own_mod, write};

const WEAK: &str = "fn damage(attacker, defender, move) { 2 }";
// Of another length, so that the save shows even where times are coarse.
const STRONG: &str = "fn damage(attacker, defender, move) { 10 }";

fn next_change(mut poll: impl FnMut() -> Result<bool>) -> Result<()> {
    let began = Instant::now();
    while !poll()? {
        assert!(began.elapsed() < Duration::from_secs(60), "the save was not seen");
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

#[test]
fn signatures() {
    let _: fn(&'static str, &Options) -> Result<Reloader> = Reloader::new;
    let _: fn(PathBuf, &Options) -> Result<Reloader> = Reloader::new;
    let _: fn(&Reloader) -> &BattleScenario = Reloader::current;
    let _: fn(&mut Reloader) -> Result<bool> = Reloader::poll;
    let _: fn(&mut Rulebook) -> Result<bool> = Rulebook::poll;
}

#[test]
fn a_reloader_takes_a_good_save_and_outlasts_a_broken_one() {
    let (folder, options) = own_mod("monsters", &[("damage.rhai", WEAK)]);
    let mut reloader = Reloader::new("duel", &options).unwrap();
    assert_eq!((reloader.poll().unwrap(), first_blow(reloader.current())), (false, 2.0));
    write(folder.path(), "own/damage.rhai", "fn damage(");
    assert!(next_change(|| reloader.poll()).is_err());
    assert_eq!(first_blow(reloader.current()), 2.0);
    write(folder.path(), "own/damage.rhai", STRONG);
    next_change(|| reloader.poll()).unwrap();
    assert_eq!(first_blow(reloader.current()), 10.0);
}

#[test]
fn a_scenario_keeps_its_rules_when_the_rulebook_reloads() {
    let (folder, options) = own_mod("monsters", &[("damage.rhai", WEAK)]);
    let mut rules = Rulebook::load(&["monsters"], &options).unwrap();
    let lineup = Lineup::new(["Ashwing", "Mossling"].map(|name| Team::new(name, [Unit::new(name).template(name)])));
    let before = rules.scenario(&lineup).unwrap();
    write(folder.path(), "own/damage.rhai", STRONG);
    next_change(|| rules.poll()).unwrap();
    assert_eq!([before, rules.scenario(&lineup).unwrap()].each_ref().map(first_blow), [2.0, 10.0]);
}
