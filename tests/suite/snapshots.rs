//! The full log of every file in `scenarios/`, against `snapshots/`.

use turnwright::{BattleScenario, Options, WordScenario};

use crate::project::{ENGINES, files_in, shipped, simulate, stem};

#[test]
fn every_scenario_matches_its_snapshot_on_both_engines() {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for path in [shipped("Battle"), shipped("Campaign")].concat() {
        let [log, interpreted] = ENGINES.map(|engine| {
            let mut options = Options::default();
            options.engine = engine;
            let scenario = BattleScenario::load(&path, &options).unwrap_or_else(|error| panic!("{error}"));
            assert!(scenario.warnings().is_empty(), "{:#?}", scenario.warnings());
            // A simulation runs as machine code even the hooks that write to the log.
            (
                scenario.replay(1).log().unwrap_or_else(|error| panic!("{error}")),
                simulate(&scenario, crate::random::cases(2), 1).unwrap(),
            )
        });
        assert_eq!(log, interpreted);
        insta::assert_snapshot!(stem(&path), log.0);
    }
    for path in shipped("Words") {
        let scenario = WordScenario::load(&path, &Options::default()).unwrap_or_else(|error| panic!("{error}"));
        assert!(scenario.warnings().is_empty(), "{:#?}", scenario.warnings());
        insta::assert_snapshot!(stem(&path), scenario.log(1).unwrap());
    }
}

#[test]
fn no_snapshot_has_lost_its_scenario() {
    let scenarios = files_in("scenarios");
    for snapshot in
        files_in("snapshots").iter().filter(|path| path.extension().is_some_and(|extension| extension == "snap"))
    {
        assert!(scenarios.iter().any(|scenario| stem(scenario) == stem(snapshot)), "{}", snapshot.display());
    }
}
