//! Several numbers tuned at once, held to algebra and to brute force.

use std::fs;

use serde_json::{Value, json};
use turnwright::lab::{Goal, Lab, TuneQuestion};
use turnwright::{Options, Progress};

use super::{assert_near, coin, list, number, stopped_after};
use crate::project::{Project, assert_mentions};
use crate::random::{Random, cases};

const BOTH: &str = "--vary templates.Hero.aim=0..100:1 --vary templates.Hero.focus=0..30:1";

/// The hero wins `aim + 2 × focus` times in a hundred in `a`, and `aim` times in `b`.
fn two_fights() -> Project {
    let fight = |own: &str| format!("Battle(rules: [test], units: [(from: Hero{own}), (name: B, charm: 1)])");
    let project = coin("").rule("units.ron", "{Hero: (aim: 30, focus: 5)}");
    project.file("a.ron", fight("")).file("b.ron", fight(", focus: 0"))
}

fn read(project: &Project, file: &str) -> String {
    fs::read_to_string(project.root().join(file)).unwrap()
}

/// The answer of a command that must fail.
fn missed(project: &Project, line: &str) -> Value {
    let output = project.run(&format!("{line} --json"));
    assert!(output.status == 1 && output.stderr.contains("still miss"), "{line}: {}", output.stderr);
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn two_numbers_meet_two_targets_and_one_that_does_not_matter_stays() {
    let vary = "--vary templates.Hero.aim=0..100 --vary templates.Hero.focus=0..30 --vary a:units.B.charm=0..9";
    let line = format!("tune a.ron b.ron {vary} --target a:Hero=60% --target b:Hero=40% --tolerance 4% --json");
    let project = two_fights();
    let found = project.json(&format!("{line} --threads 1"));
    let [aim, focus] = ["aim", "focus"].map(|stat| number(&found["values"][format!("templates.Hero.{stat}")]));
    assert!((aim - 40.0).abs() <= 4.0 && (aim + 2.0 * focus - 60.0).abs() <= 4.0, "{aim}, {focus}");
    assert_eq!((&found["values"]["a:units.B.charm"], &found["fresh_seed"]), (&json!(1.0), &json!(2)));
    assert_near(&found["targets"][0]["before"]["value"], 0.4, 0.05);
    assert_near(&found["targets"][1]["after"]["value"], aim / 100.0, 0.03);
    assert_eq!(project.json(&format!("{line} --threads 3")), found);
}

#[test]
fn the_change_is_the_least_that_algebra_allows() {
    // A point of focus does twice what a point of aim does, and is 2.5 times as much of its range.
    let line = "tune fight.ron --vary units.A.aim=0..50 --vary units.A.focus=0..20 --exact --json --target";
    let values = coin("aim: 30, focus: 5").json(&format!("{line} A=70%..80%"))["values"].take();
    assert_eq!(values["units.A.aim"], 50.0);
    assert_near(&values["units.A.focus"], 10.1, 0.1);
    let already = coin("aim: 30, focus: 5").json(&format!("{line} A=40%"));
    assert_eq!((&already["values"], &already["change"]), (&already["today"], &json!(0.0)));
}

#[test]
fn whole_numbers_are_those_that_brute_force_finds() {
    let project = two_fights();
    let lab = Lab::open(project.root().join("a.ron"), &Options::default()).unwrap();
    for case in 0..cases(2) {
        let mut random = Random::new(case);
        let (steps, lows) = ([1 + random.below(7), 1 + random.below(4)], [random.below(90), random.below(70)]);
        let bands = lows.map(|low| [low, low + 1 + random.below(9)]);
        let change = |[aim, focus]: [f64; 2]| {
            let start = |today: f64, step: usize| (today / step as f64).round() * step as f64;
            (aim - start(30.0, steps[0])).abs() / 70.0 + (focus - start(5.0, steps[1])).abs() / 15.0
        };
        let all = (0..=70).step_by(steps[0]).flat_map(|aim| (0..=15).step_by(steps[1]).map(move |focus| [aim, focus]));
        let meets = |[aim, focus]: &[usize; 2]| {
            [aim + 2 * focus, *aim].iter().zip(bands).all(|(rate, [low, high])| (low..=high).contains(rate))
        };
        let least = all.filter(meets).map(|values| change(values.map(|value| value as f64))).reduce(f64::min);

        let ranges =
            [format!("templates.Hero.aim=0..70:{}", steps[0]), format!("templates.Hero.focus=0..15:{}", steps[1])];
        let goal = |(name, [low, high]): (&str, [usize; 2])| {
            Goal::win_rate("Hero", low as f64 / 100.0).moving_to(high as f64 / 100.0).in_scenario(name)
        };
        let question = TuneQuestion::default().scenarios([project.root().join("b.ron")]).exact(true);
        let question = question.vary_all(ranges.map(|range| range.parse().unwrap()));
        let found = lab.balance(&question.targets(["a", "b"].into_iter().zip(bands).map(goal)), &Progress::default());
        let found = found.unwrap();
        let own = found.met.then(|| change([found.values[0], found.values[1]]));
        assert!((own.unwrap_or(-1.0) - least.unwrap_or(-1.0)).abs() < 1e-9, "{case}: {own:?}, and {least:?} will do");
    }
}

#[test]
fn a_length_and_a_win_rate_are_met_together() {
    // A wins a / (a + b - ab) of the time, after 1 / (a + b - ab) rounds on average.
    let line = "tune fight.ron --vary units.A.aim=5..100 --vary units.B.aim=5..100 --target A=50% --target rounds=2";
    for (flags, slack) in [("--exact --tolerance 0.1%", 0.5), ("--tolerance 3%", 7.0)] {
        let values = coin("").json(&format!("{line} {flags} --json"))["values"].take();
        assert_near(&values["units.A.aim"], 25.0, slack);
        assert_near(&values["units.B.aim"], 100.0 / 3.0, slack);
    }
}

#[test]
fn a_clear_rate_is_a_target_too() {
    let run = "Campaign(rules: [test], party: (name: Us, units: [(from: Hero)]),
        fights: [(name: One, units: [(name: X)]), (name: Two, units: [(name: Y, hp: 1)])])";
    let project = two_fights().file("run.ron", run);
    let found =
        project.json(&format!("tune b.ron run.ron {BOTH} --target Hero=50% --target run:Us=64% --exact --json"));
    assert_eq!(found["values"], json!({"templates.Hero.aim": 50.0, "templates.Hero.focus": 15.0}));
}

