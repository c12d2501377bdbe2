//! Generated scripts and battles, on which both engines must agree in every value, event, dice
//! draw and error.

mod battles;
mod scripts;

use turnwright::Engine;

use crate::project::{Log, Project, replay, simulate, unit};
use crate::random::{Random, cases};

/// Plays some trials on each engine, singly and as a simulation, and gives the first.
fn agreed(project: &Project, trials: u64, context: &str) -> (Log, Option<String>) {
    let [native, interpreted] = [Engine::Native, Engine::Interpreter]
        .map(|engine| project.load(engine).unwrap_or_else(|error| panic!("{error}\n{context}")));
    for trial in 1..=trials {
        let (ours, reference) = (replay(&native, trial), replay(&interpreted, trial));
        // As text, which tells 0 from -0.
        for (ours, reference) in ours.0.0.iter().zip(&reference.0.0) {
            assert_eq!(ours.to_string(), reference.to_string(), "trial {trial} of {context}");
        }
        assert!(
            ours == reference,
            "{}\n{}\ntrial {trial} of {context}",
            ours.1.unwrap_or_default(),
            reference.1.unwrap_or_default()
        );
    }
    let [ours, reference] = [&native, &interpreted]
        .map(|scenario| simulate(scenario, trials, 1).map_err(|error| (error.trial(), error.to_string())));
    assert_eq!(ours, reference, "{context}");
    replay(&native, 1)
}

#[test]
fn generated_scripts_agree() {
    let total = cases(250);
    let (mut finished, mut failed, mut values) = (0, 0, 0);
    for seed in 0..total {
        let script = scripts::generate(&mut Random::new(seed));
        let [a, b, c] = [("A", "type: Fire"), ("B", "type: [Grass, Water]"), ("C", "moves: [vine, ember]")]
            .map(|(name, extra)| unit(name, 500.0, 3.5, 2, extra));
        let project = Project::empty()
            .pack("test", r#"stats: {"probe": (default: 0)}"#)
            .rule("damage.rhai", &script)
            .rounds(1, &[a, b, c]);
        let (log, error) = agreed(&project, 3, &format!("seed {seed}:\n{script}"));
        values += log.of("stat").count() as u64;
        finished += u64::from(error.is_none());
        failed += u64::from(error.is_some());
    }
    // Otherwise the generator is not testing what it is meant to.
    assert!(
        finished > total / 5 && failed > total / 5 && values > 5 * total,
        "{finished} finished, {failed} failed, {values} values"
    );
}

#[test]
fn generated_battles_agree_and_keep_the_invariants() {
    let total = cases(100);
    let mut decided = 0;
    for seed in 0..total {
        let (project, description) = battles::generate(&mut Random::new(seed));
        let context = format!("seed {seed}:\n{description}");
        let (log, error) = agreed(&project, 4, &context);
        battles::check_invariants(&log, error.is_none(), &context);
        decided += u64::from(error.is_none() && log.end()["outcome"] == "win");
    }
    assert!(decided > total / 3, "only {decided} battles had a winner");
}
