//! The cookbook's mechanics and the example packs, each against a fight worked out by hand.
//!
//! In these scenarios, a typeless strike does half the attacker's `atk`, less half the `def`.

use serde_json::json;
use turnwright::{BattleScenario, Options};

use crate::project::{Log, Project, replay, unit};

fn shipped(name: &str) -> Log {
    let (log, error) = replay(&BattleScenario::load(name, &Options::default()).unwrap(), 1);
    assert_eq!(error, None);
    log
}

fn blows(name: &str) -> String {
    shipped(name).story(&["round", "damage", "heal", "pass", "revive", "enter"])
}

#[test]
fn a_shield_absorbs_six_of_the_first_eight() {
    assert_eq!(shipped("shield").numbers("damage", "Guard", "amount"), [0.0, 2.0, 4.0, 4.0]);
}

#[test]
fn lifesteal_gives_half_of_what_was_lost() {
    // The second blow of 6 finds only 2 HP.
    assert_eq!(blows("lifesteal"), "| Hare>Leech:4 Leech>Hare:6 Leech+3 | Hare>Leech:4 Leech>Hare:6 Leech+1");
}

#[test]
fn a_stun_takes_one_turn_and_the_bash_rests_for_two_rounds() {
    assert_eq!(shipped("stun").story(&["round", "use", "pass"]), "| use(Ram) | pass(Fox) | | use(Ram) | pass(Fox)");
}

#[test]
fn burn_grows_by_a_stack_a_round_up_to_three() {
    assert_eq!(shipped("burn").hp("Log"), [13.0, 12.0, 11.0, 9.0, 8.0, 5.0, 4.0, 1.0, 0.0]);
}

#[test]
fn thorns_return_a_quarter_of_each_strike_and_of_nothing_else() {
    let expected = "| Bramble>Thistle:4 Bramble-1 Thistle>Bramble:8 Thistle-2 | Bramble>Thistle:4 Bramble-1 Thistle>Bramble:8 Thistle-0.5";
    assert_eq!(blows("thorns"), expected);
}

#[test]
fn haste_changes_the_order_and_the_damage_and_then_is_gone() {
    let log = shipped("haste");
    assert_eq!(log.turns(), "Ox Drummer | Drummer Ox | Drummer Ox | Ox Drummer | Ox Drummer");
    assert_eq!(log.numbers("damage", "Ox", "amount"), [7.0 * 1.1 / 2.0, 7.0 * 1.1 / 2.0, 3.5, 3.5]);
}

#[test]
fn overlapping_buffs_leave_a_stat_exactly_as_it_was() {
    let project = Project::new()
        .effect("third", "const MAX_STACKS = 9;\nconst MULTIPLY_STATS = #{ atk: 1.0 / 3.0 };")
        .effect("tenth", "const ADD_STATS = #{ atk: 0.1 };")
        .effect("fog", "const MULTIPLY_STATS = #{ atk: 0 };");
    let a = unit("A", 99.0, 0.35, 2, "effects: [(name: third, rounds: 2, stacks: 2), (name: tenth, rounds: 3)]");
    let log = project
        .battle(&format!(
            "max_rounds: 4, effects: [(name: fog, rounds: 1)], units: [{a}, {}]",
            unit("B", 99.0, 0.0, 1, "")
        ))
        .play_compiled();
    let values: Vec<f64> = log.of("stat").map(|event| event["value"].as_f64().unwrap()).collect();
    let expected = [0.7 / 9.0, 0.8 / 9.0, 0.0, 0.8 / 9.0, 0.8, 0.7];
    assert!(
        values.len() == 6 && values.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12),
        "{values:?}"
    );
    assert_eq!(values[5].to_bits(), 0.7f64.to_bits());
}

#[test]
fn a_stat_assigned_under_a_buff_keeps_the_change_without_the_buff() {
    let project = Project::new()
        .effect("double", "const MULTIPLY_STATS = #{ atk: 2 };\nfn on_round_end(unit) { unit.atk += 4; }");
    let log = project
        .rounds(1, &[unit("A", 9.0, 5.0, 2, "effects: [(name: double, rounds: 1)]"), unit("B", 99.0, 1.0, 1, "")])
        .play();
    assert_eq!(log.story(&["stat"]), "A.atk=20 A.atk=24 A.atk=12");
}

#[test]
fn a_stat_held_at_zero_keeps_a_gain_for_later() {
    let project =
        Project::new().effect("jam", "const MULTIPLY_STATS = #{ atk: 0 };\nfn on_round_end(unit) { unit.atk += 4; }");
    let log = project
        .rounds(1, &[unit("A", 9.0, 5.0, 2, "effects: [(name: jam, rounds: 1)]"), unit("B", 99.0, 1.0, 1, "")])
        .play();
    assert_eq!(log.story(&["stat"]), "A.atk=0 A.atk=14");
}

#[test]
fn types_multiply_and_one_immunity_is_enough() {
    // Water does ×2 to Stone and ×1.5 to Fire.
    assert_eq!(shipped("immunity").numbers("damage", "Gargoyle", "amount"), [0.0, 4.0 * 2.0 * 1.5]);
}

