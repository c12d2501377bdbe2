//! A game that builds its battles in code, and steps them.

use std::path::PathBuf;

use turnwright::{Battle, BattleScenario, Effect, Event, Lineup, Options, Outcome, Rulebook, Team, Unit};

use crate::project::{ENGINES, Log, Project, assert_mentions, replay, simulate, some_shipped_battles, team, unit};

fn monster(name: &str, [hp, atk, def, spd]: [f64; 4]) -> Unit {
    Unit::new(name).stat("hp", hp).stat("atk", atk).stat("def", def).stat("spd", spd)
}

/// The worked case, with another first monster.
fn against_b(first: Unit) -> Lineup {
    let b = monster("B", [20.0, 8.0, 4.0, 8.0]).types(["Grass"]);
    Lineup::new([Team::new("Red", [first]), Team::new("Blue", [b])])
}

fn a() -> Unit {
    monster("A", [20.0, 10.0, 5.0, 10.0]).types(["Fire"])
}

fn rulebook(packs: &[&str]) -> Rulebook {
    Rulebook::load(packs, &Options::default()).unwrap()
}

pub fn log(events: &[Event]) -> Log {
    Log(events.iter().map(|event| serde_json::to_value(event).unwrap()).collect())
}

pub fn shipped_battles() -> impl Iterator<Item = (PathBuf, BattleScenario)> {
    let load = |path: PathBuf| (path.clone(), BattleScenario::load(path, &Options::default()).unwrap());
    some_shipped_battles().map(load)
}

/// Steps until the battle asks or ends.
pub fn until_asked(battle: &mut Battle) -> Vec<Event> {
    let mut events = Vec::new();
    while battle.prompt().is_none() && battle.outcome().is_none() {
        events.extend(battle.step().unwrap());
    }
    events
}

#[test]
fn the_worked_case_built_in_code_takes_one_turn_a_step() {
    let mut battle = Battle::new(&rulebook(&["monsters"]).scenario(&against_b(a())).unwrap(), 1, &[]).unwrap();
    let steps: Vec<String> = (0..6).map(|_| log(&battle.step().unwrap()).story(&["round", "turn", "damage"])).collect();
    assert_eq!(steps, ["", "|", "A A>B:4.5", "B B>A:1.5", "", "|"]);
    assert_eq!(battle.outcome(), None);
    until_asked(&mut battle);
    assert_eq!(battle.outcome(), Some((Outcome::Win, Some("Red"))));
    let units: Vec<_> = battle.units().into_iter().map(|unit| (unit.team, unit.hp, unit.is_on_field)).collect();
    assert_eq!(units, [(0, 14.0, true), (1, 0.0, false)]);
    assert_eq!(battle.step().unwrap(), []);
}

#[test]
fn every_field_of_a_lineup_means_what_it_does_in_a_file() {
    let text = r#"Battle(rules: ["tactics", "lucky"], seed: 18446744073709551615, max_rounds: 4, effects: [hail], teams: [
        (name: "Red", active: 1, units: [
            (name: "A", from: Ashwing, atk: 12.5, start_hp: 3, type: [Water, Grass], moves: [flurry], effects: [thorns]),
            (name: "C", from: Shellback, effects: [(name: burn, stacks: 2, rounds: 3)])]),
        (name: "Blue", units: [(name: "B", from: Shellback)])])"#;
    let mut burn = Effect::from("burn");
    (burn.stacks, burn.rounds) = (2, Some(3));
    let first = Unit::new("A").template("Ashwing").stat("atk", 12.5).start_hp(3.0).types(["Water", "Grass"]);
    let red = [first.moves(["flurry"]).effects(["thorns"]), Unit::new("C").template("Shellback").effects([burn])];
    let teams = [Team::new("Red", red).active(1), Team::new("Blue", [Unit::new("B").template("Shellback")])];
    let lineup = Lineup::new(teams).seed(u64::MAX).max_rounds(4).effects(["hail"]);
    let built = rulebook(&["tactics", "lucky"]).scenario(&lineup).unwrap();
    let read = BattleScenario::parse("fight.ron", text, &Options::default()).unwrap();
    assert_eq!(replay(&built, 2), replay(&read, 2));
    assert_eq!(simulate(&built, 50, 1).unwrap(), simulate(&read, 50, 1).unwrap());
}