#[test]
fn a_plateau_is_crossed() {
    // Nothing changes until the bonus is nearly made up.
    let line = "tune fight.ron --vary params.bonus=-900..100 --vary units.A.charm=0..5 --target A=50% --tolerance 5%";
    let project =
        coin("aim: 0").damage("if chance(max(0.0, min(1.0, (attacker.aim + params.bonus) / 100.0))) { 1 } else { 0 }");
    let project = project.battle("max_rounds: 1, units: [(name: A, aim: 0), (name: B)], set: [\"params.bonus=-800\"]");
    let values = project.json(&format!("{line} --json"))["values"].take();
    assert_near(&values["params.bonus"], 50.0, 5.0);
    assert_eq!(values["units.A.charm"], 0.0);
}

#[test]
fn targets_that_cannot_all_be_met_give_the_nearest_and_say_why() {
    let project = two_fights();
    let line =
        "tune a.ron b.ron --vary templates.Hero.aim=0..100 --target a:Hero=40% --target b:Hero=60% --tolerance 4%";
    let found = missed(&project, &format!("{line} --trials 500"));
    assert_near(&found["values"]["templates.Hero.aim"], 45.0, 5.0);
    assert_eq!(found["conflicts"], json!([{"targets": ["a:Hero", "b:Hero"], "paths": ["templates.Hero.aim"]}]));
    let output = project.run(&format!("{line} --exact --write"));
    assert_mentions(&output.stdout, &["a:Hero and b:Hero pull against each other, through templates.Hero.aim."]);
    assert_mentions(&output.stderr, &["so nothing was written"]);
    assert_eq!(read(&project, "rules/test/units.ron"), "{Hero: (aim: 30, focus: 5)}");

    for (ranges, miss, nearest) in
        [(["0..35", "0..10"], "out_of_reach", 0.55), (["30..60:10", "0..10:5"], "inside_jump", 0.6)]
    {
        let [aim, focus] = ranges;
        let vary = format!("--vary templates.Hero.aim={aim} --vary templates.Hero.focus={focus}");
        let found = missed(&project, &format!("tune a.ron {vary} --target Hero=64% --exact"));
        assert_eq!((&found["targets"][0]["miss"], &found["met"]), (&json!(miss), &json!(false)));
        assert_near(&found["targets"][0]["after"]["value"], nearest, 1e-9);
    }
}

