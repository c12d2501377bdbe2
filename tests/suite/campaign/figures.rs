//! What `sim` and `odds` make of a run.

use serde_json::json;
use turnwright::Engine;

use super::{HERO, RAT, dungeon};
use crate::project::{Project, assert_mentions, simulate};

/// A rat, then three times in four another and else a fatal trap, and then an imp.
pub fn forked() -> Project {
    let road = "(name: Road, one_of: [\n(name: Rats, weight: 1.5, units: [(from: Rat)]),\n\
        (name: Trap, weight: 0.5, units: [(name: Spike, hp: 99, atk: 50)])])";
    let fights = ["(name: Gate, units: [(from: Rat)])", road, "(name: Den, units: [(from: Imp)])"];
    dungeon("").formulas("fn rest(unit) { unit.mp += 2; unit.team.potions -= 1; }").campaign(
        "",
        &format!("potions: 5, units: [({HERO})]"),
        &fights,
    )
}

#[test]
fn each_fight_is_counted_with_what_the_party_has_left() {
    let summary = forked().simulate(400);
    let (cleared, fights) = (summary.teams[0].wins, &summary.fights);
    assert!((270..330).contains(&cleared), "{cleared}");
    let counts =
        |fights: &[turnwright::FightSummary]| fights.iter().map(|own| [own.reached, own.won]).collect::<Vec<_>>();
    assert_eq!(counts(fights), [[400, 400], [400, cleared], [cleared, cleared]]);
    assert_eq!(counts(&fights[1].options), [[cleared, cleared], [400 - cleared, 0]]);
    let supplies = json!({"hp": 14.0, "hp_share": 0.7, "standing": 1.0, "stats": {"mp": 4.0}});
    let mut party = supplies.clone();
    (party["team_stats"], party["units"]) = (json!({"potions": 3.0}), json!({"A": supplies}));
    assert_eq!(json!(fights[2]), json!({"name": "Den", "reached": cleared, "won": cleared, "party": party}));
    assert_mentions(&summary.to_string(), &["400 runs", "Us clears", "2 Road: Trap", "The most runs end at Road"]);
}

#[test]
fn a_fights_units_count_only_in_the_runs_that_meet_them() {
    let summary = forked().simulate(40);
    let unit = |name: &str| summary.units.iter().find(|unit| unit.name == name).unwrap();
    let (spike, rat) = (unit("Spike"), unit("Rat 2"));
    assert_eq!((spike.damage_per_battle.mean, spike.survival.distribution.mean), (17.0, 1.0));
    assert_eq!(spike.damage_per_battle.count, 40 - summary.teams[0].wins);
    assert_eq!((rat.damage_per_battle.mean, rat.time_to_defeat.as_ref().unwrap().mean), (3.0, 2.0));
    assert_eq!(unit("A").time_to_defeat.as_ref().unwrap().mean, 3.0, "the party's rounds are the run's");
}

#[test]
fn threads_make_no_difference() {
    let scenario = forked().damage("uniform(1, 6)").load(Engine::Auto).unwrap();
    assert_eq!(simulate(&scenario, 600, 1).unwrap(), simulate(&scenario, 600, 3).unwrap());
}

#[test]
fn exact_odds_follow_the_draw_and_the_wounds() {
    let odds = forked().on_both(|scenario| scenario.odds().unwrap());
    assert_eq!(odds.teams.iter().map(|team| team.probability).collect::<Vec<_>>(), [0.75, 0.0, 0.0, 0.25, 0.0]);
    assert_eq!(odds.rounds.outcomes, [(3.0, 0.25), (5.0, 0.75)]);
    assert_eq!(odds.units.iter().find(|unit| unit.name == "Spike").unwrap().hp_left.outcomes, [(94.0, 1.0)]);

    // Each of three rats has one blow, which lands half the time. Two fell the hero.
    for limit in ["", "max_rounds: 2,"] {
        let project = dungeon("").damage("if attacker.spd > 0 { 5 } else { 10 * roll(0, 1) }");
        let project = project.campaign(limit, &format!("units: [({HERO})]"), &[RAT; 3]);
        let odds = project.on_both(|scenario| scenario.odds().unwrap());
        assert_eq!(odds.teams.iter().map(|team| team.probability).collect::<Vec<_>>(), [0.5, 0.0, 0.25, 0.25]);
    }
}
