//! Battles that are cloned and stepped with no log.

use turnwright::{Action, Battle, BattleScenario, Chooser, Event, Options, Outcome, QuietBattle};

use crate::project::{Project, assert_mentions, some_shipped_battles, unit};

fn using(slot: usize, target: Option<usize>) -> Action {
    Action::Use { r#move: slot, target }
}

fn hp_of(battle: &Battle) -> Vec<f64> {
    battle.units().iter().map(|unit| unit.hp).collect()
}

fn first_team(scenario: &BattleScenario) -> String {
    let Some(Ok(Event::Start { units, .. })) = scenario.replay(1).next() else { panic!("it must start") };
    units[0].team.clone()
}

/// A hurts itself by a roll as its turn starts, and then has a weak move or a strong one.
fn two_moves() -> Project {
    Project::new()
        .rule("moves.ron", "{jab: (power: 1), slam: (power: 4)}")
        .effect("bleeding", "fn on_turn_start(unit) { unit.hurt(roll(1, 1000) / 100.0); }")
        .damage("move.power + roll(0, 1)")
        .units(&[unit("A", 100.0, 0.0, 2, "moves: [jab, slam], effects: [bleeding]"), unit("B", 12.0, 0.0, 1, "")])
}

#[test]
fn every_step_is_that_of_the_battle_with_a_log() {
    for path in some_shipped_battles() {
        let scenario = BattleScenario::load(&path, &Options::default()).unwrap();
        let team = first_team(&scenario);
        let mut told = Battle::new(&scenario, 1, &[&team]).unwrap().asking_for_replacements();
        let mut quiet = told.quiet().unwrap();
        let goes_on = |battle: &Battle| battle.prompt().is_none() && battle.vacancy().is_none() && battle.outcome().is_none();
        for turn in 0.. {
            while goes_on(&told) {
                told.step().unwrap();
                quiet.step().unwrap();
                assert_eq!(quiet.hp(), hp_of(&told), "{}", path.display());
            }
            // Both go on as copies, and a copy of the one is the other.
            (told, quiet) = (told.clone(), quiet.clone());
            let copy = told.quiet().unwrap();
            assert_eq!((copy.hp(), copy.actions(), copy.outcome()), (quiet.hp(), quiet.actions(), quiet.outcome()));
            let (Some(chooser), units) = (quiet.chooser(), told.units()) else { break };
            let action = quiet.actions()[turn % quiet.actions().len()];
            match (chooser, action) {
                (Chooser::Unit(unit), Action::Use { r#move: slot, target }) => {
                    let prompt = told.prompt().unwrap().clone();
                    assert_eq!(units[unit].name, prompt.unit);
                    // A prompt lists only the moves that can be used.
                    let slots = quiet.actions().iter().filter_map(|action| match action {
                        Action::Use { r#move: other, .. } if *other < slot => Some(other),
                        _ => None,
                    });
                    let used = &prompt.moves[slots.collect::<std::collections::BTreeSet<_>>().len()];
                    told.choose(&used.name, target.map(|target| units[target].name.as_str())).unwrap();
                }
                (_, Action::SendIn(unit)) => drop(told.send_in(&units[unit].name).unwrap()),
                other => panic!("{other:?}"),
            }
            quiet.apply(action).unwrap();
            while goes_on(&told) {
                told.step().unwrap();
            }
        }
        assert_eq!(quiet.outcome().unwrap().0, told.outcome().unwrap().0);
    }
}

#[test]
fn played_out_it_is_that_trial_of_a_simulation() {
    let scenario = BattleScenario::load("poison", &Options::default()).unwrap();
    let wins = (1..=200).filter(|&trial| {
        let mut battle = QuietBattle::new(&scenario, trial, &["Nettlefang"]).unwrap();
        battle.advance().unwrap();
        battle.play_out().unwrap();
        battle.outcome() == Some((Outcome::Win, Some(0)))
    });
    assert_eq!(wins.count() as u64, crate::project::simulate(&scenario, 200, 1).unwrap().teams[0].wins);
}

#[test]
fn new_dice_change_what_is_to_come_and_not_what_has_happened() {
    two_moves().on_both(|scenario| {
        let mut root = QuietBattle::new(scenario, 1, &["A"]).unwrap();
        root.advance().unwrap();
        let bled = root.hp()[0];
        assert!(bled < 100.0);
        let ends = (1..=40).map(|trial| {
            let mut future = root.clone();
            future.reseed(7, trial);
            future.apply(using(1, Some(0))).unwrap();
            // It hit itself for 4 or 5, took 0 or 1, and bled again by up to 10.
            assert!((4.01..=16.001).contains(&(bled - future.hp()[0])));
            future.hp()[0].to_bits()
        });
        let ends: std::collections::BTreeSet<u64> = ends.collect();
        assert!(ends.len() > 30 && root.hp()[0] == bled);
        ends
    });
}

#[test]
fn a_wrong_action_changes_nothing_and_a_failure_stays() {
    let scenario = two_moves().damage("[1.0][battle.round - 1]").load(Default::default()).unwrap();
    let mut battle = QuietBattle::new(&scenario, 1, &["A"]).unwrap();
    assert_mentions(&battle.apply(using(0, None)).unwrap_err().to_string(), &["no one is choosing"]);
    battle.advance().unwrap();
    assert_eq!((battle.chooser(), battle.actions()), (Some(Chooser::Unit(0)), &[using(0, None), using(1, None)][..]));
    for wrong in [using(2, None), using(0, Some(2))] {
        assert_mentions(&battle.apply(wrong).unwrap_err().to_string(), &["cannot be taken"]);
    }
    battle.apply(using(0, None)).unwrap();
    let mut sibling = battle.clone();
    assert_eq!((battle.round(), battle.hp()[1]), (2, 11.0));
    for failed in [battle.apply(using(0, None)), battle.step(), sibling.play_out()] {
        assert_mentions(&failed.unwrap_err().to_string(), &["damage.rhai:2", "in round 2"]);
    }
    assert_eq!(battle.outcome(), None);
}

#[test]
#[cfg(feature = "native")]
fn looking_ahead_allocates_nothing() {
    for path in some_shipped_battles() {
        let scenario = BattleScenario::load(&path, &Options::default()).unwrap();
        let root = QuietBattle::new(&scenario, 1, &[&first_team(&scenario)]).unwrap();
        let (mut future, mut choices) = (root.clone(), 0);
        let mut look_ahead = || {
            for trial in 1..=5 {
                future.clone_from(&root);
                future.reseed(3, trial);
                future.advance().unwrap();
                for _ in 0..trial {
                    if let Some(&action) = future.actions().last() {
                        future.apply(action).unwrap();
                        choices += 1;
                    }
                }
                future.play_out().unwrap();
                assert!(future.outcome().is_some());
            }
        };
        let [first, again] = [(); 2].map(|()| allocation_counter::measure(&mut look_ahead).count_total);
        assert_eq!(again, 0, "{}, after {first} and {choices} choices", path.display());
    }
}
