//! The pack `league`: against a public simulator's results, kept outside the project, and in corner cases.

use std::path::Path;

use serde_json::Value;
use turnwright::{BattleScenario, Engine, Lineup, Options, Rulebook, Team, Unit};

use crate::project::{Project, replay, simulate};

const TRIALS: u64 = 6_000;

#[test]
#[ignore = "needs TURNWRIGHT_DATA"]
fn league_matches_the_real_simulator() {
    let folder = std::env::var_os("TURNWRIGHT_DATA").expect("TURNWRIGHT_DATA is set");
    let read = |name: &str| -> Value {
        serde_json::from_str(&std::fs::read_to_string(Path::new(&folder).join(name)).unwrap()).unwrap()
    };
    assert_chart_is(&read("type_chart.json"));
    let data = read("creature_matchups.json");
    let matchups = data["matchups"].as_array().unwrap();
    assert!(!matchups.is_empty());
    for matchup in matchups {
        let teams = ["a", "b"].map(|side| team_text(side, &matchup[side])).join(", ");
        let project = Project::empty().file("fight.ron", format!("Battle(rules: [\"league\"], teams: [{teams}])"));
        let ours = simulate(&project.load(Engine::Auto).unwrap(), TRIALS, 2).unwrap();
        let theirs = |key: &str| matchup["result"][key].as_f64().unwrap();
        // Each sample is its mean and its variance.
        let z_score = |own: (f64, f64), real: (f64, f64)| {
            (own.0 - real.0) / (own.1 / TRIALS as f64 + real.1 / theirs("battles")).sqrt()
        };
        let rate = |share: f64| (share, share * (1.0 - share));
        let wins = z_score(rate(ours.teams[0].win_rate), rate(theirs("a_wins") / theirs("battles")));
        let length =
            z_score((ours.rounds.mean, ours.rounds.variance), (theirs("turns_mean"), theirs("turns_sd").powi(2)));
        println!("{}: z is {wins:+.2} for the win rate, and {length:+.2} for the length", matchup["id"]);
        assert!(wins.abs() <= 4.0 && length.abs() <= 4.0, "{}", matchup["id"]);
        assert_eq!((ours.draws, ours.timeouts), (0, 0));
    }
}

fn team_text(name: &str, units: &Value) -> String {
    let unit_text = |unit: &Value| {
        let plain = ["name", "level", "hp", "atk", "def", "spa", "spd", "spe", "moves"];
        let fields = plain.map(|key| format!("{key}: {}", unit[key])).join(", ");
        let effects: Vec<&str> = ["ability", "item"].into_iter().filter_map(|key| unit[key].as_str()).collect();
        format!("({fields}, type: {}, effects: {effects:?})", unit["types"])
    };
    let units: Vec<String> = units.as_array().unwrap().iter().map(unit_text).collect();
    format!("(name: {name:?}, units: [{}])", units.join(", "))
}

fn assert_chart_is(chart: &Value) {
    let lines = include_str!("../../../rules/league/types.csv").lines();
    let rows: Vec<Vec<&str>> = lines.map(|line| line.split(',').collect()).collect();
    let size = chart.as_object().unwrap().len() + 1;
    assert!(rows.len() == size && rows.iter().all(|row| row.len() == size));
    for row in &rows[1..] {
        for (&defender, &cell) in rows[0].iter().zip(row).skip(1) {
            let multiplier: f64 = if cell.is_empty() { 1.0 } else { cell.parse().unwrap() };
            assert_eq!(chart[row[0]][defender].as_f64(), Some(multiplier), "{} against {defender}", row[0]);
        }
    }
}

/// One test, since loading the pack takes longer than playing a case.
#[test]
fn league_plays_its_corner_cases_as_worked_out_by_hand() {
    let project = steady_league();
    let mut options = Options::default();
    options.engine = Engine::Interpreter;
    options.rules.push(project.root().join("rules"));
    let rules = Rulebook::load(&["test"], &options).unwrap_or_else(|error| panic!("{error}"));
    damage_rounds_down_at_every_step(&rules);
    stages_stop_at_six_and_a_critical_hit_ignores_the_harmful_ones(&rules);
    recoil_and_drain_count_the_hp_really_removed(&rules);
    a_decoy_shields_from_the_hit_that_breaks_it(&rules);
    a_unit_aloft_is_out_of_reach_until_its_next_turn(&rules);
    sleep_takes_the_action_still_due(&rules);
    immunity_stops_a_move_and_its_costs(&rules);
    switching_out_heals_and_restarts_the_toxic_count(&rules);
    a_hazard_comes_before_the_entry_ability(&rules);
    sand_ticks_four_times_and_is_not_renewed(&rules);
    the_end_of_a_round_goes_step_by_step(&rules);
    the_heal_at_half_follows_any_loss_once(&rules);
}

