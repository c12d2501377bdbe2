//! The example card duel, which was written from the Rhai book and the docs alone.

use turnwright::{BattleScenario, Engine, Options};

use crate::project::simulate;

const SCENARIO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cards/scenarios/duel.ron");

#[test]
fn it_compiles_whole_and_plays_alike_on_both_engines() {
    let [compiled, interpreted] = [Engine::Native, Engine::Interpreter].map(|engine| {
        let mut options = Options::default();
        options.engine = engine;
        let scenario = BattleScenario::load(SCENARIO, &options).unwrap_or_else(|error| panic!("{error}"));
        assert!(scenario.warnings().is_empty(), "{:#?}", scenario.warnings());
        simulate(&scenario, 10, 1).unwrap()
    });
    assert_eq!(compiled, interpreted);
    assert!(compiled.teams.iter().all(|team| team.wins > 0));
}

#[cfg(feature = "cli")]
#[test]
fn explain_shows_records_and_closures_as_they_were_written() {
    let line = "let twice = |x| x * 2;\nlet row = #{ who: defender, by: twice };\nrow.by.call(2)";
    let steps = crate::project::Project::new().damage(line).run("explain fight.ron --turn 1").stdout;
    crate::project::assert_mentions(&steps, &["let twice = closure", "let row = #{by: closure, who: B}"]);
}
