//! The pack `party`, held to values worked out by hand.
//!
//! With 20 in `def` or `res`, a strike is `power × atk × 60 / (40 + 20)`: just `power × atk`.
//! Units of one speed act in listed order. Loading is what takes the time here, so a fight shows
//! several mechanics, and on one engine. The snapshots compare the two.

use turnwright::Engine;

use crate::project::{Log, Project, replay, simulate};

/// Red against Blue, each given by its fields, with no luck in gauges, damage or counters.
fn fight(rounds: u32, red: &str, blue: &str) -> Log {
    let set = r#"["params.head_start=0", "params.spread=0", "params.counter_chance=1"]"#;
    let teams = format!("[(name: Red, {red}), (name: Blue, {blue})]");
    let battle = format!("Battle(rules: [party], max_rounds: {rounds}, set: {set}, teams: {teams})");
    let scenario = Project::empty().file("fight.ron", battle).load(Engine::Interpreter);
    let (log, error) = replay(&scenario.unwrap_or_else(|error| panic!("{error}")), 1);
    assert_eq!(error, None);
    log
}

#[test]
fn gauges_give_turns_by_speed_and_a_round_waits_for_the_slowest() {
    let log = fight(
        6,
        "units: [(name: A, hp: 10, spd: 25)]",
        "units: [(name: B, hp: 10, spd: 10, mp: 8, moves: [attack, hasten], plays: [hasten])]",
    );
    // A acts at 4, 8, 12 and so on. B acts at 10, and hastens to a speed of 15 for four turns: at
    // 16.7, 23.3, 30 and 36.7. Its next is at 46.7, after A's at 40 and 44.
    assert_eq!(log.turns(), "A A B | A A B | A B | A A B | A A B | A A B");
}

#[test]
fn damage_follows_growth_equipment_types_and_rows() {
    let log = fight(
        1,
        "units: [
            (from: Knight, crit: 0, plays: [(move: attack, target: Goblin)]),
            (from: Mage, crit: 0, eva: 0, plays: [(move: fire, target: Skeleton)])]",
        "units: [
            (from: Goblin, crit: 0, eva: 0, plays: [(move: attack, target: Knight)]),
            (from: Skeleton, hp: 500, crit: 1, back_row: true, plays: [(move: attack, target: Mage)])]",
    );
    // Level 12 multiplies stats by 1.77, and equipment adds to that.
    // Fire on the undead, whose row is no help: 1.7 × (27 × 1.77 + 7) × 60 / 46 × 1.25 = 151.9.
    // On plate: 36 × 60 / (40 + 22 × 1.77 + 10) = 24.3.
    // A critical hit on the back row: 36 × 60 / (40 + 8 × 1.77) × 1.75 × 0.6 = 41.9.
    // With a sword: (20 × 1.77 + 8) × 60 / 54 = 48.2.
    assert_eq!(log.story(&["damage"]), "Mage>Skeleton:152 Goblin>Knight:24 Skeleton>Mage:42 Knight>Goblin:48");
    // 150 × 2.36 + 30 for the plate, less that 24.
    assert_eq!(log.hp("Knight"), [360.0]);
}

#[test]
fn cover_and_taunt_draw_single_blows_and_potions_are_shared() {
    let log = fight(
        4,
        "units: [(name: G, hp: 99, mp: 10, atk: 10, mag: 10, def: 20, tags: [hero], moves: [attack, fire, cleave],
            plays: [attack, fire, attack, cleave])]",
        "potions: 1, units: [
            (name: K, hp: 300, mp: 3, atk: 1, def: 20, tags: [hero], effects: [cover],
                moves: [attack, taunt, potion], plays: [attack, taunt]),
            (name: M, hp: 500, start_hp: 20, atk: 2, def: 20, res: 20, tags: [hero],
                moves: [attack, potion], plays: [attack])]",
    );
    // G aims at M, who has the least HP. K covers the attack, but not the fire (1.7 × 10). The taunt
    // then draws an attack with no need of cover, but the cleave (0.8 × 10) reaches both.
    // At 123 of 500, M is still below 30%, so either would use a second potion if there were one.
    assert_eq!(
        log.story(&["round", "say", "damage", "heal"]),
        "| K covers M G>K:10 K>G:1 M>G:2 | G>M:17 M+120 | G>K:10 K>G:1 M>G:2 | G>K:8 G>M:8 K>G:1 M>G:2"
    );
}

