//! One party game in two styles, kept outside the project.

use std::path::Path;

use turnwright::{BattleScenario, Engine, Options};

use crate::project::simulate;

#[test]
#[ignore = "needs TURNWRIGHT_EMBER, the folder that holds `natural` and `loops`"]
fn closures_and_maps_play_the_same_battles_as_plain_loops() {
    let folder = std::env::var_os("TURNWRIGHT_EMBER").expect("TURNWRIGHT_EMBER is set");
    let summary = |(style, engine)| {
        let mut options = Options::default();
        options.engine = engine;
        let scenario = BattleScenario::load(Path::new(&folder).join(style).join("scenarios/lich.ron"), &options);
        let summary = simulate(&scenario.unwrap_or_else(|error| panic!("{error}")), 200, 2).unwrap();
        (summary.teams, summary.units, summary.rounds)
    };
    let [natural, loops, interpreted] =
        [("natural", Engine::Native), ("loops", Engine::Native), ("natural", Engine::Interpreter)].map(summary);
    assert!(natural.0.iter().all(|team| team.wins > 0));
    assert_eq!(natural, loops);
    assert_eq!(natural, interpreted);
}
