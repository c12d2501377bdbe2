//! The pack `warband`: against a real simulator's rates, kept outside the project, and against small boards
//! worked out by hand.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;
use turnwright::{BattleScenario, Engine, Lineup, Options, Rulebook, Team, Unit};

use crate::project::{Log, Project, replay, simulate};

const TRIALS: u64 = 20_000;

const WON: [f64; 3] = [1.0, 0.0, 0.0];
const TIED: [f64; 3] = [0.0, 1.0, 0.0];
const LOST: [f64; 3] = [0.0, 0.0, 1.0];

/// Boards this small take longer to compile than to interpret.
static RULES: LazyLock<Rulebook> = LazyLock::new(|| {
    let mut options = Options::default();
    options.engine = Engine::Interpreter;
    Rulebook::load(&["warband"], &options).unwrap_or_else(|error| panic!("{error}"))
});

/// Each side is a list such as `4/5 taunt shield, 1/1`, whose minions are A1, A2… or B1, B2…
fn battle(a: &str, b: &str, rounds: u64) -> BattleScenario {
    let side = |name: &str, row: &str| {
        let minion = |(text, number): (&str, u32)| {
            let mut words = text.split_whitespace();
            let (attack, hp) = words.next().unwrap().split_once('/').unwrap();
            let unit = Unit::new(&format!("{name}{number}")).effects(words);
            unit.stat("attack", attack.parse().unwrap()).stat("hp", hp.parse().unwrap())
        };
        Team::new(name, row.split(',').zip(1..).map(minion))
    };
    let lineup = Lineup::new([side("A", a), side("B", b)]).max_rounds(rounds);
    RULES.scenario(&lineup).unwrap_or_else(|error| panic!("{error}"))
}

/// The shares that A wins, ties and loses.
fn odds(a: &str, b: &str) -> [f64; 3] {
    let odds = battle(a, b, 100).odds().unwrap_or_else(|error| panic!("{error}"));
    [odds.teams[0].probability, odds.draw, odds.teams[1].probability].map(|share| (share * 1e9).round() / 1e9)
}

fn play(scenario: &BattleScenario, trial: u64) -> Log {
    let (log, error) = replay(scenario, trial);
    assert_eq!(error, None);
    log
}

/// The events of some kinds in the first round.
fn opening(a: &str, b: &str, kinds: &[&str]) -> String {
    play(&battle(a, b, 1), 1).story(kinds)
}

fn turns(a: &str, b: &str, rounds: u64) -> String {
    play(&battle(a, b, rounds), 1).turns()
}

/// Where each summon of the first round appears.
fn positions(a: &str, b: &str) -> Vec<u64> {
    play(&battle(a, b, 1), 1).of("summon").map(|event| event["position"].as_u64().unwrap()).collect()
}

#[test]
#[ignore = "needs TURNWRIGHT_DATA"]
fn warband_matches_the_real_simulator() {
    let folder = std::env::var_os("TURNWRIGHT_DATA").expect("TURNWRIGHT_DATA is set");
    let text = std::fs::read_to_string(std::path::Path::new(&folder).join("autobattler_boards.json")).unwrap();
    let data: Value = serde_json::from_str(&text).unwrap();
    let minion = |unit: &Value| {
        let (name, attack, hp, keywords) = (&unit["name"], &unit["attack"], &unit["health"], &unit["keywords"]);
        format!("(name: {name}, attack: {attack}, hp: {hp}, effects: {keywords})")
    };
    let row = |side: &Value| side.as_array().unwrap().iter().map(minion).collect::<Vec<_>>().join(", ");
    let mut scores = Vec::new();
    for board in data["boards"].as_array().unwrap() {
        let teams = ["a", "b"].map(|side| format!("(name: {side:?}, units: [{}])", row(&board[side]))).join(", ");
        let project = Project::empty().file("fight.ron", format!("Battle(rules: [\"warband\"], teams: [{teams}])"));
        let summary = simulate(&project.load(Engine::Auto).unwrap(), TRIALS, 2).unwrap();
        let (won, lost) = (summary.teams[0].wins, summary.teams[1].wins);
        let battles = board["result"]["battles"].as_f64().unwrap();
        for (outcome, count) in [("won", won), ("tied", TRIALS - won - lost), ("lost", lost)] {
            let (ours, theirs) = (count as f64 / TRIALS as f64, board["result"][outcome].as_f64().unwrap() / battles);
            let error = (ours * (1.0 - ours) / TRIALS as f64 + theirs * (1.0 - theirs) / battles).sqrt();
            let z = if ours == theirs { 0.0 } else { (ours - theirs) / error };
            println!("{} {outcome}: {ours:.4} against {theirs:.4}, z = {z:+.2}", board["id"]);
            scores.push(z);
        }
    }
    assert!(!scores.is_empty() && scores.iter().all(|z| z.abs() <= 4.0), "{scores:.2?}");
}

#[test]
fn the_larger_side_goes_first_and_each_attacks_from_left_to_right() {
    assert_eq!(turns("1/99", "1/99, 1/99", 3), "B1 A1 | B2 A1 | B1 A1");
}

#[test]
fn equal_sides_toss_a_coin() {
    // Going first wastes the poison on B1.
    assert_eq!(odds("1/1 poison, 1/1 taunt", "1/1 taunt, 9/9"), [0.0, 0.5, 0.5]);
}

#[test]
fn targets_are_random_but_for_taunt() {
    assert_eq!(odds("1/1 poison, 1/1, 1/1", "9/9, 1/1"), [0.5, 0.0, 0.5]);
    assert_eq!(odds("1/1 poison, 1/1, 1/1", "9/9 taunt, 1/1"), WON);
}