#[test]
fn poison_and_stun_count_their_bearers_turns_and_a_dodge_is_countered() {
    let log = fight(
        4,
        "units: [(name: A, hp: 10, mp: 7, atk: 10, eva: 1, effects: [counter],
            moves: [attack, venom, shield_bash], plays: [venom, shield_bash])]",
        "units: [(name: B, hp: 2000, atk: 10, def: 20)]",
    );
    // Venom and the bash do 0.8 × 10, and spend all the mana. B's attacks are all countered for 10.
    // Poison would be 4% of 2,000 but is capped at 40, and ticks three times, the stunned turn too.
    assert_eq!(
        log.story(&["round", "damage", "pass"]),
        "| A>B:8 A>B:10 B-40 | A>B:8 pass(B) B-40 | A>B:10 A>B:10 B-40 | A>B:10 A>B:10"
    );
}

#[test]
fn a_healer_pays_for_each_spell_once() {
    let log = fight(
        8,
        "units: [(name: G, hp: 99, mp: 3, atk: 5, tags: [hero], moves: [attack, venom],
            plays: [attack, (move: venom, target: C)])]",
        "units: [
            (name: C, hp: 500, start_hp: 200, mp: 45, mag: 10, def: 20, poison_res: 1,
                moves: [attack, raise, prayer, regen, heal], plays: [raise, prayer, (move: regen, target: C), heal]),
            (name: D, hp: 100, start_hp: 5, def: 20)]",
    );
    // D falls to the first blow, and is raised with 30% of 100.
    assert_eq!(log.of("revive").map(|event| event["hp"].as_f64().unwrap()).collect::<Vec<_>>(), [30.0]);
    // Prayer is 1.4 × 10 for each, regen 0.5 × 10 on four turns, and heal 2.4 × 10 for the worst off:
    // D at 30 + 14 - 5 - 5 = 34%, against C at (200 - 4 + 14 + 5) / 500 = 43%.
    assert_eq!(log.story(&["heal"]), "C+14 D+14 C+5 D+24 C+5 C+5 C+5");
    // 45 less 20, 14, 5 and 6.
    assert_eq!(log.story(&["stat", "say"]), "C.mp=25 G.mp=0 C resists poison C.mp=11 C.mp=6 C.mp=0");
}

#[test]
fn the_boss_tops_up_its_minions_in_each_phase() {
    let log = fight(
        3,
        "units: [(name: H, hp: 999, atk: 110,
            plays: [attack, (move: attack, target: Skeleton), (move: attack, target: L)])]",
        "units: [(name: L, hp: 300, mag: 10, def: 20, effects: [phases])]",
    );
    // 190 of 300 is below 66%. A skeleton's 110 HP fall to 110 × 60 / 56. Then 80 of 300 is below
    // 33%: speed × 1.3, magic × 1.2, and one skeleton to make two again.
    assert_eq!(
        log.story(&["round", "summon", "faint", "stat"]),
        "| summon(Skeleton) summon(Skeleton 2) | faint(Skeleton) | L.mag=12 L.spd=13 summon(Skeleton 3)"
    );
}

/// A mod that fails the battle at any move that breaks a rule.
const REFEREE: &str = r#"
fn use_move(user, target, move) {
    if user.has_effect("stun") { throw "acted while stunned"; }
    if user.enemies.some(|foe| foe.has_effect("stun")) { tally("stuns", 1); }
    if target.team != user.team && !move.has_tag("area") && user.enemies.some(|foe| foe.has_effect("taunt")) {
        if !target.has_effect("taunt") { throw "ignored a taunt"; }
        tally("taunts", 1);
    }
    previous::use_move(user, target, move);
    if user.mp < 0 || user.team.potions < 0 { throw "overspent"; }
    if move.potions > 0 && user.team.potions == 0 { tally("last potions", 1); }
    if battle.units.some(|unit| unit.gauge < 0 || unit.gauge > 100.001) { throw "a gauge is out of range"; }
    if user.party.filter(|unit| unit.is_summon).len() > params.minions { throw "too many minions"; }
}"#;

#[test]
fn no_template_ever_breaks_a_rule() {
    let units = |names: &str| names.split(' ').map(|name| format!("(from: {name}),")).collect::<String>();
    let heroes = units("Knight Cleric Mage Rogue Berserker Ranger Bard Paladin");
    let monsters = units("Goblin Wolf Spider Shaman Ogre Skeleton Wraith Lich Lich");
    let project = Project::empty()
        .rule("pack.ron", r#"Pack(format: 2, version: "1.0.0", requires: {"party": "*"})"#)
        .rule("referee.rhai", REFEREE)
        .battle(&format!("teams: [(name: Red, potions: 2, units: [{heroes}]), (name: Blue, units: [{monsters}])]"));
    let scenario = project.load(Engine::Auto).unwrap_or_else(|error| panic!("{error}"));
    let trials = if cfg!(feature = "native") { 36 } else { 2 };
    let summary = simulate(&scenario, trials, 1).unwrap_or_else(|error| panic!("{error}"));
    // Each rule was put to the test.
    assert_eq!(summary.tallies.iter().filter(|tally| tally.mean > 0.0).count(), 3);
}
