//! The best party, moves and equipment, held to algebra and to brute force.

use std::fs;

use serde_json::{Value, json};
use turnwright::lab::{BuildsQuestion, Lab, Presence};
use turnwright::{Options, Progress};

use super::{assert_near, coin, covers, list, number, stopped_after};
use crate::project::{Project, assert_mentions};
use crate::random::{Random, cases};

const PACK: &str = r#"Pack(version: "1.0.0", format: 2, hp_decimals: 0,
    stats: {"hp": (default: 1), "aim": (default: 0), "bond": (default: 0), "guard": (default: 0), "lead": (default: 0)},
    move_stats: {"aim": (default: 0)})"#;
const DAMAGE: &str = "fn damage(attacker, defender, move) {
    if attacker.lead == 0 { return 0; }
    let aim = attacker.aim + move.aim - defender.guard;
    let bond = 0.0;
    for ally in attacker.allies { aim += ally.aim; bond += ally.bond; }
    if bond == 2 { aim += 30; }
    if chance(max(0.0, min(1.0, aim / 100.0))) { 1 } else { 0 }
}";
const FIGHT: &str = "max_rounds: 1, teams: [(name: Us, units: [(from: Captain)]), (name: Them, units: [(name: Boss)])]";
const SIX: &str = "A,25,0\nB,5,1\nC,5,1\nD,15,0\nE,10,0\nF,0,0";
const PICK: &str = "builds fight.ron --keep Captain --from A,B,C,D,E,F";

/// The captain has one shot, which hits as often in a hundred as the team's aims add up to. Two with a bond add 30.
fn crew(rows: &str) -> Project {
    let rows: String = rows.lines().map(|row| format!("{row},0\n")).collect();
    let units = format!("name,aim,bond,lead\nCaptain,0,0,1\n{rows}");
    let project = Project::empty().rule("pack.ron", PACK).rule("damage.rhai", DAMAGE).rule("units.csv", units);
    project.rule("moves.ron", "{jab: (aim: 10), stab: (aim: 40), poke: (aim: 20)}").battle(FIGHT)
}

fn truth(units: &Value) -> f64 {
    let has = |name: &str| list(units).contains(&json!(name));
    let aims = ["A", "B", "C", "D", "E"].into_iter().zip([25, 5, 5, 15, 10]).filter(|(name, _)| has(name));
    f64::from(aims.map(|(_, aim)| aim).sum::<u32>() + 30 * u32::from(has("B") && has("C"))) / 100.0
}

#[test]
fn parties_are_ranked_with_who_matters_and_which_pair_does() {
    let (project, line) = (crew(SIX), format!("{PICK} --pick 3 --trials 2000"));
    let found = project.json(&format!("{line} --json --threads 1"));
    assert_eq!((&found["best"]["units"], &found["best"]["confirmed"]), (&json!(["A", "B", "C"]), &json!(true)));
    assert_near(&found["best"]["win_rate"], 0.65, 0.035);
    assert_eq!(
        (list(&found["ranking"]).len(), &found["possible"], &found["searched"]),
        (20, &json!(20), &json!(false))
    );
    list(&found["ranking"]).iter().for_each(|party| assert_near(&party["win_rate"], truth(&party["units"]), 0.12));
    assert!(number(&found["battles"]) < 20.0 * 2000.0 / 2.0);
    let clear: Vec<&Value> = list(&found["pairs"]).iter().filter(|pair| pair["clear"] == true).collect();
    assert_eq!(clear[0]["members"], json!(["B", "C"]));
    assert!(
        covers(&clear[0]["gain"]["interval"], 0.3) && clear[1..].iter().all(|it| number(&it["gain"]["value"]) < 0.0)
    );
    assert_eq!(project.json(&format!("{line} --json --threads 3 --engine interpreter")), found);

    let text =
        crew(&SIX.replace("A,25", "A,55").replace("F,0", "F,-40")).stdout(&format!("{PICK} --pick 3 --trials 400"));
    let findings =
        ["is A, B and C, which wins", "on fresh trials", "In nearly every good party: A.", "In no good party: F."];
    assert_mentions(&text, &findings);
    assert_mentions(&text, &["Better together than apart: B and C"]);
}

