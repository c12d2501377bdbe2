//! Generated scripts and battles, on which both engines must agree in every value, event, dice
//! draw and error.

mod battles;
mod breakdown;
mod format_2;
mod forms;
mod scripts;
mod specialised;

use turnwright::{Battle, Engine, QuietBattle};

use crate::project::{Log, Project, replay, simulate, unit};
use crate::random::{Random, cases};

/// Plays some trials on each engine, singly and as a simulation, and gives the first, and whether
/// every hook was compiled.
fn agreed(project: &Project, trials: u64, context: &str) -> (Log, Option<String>, bool) {
    let [native, interpreted] = [Engine::Auto, Engine::Interpreter]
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
    // This engine compiles the turn loop with the hooks at once, where the default waits for a long run.
    if native.fallbacks().is_empty() {
        let specialised = simulate(&project.load(Engine::Native).unwrap(), trials, 1);
        assert_eq!(specialised.map_err(|error| (error.trial(), error.to_string())), reference, "{context}");
    }
    native.fallbacks().iter().for_each(|fallback| println!("{}", fallback.message()));
    let (log, error) = replay(&native, 1);
    (log, error, native.fallbacks().is_empty())
}

/// Of some generated scripts, how many finish, fail, and are compiled whole, and the values that they show.
fn scripts_agree(total: u64, uses_data: bool) -> [u64; 4] {
    let mut counts = [0; 4];
    let first = std::env::var("TURNWRIGHT_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + total {
        let script = scripts::generate(&mut Random::new(seed), uses_data);
        let [a, b, c] = [("A", "type: Fire"), ("B", "type: [Grass, Water]"), ("C", "moves: [vine, ember]")]
            .map(|(name, extra)| unit(name, 500.0, 3.5, 2, extra));
        let project = Project::empty()
            .pack("test", r#"stats: {"probe": (default: 0)}"#)
            .rule("damage.rhai", &script)
            .rounds(1, &[a, b, c]);
        let (log, error, is_compiled) =
            agreed(&project, if uses_data { 2 } else { 3 }, &format!("seed {seed}:\n{script}"));
        let is_planned =
            |error: &String| uses_data && (error.starts_with("error: so:") || error.contains("units of work"));
        let finished = error.as_ref().is_none_or(is_planned);
        let more = [finished.into(), (!finished).into(), is_compiled.into(), log.of("stat").count() as u64];
        counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
    }
    println!("{counts:?}");
    counts
}

#[test]
fn generated_scripts_agree() {
    let total = cases(12);
    let [finished, failed, compiled, values] = scripts_agree(total, false);
    // Otherwise the generator is not testing what it is meant to.
    assert!(finished > total / 5 && failed > total / 5 && compiled == total && values > 5 * total);
}

#[test]
fn generated_scripts_with_closures_and_data_agree() {
    let total = cases(8);
    let [finished, failed, compiled, _] = scripts_agree(total, true);
    // The others do what is listed as interpreted, or are too large.
    assert!(finished > total / 5 && failed > total / 5 && compiled > total * 9 / 10);
}

#[test]
fn generated_battles_agree_and_keep_the_invariants() {
    let total = cases(15);
    let mut decided = 0;
    for seed in 0..total {
        let (project, description) = battles::generate(&mut Random::new(seed));
        let context = format!("seed {seed}:\n{description}");
        let (log, error, is_compiled) = agreed(&project, 4, &context);
        assert!(is_compiled, "{context}");
        battles::check_invariants(&log, error.is_none(), &context);
        decided += u64::from(error.is_none() && log.end()["outcome"] == "win");
    }
    assert!(decided > total / 3, "only {decided} battles had a winner");
}

#[test]
fn generated_games_of_format_2_agree_however_they_are_played() {
    games_of_format_2_agree(cases(6), false);
}

#[test]
fn generated_campaigns_agree_however_they_are_played() {
    games_of_format_2_agree(cases(2), true);
}

fn games_of_format_2_agree(total: u64, is_campaign: bool) {
    let mut decided = 0;
    for seed in 0..total {
        let (project, description) = format_2::generate(&mut Random::new(seed), is_campaign);
        let context = format!("seed {seed}:\n{description}");
        let (log, error, is_compiled) = agreed(&project, 4, &context);
        assert!(is_compiled, "{context}");
        if error.is_some() {
            continue;
        }
        format_2::check_invariants(&log, &context);
        decided += u64::from(log.end()["outcome"] == "win");
        let scenario = project.load(Engine::Auto).unwrap();
        let summary = simulate(&scenario, 1, 1).unwrap();
        let specialised = project.load(Engine::Native).unwrap();
        assert_eq!(Some(summary.turns.mean), log.end()["turns"].as_f64(), "{context}");

        // A step at a time with no log, from a new copy each time.
        let (mut told, mut quiet) =
            (Battle::new(&scenario, 1, &[]).unwrap(), QuietBattle::new(&specialised, 1, &[]).unwrap());
        while told.outcome().is_none() {
            (told, quiet) = (told.clone(), quiet.clone());
            told.step().and_then(|_| quiet.step()).unwrap();
            assert_eq!(quiet.hp(), told.units().iter().map(|unit| unit.hp).collect::<Vec<_>>(), "{context}");
        }

        // A player who takes what is offered is never refused, and a save leads back to the end.
        let mut played = Battle::new(&scenario, 1, &["Red"]).unwrap().asking_for_replacements();
        while played.outcome().is_none() {
            let stepped = match (played.prompt().cloned(), played.vacancy().cloned()) {
                (Some(prompt), _) => {
                    let used = prompt.moves.last().unwrap();
                    played.choose(&used.name, used.targets.last().map(String::as_str))
                }
                (_, Some(vacancy)) => played.send_in(vacancy.reserves.last().unwrap()),
                _ => played.step(),
            };
            if let Err(error) = stepped {
                assert!(error.to_string().contains("nested more than"), "{error}\n{context}");
                break;
            }
        }
        assert_eq!(Battle::restore(&scenario, &played.save()).unwrap().units(), played.units(), "{context}");
    }
    assert!(decided > total / 3, "only {decided} battles had a winner");
}
