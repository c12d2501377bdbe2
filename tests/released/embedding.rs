//! A game that builds a battle in code, steps it and saves it.

use std::collections::BTreeMap;

use turnwright::{
    Battle, BattleScenario, Diagnostic, Effect, Event, Lineup, MoveView, Options, Outcome, Prompt, Result, Rulebook,
    SavedBattle, Team, Unit, UnitView,
};

use crate::support::own_mod;

#[test]
fn signatures() {
    let _: fn(&[&str], &Options) -> Result<Rulebook> = Rulebook::load;
    let _: fn(&Rulebook, &Lineup) -> Result<BattleScenario> = Rulebook::scenario;
    let _: fn(&Rulebook) -> &[Diagnostic] = Rulebook::warnings;

    let _: fn(&str) -> Unit = Unit::new;
    let _: fn(Unit, &str) -> Unit = Unit::template;
    let _: fn(Unit, &str, f64) -> Unit = Unit::stat;
    let _: fn(Unit, f64) -> Unit = Unit::start_hp;
    let _: [fn(Unit, Vec<String>) -> Unit; 2] = [Unit::types, Unit::moves];
    let _: [fn(Unit, [&'static str; 1]) -> Unit; 3] = [Unit::types, Unit::moves, Unit::effects];
    let _: fn(Unit, Vec<Effect>) -> Unit = Unit::effects;
    let _: fn(&str, Vec<Unit>) -> Team = Team::new;
    let _: fn(Team, usize) -> Team = Team::active;
    let _: fn(Vec<Team>) -> Lineup = Lineup::new;
    let _: [fn(Lineup, u64) -> Lineup; 2] = [Lineup::seed, Lineup::max_rounds];
    let _: fn(Lineup, Vec<Effect>) -> Lineup = Lineup::effects;

    let _: fn(&BattleScenario, u64, &[&str]) -> Result<Battle> = Battle::new;
    let _: fn(&mut Battle) -> Result<Vec<Event>> = Battle::step;
    let _: fn(&Battle) -> Option<&Prompt> = Battle::prompt;
    let _: fn(&mut Battle, &str, Option<&str>) -> Result<Vec<Event>> = Battle::choose;
    let _: fn(&Battle) -> Option<(Outcome, Option<&str>)> = Battle::outcome;
    let _: fn(&Battle) -> Vec<UnitView> = Battle::units;
    let _: fn(&Battle) -> Vec<Effect> = Battle::effects;
    let _: fn(&Battle) -> SavedBattle = Battle::save;
    let _: fn(&BattleScenario, &SavedBattle) -> Result<Battle> = Battle::restore;
    let _: fn(&BattleScenario, &SavedBattle) -> Result<(Battle, Vec<Event>)> = Battle::rerun;
}

/// The hero acts first, and its `splash` does half of `atk` less 5, by 1.5. The cub's blows do 2.5.
fn hero_and_cub(atk: f64) -> BattleScenario {
    let hero = Unit::new("Hero").template("Shellback").stat("atk", atk).stat("spd", 20.0).moves(["vine", "splash"]);
    let cub = Unit::new("Cub").template("Cindercub");
    let lineup = Lineup::new([Team::new("Us", [hero]), Team::new("Wild", [cub])]);
    Rulebook::load(&["monsters"], &Options::default()).unwrap().scenario(&lineup).unwrap()
}

fn play_until_asked(battle: &mut Battle) {
    while battle.prompt().is_none() && battle.outcome().is_none() {
        battle.step().unwrap();
    }
}

fn after_one_splash(scenario: &BattleScenario) -> Battle {
    let mut battle = Battle::new(scenario, 1, &["Us"]).unwrap();
    play_until_asked(&mut battle);
    battle.choose("splash", Some("Cub")).unwrap();
    play_until_asked(&mut battle);
    battle
}

fn hp(battle: &Battle) -> Vec<f64> {
    battle.units().iter().map(|unit| unit.hp).collect()
}

#[test]
fn a_player_chooses_until_the_battle_is_won() {
    let mut battle = after_one_splash(&hero_and_cub(25.0));
    assert_eq!((hp(&battle), battle.outcome()), (vec![37.5, 15.0], None));
    assert!(battle.step().is_err() && battle.choose("ember", None).is_err());
    battle.choose("splash", None).unwrap();
    play_until_asked(&mut battle);
    assert_eq!((hp(&battle), battle.outcome()), (vec![37.5, 0.0], Some((Outcome::Win, Some("Us")))));
}

#[test]
fn with_no_player_a_battle_is_that_trial() {
    let scenario = hero_and_cub(25.0);
    let (mut battle, mut events) = (Battle::new(&scenario, 3, &[]).unwrap(), Vec::new());
    while battle.outcome().is_none() {
        events.extend(battle.step().unwrap());
    }
    assert_eq!(events, scenario.replay(3).collect::<Result<Vec<_>>>().unwrap());
    assert!(Battle::new(&scenario, 0, &[]).is_err() && Battle::new(&scenario, 1, &["Nobody"]).is_err());
}

#[test]
fn a_prompt_shows_all_that_the_line_up_gave() {
    let mut poison = Effect::from("poison");
    fields!(poison => name: String, stacks: u64, rounds: Option<u64>);
    assert_eq!((poison.name.as_str(), poison.stacks, poison.rounds), ("poison", 1, None));
    poison.rounds = Some(2);
    assert!(poison.to_string().contains("poison"));

    let (_folder, options) = own_mod("monsters", &[("effects/fog.rhai", "fn can_act(unit) { true }")]);
    let rules = Rulebook::load(&["monsters"], &options).unwrap();
    assert!(rules.warnings().iter().all(|warning| !warning.is_error()));
    let hero = Unit::new("Hero").template("Ashwing").types(["Water"]).start_hp(9.0).effects([poison.clone()]);
    let wild = Team::new("Wild", ["Mossling", "Shellback"].map(|name| Unit::new(name).template(name))).active(1);
    let lineup = Lineup::new([Team::new("Us", [hero]), wild]).seed(7).max_rounds(1).effects(["fog"]);
    let scenario = rules.scenario(&lineup).unwrap();
    assert_eq!(scenario.seed(), 7);

    let mut battle = Battle::new(&scenario, 1, &["Us"]).unwrap();
    play_until_asked(&mut battle);
    let prompt = battle.prompt().unwrap().clone();
    fields!(prompt => unit: String, moves: Vec<MoveView>, units: Vec<UnitView>, battle_effects: Vec<Effect>);
    assert_eq!((prompt.unit.as_str(), &prompt.units), ("Hero", &battle.units()));
    assert_eq!([prompt.battle_effects, battle.effects()], [[Effect::from("fog")], [Effect::from("fog")]]);

    let (hero, attack) = (&prompt.units[0], &prompt.moves[0]);
    fields!(hero => name: String, team: usize, hp: f64, max_hp: f64, is_on_field: bool);
    fields!(hero => stats: BTreeMap<String, f64>, effects: Vec<Effect>);
    fields!(attack => name: String, r#type: Option<String>, stats: BTreeMap<String, f64>, has_script: bool);
    assert_eq!((hero.hp, hero.max_hp, hero.stats["atk"], &hero.effects), (9.0, 22.0, 15.0, &vec![poison]));
    let places: Vec<_> = prompt.units.iter().map(|unit| (unit.name.as_str(), unit.team, unit.is_on_field)).collect();
    assert_eq!(places, [("Hero", 0, true), ("Mossling", 1, true), ("Shellback", 1, false)]);
    assert_eq!((attack.r#type.as_deref(), attack.stats["power"], attack.has_script), (Some("Water"), 0.0, false));

    // Mossling's blow of 6.75 and the poison's 2.75 are more than the hero's 9.
    battle.choose(&attack.name, None).unwrap();
    play_until_asked(&mut battle);
    assert_eq!(battle.outcome(), Some((Outcome::Win, Some("Wild"))));
}

#[test]
fn a_save_goes_through_any_serde_format_and_is_restored_or_rerun() {
    let scenario = hero_and_cub(25.0);
    let battle = after_one_splash(&scenario);
    let saved = battle.save();
    let json = serde_json::to_value(&saved).unwrap();
    assert!(json["format"].as_u64().unwrap() >= 1);
    assert_eq!(serde_json::from_value::<SavedBattle>(json).unwrap(), saved);
    assert_eq!(ron::from_str::<SavedBattle>(&ron::to_string(&saved).unwrap()).unwrap(), saved);
    assert_eq!(Battle::restore(&scenario, &saved).unwrap().prompt(), battle.prompt());

    let weaker = hero_and_cub(13.0);
    assert!(Battle::restore(&weaker, &saved).is_err());
    let (rerun, events) = Battle::rerun(&weaker, &saved).unwrap();
    assert_eq!(hp(&rerun), [37.5, 24.0]);
    assert!(matches!(events[0], Event::Start { .. }));
}

#[test]
fn a_save_that_this_release_wrote_can_be_rerun() {
    // `rerun` heeds no hash, so the built-in pack is free to grow.
    let file = r#"{
        "format": 1, "rules_hash": "0000000000000000", "lineup_hash": "0000000000000000", "seed": 1, "trial": 1,
        "players": ["Us"], "choices": [{"unit": "Hero", "move": "splash", "target": "Cub"}],
        "position": {"round": 2, "turns": 2, "round_is_over": false}, "mid_step": true,
        "state_hash": "0000000000000000"
    }"#;
    let (battle, _) = Battle::rerun(&hero_and_cub(25.0), &serde_json::from_str(file).unwrap()).unwrap();
    assert_eq!((hp(&battle), battle.prompt().is_some()), (vec![37.5, 15.0], true));
}
