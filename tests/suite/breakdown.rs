//! Breakdowns of battles that are small enough to work out by hand.

use turnwright::{BattleScenario, Breakdown, BreakdownRow, Simulation, Summary};

use crate::format2::game::game;
use crate::project::{Project, assert_mentions, replay};

pub fn broken_down(scenario: &BattleScenario, trials: u64, threads: usize) -> Summary {
    let mut simulation = Simulation::default();
    (simulation.trials, simulation.threads, simulation.breakdown) = (Some(trials), threads.try_into().ok(), true);
    simulation.run(scenario).unwrap_or_else(|error| panic!("{error}"))
}

/// Of several trials on two threads, so that what they share must count for each.
fn summary(project: &Project) -> Summary {
    project.on_both(|scenario| broken_down(scenario, 5, 2))
}

fn breakdown(project: &Project) -> Breakdown {
    summary(project).breakdown.unwrap()
}

/// Each as its unit and cause, and its uses, damage, friendly damage, healing and overhealing.
fn rows(breakdown: &Breakdown) -> Vec<String> {
    let line = |row: &BreakdownRow| {
        let [unit, cause] = [&row.unit, &row.cause].map(|name| name.as_deref().unwrap_or("-"));
        let figures = [row.uses, row.damage, row.friendly_damage, row.healing, row.overhealing];
        format!("{unit} {cause} {}", figures.map(|figure| figure.to_string()).join(" "))
    };
    breakdown.rows.iter().map(line).collect()
}

fn uptime(breakdown: &Breakdown) -> Vec<String> {
    breakdown.uptime.iter().map(|row| format!("{} {} {}", row.unit, row.effect, row.share)).collect()
}

#[test]
fn overkill_is_left_out_and_a_move_that_is_never_used_has_zeros() {
    let project = game("").rule("moves.ron", "{jab: (), kick: ()}").duel(9, "atk: 4, moves: [jab, kick]", "");
    let summary = summary(&project);
    assert_mentions(&summary.to_string(), &["A never uses kick.", "All of A's damage comes from jab."]);
    assert!(!summary.to_string().contains("healing"), "{summary}");
    let found = summary.breakdown.unwrap();
    assert_eq!(rows(&found), ["A jab 3 10 0 0 0", "A kick 0 0 0 0 0", "B attack 2 2 0 0 0"]);
    let hp = found.hp_by_round;
    assert_eq!((hp.rounds, hp.going), (vec![0, 1, 2, 3], vec![1.0, 1.0, 1.0, 0.0]));
    assert_eq!([&hp.teams[0].hp, &hp.units[1].hp], [&[10.0, 9.0, 8.0, 8.0], &[10.0, 6.0, 2.0, 0.0]]);
}

#[test]
fn an_effect_counts_for_whoever_added_it_and_a_counter_for_its_effect() {
    let project = game("")
        .on_use("sting", "target.add_effect(\"venom\", 1); user.hp -= 1;")
        .effect("venom", "fn on_round_end(unit) { unit.hurt(2); }")
        .effect("counter", "fn on_struck(unit, hit) { unit.strike(hit.attacker, unit.move(\"attack\")); }")
        .duel(2, "moves: [sting, attack], effects: [counter]", "");
    let summary = summary(&project);
    assert_mentions(&summary.to_string(), &["Friendly fire: A's sting costs its own side 2 HP a battle."]);
    let found = summary.breakdown.unwrap();
    assert_eq!(
        rows(&found),
        ["A venom 2 4 0 0 0", "A counter 2 2 0 0 0", "A sting 2 0 2 0 0", "A attack 0 0 0 0 0", "B attack 2 2 0 0 0"]
    );
    assert_eq!(uptime(&found), ["A counter 1", "B venom 1"]);
}

#[test]
fn a_move_shares_its_row_with_the_effect_of_its_name() {
    let project = game("")
        .on_use("burn", "target.add_effect(\"burn\");")
        .effect("burn", "fn on_turn_start(unit) { unit.hurt(1); } fn on_turn_end(unit) { unit.hurt(1); }")
        .duel(2, "moves: [burn]", "spd: 1");
    let found = breakdown(&project);
    assert_eq!(rows(&found)[0], "A burn 2 2 0 0 0");
    assert_eq!(uptime(&found), ["B burn 0.5"]);
}

#[test]
fn heals_and_revivals_overheal_past_the_maximum() {
    let project = game("").on_use("pray", "for ally in user.fallen { ally.revive(5); } user.heal(3);").teams(
        2,
        "units: [(name: A, hp: 2), (name: C, moves: [pray], start_hp: 8)]",
        "units: [(name: B, atk: 2, spd: 1)]",
    );
    let summary = summary(&project);
    // Twice, A comes back with 2 of 5. C gains 2 of 3, and then none.
    assert_mentions(&summary.to_string(), &["Overhealing wastes 62.5% of C's pray: 10 HP a battle."]);
    assert_eq!(rows(&summary.breakdown.unwrap())[1..], ["C pray 2 0 0 6 10", "B attack 2 4 0 0 0"]);
}

