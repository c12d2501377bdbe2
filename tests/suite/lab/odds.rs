use turnwright::{BattleScenario, Odds};

use super::{assert_near, coin};
use crate::project::{Project, assert_mentions, simulate, team, unit};
use crate::random::{Random, cases};

fn odds(project: &Project) -> Odds {
    project.on_both(|scenario| scenario.odds().unwrap_or_else(|error| panic!("{error}")))
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-13, "{found}, where {expected} was expected");
}

fn duellists(hp: f64) -> [String; 2] {
    [unit("A", hp, 1.0, 2, ""), unit("B", hp, 1.0, 1, "")]
}

#[test]
fn the_known_answer() {
    let scenario = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/lab/known.ron");
    let found = Project::empty().json(&format!("odds '{}' --json", scenario.display()));
    assert_near(&found["teams"][0]["probability"], 0.458_197_378_234_107, 1e-14);
    assert_near(&found["teams"][1]["probability"], 0.541_802_621_765_893, 1e-14);
    assert_near(&found["unresolved"], 0.0, 1e-12);
}

#[test]
fn a_fight_of_misses_is_a_geometric_series() {
    let project = Project::new().damage("if chance(0.5) { 1 } else { 0 }").units(&duellists(1.0));
    let found = odds(&project);
    assert_close(found.teams[0].probability, 2.0 / 3.0);
    assert_close(found.rounds.mean, 4.0 / 3.0);
    assert_eq!(found.rounds.outcomes[..2], [(1.0, 0.75), (2.0, 0.1875)]);
    assert_close(found.units[0].hp_left.outcomes[0].1, 1.0 / 3.0);
    assert!(0.0 < found.unresolved && found.unresolved < 1e-12 && found.timeout == 0.0);
    for (rounds, timeout) in [(1, 0.25), (3, 1.0 / 64.0)] {
        let found = odds(&Project::new().damage("if chance(0.5) { 1 } else { 0 }").rounds(rounds, &duellists(1.0)));
        assert_eq!((found.timeout, found.unresolved), (timeout, 0.0));
    }
    assert_eq!(odds(&Project::new().damage("0")).timeout, 1.0);
}

#[test]
fn rules_that_read_the_clock_are_followed() {
    // Nobody can hit before round 3, nor miss from turn 7 on.
    let project = Project::new().damage("if battle.round > 2 && (battle.turn > 6 || chance(0.5)) { 1 } else { 0 }");
    let found = odds(&project.units(&duellists(1.0)));
    assert_eq!((found.teams[0].probability, found.rounds.outcomes), (0.75, vec![(3.0, 0.75), (4.0, 0.25)]));
}

#[test]
fn dice_that_explode_come_to_an_end() {
    let body = "let total = 0; loop { let die = roll(1, 4); total += die; if die < 4 { break; } } total";
    let found = odds(&Project::new().damage(body).rounds(1, &duellists(9.0)));
    // 9 takes two fours, and the mean of such a die is 2.5 / (1 − 1/4).
    assert_close(found.teams[0].probability, 1.0 / 16.0);
    assert_close(found.units[0].damage_mean.unwrap(), 10.0 / 3.0);
}

#[test]
fn fixed_dice_come_first() {
    let units = duellists(1.0).join(", ");
    let project =
        Project::new().damage("if chance(0.5) { 1 } else { 0 }").battle(&format!("dice: [false], units: [{units}]"));
    assert_close(odds(&project).teams[0].probability, 1.0 / 3.0);
}

#[test]
fn what_cannot_be_listed_is_refused() {
    let refusal = |body: &str| Project::new().damage(body).fails("odds fight.ron", 1);
    assert_mentions(&refusal("uniform(1, 3)"), &["damage.rhai:2", "1.0 + roll(0, 20) * 0.1", "turnwright sim"]);
    assert_mentions(&refusal("roll(1, 1000000000000) * 0"), &["too large", "one turn", "turnwright sim"]);
    assert_mentions(&refusal("if chance(0.000000001) { throw \"rare\"; } 1"), &["damage.rhai:2", "rare"]);
    assert_near(&coin("aim: 30").json("odds fight.ron --json")["teams"][0]["probability"], 0.3, 1e-15);
}

const DAMAGE: [&str; 7] = [
    "roll(0, 1) + floor(attacker.hp / 2) + attacker.allies.len()",
    "roll(0, 1) + roll(0, 1) + if defender.has_effect(\"e0\") { 1 } else { 0 }",
    "roll(0, 3)",
    "if chance(0.7) { attacker.atk } else { 0 }",
    "roll_best(1, 3, 1.7) * effectiveness(move.type, defender)",
    "if chance(0.2) { 4 } else { roll(1, 2) }",
    "roll(0, 1) + min(battle.round, 3)",
];
const TURNS: [&str; 4] = [
    "",
    "fn initiative(unit) { roll(1, 2) }",
    "fn choose_target(unit, move) { unit.enemies[roll(0, unit.enemies.len() - 1)] }",
    "fn setup(unit) { unit.hp += roll(0, 1); }",
];
const EFFECTS: [&str; 8] = [
    "fn on_round_end(unit) { unit.hurt(1); }",
    "fn on_round_end(unit) { if chance(0.4) { unit.heal(1); } }",
    "fn on_struck(unit, hit) { hit.attacker.hurt(1); }",
    "fn can_act(unit) { chance(0.6) }",
    "fn on_hit(unit, hit) { if chance(0.3) { hit.target.add_effect(\"e0\", 2); } }",
    "let left = 2;\nfn damage_taken(unit, hit) { this.left -= 1; if this.left == 0 { this.remove(); } 0 }",
    "fn on_faint(unit, hit) { if chance(0.5) { for enemy in unit.enemies { enemy.hurt(2); } } }",
    "fn on_turn_end(unit) { for reserve in unit.reserves { if chance(0.3) { unit.swap(reserve); } } }",
];