#[test]
fn a_shield_stops_one_blow_with_its_poison_and_death_damage_too() {
    assert_eq!(odds("1/9 shield", "1/2 poison_once"), TIED);
    assert_eq!(odds("1/1 death_damage_all_3", "1/1, 1/1 shield"), LOST);
}

#[test]
fn poison_once_is_spent_on_a_blow_that_kills_anyway() {
    assert_eq!(odds("1/3 poison", "1/1, 1/9"), WON);
    assert_eq!(odds("1/3 poison_once", "1/1, 1/9"), LOST);
}

#[test]
fn a_double_attack_settles_deaths_in_between_and_ends_with_its_attacker() {
    let kinds = ["turn", "faint"];
    assert_eq!(opening("1/2 double_attack, 1/9", "1/1 revive", &kinds), "A1 faint(B1) faint(A1) faint(B1 2)");
    assert_eq!(opening("1/1 double_attack revive, 1/9 taunt", "1/2", &kinds), "A1 faint(A1) B1 faint(B1)");
}

#[test]
fn cleave_passes_a_shield_and_its_own_death_but_only_in_attack() {
    // The one dose of poison goes to the first that is hurt, on the left.
    let (a, b) = ("1/1 cleave poison_once, 1/9, 1/9, 1/9", "1/9, 1/9 taunt shield, 1/1");
    assert_eq!(opening(a, b, &["faint"]), "faint(A1) faint(B1) faint(B3)");
    assert_eq!(opening("1/9 cleave", "1/1, 1/1, 1/1", &["turn", "faint"]), "B1 faint(B1) A1 faint(B2) faint(B3)");
}

#[test]
fn a_minion_revives_once_with_1_hp_and_its_shield_before_the_end_is_tested() {
    // It takes three blows and then two, and gives one for each.
    assert_eq!(odds("1/2 shield revive", "1/5"), TIED);
}

#[test]
fn buffs_stack_on_every_token() {
    let told = opening("1/1 death_summon_3, 1/9 buff_summoned_2, 1/9 buff_summoned_2", "1/9", &["stat"]);
    assert_eq!(told, ["Grub", "Grub 2", "Grub 3"].map(|name| format!("{name}.attack=3 {name}.attack=5")).join(" "));
}

#[test]
fn a_full_board_has_no_room_for_a_token_or_a_revival() {
    let full = "1/1 death_summon_2 revive, 1/9 taunt, 1/9, 1/9, 1/9, 1/9, 1/9";
    assert_eq!(opening(full, "1/9", &["summon"]), "summon(Grub)");
}

#[test]
fn random_death_damage_ignores_taunt_and_the_dying() {
    // If B1 takes it, the two that are left are just enough for B2.
    assert_eq!(odds("1/1 death_damage_random_4, 1/1, 1/1", "1/5 taunt, 1/2"), [0.0, 0.5, 0.5]);
    assert_eq!(odds("1/1 death_damage_all_3 death_damage_random_4", "1/4, 1/7"), TIED);
}

#[test]
fn a_coin_decides_whether_tokens_come_before_an_explosion() {
    assert_eq!(odds("1/1 death_summon_2", "1/1 death_damage_all_3"), [0.5, 0.5, 0.0]);
}

#[test]
fn the_dying_keep_their_keywords_until_the_next_wave() {
    let told = opening("1/1 death_damage_all_3 revive, 1/3 buff_summoned_2", "1/9", &["stat", "faint"]);
    assert!(told.starts_with("faint(A1) A1 2.attack=3 faint(A2)"), "{told}");
}

#[test]
fn growth_comes_before_death_effects_but_saves_no_one_in_the_wave() {
    // A2 is 3/4 by the explosion, which leaves it 1 HP and B1 3.
    assert_eq!(odds("1/1 death_damage_all_3, 1/3 grow_on_ally_death", "1/7"), TIED);
    let told = opening("1/1 taunt, 1/1 grow_on_ally_death", "1/2 cleave, 1/1, 1/1", &["stat", "faint"]);
    assert_eq!(told, "faint(A1) faint(A2)");
}

#[test]
fn slots_put_a_revival_to_the_right_of_its_own_tokens_and_drift_past_others() {
    assert_eq!(positions("1/1 death_summon_2 revive, 1/9 taunt", "1/9"), [0, 1, 2]);
    // Of the tokens beyond A2, only the second widens A1's slot, so A1 comes back on the wrong side of A2.
    assert_eq!(positions("1/1 revive, 1/9 taunt, 1/1 death_summon_2", "1/9 cleave, 1/9, 1/9, 1/9"), [1, 2, 1]);
}

#[test]
fn a_revival_takes_the_mark_on_its_right_unless_it_had_been_passed() {
    assert_eq!(turns("1/2 taunt revive, 1/99", "1/99", 2), "A1 B1 | A1 2 B1");
    assert_eq!(turns("1/3 taunt revive, 1/1, 1/99", "1/99", 3), "A1 B1 | A2 B1 | A3 B1");
}

#[test]
fn the_enemy_s_dead_can_cost_tokens_their_go() {
    // A2 dies with B1, which has been passed. A coin says which of them marks the tokens.
    let scenario = battle("1/99 taunt, 1/1 death_summon_2, 1/99", "1/3 taunt, 1/99, 1/99, 1/99", 3);
    let seen: BTreeSet<String> = (1..=6).map(|trial| play(&scenario, trial).turns()).collect();
    assert_eq!(Vec::from_iter(seen), ["B1 A1 | B2 A2 | B3 A3", "B1 A1 | B2 A2 | B3 Grub"]);
}
