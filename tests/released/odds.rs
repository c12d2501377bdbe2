//! Exact odds.

use serde_json::json;
use turnwright::{BattleScenario, Chances, Odds, Result, TeamOdds, UnitOdds};

use crate::support::{assert_json, built_in};

#[test]
fn the_fields_of_the_odds_are_their_json() {
    let _: fn(&BattleScenario) -> Result<Odds> = BattleScenario::odds;
    let odds = built_in("duel").odds().unwrap();
    json_fields!(odds => format: u64, packs: Vec<String>, rules_hash: String, states: u64);
    json_fields!(odds => draw: f64, timeout: f64, unresolved: f64);
    json_fields!(odds => teams: Vec<TeamOdds>, units: Vec<UnitOdds>, rounds: Chances);
    fields!(odds => partial: bool);
    json_fields!(odds.teams[0] => name: String, probability: f64);
    json_fields!(odds.units[0] => name: String, team: String, survival: f64, hp_left: Chances);
    json_fields!(odds.units[0] => damage_mean: Option<f64>, damage_variance: Option<f64>);
    json_fields!(odds.rounds => mean: f64, variance: f64, outcomes: Vec<(f64, f64)>);
    assert!(odds.format >= 1 && odds.states >= 1 && !odds.partial);

    let expected = json!({
        "rounds": {"mean": 5, "variance": 0, "outcomes": [[5, 1]]},
        "units": [
            {"name": "A", "survival": 1, "hp_left": {"outcomes": [[14, 1]]}, "damage_mean": 4.5, "damage_variance": 0},
            {"name": "B", "survival": 0, "hp_left": {"outcomes": [[0, 1]]}, "damage_mean": 1.5},
        ],
    });
    assert_json(&odds, expected);
}

#[test]
fn venom_wins_unless_it_fails_four_times_running() {
    let failing = 0.7_f64.powi(4);
    let teams = json!([
        {"name": "Nettlefang", "probability": 1.0 - failing},
        {"name": "Cindercub", "probability": failing},
    ]);
    assert_json(&built_in("poison").odds().unwrap(), json!({"teams": teams, "draw": 0, "timeout": 0, "unresolved": 0}));
}
