//! Any bytes, as a saved battle. One that is restored must be the battle that it says it is.

#![no_main]

use std::sync::LazyLock;

use turnwright::{Battle, BattleScenario, Options, SavedBattle};

static SCENARIO: LazyLock<BattleScenario> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/format-1/scenarios/gate.ron");
    BattleScenario::load(path, &Options::default()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(saved) = serde_json::from_slice::<SavedBattle>(bytes) else { return };
    let restored = Battle::restore(&SCENARIO, &saved).map_err(|error| error.to_string());
    let Ok((rerun, _)) = Battle::rerun(&SCENARIO, &saved) else { return assert!(restored.is_err()) };
    assert!(restored.iter().all(|restored| restored.save() == rerun.save()));
    // Whatever it was made from, a battle's own save always opens.
    assert_eq!(Battle::restore(&SCENARIO, &rerun.save()).unwrap().units(), rerun.units());
});