/// A mod in which units follow a plan, and moves always land, roll their highest and give their status.
/// Only its own two attacks are critical.
fn steady_league() -> Project {
    const PACK: &str = r#"Pack(
        format: 2, version: "1.0.0", requires: {"league": "*"}, params: {"lowest_roll": 100},
        stats: {"plan": (kind: Text), "step": (default: -1)},
    )"#;
    const MOVES: &str = r#"{
        "wait": (category: "status", target: User),
        "critical_80": (type: Normal, power: 80, crit_one_in: 1),
        "critical_water_90": (type: Water, category: "special", power: 90, crit_one_in: 1),
    }"#;
    const CHOICES: &str = r#"fn choose_move(unit) {
        unit.step += 1;
        unit.move(unit.plan.split(" ")[unit.step.to_int()])
    }"#;
    let mut steady = String::from("name,accuracy,status_chance,crit_one_in\n");
    for row in include_str!("../../../rules/league/moves.csv").lines().skip(1) {
        steady.extend([row.split(',').next().unwrap(), ",100,100,1000000000\n"]);
    }
    Project::empty()
        .rule("pack.ron", PACK)
        .rule("units.csv", "name,hp,atk,def,spa,spd,spe\nPlain,160,100,100,100,100,100\n")
        .rule("moves.ron", MOVES)
        .rule("moves.csv", steady)
        .rule("moves/wait.rhai", "fn on_use(user, target, move) {}")
        .rule("choices.rhai", CHOICES)
}

/// Level 50 and no type, with 160 HP and 100 of the rest: a move of power 80 does 37, and a sixteenth is 10.
fn plain(name: &str, plan: &str) -> Unit {
    let moves: std::collections::BTreeSet<&str> = plan.split(' ').collect();
    Unit::new(name).template("Plain").moves(moves).text("plan", plan)
}

fn fast(name: &str, plan: &str) -> Unit {
    plain(name, plan).stat("spe", 200.0)
}

fn fight(
    rules: &Rulebook,
    rounds: u64,
    a: impl IntoIterator<Item = Unit>,
    b: impl IntoIterator<Item = Unit>,
) -> BattleScenario {
    let lineup = Lineup::new([Team::new("A", a), Team::new("B", b)]).max_rounds(rounds);
    rules.scenario(&lineup).unwrap_or_else(|error| panic!("{error}"))
}

fn story(scenario: &BattleScenario, trial: u64) -> String {
    let (log, error) = replay(scenario, trial);
    assert_eq!(error, None);
    let events = log.story(&["round", "damage", "heal", "faint", "enter", "pass"]);
    let ending = log.end()["winner"].as_str().map(|team| format!(" {team} wins")).unwrap_or_default();
    format!("{}{ending}", events.strip_prefix('|').unwrap().trim_start())
}

/// For what still hangs on the dice.
#[track_caller]
fn assert_may_tell(scenario: &BattleScenario, stories: &[&str]) {
    for &wanted in stories {
        assert!((1..=40).any(|trial| story(scenario, trial) == wanted), "no trial went `{wanted}`");
    }
}

fn damage_rounds_down_at_every_step(rules: &Rulebook) {
    // 41, critical 61, own type 91, chart 182, item 237.
    let a = [fast("A", "critical_water_90").types(["Water"]).effects(["power_for_hp"])];
    let b = [plain("B", "wait").types(["Fire"]).stat("hp", 999.0)];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:237 A-16");
    // 37, burned 18, item 23. The other way round it would be 24.
    let a = [fast("A", "normal_80").effects(["power_for_hp", "burn"])];
    let b = [plain("B", "wait")];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:23 A-16 A-10");
    // 2, chart 1, burned 0, and at least 1.
    let a = [fast("A", "normal_80").stat("atk", 1.0).effects(["burn"])];
    let b = [plain("B", "wait").types(["Rock"])];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:1 A-10");
}