#[test]
fn a_mistake_in_a_lineup_names_its_unit() {
    let rules = rulebook(&["monsters"]);
    for (lineup, parts) in [
        (against_b(a().stat("lcuk", 1.0)), ["unit A", "unknown field `lcuk`"]),
        (against_b(a().stat("hp", 1.0)), ["unit A", "`hp` is given twice"]),
        (against_b(monster("A", [20.0, f64::NAN, 0.0, 0.0])), ["unit A, field `atk`", "NaN is not a finite number"]),
        (against_b(monster("A", [20.0, -1.0, 0.0, 0.0])), ["field `atk`", "must be at least 0, but is -1"]),
        (against_b(Unit::new("A").template("Ashwin")), ["unit A", "did you mean `Ashwing`?"]),
        (against_b(a().effects(["posion"])), ["effect posion", "did you mean `poison`?"]),
        (against_b(Unit::new("b").template("Ashwing")), ["unit B", "given twice"]),
        (against_b(Unit::new("\u{1b}[2J\n")), ["\\u{1b}[2J", "has no `hp`"]),
        (against_b(a()).max_rounds(0), ["line-up, field `max_rounds`", "from 1"]),
        (Lineup::new([Team::new("Red", [a()])]), ["line-up", "at least two sides"]),
        (Lineup::new([Team::new("Red", [a()]), Team::new("Blue", [])]), ["team Blue", "at least one unit"]),
    ] {
        assert_mentions(&rules.scenario(&lineup).err().unwrap().to_string(), &parts);
    }
    let scenario = rules.scenario(&against_b(a())).unwrap();
    assert_mentions(&Battle::new(&scenario, 1, &["Bleu"]).err().unwrap().to_string(), &["did you mean `Blue`?"]);
    assert_mentions(&Battle::new(&scenario, 0, &[]).err().unwrap().to_string(), &["count from 1"]);
    assert_mentions(&Rulebook::load(&[], &Options::default()).err().unwrap().to_string(), &["at least one pack"]);
}

#[test]
fn with_no_players_it_is_that_trial_of_a_simulation() {
    for (path, scenario) in shipped_battles() {
        let summary = simulate(&scenario, 8, 1).unwrap();
        let (mut turns, mut winners) = (0.0, Vec::new());
        for trial in 1..=8 {
            let mut battle = Battle::new(&scenario, trial, &[]).unwrap();
            turns += log(&until_asked(&mut battle)).end()["turns"].as_f64().unwrap();
            winners.extend(battle.outcome().unwrap().1.map(str::to_owned));
        }
        assert_eq!(turns / 8.0, summary.turns.mean, "{}", path.display());
        for team in summary.teams {
            assert_eq!(winners.iter().filter(|name| **name == team.name).count() as u64, team.wins);
        }
    }
}

#[test]
fn choosing_what_the_rules_would_have_changes_no_event_and_no_die() {
    // Each hook rolls and hurts in the step that then stops for a choice.
    let restless =
        "fn on_turn_start(unit) { unit.hurt(roll(0, 3)); }\nfn on_round_start(unit) { unit.hurt(roll(0, 3)); }";
    let side = |name: &str| {
        team(name, 2, &[1, 2, 3].map(|n| unit(&format!("{name}{n}"), 20.0, 4.0, n, "effects: [restless, venomous]")))
    };
    for setting in ["", "choose_at: RoundStart"] {
        let project = Project::new().pack("test", setting).effect("restless", restless).with_mod("lucky");
        let project = project.battle(&format!("dice: [3, 0, 1], teams: [{}, {}]", side("X"), side("Y")));
        project.on_both(|scenario| {
            for trial in 1..=10 {
                let mut battle = Battle::new(scenario, trial, &["X", "y"]).unwrap();
                let (mut events, mut choices) = (until_asked(&mut battle), 0);
                while battle.prompt().is_some() {
                    events.extend(battle.choose("attack", None).unwrap());
                    events.extend(until_asked(&mut battle));
                    choices += 1;
                }
                assert!(choices > 5);
                assert_eq!(log(&events), replay(scenario, trial).0, "{setting}");
            }
        });
    }
}

