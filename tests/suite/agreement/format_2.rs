//! Generated games that mix the means of format 2, and what must hold in any of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::{Log, Project};
use crate::random::Random;

const SETTINGS: [&[&str]; 4] = [
    &["", "ties: Random,"],
    &["", "replace: AtOnce,", "replace: RoundEnd,"],
    &["", "faints: AfterAction,"],
    &["", "", "choose_at: RoundStart,"],
];
const FORMULAS: [&str; 9] = [
    "fn can_use(unit, move) { move.cost <= unit.team.gold }",
    "fn targets(unit, move) { previous::targets(unit, move).filter(|it| !it.hidden || it == unit) }",
    "fn use_move(user, target, move) { user.team.gold -= move.cost; if chance(0.9) { previous::use_move(user, target, move); } }",
    "fn next_actor(waiting) { if battle.turn % 5 == 4 && chance(0.5) { pick(battle.units) } else { waiting.get(-1) } }",
    "fn round_end() { for team in battle.teams { team.gold += 1; } previous::round_end(); }",
    "fn choose_replacement(team) { pick(team.reserves) }",
    "fn enter_wave(units) { previous::enter_wave(shuffle(units)); }",
    "fn faint_wave(units) { previous::faint_wave(shuffle(units)); }",
    "fn choose_move(unit) { pick(unit.usable_moves) } fn choose_target(unit, move) { pick(targets(unit, move)) }",
];
const CONSTANTS: [&str; 5] = [
    "const DURATION_IN = \"turns\";",
    "const PER_SOURCE = true;",
    "const MAX_STACKS = 3;",
    "const ADD_STATS = #{ max_hp: 3, atk: 1 };",
    "const MULTIPLY_STATS = #{ max_hp: 0.5 };",
];
const HOOKS: [&str; 9] = [
    "on_enter(unit)",
    "on_exit(unit)",
    "on_round_start(unit)",
    "on_turn_end(unit)",
    "on_round_end(unit)",
    "on_removed(unit)",
    "on_struck(unit, hit)",
    "on_faint(unit, hit)",
    "on_ping(unit, other)",
];
/// `N` is the number of an effect.
const DEEDS: [&str; 19] = [
    "unit.hurt(roll(1, 4));",
    "pick(unit.enemies)?.hurt(3);",
    "unit.heal(2);",
    "unit.add_effect(\"eN\", 2);",
    "pick(battle.units)?.add_effect(\"eN\", 1);",
    "unit.team.add_effect(\"eN\", 2);",
    "unit.remove_effect(\"eN\");",
    "if battle.round < 4 { unit.summon(\"Imp\"); }",
    "if !unit.is_summon { unit.summon_copy(unit, 0); }",
    "unit.swap_out();",
    "pick(unit.fallen)?.revive(2);",
    "unit.hidden = !unit.hidden;",
    "unit.mark = pick(unit.allies); unit.mark?.emit(\"on_ping\", unit);",
    "unit.learn(\"mend\");",
    "for effect in unit.effects { if effect.stacks > 1 { effect.remove(); } }",
    "tally(\"place\", unit.position);",
    "if battle.round > 4 && chance(0.2) { battle.win(unit.team); }",
    "battle.settle_faints();",
    "unit.team.gold += 1;",
];
/// In a campaign, an effect may outlast its source.
const DEEDS_OF_A_SOURCE: [&str; 5] = [
    "this.source.summon(\"Imp\");",
    "pick(this.source.allies)?.hurt(1); pick(this.source.enemies)?.heal(1);",
    "this.source.add_effect(\"e0\", 2); this.source.team.add_effect(\"e1\", 2);",
    "unit.mark = this.source; this.source.revive(1); this.source.swap_out();",
    "this.source.hurt(1); tally(\"place\", this.source.position);",
];
const EFFECTS: usize = 4;
const ACTIVE: usize = 3;