#[test]
fn what_formulas_and_the_battles_effects_do_is_credited_to_no_unit() {
    let project = game("")
        .formulas(
            "fn round_end() { previous::round_end(); battle.units[0].hurt(1); }
             fn next_actor(waiting) { if waiting.is_empty() { battle.units[1].hp += 1; } waiting.get(0) }",
        )
        .effect("hail", "fn on_round_end(unit) { unit.hurt(2); }")
        .battle("max_rounds: 2, effects: [hail], units: [(name: A), (name: B)]");
    let summary = summary(&project);
    assert_mentions(&summary.to_string(), &["No unit is credited with 71.4% of the HP lost", "hail and a formula"]);
    let found = summary.breakdown.unwrap();
    assert_eq!(rows(&found)[2..], ["- hail 4 8 0 0 0", "- - 4 2 0 2 0"]);
    assert_eq!(uptime(&found), ["A hail 1", "B hail 1"]);
}

#[test]
fn the_opening_counts_for_every_trial_whether_or_not_they_share_it() {
    for dice in ["", "roll(1, 2);"] {
        let script =
            format!("fn on_enter(unit) {{ unit.heal(2); }} fn on_round_start(unit) {{ {dice} unit.heal(4); }}");
        let found = breakdown(&game("").effect("ring", &script).duel(1, "start_hp: 5, effects: [ring]", ""));
        assert_eq!(rows(&found)[..2], ["A attack 1 1 0 0 0", "A ring 2 0 0 5 1"]);
        assert_eq!(found.hp_by_round.teams[0].hp, [7.0, 9.0]);
    }
    let won = game("").effect("crown", "fn on_enter(unit) { battle.win(unit.team); }").duel(1, "effects: [crown]", "");
    let hp = breakdown(&won).hp_by_round;
    assert_eq!((hp.rounds, hp.going, &hp.teams[1].hp), (vec![0], vec![0.0], &vec![10.0]));
}

#[test]
fn summons_share_a_row_and_a_learnt_move_has_one() {
    let project = game("")
        .rule("units.ron", "{Imp: (hp: 3)}")
        .rule("moves.ron", "{hex: ()}")
        .on_use("call", "user.summon(\"Imp\"); user.learn(\"hex\");")
        .duel(3, "moves: [call]", "atk: 0");
    let found = breakdown(&project);
    assert_eq!(rows(&found), ["A call 3 0 0 0 0", "A hex 0 0 0 0 0", "Imp attack 3 3 0 0 0", "B attack 3 0 0 0 0"]);
    assert!(found.rows[2].is_summon && found.rows[2].team.as_deref() == Some("A"));
    assert_eq!(found.hp_by_round.teams[0].hp, [10.0, 13.0, 16.0, 19.0]);
}

#[test]
fn a_turn_is_a_use_even_if_its_target_has_nothing_left_to_lose() {
    let found = breakdown(&game("").damage("defender.hurt(10); 1").duel(1, "", ""));
    assert_eq!(rows(&found), ["A attack 1 0 0 0 0", "B attack 0 0 0 0 0", "- - 1 10 0 0 0"]);
}

#[test]
fn long_battles_are_read_at_fewer_rounds_and_those_that_are_over_count_as_they_ended() {
    let project =
        game("").formulas("fn setup(unit) { unit.hp = if chance(0.5) { 70 } else { 150 }; }").duel(999, "", "atk: 0");
    let scenario = project.load(turnwright::Engine::Auto).unwrap();
    let summary = broken_down(&scenario, 8, 2);
    let (long, hp) = ((summary.rounds.mean - 70.0) / 80.0, summary.breakdown.unwrap().hp_by_round);
    assert!(long > 0.0 && long < 1.0);
    assert_eq!(hp.rounds[63..67], [63, 64, 68, 72]);
    assert_eq!(hp.rounds[80..], [128, 136, 144, 150]);
    for ((&round, &going), &left) in hp.rounds.iter().zip(&hp.going).zip(&hp.teams[1].hp) {
        let mean = |of: &dyn Fn(u64) -> f64| (1.0 - long) * of(70) + long * of(150);
        assert_eq!(left, mean(&|length| length.saturating_sub(round) as f64), "round {round}");
        assert_eq!(going, mean(&|length| f64::from(length > round)), "round {round}");
    }
}

#[test]
fn what_is_rare_is_told_as_once_in_so_many_battles() {
    let project = game("")
        .formulas("fn choose_move(unit) { unit.moves[if chance(0.02) { -1 } else { 0 }] }")
        .on_use("gamble", "")
        .effect("spark", "fn on_round_end(unit) { if chance(0.02) { unit.enemies[0].hurt(1); } }")
        .duel(1, "moves: [attack, gamble], effects: [spark]", "");
    let scenario = project.load(turnwright::Engine::Auto).unwrap();
    let logs: Vec<_> = (1..=200).map(|trial| replay(&scenario, trial).0).collect();
    let once_in = |key: &str, name: &str| {
        (200.0 / logs.iter().flat_map(|log| &log.0).filter(|event| event[key] == name).count() as f64).round()
    };
    let gamble = format!("A uses gamble only once in {} battles.", once_in("move", "gamble"));
    let spark = format!("The effect spark hurts or heals for A only once in {} battles.", once_in("cause", "spark"));
    assert_mentions(&broken_down(&scenario, 200, 1).to_string(), &[&gamble, &spark]);
}

#[test]
fn a_crowd_has_curves_only_for_its_teams() {
    let units = |team: &str| (0..40).map(|place| format!("(name: {team}{place})")).collect::<Vec<_>>().join(", ");
    let project = game("").teams(1, &format!("units: [{}]", units("R")), &format!("units: [{}]", units("B")));
    let hp = breakdown(&project).hp_by_round;
    assert!(hp.units.is_empty());
    assert_eq!([&hp.teams[0].hp, &hp.teams[1].hp], [&[400.0, 364.0], &[400.0, 360.0]]);
}
