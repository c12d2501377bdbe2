//! Writes random packs and teams, and checks what must hold in any battle.

use std::collections::HashMap;

use super::Random;
use crate::project::{Log, Project, team};

const EFFECTS: usize = 4;
const ACTIONS: [&str; 22] = [
    "unit.hurt(roll(0, 4));",
    "unit.heal(uniform(0, 3));",
    "unit.add_effect(EFFECT, roll(0, 3));",
    "if chance(0.3) { unit.add_effect(EFFECT); }",
    "unit.remove_effect(EFFECT);",
    "if chance(0.2) { battle.add_effect(EFFECT, 2); }",
    "battle.remove_effect(EFFECT);",
    "for enemy in unit.enemies { enemy.hurt(1.005); }",
    "for ally in unit.allies { ally.heal(1); }",
    "for enemy in unit.enemies { if chance(0.15) { unit.strike(enemy, unit.moves[0]); } }",
    "for other in battle.units { if chance(0.3) { other.add_effect(EFFECT, 1); } }",
    "unit.spd += roll(-3, 3);",
    "unit.atk = unit.atk * 0.9 + 1;",
    "unit.moves[0].power = roll(0, 9);",
    "if chance(0.2) { unit.max_hp = max(1, unit.max_hp + roll(-5, 5)); }",
    "if chance(0.1) { unit.hp = roll(0, 20); }",
    "for friend in unit.fallen { if chance(0.2) { friend.revive(5); } }",
    "for reserve in unit.reserves { if chance(0.2) { unit.swap(reserve); } }",
    "say(`${unit} has ${unit.hp}`);",
    "if chance(0.002) { throw `${unit.name} tripped in round ${battle.round}`; }",
    "if chance(0.002) { unit.hurt(-1); }",
    "",
];
const OWN_ACTIONS: [&str; 4] = [
    "this.count += 1; if this.count > 3 { this.remove(); }",
    "this.stacks -= 1;",
    "this.source.heal(this.rounds_left + 1);",
    "unit.hurt(this.stacks);",
];
const HOOKS: [&str; 13] = [
    "fn on_added(unit) { if chance(0.3) { $ } }",
    "fn on_removed(unit) { if chance(0.3) { $ } }",
    "fn on_enter(unit) { $ }",
    "fn on_round_start(unit) { $ }",
    "fn on_turn_start(unit) { $ }",
    "fn on_turn_end(unit) { $ }",
    "fn on_round_end(unit) { $ }",
    "fn can_act(unit) { $ chance(0.8) }",
    "fn damage_dealt(unit, hit) { $ hit.amount * 1.25 }",
    "fn damage_taken(unit, hit) { $ max(0, hit.amount - 1) }",
    "fn on_hit(unit, hit) { $ unit.heal(hit.lost / 4); }",
    "fn on_struck(unit, hit) { $ hit.attacker.hurt(hit.lost / 4); }",
    "fn on_faint(unit, hit) { $ hit.attacker.hurt(2); }",
];
/// Some can be reused from turn to turn, some only until a stat or the roster changes, some never.
const FORMULAS: [(&str, [&str; 4]); 4] = [
    ("setup(unit)", ["", "unit.hp += 2;", "unit.spd += roll(0, 2);", "unit.atk += unit.enemies.len();"]),
    ("initiative(unit)", ["unit.spd", "unit.spd + roll(0, 5)", "unit.hp", "unit.allies.len() - unit.max_hp"]),
    (
        "choose_move(unit)",
        [
            "unit.moves[0]",
            "unit.moves[roll(0, 1)]",
            "unit.moves[if unit.moves[0].power > 4 { 1 } else { 0 }]",
            "unit.moves[unit.enemies.len() % 2]",
        ],
    ),
    (
        "choose_target(unit, move)",
        [
            "unit.enemies[-1]",
            "unit.enemies[roll(0, unit.enemies.len() - 1)]",
            "let best = unit.enemies[0]; for enemy in unit.enemies { if enemy.spd > best.spd { best = enemy; } } best",
            "unit.enemies[to_int(move.power) % unit.enemies.len()]",
        ],
    ),
];

fn effect_name(random: &mut Random) -> String {
    format!("\"e{}\"", random.below(EFFECTS))
}

fn action(random: &mut Random, in_effect: bool) -> String {
    let action = if in_effect && random.one_in(4) { random.pick(&OWN_ACTIONS) } else { random.pick(&ACTIONS) };
    action.replace("EFFECT", &effect_name(random))
}