#[test]
fn a_move_waits_for_its_cooldown_and_stops_when_the_mana_does() {
    let log = shipped("cooldown");
    assert_eq!(log.numbers("damage", "Troll", "amount"), [4.0, 2.0, 4.0, 2.0, 2.0, 2.0]);
    assert_eq!(log.story(&["stat"]), "Mage.mana=4 Mage.mana=1");
}

#[test]
fn the_healer_goes_by_the_share_of_hp() {
    // 3 of 10 is below 25 of 40, and then 22 of 40 is below 9 of 10.
    assert_eq!(shipped("healer").story(&["heal"]), "Scout+6 Knight+6");
}

#[test]
fn a_unit_rises_once_by_itself_and_once_by_a_spell() {
    let log = shipped("revive");
    assert_eq!(
        log.story(&["faint", "revive", "use"]),
        "faint(Ghoul) revive(Ghoul) faint(Ghoul) use(Witch) revive(Ghoul) faint(Ghoul) faint(Paladin)"
    );
    assert!(log.of("revive").all(|event| event["hp"] == 2.0));
}

#[test]
fn an_area_attack_strikes_each_enemy_by_its_own_defence() {
    assert_eq!(
        blows("area"),
        "| Giant>Rat:4 Giant>Mole:3 Giant>Vole:4 Mole>Giant:1 Vole>Giant:1 | Giant>Mole:3 Giant>Vole:4"
    );
}

#[test]
fn a_second_strike_finds_a_new_target() {
    assert_eq!(
        blows("double_attack"),
        "| Duelist>Thug:3 Duelist>Brute:3 Brute>Duelist:1 | Duelist>Brute:3 Duelist>Brute:3"
    );
}

#[test]
fn the_boss_changes_at_six_of_twenty_one_and_not_at_eleven() {
    let log = shipped("boss");
    assert_eq!(
        (log.hp("Dragon"), log.numbers("damage", "Hero", "amount")),
        (vec![16.0, 11.0, 6.0, 0.0], vec![2.0, 2.0, 6.0])
    );
}

#[test]
fn weather_touches_both_sides_for_its_two_rounds() {
    let log = shipped("weather");
    let pelted: Vec<_> =
        log.of("damage").filter(|event| event["cause"] == "hail").map(|event| &event["target"]).collect();
    assert_eq!(pelted, ["Gull", "Goat", "Gull", "Goat"]);
}

#[test]
fn a_reserve_takes_the_next_blow_and_first_acts_in_the_next_round() {
    assert_eq!(blows("swap"), "| Ann>Cid:1 Cid>Ann:6 | enter(Ben) Cid>Ben:6 | Ben>Cid:4");
}

#[test]
fn a_reported_fight_follows_its_plays_and_dice_on_any_seed() {
    // 4 × 1.5 × 100% × 1.5; 5 × 1.5 × 90%; an eighth of 22; 4 × 85%.
    let expected = "Ivy>Ash:9 Ash>Ivy:6.75 Ash-2.75 Ivy>Ash:3.4";
    let scenario = BattleScenario::load("reported_fight", &Options::default()).unwrap();
    assert_eq!([1, 77].map(|trial| replay(&scenario, trial).0.story(&["damage"])), [expected; 2]);
}

#[test]
fn two_types_come_from_data_alone() {
    // (14 - 6) / 2, ×1 against Ice and ×1.5 against Water.
    assert_eq!(shipped("extra_types").hp("Floe"), [28.0, 22.0, 16.0, 10.0, 4.0, 0.0]);
}

#[test]
fn d20_by_hand() {
    // Initiative of 10 + 1 against 12 + 2. Then a miss by one, a hit by none, a 20 with double dice, and a 1.
    let dice = "10, 12,  12,  7, 8,  20, 1, 2, 3, 4,  1";
    let units = "(from: Fighter, to_hit: 5), (from: Berserker)";
    let log = Project::empty()
        .file("fight.ron", format!("Battle(rules: [d20], max_rounds: 2, dice: [{dice}], units: [{units}])"))
        .play_compiled();
    assert_eq!(
        log.story(&["round", "damage"]),
        "| Berserker>Fighter:0 Fighter>Berserker:11 | Berserker>Fighter:12 Fighter>Berserker:0"
    );
}

#[test]
fn creatures_by_hand() {
    let teams = "(name: R, units: [(from: Kilnewt), (from: Brookit)]), (name: B, units: [(from: Fernox)])";
    let scenario =
        format!("Battle(rules: [creatures], max_rounds: 1, dice: [false, 100, true, 85, true], teams: [{teams}])");
    let log = Project::empty().file("fight.ron", scenario).play_compiled();
    // The slower Fernox goes first with its quick move: 14 × 40 × 50 / 38 / 50 + 2 = 16.
    // Then 14 × 60 × 52 / 50 / 50 + 2 = 19, critical 28, rolled 23, its own type 34, and ×2.
    assert_eq!(log.story(&["damage"]), "Fernox>Kilnewt:16 Kilnewt>Fernox:68 Fernox-6");
    assert_eq!(log.0[0]["units"][1]["reserve"], json!(true));
}