#[test]
fn several_fights_count_alike_and_are_saved_with_the_study() {
    let hard = format!("Battle(rules: [test], {})", FIGHT.replace("Boss", "Boss, guard: 20"));
    let project = crew(SIX).file("far/hard.ron", hard);
    let line = "builds fight.ron far/hard.ron --keep Captain --pick 2 --from A,D,F --trials 1500 --player Us=random";
    let found = project.json(&format!("{line} --save far/study.ron --json"));
    let best = &found["best"];
    assert_eq!((&best["units"], &found["fights"][1]["scenario"]), (&json!(["A", "D"]), &json!("hard")));
    assert_near(&best["against"][0]["value"], 0.4, 0.04);
    assert_near(&best["against"][1]["value"], 0.2, 0.04);
    assert_near(&best["win_rate"], 0.3, 0.03);
    assert_eq!(project.json("study far/study.ron --json")["ranking"], found["ranking"]);
    project.stdout("check far/study.ron");
    let csv = project.stdout(&format!("{line} --csv --report page.html"));
    assert_mentions(&csv, &["rank,units,win rate,win rate low,win rate high,fight,", "\n1,\"A, D\","]);
    assert_mentions(&fs::read_to_string(project.root().join("page.html")).unwrap(), &["The best 2 of 3 units for Us"]);
}

#[test]
fn a_campaign_is_ranked_by_the_runs_that_are_cleared() {
    let run = "Campaign(rules: [test], max_rounds: 1, party: (name: Us, units: [(from: Captain)]),
        fights: [(name: One, units: [(name: X)]), (name: Two, units: [(name: Y)])])";
    let project = crew(SIX).file("fight.ron", run);
    let best = project.json(&format!("{PICK} --pick 5 --trials 1500 --json"))["best"].take();
    assert_eq!(best["units"], json!(["A", "B", "C", "D", "E"]));
    assert_near(&best["win_rate"], 0.9 * 0.9, 0.035);
}

#[test]
fn a_units_moves_and_equipment_are_picked_too() {
    let project = crew("").rule("effects.csv", "name,aim\nring,10\nbow,35\nhat,0\nlens,25\n");
    let gear = project.json("builds fight.ron --pick 2 --from ring,bow,hat,lens --with aim=5 --trials 900 --json");
    assert_eq!((&gear["best"]["effects"], &gear["picker"]), (&json!(["bow", "lens"]), &json!("Captain")));
    assert_near(&gear["best"]["win_rate"], 0.65, 0.05);
    let moves = project.json("builds fight.ron --unit Captain --pick 1 --from '*' --of moves --trials 900 --json");
    assert_eq!(moves["best"]["moves"], json!(["stab"]));
    assert_near(&moves["best"]["win_rate"], 0.4, 0.05);
}

#[test]
fn a_search_finds_what_brute_force_does_and_says_that_it_searched() {
    for case in 0..cases(1).div_ceil(2) {
        let mut random = Random::new(case);
        let mut aims: Vec<usize> = (0..14).map(|_| random.below(8)).collect();
        (0..4).for_each(|_| aims[random.below(14)] = 22);
        let rows: Vec<String> = aims.iter().enumerate().map(|(place, aim)| format!("U{place},{aim},0")).collect();
        let line =
            format!("builds fight.ron --keep Captain --pick 4 --from '*' --limit 240 --trials 600 --seed {case}");
        let found = crew(&rows.join("\n")).json(&format!("{line} --json"));
        assert_eq!((&found["searched"], &found["possible"]), (&json!(true), &json!(1001)));
        assert!(
            list(&found["ranking"]).len() <= 240 && list(&found["pairs"]).iter().all(|pair| pair["clear"] == false)
        );
        let aim = |name: &Value| aims[name.as_str().unwrap()[1..].parse::<usize>().unwrap()];
        let total: usize = list(&found["best"]["units"]).iter().map(aim).sum();
        aims.sort_unstable();
        assert!(total + 5 >= aims[10..].iter().sum(), "{case}: {total} among {aims:?}");
    }
    let (project, line) = (crew(SIX), format!("{PICK} --pick 3 --limit 16 --trials 300"));
    let text = project.stdout(&format!("{line} --threads 1"));
    assert_mentions(
        &text,
        &["parties tried is A, B and C", "a search among 20 parties", "together than apart: B and C"],
    );
    assert_eq!(project.stdout(&format!("{line} --threads 3")), text);
}

