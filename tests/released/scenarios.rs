//! Loading a battle, with options.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use turnwright::{BattleScenario, Diagnostic, Engine, Error, Options, Override, Replay, Result, WordOptions};

use crate::support::{built_in, first_blow, own_mod, write};

const FIGHT: &str = r#"Battle(rules: ["monsters"], seed: 7, units: [
    (name: "A", hp: 9, atk: 8, def: 0, spd: 2),
    (name: "B", hp: 9, atk: 2, def: 2, spd: 1),
])"#;

#[test]
fn signatures() {
    let _: fn(&'static str, &Options) -> Result<BattleScenario> = BattleScenario::load;
    let _: fn(&'static Path, &Options) -> Result<BattleScenario> = BattleScenario::load;
    let _: fn(PathBuf, &Options) -> Result<BattleScenario> = BattleScenario::load;
    let _: fn(&str, &str, &Options) -> Result<BattleScenario> = BattleScenario::parse;
    let _: fn(&BattleScenario, u64) -> Replay = BattleScenario::replay;
    let _: fn(&BattleScenario) -> u64 = BattleScenario::seed;
    let _: fn(&BattleScenario) -> &[Diagnostic] = BattleScenario::warnings;
    let _: fn(&BattleScenario) -> &[Diagnostic] = BattleScenario::fallbacks;
    let _: fn(&str) -> Result<Override, Error> = <Override as FromStr>::from_str;
}

#[test]
fn the_default_options_change_nothing() {
    let options = Options::default();
    fields!(options => rules: Vec<PathBuf>, mods: Vec<String>, overrides: Vec<Override>);
    fields!(options => seed: Option<u64>, engine: Engine, words: WordOptions);
    assert!(options.rules.is_empty() && options.mods.is_empty() && options.overrides.is_empty());
    assert_eq!((options.seed, options.engine, Engine::default()), (None, Engine::Auto, Engine::Auto));
}

#[test]
fn a_scenario_comes_from_a_name_a_file_or_text() {
    let duel = built_in("duel");
    assert_eq!((first_blow(&duel), duel.seed(), duel.warnings().len()), (4.5, 1, 0));

    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "fight.ron", FIGHT);
    let loaded = BattleScenario::load(folder.path().join("fight.ron"), &Options::default()).unwrap();
    let parsed = BattleScenario::parse("fight", FIGHT, &Options::default()).unwrap();
    for scenario in [loaded, parsed] {
        assert_eq!((first_blow(&scenario), scenario.seed()), (3.0, 7));
    }
}

#[test]
fn options_replace_the_seed_and_values() {
    let mut options = Options::default();
    options.seed = Some(9);
    options.overrides.push("units.A.atk=12".parse().unwrap());
    let scenario = BattleScenario::parse("fight", FIGHT, &options).unwrap();
    assert_eq!((first_blow(&scenario), scenario.seed()), (5.0, 9));
    assert!("no value".parse::<Override>().is_err());
}

#[test]
fn every_engine_plays_a_mod_alike() {
    let doubled = "fn damage(attacker, defender, move) { 2.0 * previous::damage(attacker, defender, move) }";
    let (_folder, mut options) = own_mod("monsters", &[("damage.rhai", doubled)]);
    let can_compile = cfg!(all(feature = "native", target_arch = "x86_64"));
    for engine in [Engine::Auto, Engine::Interpreter].into_iter().chain(can_compile.then_some(Engine::Native)) {
        options.engine = engine;
        let scenario = BattleScenario::parse("fight", FIGHT, &options).unwrap();
        assert_eq!(first_blow(&scenario), 6.0);
        assert!(engine != Engine::Native || scenario.fallbacks().is_empty());
    }
}