#[test]
fn a_prompt_shows_the_battle_as_it_is_and_a_wrong_choice_loses_nothing() {
    let mage = monster("Mage", [20.0, 10.0, 5.0, 10.0]).stat("mana", 7.0).moves(["fireball", "vine", "raise"]);
    let red = Team::new("Red", [mage.effects(["enraged", "burn"]), a()]).active(1);
    let lineup = Lineup::new([red, Team::new("Blue", [Unit::new("B").template("Mossling")])]).effects(["hail"]);
    let mut battle = Battle::new(&rulebook(&["tactics"]).scenario(&lineup).unwrap(), 1, &["Red"]).unwrap();
    assert_mentions(&battle.choose("vine", None).unwrap_err().to_string(), &["no unit is choosing"]);
    until_asked(&mut battle);
    let (prompt, saved) = (battle.prompt().unwrap().clone(), battle.save());
    let (fireball, mage) = (&prompt.moves[0], &prompt.units[0]);
    assert_eq!((fireball.r#type.as_deref(), fireball.stats["cost"], fireball.has_script), (Some("Fire"), 3.0, true));
    assert_eq!((prompt.unit.as_str(), mage.stats["atk"], mage.stats["mana"]), ("Mage", 18.0, 7.0));
    assert_eq!((&mage.effects, battle.effects()), (&vec!["enraged".into(), "burn".into()], vec!["hail".into()]));
    for (used, target, reason) in [
        ("fierball", None, "did you mean `fireball`?"),
        ("vine", Some("Maeg"), "did you mean `Mage`?"),
        ("vine", Some("A"), "A is not on the field"),
    ] {
        assert_mentions(&battle.choose(used, target).unwrap_err().to_string(), &[reason]);
    }
    assert_mentions(&battle.step().unwrap_err().to_string(), &["Mage has still to choose"]);
    assert_eq!((battle.prompt(), battle.save()), (Some(&prompt), saved));
    // (18 - 6) × 0.5, × 1.5 for the type, × 2 for the power.
    assert_eq!(log(&battle.choose("FIREBALL", Some("b")).unwrap()).story(&["turn", "damage"]), "Mage>B:18");
    assert_eq!(battle.units()[0].stats["mana"], 4.0);
}

#[test]
fn a_scripts_error_ends_the_battle_and_is_given_again() {
    for engine in ENGINES {
        let mut battle = Battle::new(&Project::new().damage("-1").load(engine).unwrap(), 1, &["A"]).unwrap();
        until_asked(&mut battle);
        let error = battle.choose("attack", None).unwrap_err().to_string();
        assert_mentions(&error, &["damage.rhai:1", "cannot be negative", "round 1, turn 1"]);
        assert_eq!((battle.step().unwrap_err().to_string(), battle.prompt(), battle.outcome()), (error, None, None));
    }
}

#[test]
fn an_edit_reaches_a_battle_under_way_and_a_broken_one_does_not() {
    let next_change = |rules: &mut Rulebook| {
        let polls = (0..30_000).map(|_| (std::thread::sleep(std::time::Duration::from_millis(2)), rules.poll()).1);
        polls.into_iter().find(|polled| !matches!(polled, Ok(false))).expect("the save was never noticed")
    };
    let mut project = Project::new().damage("2");
    project.options.rules.push(project.root().join("rules"));
    let (mut rules, lineup) = (Rulebook::load(&["test"], &project.options).unwrap(), against_b(a()));
    let mut battle = Battle::new(&rules.scenario(&lineup).unwrap(), 1, &["Red"]).unwrap();
    for _ in 0..2 {
        until_asked(&mut battle);
        battle.choose("attack", None).unwrap();
    }
    let rerun = |rules: &Rulebook| Battle::rerun(&rules.scenario(&lineup).unwrap(), &battle.save()).unwrap();
    let story = |rules: &Rulebook| log(&rerun(rules).1).story(&["damage"]);

    let project = project.damage("attacker.akt");
    assert_mentions(&next_change(&mut rules).unwrap_err().to_string(), &["did you mean `atk`?"]);
    assert_eq!(story(&rules), "A>B:2 B>A:2 A>B:2");
    let project = project.damage("7 / 2");
    next_change(&mut rules).unwrap();
    assert_eq!((story(&rules).as_str(), rules.warnings().len()), ("A>B:3 B>A:3 A>B:3", 1));
    let _project = project.damage("30");
    next_change(&mut rules).unwrap();
    assert_eq!((story(&rules).as_str(), rerun(&rules).0.outcome()), ("A>B:30", Some((Outcome::Win, Some("Red")))));
    assert_eq!(battle.units()[1].hp, 16.0);
}

#[test]
fn a_game_can_keep_it_all_on_another_thread() {
    let rules = std::sync::Arc::new(rulebook(&["monsters"]));
    let battle = std::sync::Arc::new(Battle::new(&rules.scenario(&against_b(a())).unwrap(), 1, &[]).unwrap());
    assert_eq!(std::thread::spawn(move || (battle.units().len(), rules.warnings().len())).join().unwrap(), (2, 0));
}