#[test]
fn it_is_saved_shown_and_written_across_files() {
    let project = two_fights();
    let vary = "--vary templates.Hero.aim=0..100:1 --vary b:units.Hero.focus=0..30:1 --vary units.B.charm=0..5";
    let line = format!("tune a.ron b.ron {vary} --target a:Hero=60% --target b:Hero=70% --exact");
    let found = project.json(&format!("{line} --json --save studies/both.ron"));
    assert_eq!(project.json("study studies/both.ron --json")["values"], found["values"]);
    project.stdout("check studies");
    let csv = project.stdout(&format!("{line} --csv --report page.html"));
    assert_mentions(&csv, &["\nvalue,templates.Hero.aim,30,,,50,,,", "\nwin rate,b:Hero,", ",met\n"]);
    assert_mentions(&read(&project, "page.html"), &["With 2 of 3 values changed, every target is met, exactly."]);

    let (first, told) = (read(&project, "a.ron"), project.run(&format!("{line} --write")).stderr);
    assert_mentions(&told, &["units.ron:1: 30 → 50 (templates.Hero.aim)", "b.ron:1: 0 → 10 (b:units.Hero.focus)"]);
    assert_eq!(
        (read(&project, "a.ron"), read(&project, "rules/test/units.ron").as_str()),
        (first, "{Hero: (aim: 50, focus: 5)}")
    );
    assert_mentions(&project.stdout(&line), &["Nothing needs to change"]);
}

/// One beats another in the ratio of their aims, whoever goes first.
fn roster(aims: &[usize]) -> Project {
    let rows: String = aims.iter().enumerate().map(|(place, aim)| format!("T{place},{aim}\n")).collect();
    let project = coin("").rule("units.csv", format!("name,aim\n{rows}"));
    project.damage("if chance(attacker.aim / (attacker.aim + defender.aim)) { 1 } else { attacker.hurt(1); 0 }")
}

/// How far the most uneven mean win rate is from a half.
fn unevenness(aims: &[f64]) -> f64 {
    let mean = |own: &f64| (aims.iter().map(|other| own / (own + other)).sum::<f64>() - 0.5) / (aims.len() - 1) as f64;
    aims.iter().map(|own| (mean(own) - 0.5).abs()).fold(0.0, f64::max)
}

#[test]
fn a_roster_is_evened_with_little_more_change_than_brute_force_needs() {
    for case in 0..cases(1).div_ceil(2) {
        let mut random = Random::new(case);
        let today = [2 + random.below(4), 6 + random.below(6), 8 + random.below(6), 16 + random.below(5)];
        let line = format!("tune test --even 10% --vary templates.*.aim=1..20:1 --seed {case} --json");
        let found = roster(&today).json(&line);
        let aims: Vec<f64> = (0..4).map(|place| number(&found["values"][format!("templates.T{place}.aim")])).collect();
        let change = |aims: &[f64]| aims.iter().zip(today).map(|(new, old)| (new - old as f64).abs()).sum::<f64>();
        let all = (0..20_u32.pow(4)).map(|code| [1, 20, 400, 8000].map(|unit| f64::from(code / unit % 20 + 1)));
        let better = all.filter(|other| change(other) < change(&aims) && unevenness(other) < 0.07).count();
        assert!(unevenness(&aims) < 0.105 && better == 0, "{case}: {today:?} became {aims:?}");
        for (when, aims) in [("before", today.map(|aim| aim as f64).to_vec()), ("after", aims)] {
            assert_near(&found[when]["matrix"][0][3]["win_rate"]["value"], aims[0] / (aims[0] + aims[3]), 0.07);
        }
    }
}