pub fn generate(random: &mut Random, is_campaign: bool) -> (Project, String) {
    let settings: String = SETTINGS.iter().map(|choices| random.pick(choices)).collect();
    let manifest = format!(
        "Pack(format: 2, version: \"1.0.0\", {settings} hp_decimals: 0, hooks: [on_ping], move_stats: {{cost: (default: 0)}},
            stats: {{hp: (), atk: (), spd: (), hidden: (kind: Flag), mark: (kind: Unit)}}, team_stats: {{gold: (default: 1)}})"
    );
    let formulas: Vec<&str> = FORMULAS.into_iter().filter(|_| random.below(2) == 0).collect();
    let mut files = vec![
        ("pack.ron".to_owned(), manifest),
        ("base.rhai".into(), "fn initiative(unit) { unit.spd } fn damage(a, d, move) { a.atk + roll(0, 1) }".into()),
        ("formulas.rhai".into(), formulas.join("\n")),
        ("units.ron".into(), "{Imp: (hp: 2, atk: 1, spd: 1, effects: [e0])}".into()),
        ("moves.csv".into(), "name,target,cost\nhit,Enemy,0\nsmash,Enemy,1\nmend,Ally,1\nraise,Fallen,1".into()),
        (
            "moves/mend.rhai".into(),
            "fn on_use(user, target, move) { target.heal(2); target.add_effect(\"e1\", 2); }".into(),
        ),
        ("moves/raise.rhai".into(), "fn on_use(user, target, move) { target.revive(3); }".into()),
    ];
    for effect in 0..EFFECTS {
        let mut lines: Vec<String> = CONSTANTS.into_iter().filter(|_| random.below(4) == 0).map(String::from).collect();
        for hook in HOOKS {
            let deed = random.pick(&DEEDS).replace("eN", &format!("e{}", random.below(EFFECTS)));
            lines.extend((random.below(4) == 0).then(|| format!("fn {hook} {{ if chance(0.6) {{ {deed} }} }}")));
        }
        if is_campaign && random.below(2) == 0 {
            let deed = random.pick(&DEEDS_OF_A_SOURCE);
            lines.push(format!("const PERSISTS = true; fn on_turn_start(unit) {{ {deed} }}"));
        }
        files.push((format!("effects/e{effect}.rhai"), lines.join("\n")));
    }
    let mut team = |team: &&str| {
        let units = (0..2 + random.below(3)).map(|place| {
            let (hp, spd, effect) = (4 + random.below(6), random.below(2), random.below(EFFECTS));
            let moves = random.pick(&["hit", "smash, hit", "raise, hit", "smash, mend"]);
            let hp = if is_campaign && *team == "Red" { 4 * hp } else { hp };
            format!("(name: {team}{place}, hp: {hp}, atk: 2, spd: {spd}, moves: [{moves}], effects: [e{effect}])")
        });
        format!("(name: {team}, active: {ACTIVE}, units: [{}])", units.collect::<Vec<_>>().join(", "))
    };
    let [red, blue] = ["Red", "Blue"].each_ref().map(&mut team);
    let battle = if is_campaign {
        let [left, right, last] = ["Left", "Right", "Last"].each_ref().map(&mut team);
        files.push(("rest.rhai".into(), format!("fn rest(unit) {{ {} }}", random.pick(&DEEDS).replace("eN", "e2"))));
        format!(
            "Campaign(rules: [test], max_rounds: 8, party: {red}, fights: [{blue}, (one_of: [{left}, {right}]), {last}])"
        )
    } else {
        format!("Battle(rules: [test], max_rounds: 8, teams: [{red}, {blue}])")
    };
    let description =
        files.iter().map(|(path, text)| format!("{path}:\n{text}\n")).collect::<String>() + battle.as_str();
    (
        files
            .into_iter()
            .fold(Project::empty(), |project, (path, text)| project.rule(&path, text))
            .file("fight.ron", &battle),
        description,
    )
}

/// Follows who is on the field through a log that has reached its end.
pub fn check_invariants(log: &Log, context: &str) {
    let (mut team_of, mut fielded, mut fainted) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
    for unit in log.of("start").chain(log.of("fight_start")).flat_map(|start| start["units"].as_array().unwrap()) {
        team_of.insert(unit["name"].as_str().unwrap(), unit["team"].as_str().unwrap());
    }
    for event in &log.0 {
        let unit = event["unit"].as_str().unwrap_or_default();
        let holds = match event["event"].as_str().unwrap() {
            "summon" => team_of.insert(unit, event["team"].as_str().unwrap()).is_none(),
            "faint" => fainted.insert(unit),
            "revive" => fainted.remove(unit),
            "turn" | "enter" | "use" => !fainted.contains(unit),
            "damage" | "heal" => (0.0..=event["max_hp"].as_f64().unwrap()).contains(&event["hp"].as_f64().unwrap()),
            "change" if event["stat"] == "gold" && context.contains("fn can_use") => {
                event["value"].as_f64() >= Some(0.0)
            }
            _ => true,
        };
        assert!(holds, "{event} in {context}");
        // Those that act in one round with no one coming or going were all on the field together.
        match event["event"].as_str().unwrap() {
            "turn" => drop(fielded.insert(unit)),
            "round" | "enter" | "faint" | "revive" => fielded.clear(),
            _ => {}
        }
        let on_team = |team: &str| fielded.iter().filter(|unit| team_of[**unit] == team).count();
        assert!(on_team("Red").max(on_team("Blue")) <= ACTIVE, "{event} in {context}");
    }
}