fn small_battle(random: &mut Random) -> Project {
    let manifest = format!("hp_decimals: 0, choose_at: {}", random.pick(&["Turn", "RoundStart"]));
    let project =
        Project::new().pack("test", &manifest).damage(random.pick(&DAMAGE)).rule("turns.rhai", random.pick(&TURNS));
    let project = project.effect("e0", random.pick(&EFFECTS)).effect("e1", random.pick(&EFFECTS));
    let sizes = random.pick(&[&[1, 1][..], &[2, 1], &[1, 1, 1]]);
    let mut side = |(index, &size): (usize, &usize)| {
        let mut one = |place| {
            let extra = format!(
                "type: {}, effects: {}",
                random.pick(&["Fire", "Grass"]),
                random.pick(&["[]", "e0", "e1", "[e1, e0]"])
            );
            unit(&format!("U{index}{place}"), 2.0 + random.below(4) as f64, 1.0, random.below(2) as u32, &extra)
        };
        let units: Vec<String> = (0..size).map(&mut one).collect();
        team(&format!("T{index}"), 1 + random.below(2), &units)
    };
    let teams: Vec<String> = sizes.iter().enumerate().map(&mut side).collect();
    project.battle(&format!("max_rounds: {}, teams: [{}]", random.pick(&[3, 40]), teams.join(", ")))
}

fn assert_agreement(scenario: &BattleScenario, context: &str) {
    const TRIALS: u64 = 4000;
    let (exact, sampled) = (scenario.odds().unwrap(), simulate(scenario, TRIALS, 1).unwrap());
    let agree = |what: &str, found: f64, mean: f64, variance: f64| {
        let slack = 5.0 * (variance / TRIALS as f64).sqrt() + if variance > 1e-12 { 3.0 / TRIALS as f64 } else { 1e-9 };
        assert!((found - mean).abs() <= slack, "{context}: {what} is {found} by sampling, and {mean} exactly");
    };
    let rate = |what: &str, count: u64, p: f64| agree(what, count as f64 / TRIALS as f64, p, p * (1.0 - p));
    exact
        .teams
        .iter()
        .zip(&sampled.teams)
        .for_each(|(exact, sampled)| rate(&exact.name, sampled.wins, exact.probability));
    rate("a draw", sampled.draws, exact.draw);
    rate("a timeout", sampled.timeouts, exact.timeout);
    agree("the length", sampled.rounds.mean, exact.rounds.mean, exact.rounds.variance);
    for (exact, sampled) in exact.units.iter().zip(&sampled.units) {
        let hp = sampled.hp_left.as_ref().map_or(0.0, |left| left.mean * left.count as f64 / TRIALS as f64);
        agree(&exact.name, hp, exact.hp_left.mean, exact.hp_left.variance);
    }
    let wins: f64 = exact.teams.iter().map(|team| team.probability).sum();
    assert!((wins + exact.draw + exact.timeout + exact.unresolved - 1.0).abs() < 1e-12, "{context}");
}

#[test]
fn odds_and_sim_agree_on_random_small_rules() {
    for seed in 0..cases(8) {
        let scenario = small_battle(&mut Random::new(seed)).load(turnwright::Engine::Auto).unwrap();
        assert_agreement(&scenario, &format!("seed {seed}"));
    }
}

#[test]
fn odds_and_sim_agree_on_shipped_rules() {
    for name in ["poison", "burn", "stun", "shield", "revive", "weather", "swap", "draw", "timeout"] {
        assert_agreement(&BattleScenario::load(name, &Default::default()).unwrap(), name);
    }
    let mut options = turnwright::Options::default();
    options.overrides = ["params.health_low,params.damage_low=5", "params.health_high=60", "params.damage_high=12"]
        .map(|set| set.parse().unwrap())
        .into();
    assert_agreement(&BattleScenario::load("arena", &options).unwrap(), "arena");
}

#[test]
fn a_formula_is_worked_out_again_when_what_it_reads_has_changed() {
    let by_hp = Project::new()
        .damage("if chance(0.5) { 2 } else { defender.hp }")
        .rounds(2, &[unit("A", 9.0, 1.0, 2, "effects: idle"), unit("B", 3.0, 1.0, 1, "effects: idle")]);
    let found = odds(&by_hp.effect("idle", "fn can_act(unit) { unit.name == \"A\" }"));
    // A's first blow is 2 or 3. Half of the time there is a second, of 2 or 1.
    assert_close(found.units[0].damage_mean.unwrap(), 3.25 / 1.5);
    // A formula that changes a stat is run on every strike: 1 or 2, and then 2 or 3.
    let growing = Project::new().damage("attacker.def += 1; attacker.def + roll(0, 1)").rounds(2, &duellists(99.0));
    assert_close(odds(&growing).units[0].damage_mean.unwrap(), 2.0);
}