#[test]
fn a_roster_with_no_dice_is_evened_too() {
    let project =
        coin("").rule("units.csv", "name,hp,aim\nA,12,9\nB,17,2\nC,23,7\nD,30,3\nE,41,8\n").damage("attacker.aim");
    let found = project.json("tune test --even 13% --vary templates.*.aim=1..30:1 --trials 8 --json");
    let aims = ["A", "B", "C", "D", "E"].map(|name| number(&found["values"][format!("templates.{name}.aim")]));
    let hits = |on: usize, by: usize| ([12.0, 17.0, 23.0, 30.0, 41.0][on] / aims[by]).ceil();
    for own in 0..5 {
        // Between those who need as many hits, whoever goes first wins.
        let lead: i32 = (0..5).map(|other| hits(own, other).total_cmp(&hits(other, own)) as i32).sum();
        assert!(lead.abs() <= 1, "{aims:?}");
    }
}

#[test]
fn an_even_roster_is_written_whole_or_not_at_all() {
    let line = "tune test --even 15% --vary templates.*.aim=1..60:1 --templates T0,T1,Heir,Far";
    let far = "Pack(version: \"1.0.0\", requires: {\"test\": \"*\"})";
    let project = roster(&[1, 20]).file("rules/far/pack.ron", far);
    let project = project.file("rules/far/units.ron", "{Far: (aim: 60), Heir: (from: T0)}");
    let line = format!("{line} --mod far --player T1=random --trials 100");
    let (found, text) = (project.json(&format!("{line} --json --threads 1")), project.stdout(&line));
    assert_mentions(
        &text,
        &["Before: the win rate of each", "After: the win", "every mean win rate is from 35% to 65%"],
    );
    let output = project.run(&format!("{line} --json --write --threads 3"));
    assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap(), found);
    assert_mentions(&output.stderr, &["units.csv:2: 1 → ", "(templates.Heir.aim)"]);
    let again = project.json(&format!("{line} --json"));
    assert_eq!((&again["today"], list(&again["targets"]).len()), (&found["values"], 4));

    let refused = project.fails("tune d20 --even 15% --vary templates.*.hp=1..60 --write", 1);
    assert_mentions(&refused, &["built in"]);
}

#[test]
fn a_value_that_stays_does_not_inherit_a_change() {
    let project = two_fights().rule("units.ron", "{Old: (aim: 30), Hero: (from: Old)}");
    let project = project.file("b.ron", "Battle(rules: [test], units: [(from: Old), (name: B)])");
    project
        .stdout("tune a.ron b.ron --vary templates.*.aim=0..100:1 --target Hero=30% --target Old=70% --exact --write");
    assert_eq!(read(&project, "rules/test/units.ron"), "{Old: (aim: 70), Hero: (from: Old, aim: 30)}");
}

#[test]
fn a_question_that_makes_no_sense_is_refused() {
    let project = two_fights();
    for (flags, message) in [
        ("b.ron --target c:Hero=50%", "unknown scenario `c`"),
        ("b.ron --target a:Hreo=50%", "`Hero`"),
        ("--target Hero=60%..40%", "runs backwards"),
        ("--target Hero=50% --vary templates.Hero.aim=1..2", "varied twice"),
        ("--target Hero=50% --vary units.B.aim=1,2", "ranges of numbers"),
        ("--target Hero=50% --vary units.B.aim=0..101", "100"),
        ("--target Hero=50% --vary units.C.aim=0..9", "unknown unit `C`"),
        ("--target Hero=50% --along units.B.aim=1..2", "one number to one target"),
        ("--target Hero=50% --templates Hero", "only for a study that has `even`"),
        ("--even 5% --target Hero=50%", "does not go with `even`"),
        ("--even 5% --exact", "leave out `exact`"),
        ("--even 5", "any roster"),
        ("--even 5% --templates Hero", "two entrants"),
        ("", "no target"),
    ] {
        assert_mentions(&project.fails(&format!("tune a.ron {flags} {BOTH}"), 1), &[message]);
    }
}

#[test]
fn a_stop_leaves_the_best_so_far() {
    let project = roster(&[2, 10, 30]);
    let lab = Lab::open(project.root().join("rules/test"), &Options::default()).unwrap();
    let question = TuneQuestion::default().vary("templates.*.aim=1..40".parse().unwrap()).even(0.001);
    let found = stopped_after(60_000, |progress| lab.balance(&question, progress));
    assert!(found.basis.partial && !found.met && found.fresh_seed.is_none());
    assert!(unevenness(&found.values.values().copied().collect::<Vec<_>>()) < 0.1, "{:?}", found.values);
    assert_mentions(&lab.tune(&question, &Progress::default()).unwrap_err().to_string(), &["Lab::balance"]);
}
