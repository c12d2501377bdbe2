//! A replay, and every kind of event in it.

use serde_json::{Value, json};
use turnwright::{BattleScenario, Entrant, Event, Outcome, Replay, Result};

use crate::support::{assert_json, built_in, own_mod, type_of};

/// Pins each variant's fields, and gives them as JSON. A later variant gives `None`.
macro_rules! read_variants {
    ($event:expr => $($tag:literal $variant:ident { $($field:ident: $ty:ty),+ })+) => {
        match $event {
            $(Event::$variant { $($field,)+ .. } => {
                let mut read = json!({"event": $tag});
                $(
                    let _: std::marker::PhantomData<$ty> = type_of($field);
                    read[stringify!($field).trim_start_matches("r#")] = json!($field);
                )+
                Some(read)
            })+
            _ => None,
        }
    };
}

fn read(event: &Event) -> Option<Value> {
    let read = read_variants!(event =>
        "start" Start { format: u64, packs: Vec<String>, rules_hash: String, seed: u64, trial: u64, units: Vec<Entrant> }
        "round" Round { round: u64 }
        "turn" Turn { turn: u64, unit: String }
        "pass" Pass { unit: String, effect: Option<String> }
        "use" Use { unit: String, r#move: String, target: String }
        "damage" Damage {
            source: Option<String>, target: String, amount: f64, hp: f64, max_hp: f64, lost: f64,
            r#move: Option<String>, r#type: Option<String>, effectiveness: Option<f64>,
            cause: Option<String>, by: Option<String>
        }
        "heal" Heal { target: String, amount: f64, hp: f64, max_hp: f64, cause: Option<String> }
        "faint" Faint { unit: String }
        "revive" Revive { unit: String, hp: f64, max_hp: f64 }
        "enter" Enter { unit: String, leaves: Option<String> }
        "effect" Effect { target: Option<String>, effect: String, stacks: u64, rounds: Option<u64> }
        "effect_end" EffectEnd { target: Option<String>, effect: String }
        "stat" Stat { unit: String, stat: String, before: f64, value: f64 }
        "say" Say { text: String }
        "end" End { outcome: Outcome, winner: Option<String>, rounds: u64, turns: u64 }
    )?;
    assert_json(event, read.clone());
    Some(read)
}

const TRICK: &str = r#"fn on_use(user, target, move) {
    say("Watch this");
    user.heal(2);
    user.atk = 12;
    user.strike(target, move);
    target.revive(1);
    user.enemies[1].add_effect("dazed", 1);
    user.swap(user.reserves[0]);
}"#;
const DAZED: &str = "fn can_act(unit) { false }\nfn on_round_end(unit) { unit.hurt(3); }";
const SHOW: &str = r#"Battle(rules: ["monsters"], seed: 5, max_rounds: 1, teams: [
    (name: "Red", active: 1, units: [
        (name: "Mage", hp: 10, start_hp: 6, atk: 10, def: 0, spd: 2, type: "Fire", moves: ["trick"]),
        (name: "Page", hp: 5, atk: 0, def: 0, spd: 0),
    ]),
    (name: "Blue", units: [
        (name: "Imp", hp: 4, atk: 2, def: 0, spd: 3, type: "Grass"),
        (name: "Ogre", hp: 8, atk: 0, def: 0, spd: 1),
    ]),
])"#;

#[test]
fn one_round_has_every_kind_of_event() {
    let files =
        [("moves.ron", r#"{"trick": (type: "Fire")}"#), ("moves/trick.rhai", TRICK), ("effects/dazed.rhai", DAZED)];
    let (_folder, options) = own_mod("monsters", &files);
    let replay = BattleScenario::parse("show", SHOW, &options).unwrap().replay(2);
    let events: Vec<Value> = replay.filter_map(|event| read(&event.unwrap())).collect();
    let expected = json!([
        {"event": "start", "packs": ["monsters", "own"], "seed": 5, "trial": 2, "units": [
            {"name": "Mage", "team": "Red", "types": ["Fire"], "hp": 6, "max_hp": 10, "reserve": false},
            {"name": "Page", "team": "Red", "types": [], "reserve": true},
            {"name": "Imp", "team": "Blue"},
            {"name": "Ogre", "team": "Blue"},
        ]},
        {"event": "round", "round": 1},
        {"event": "turn", "turn": 1, "unit": "Imp"},
        {"event": "damage", "source": "Imp", "target": "Mage", "amount": 1, "hp": 5, "effectiveness": 1},
        {"event": "turn", "turn": 2, "unit": "Mage"},
        {"event": "use", "unit": "Mage", "move": "trick", "target": "Imp"},
        {"event": "say", "text": "Watch this"},
        {"event": "heal", "target": "Mage", "amount": 2, "hp": 7, "max_hp": 10, "cause": "trick"},
        {"event": "stat", "unit": "Mage", "stat": "atk", "before": 10, "value": 12},
        // Half of 12, by 1.5 for Fire on Grass.
        {"event": "damage", "source": "Mage", "target": "Imp", "amount": 9, "lost": 4, "hp": 0, "max_hp": 4,
            "move": "trick", "type": "Fire", "effectiveness": 1.5},
        {"event": "faint", "unit": "Imp"},
        {"event": "revive", "unit": "Imp", "hp": 1, "max_hp": 4},
        {"event": "effect", "target": "Ogre", "effect": "dazed", "stacks": 1, "rounds": 1},
        {"event": "enter", "unit": "Page", "leaves": "Mage"},
        {"event": "turn", "turn": 3, "unit": "Ogre"},
        {"event": "pass", "unit": "Ogre", "effect": "dazed"},
        {"event": "damage", "source": null, "target": "Ogre", "lost": 3, "hp": 5, "cause": "dazed", "by": "Mage"},
        {"event": "effect_end", "target": "Ogre", "effect": "dazed"},
        {"event": "end", "outcome": "timeout", "winner": null, "rounds": 1, "turns": 3},
    ]);
    assert_json(&events, expected);
}

#[test]
fn a_replay_starts_with_its_entrants() {
    let first: Option<Result<Event>> = built_in("duel").replay(1).next();
    let Some(Ok(Event::Start { format, rules_hash, units, .. })) = first else { panic!("{first:?}") };
    assert!(format >= 1 && !rules_hash.is_empty());
    json_fields!(units[0] => name: String, team: String, types: Vec<String>, hp: f64, max_hp: f64, reserve: bool);
}

#[test]
fn a_battle_is_won_drawn_or_timed_out() {
    for (name, expected) in [("duel", Outcome::Win), ("draw", Outcome::Draw), ("timeout", Outcome::Timeout)] {
        let Some(Ok(Event::End { outcome, .. })) = built_in(name).replay(1).last() else { panic!("{name}") };
        assert_eq!(outcome, expected);
    }
    assert_json(&[Outcome::Win, Outcome::Draw, Outcome::Timeout], json!(["win", "draw", "timeout"]));
}

#[test]
fn a_log_names_the_units() {
    let _: fn(Replay) -> Result<String> = Replay::log;
    let log = built_in("poison").replay(1).log().unwrap();
    assert!(log.contains("Nettlefang") && log.contains("Cindercub"));
}