fn effect(random: &mut Random) -> String {
    let boost =
        random.pick(&["", "", "const ADD_STATS = #{ spd: 3 };", "const MULTIPLY_STATS = #{ atk: 1.1, spd: 0.7 };"]);
    let mut text = format!(
        "const PRIORITY = {};\nconst MAX_STACKS = {};\n{boost}\nlet count = 0;\n",
        random.below(3),
        1 + random.below(3)
    );
    for hook in HOOKS {
        if random.one_in(5) {
            text += &(hook.replace('$', &action(random, true)) + "\n");
        }
    }
    text
}

fn side(random: &mut Random, index: usize) -> String {
    let unit = |place| {
        let [hp, atk, def, spd] =
            [(5, 30), (4, 12), (0, 4), (0, 5)].map(|(least, spread)| least + random.below(spread));
        let (kind, moves) = (
            random.pick(&["Fire", "Water", "[Grass, Fire]"]),
            random.pick(&["[ember, trick]", "[trick, vine]", "[attack, quick]"]),
        );
        let effects = [effect_name(random), "venomous".into()][..random.below(3)].join(", ");
        format!(
            "\n(name: \"U{index}{place}\", hp: {hp}, atk: {atk}, def: {def}, spd: {spd}, type: {kind}, moves: {moves}, effects: [{effects}])"
        )
    };
    let units: Vec<String> = (0..1 + index % 2 + index / 2 * 2).map(unit).collect();
    team(&format!("T{index}"), 1 + random.below(3), &units)
}

/// A project, and all its text to show if it fails.
pub fn generate(random: &mut Random) -> (Project, String) {
    let formulas: String =
        FORMULAS.iter().map(|(head, bodies)| format!("fn {head} {{ {} }}\n", random.pick(bodies))).collect();
    let trick = format!("fn on_use(unit, target, move) {{ unit.strike(target, move); {} }}", action(random, false));
    let mut files = vec![
        ("turns.rhai".to_owned(), formulas),
        ("moves/trick.rhai".into(), trick),
        ("moves.ron".into(), "{\"quick\": (priority: 1)}".into()),
    ];
    files.extend((0..EFFECTS).map(|index| (format!("effects/e{index}.rhai"), effect(random))));
    let settings =
        format!("hp_decimals: {}, choose_at: {}", random.below(4), random.pick(&["Turn", "Turn", "RoundStart"]));
    let first = random.below(3);
    let teams: Vec<String> = (first..first + 2 + random.below(2)).map(|index| side(random, index)).collect();
    let battle = format!("max_rounds: 15, teams: [{}]", teams.join(", "));
    let description: String = files
        .iter()
        .map(|(path, text)| format!("// {path}\n{text}\n"))
        .chain([settings.clone(), battle.clone()])
        .collect();
    let project =
        files.iter().fold(Project::empty().pack("test", &settings), |project, (path, text)| project.rule(path, text));
    (project.battle(&battle), description)
}

/// Follows the log, and checks each event against what the ones before it imply.
pub fn check_invariants(log: &Log, is_complete: bool, context: &str) {
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let entrants = log.0[0]["units"].as_array().unwrap();
    let name = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let mut hp: HashMap<String, f64> = entrants.iter().map(|unit| (name(&unit["name"]), number(&unit["hp"]))).collect();
    let mut unannounced: Vec<String> = Vec::new();
    for event in &log.0 {
        let check = |holds: bool| assert!(holds, "{event} in {context}");
        match event["event"].as_str().unwrap() {
            kind @ ("damage" | "heal") => {
                let (target, after) = (name(&event["target"]), number(&event["hp"]));
                let change = if kind == "heal" { number(&event["amount"]) } else { -number(&event["lost"]) };
                let before = hp.insert(target.clone(), after).unwrap();
                check(
                    before > 0.0
                        && (before + change - after).abs() < 1e-9
                        && (0.0..=number(&event["max_hp"])).contains(&after),
                );
                unannounced.extend((after == 0.0).then_some(target));
            }
            "faint" => check(unannounced.remove(0) == name(&event["unit"])),
            "revive" => check(hp.insert(name(&event["unit"]), number(&event["hp"])) == Some(0.0)),
            "turn" | "use" | "enter" => check(hp[&name(&event["unit"])] > 0.0),
            "round" => check(unannounced.is_empty()),
            _ => {}
        }
    }
    if is_complete {
        let mut teams: Vec<_> =
            entrants.iter().filter(|unit| hp[&name(&unit["name"])] > 0.0).map(|unit| &unit["team"]).collect();
        teams.dedup();
        let (outcome, winner) = (&log.end()["outcome"], &log.end()["winner"]);
        assert_eq!(outcome, ["draw", "win", "timeout"][teams.len().min(2)], "{context}");
        assert!(unannounced.is_empty() && (teams.len() != 1 || teams[0] == winner), "{context}");
    }
}