#[test]
fn a_search_that_wins_nothing_at_first_is_led_by_the_hp_left() {
    // Only the strongest five can deal 100 in a round.
    let rows: Vec<String> =
        (0..22).map(|place| format!("U{place},{},0", if place % 5 == 0 { 20 } else { place % 7 })).collect();
    let project = crew(&rows.join("\n")).damage("attacker.aim").battle(&FIGHT.replace("Boss", "Boss, hp: 100"));
    let best = project.json("builds fight.ron --pick 5 --from '*' --limit 800 --trials 1 --json")["best"].take();
    assert_eq!((&best["units"], &best["win_rate"]), (&json!(["U0", "U5", "U10", "U15", "U20"]), &json!(1.0)));
}

#[test]
fn too_many_ways_to_spend_points_are_searched() {
    let line = "builds fight.ron --stats aim,focus,charm,skip --budget 40 --limit 200 --trials 400 --json";
    let found = coin("").json(line);
    let best = &found["builds"][0];
    assert!(
        found["searched"] == true && number(&best["points"]["aim"]) + 2.0 * number(&best["points"]["focus"]) >= 75.0
    );
    for build in list(&found["builds"]) {
        assert_eq!(build["points"].as_object().unwrap().values().map(number).sum::<f64>(), 40.0);
    }
    let text = coin("").stdout("builds fight.ron --stats aim,focus,charm --budget 1e6 --limit 9 --trials 9");
    assert_mentions(&text, &["builds tried", "This was a search"]);
}

#[test]
fn a_pick_that_cannot_be_made_is_refused() {
    let project = crew(SIX);
    for (flags, message) in [
        ("--pick 3 --from A,B", "cannot pick 3 from 2 names"),
        ("--pick 0 --from A,B", "cannot pick 0"),
        ("--pick 1", "go together"),
        ("--pick 1 --from A,Captian", "`Captain`"),
        ("--pick 1 --from A,B,a", "given twice"),
        ("--pick 1 --from A,B --team Us2", "unknown team"),
        ("--pick 1 --from A,B --step 2", "does not go with `pick`"),
        ("--pick 1 --from A,B --limit 1", "from 2 to"),
        ("--keep A", "only for a study that has `pick`"),
        ("fight.ron --pick 1 --from A,B", "given twice"),
    ] {
        assert_mentions(&project.fails(&format!("builds fight.ron {flags}"), 1), &[message]);
    }
    let broken = crew(SIX).damage("if attacker.name == \"B\" { throw \"no\" } 0");
    assert_mentions(&broken.fails("builds fight.ron --pick 1 --from A,B", 1), &["with B picked", "damage.rhai:2"]);
}

#[test]
fn the_library_picks_and_a_stop_leaves_the_best_so_far() {
    let project = crew(&SIX.replace("F,0", "F,-40"));
    let lab = Lab::open(project.scenario_path(), &Options::default()).unwrap().with_threads(1.try_into().ok());
    let question = BuildsQuestion::default().pick(2, &["A", "D", "F"]).keep(&["Captain"]).trials(300);
    let progress = Progress::default();
    let picks = lab.picks(&question, &progress).unwrap();
    assert_eq!((picks.battles, picks.battles), (progress.done(), progress.planned()));
    assert_eq!((picks.members[2].name.as_str(), picks.members[2].presence), ("F", Presence::Never));
    assert_mentions(&lab.builds(&question, &progress).unwrap_err().to_string(), &["Lab::picks"]);

    let stopped = stopped_after(5000, |progress| lab.picks(&question.clone().trials(1_000_000_000), progress));
    let best = stopped.best.unwrap();
    assert!(stopped.basis.partial && !best.confirmed && best.picked.names() == ["A", "D"]);
}