fn stages_stop_at_six_and_a_critical_hit_ignores_the_harmful_ones(rules: &Rulebook) {
    // At -1 atk is 66, which gives 25. The critical hit is 37 × 1.5.
    let a = [fast("A", "normal_80 critical_80")];
    let b = [plain("B", "wait wait").effects(["entry_lower_attack"])];
    assert_eq!(story(&fight(rules, 2, a, b), 1), "A>B:25 | A>B:55");
    // At +6 atk is 400, which gives 142, and a critical hit keeps that.
    let a = [fast("A", "raise_attack_2 raise_attack_2 raise_attack_2 raise_attack_2 critical_80")];
    let b = [plain("B", "wait wait wait wait wait").stat("hp", 999.0)];
    assert_eq!(story(&fight(rules, 5, a, b), 1), "| | | | A>B:213");
    // At -1 def is 66, which gives 55.
    let a = [fast("A", "fighting_guard_down_120")];
    let b = [plain("B", "normal_80")];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:54 B>A:55");
}

fn recoil_and_drain_count_the_hp_really_removed(rules: &Rulebook) {
    // 33% of 50 is 16.5. The attacker falls last, and so wins.
    let a = [fast("A", "normal_recoil_120").start_hp(17.0)];
    let b = [plain("B", "wait").stat("hp", 50.0)];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:54 faint(B) A-17 faint(A) A wins");
    // Half of 35, rounded up.
    let a = [fast("A", "grass_drain_75").start_hp(9.0)];
    let b = [plain("B", "wait")];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:35 A+18");
}

fn a_decoy_shields_from_the_hit_that_breaks_it(rules: &Rulebook) {
    // The decoy has 40 HP, and 5 after the first hit. Only the last move burns.
    let a = [fast("A", "decoy decoy wait")];
    let b = [plain("B", "grass_drain_75 fire_burn_90 inflict_burn").start_hp(9.0)];
    assert_eq!(story(&fight(rules, 3, a, b), 1), "A-40 B>A:0 B+18 | B>A:0 | A-10");
    // It stops a status move and an entry ability, so A strikes at full strength.
    let a = [fast("A", "decoy wait normal_80")];
    let b = [plain("B", "inflict_burn bug_switch_out_70"), plain("C", "wait").effects(["entry_lower_attack"])];
    assert_eq!(story(&fight(rules, 3, a, b), 1), "A-40 | B>A:0 enter(C) | A>C:37");
    // A quarter of its HP is too little to pay with.
    let a = [fast("A", "decoy").start_hp(40.0)];
    let b = [plain("B", "wait")];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "");
}

fn a_unit_aloft_is_out_of_reach_until_its_next_turn(rules: &Rulebook) {
    // Only a Poison type's toxic reaches it.
    let a = [fast("A", "flying_two_turn_90 flying_two_turn_90")];
    let b = [plain("B", "inflict_toxic normal_80").types(["Poison"])];
    assert_eq!(story(&fight(rules, 2, a, b), 1), "A-10 | A>B:41 B>A:37 A-20");
    // Paralysis brings it down with no attack.
    let a = [plain("A", "flying_two_turn_90 flying_two_turn_90").stat("spe", 300.0).effects(["paralysis"])];
    let b = [plain("B", "normal_80 normal_80")];
    assert_may_tell(&fight(rules, 2, a, b), &["| pass(A) B>A:37"]);
    // It goes up with no foe standing.
    let a = [plain("A", "flying_two_turn_90 flying_two_turn_90")];
    let b = [fast("B", "normal_recoil_120").start_hp(1.0), fast("C", "normal_80")];
    assert_eq!(story(&fight(rules, 2, a, b), 1), "B>A:54 B-18 faint(B) enter(C) | A>C:41");
}

fn sleep_takes_the_action_still_due(rules: &Rulebook) {
    let a = [fast("A", "inflict_sleep wait wait wait")];
    let b = [plain("B", "normal_80 normal_80 normal_80 normal_80")];
    assert_may_tell(
        &fight(rules, 4, a, b),
        &["pass(B) | B>A:37 | B>A:37 | B>A:37", "pass(B) | pass(B) | pass(B) | B>A:37"],
    );
}

fn immunity_stops_a_move_and_its_costs(rules: &Rulebook) {
    let a = [fast("A", "ground_100 inflict_paralysis").effects(["power_for_hp"])];
    let b = [plain("B", "wait wait").types(["Ground"]).effects(["ground_immunity"])];
    assert_eq!(story(&fight(rules, 2, a, b), 1), "|");
    // The chart does not stop a burn, but the type Steel stops toxic.
    let a = [fast("A", "inflict_toxic inflict_burn")];
    let b = [plain("B", "wait wait").types(["Steel"])];
    assert_eq!(story(&fight(rules, 2, a, b), 1), "| B-10");
}

fn switching_out_heals_and_restarts_the_toxic_count(rules: &Rulebook) {
    // C takes the blow meant for A, and A comes back with its stages cleared.
    let a = [
        fast("A", "raise_attack_2 bug_switch_out_70 normal_80").effects(["toxic", "exit_heal"]).start_hp(99.0),
        fast("C", "bug_switch_out_70"),
    ];
    let b = [plain("B", "wait normal_80 wait wait").stat("hp", 999.0)];
    assert_eq!(
        story(&fight(rules, 4, a, b), 1),
        "A-10 | A>B:63 A+53 enter(C) B>C:37 | C>B:32 enter(A) A-10 | A>B:37 A-20"
    );
}

fn a_hazard_comes_before_the_entry_ability(rules: &Rulebook) {
    // C loses half its HP and starts no sand. Its place is empty until after the burn.
    let a = [
        fast("A", "wait bug_switch_out_70"),
        plain("C", "wait").types(["Fire", "Flying"]).start_hp(80.0).effects(["entry_sand"]),
    ];
    let b = [plain("B", "rock_hazard normal_80").effects(["burn"])];
    assert_eq!(story(&fight(rules, 2, a, b), 1), "B-10 | A>B:32 enter(C) C-80 faint(C) pass(B) B-10 enter(A) A-20");
    // Both last units would fall to it, but the battle stops at the faster.
    let a = [fast("A", "rock_hazard normal_recoil_120").start_hp(1.0), plain("C", "wait").start_hp(1.0)];
    let b = [plain("B", "rock_hazard wait").start_hp(1.0), fast("D", "wait").start_hp(1.0)];
    assert_eq!(
        story(&fight(rules, 2, a, b), 1),
        "| A>B:54 faint(B) A-1 faint(A) enter(C) enter(D) D-20 faint(D) A wins"
    );
}

fn sand_ticks_four_times_and_is_not_renewed(rules: &Rulebook) {
    // The Rock type's spd is 150: 28, critical 42, chart 84. Once the sand is over, 82.
    let a = [fast("A", "critical_water_90 call_sand wait wait wait water_90")];
    let b = [plain("B", "wait wait wait wait wait wait").types(["Rock"]).stat("hp", 999.0).effects(["entry_sand"])];
    assert_eq!(story(&fight(rules, 6, a, b), 1), "A>B:84 A-10 | A-10 | A-10 | A-10 | | A>B:82");
}

fn the_end_of_a_round_goes_step_by_step(rules: &Rulebook) {
    // Sand, healing, toxic and burn, whoever is faster.
    let a = [fast("A", "wait").effects(["burn", "entry_sand"])];
    let b = [plain("B", "wait").effects(["toxic", "heal_each_turn"])];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A-10 B-10 B+10 B-10 A-10");
    // Sand takes both, and the slower wins.
    let a = [plain("A", "wait").start_hp(1.0).effects(["entry_sand"])];
    let b = [fast("B", "wait").start_hp(1.0)];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "B-10 faint(B) A-10 faint(A) A wins");
    // A tie may fall either way, and the first burn ends the battle.
    let a = [plain("A", "wait").start_hp(1.0).effects(["burn"])];
    let b = [plain("B", "wait").start_hp(1.0).effects(["burn"])];
    assert_may_tell(&fight(rules, 1, a, b), &["B-10 faint(B) A wins", "A-10 faint(A) B wins"]);
}

fn the_heal_at_half_follows_any_loss_once(rules: &Rulebook) {
    // The tick leaves exactly half.
    let a = [fast("A", "wait normal_80 normal_80")];
    let b = [plain("B", "wait wait wait").start_hp(90.0).effects(["heal_once_at_half", "burn"])];
    assert_eq!(story(&fight(rules, 3, a, b), 1), "B-10 B+40 | A>B:37 B-10 | A>B:37 B-10");
    // It does not lessen the recoil, which is 33% of 54.
    let a = [fast("A", "normal_recoil_120")];
    let b = [plain("B", "wait").start_hp(99.0).effects(["heal_once_at_half"])];
    assert_eq!(story(&fight(rules, 1, a, b), 1), "A>B:54 B+40 A-18");
}
