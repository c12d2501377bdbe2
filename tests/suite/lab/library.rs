//! The lab as a library: the same answers as the commands give, with progress and a stop.

use std::path::PathBuf;

use serde::Serialize;
use turnwright::lab::{
    self, Aim, Axis, BuildsQuestion, DiffQuestion, EvalQuestion, Goal, Lab, MatchupsQuestion, Moment, Objection,
    PlotQuestion, Shard, Snapshot, Study, SweepQuestion, TestSuite, TuneQuestion, UnitValue, WeightsQuestion,
};
use turnwright::report::{Format, Report};
use turnwright::{Objective, Options, PackFiles, Progress, Simulation, WordList};

use super::{COIN_DAMAGE, COIN_PACK, coin, stopped_after};
use crate::project::{Project, assert_mentions};

fn open(project: &Project) -> Lab {
    Lab::open(project.scenario_path(), &Options::default()).unwrap()
}

fn aims(low: f64, high: f64, step: f64) -> Axis {
    Axis::range(&["units.A.aim"], low..=high, Some(step)).unwrap()
}

fn json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).unwrap() + "\n"
}

/// What a call gives, once its progress is seen to have reached its plan.
#[track_caller]
fn finished<T>(call: impl FnOnce(&Progress) -> turnwright::Result<T>) -> T {
    let progress = Progress::default();
    let answer = call(&progress).unwrap();
    assert!(progress.done() > 0);
    assert_eq!(progress.done(), progress.planned());
    answer
}

fn stopped() -> Progress {
    let progress = Progress::default();
    progress.stop();
    progress
}

impl Project {
    /// A command on the scenario by its full path, as the library is given it.
    fn asked(&self, command: &str, flags: &str) -> String {
        self.run(&format!("{command} '{}' {flags}", self.scenario_path().display())).stdout
    }
}

#[test]
fn each_study_gives_what_its_command_prints() {
    let project = coin("aim: 30, focus: 2");
    let lab = open(&project);
    let question = SweepQuestion::default().vary([aims(0.0, 60.0, 30.0)]).trials(100).team("B").thresholds([0.6]);
    let sweep = finished(|progress| lab.sweep(&question, progress));
    let flags = "--vary units.A.aim=0..60:30 --trials 100 --team B --threshold 60%";
    assert_eq!(json(&sweep), project.asked("sweep", &format!("{flags} --json")));
    assert_eq!(sweep.render(Format::Csv), project.asked("sweep", &format!("{flags} --csv")));
    assert_mentions(&sweep.render(Format::Html), &["<html", "win rate"]);
    assert_mentions(&sweep.render(Format::Markdown), &["B wins from"]);

    let question = MatchupsQuestion::default().with([UnitValue::new("aim", 50.0)]).trials(100);
    let matchups = finished(|progress| lab.matchups(&question, progress));
    assert_eq!(json(&matchups), project.asked("matchups", "--with aim=50 --trials 100 --json"));

    let question = BuildsQuestion::default().stats(&["aim", "focus"]).budget(20.0).step(10.0).trials(300);
    let builds = finished(|progress| lab.builds(&question, progress));
    assert_eq!(json(&builds), project.asked("builds", "--stats aim,focus --budget 20 --step 10 --trials 300 --json"));
    assert_eq!((builds.builds.len(), builds.builds[0].points["focus"]), (3, 20.0));

    let weights = finished(|progress| lab.weights(&WeightsQuestion::default().unit("A").trials(100), progress));
    assert_eq!(json(&weights), project.asked("weights", "--unit A --trials 100 --json"));
}

#[test]
fn a_tuned_value_is_written_back() {
    let project = coin("aim: 30, focus: 2");
    let question = TuneQuestion::default().vary(aims(0.0, 100.0, 1.0)).target(Goal::win_rate("A", 0.6)).exact(true);
    let lab = open(&project);
    let tuning = finished(|progress| lab.tune(&question, progress));
    assert_eq!(json(&tuning), project.asked("tune", "--vary units.A.aim=0..100:1 --target A=60% --exact --json"));
    // 56 + 2 × 2 in a hundred.
    assert_eq!((tuning.value, tuning.measure), (Some(56.0), Aim::WinRate));
    assert_eq!(lab.destinations(&question).unwrap().write(56.0).unwrap()[0].before, "30");
    assert!((finished(|progress| open(&project).odds(progress)).teams[0].probability - 0.6).abs() < 1e-12);
}

#[test]
fn each_look_at_the_rules_gives_what_its_command_prints() {
    let project = coin("aim: 25");
    let (lab, paths) = (open(&project), [project.scenario_path()]);
    assert_eq!(json(&finished(|progress| lab.odds(progress))), project.asked("odds", "--json"));
    assert_eq!(json(&lab.units().unwrap()), project.asked("units", "--json"));
    // The command runs in the project, and names its packs from there.
    let root = format!("{}{}", project.root().display(), std::path::MAIN_SEPARATOR).replace('\\', "\\\\");
    let from_root = |json: String| json.replace(&root, "");
    assert_eq!(from_root(json(&lab.rules("params").unwrap())), project.asked("rules", "--only params --json"));
    assert_eq!(
        from_root(json(&lab.explain(2, Moment::Round(1)).unwrap())),
        project.asked("explain", "--trial 2 --round 1 --json")
    );
    let checked = finished(|progress| lab::check(&paths, &Options::default(), progress));
    assert_eq!(json(&checked), project.asked("check", "--json"));

    let evaluated = lab.eval(&EvalQuestion::new("damage", &["A", "B"])).unwrap();
    assert_eq!((json(&evaluated), evaluated.evaluation.mean), (project.asked("eval", "damage A B --json"), Some(0.25)));
    assert_eq!(evaluated.render(Format::Csv), "value,probability\n0,0.75\n1,0.25\n");

    let question = PlotQuestion::formula("damage", &["A", "B"]).vary([aims(0.0, 100.0, 50.0)]);
    let plot = finished(|progress| lab.plot(&question, progress));
    assert_eq!(json(&plot), project.asked("plot", "damage A B --vary units.A.aim=0..100:50 --json"));
    assert_eq!(plot.points.iter().map(|point| point.value).collect::<Vec<_>>(), [0.0, 0.5, 1.0]);
}

#[test]
fn a_question_is_laid_over_the_saved_one_and_saved_as_it_was_spelt() {
    let study = r#"study: Sweep(threshold: 0.25, vary: ["units.A.aim=0..50:50"], trials: 40)"#;
    let project = coin("").battle(&format!("units: [(name: A), (name: B)],\n{study}"));
    let lab = open(&project);
    let answer = finished(|progress| lab.ask(&lab.saved_study()?, progress));
    assert_eq!(json(&answer), project.asked("study", "--json"));

    let text = lab.scenario_text(&Study::Sweep(SweepQuestion::default().team("B").trials(7))).unwrap();
    let fields = ["trials: 7", "exact: false", "team: \"B\"", "threshold: 0.25", "vary: [\"units.A.aim=0..50:50\"]"];
    let lines = fields.map(|field| format!("        {field},\n")).concat();
    assert!(text.ends_with(&format!("    study: Sweep(\n{lines}    ),\n)\n")), "{text}");
    project.asked("sweep", "--trials 7 --team B --save saved.ron");
    assert_eq!(std::fs::read_to_string(project.root().join("saved.ron")).unwrap(), text);
}

#[test]
fn an_error_points_at_the_file_or_names_the_field() {
    let project = coin("").battle("units: [(name: A), (name: B)], study: Weights(unit: Nobody)");
    let (lab, progress) = (open(&project), Progress::default());
    let error = lab.weights(&WeightsQuestion::default(), &progress).unwrap_err();
    assert!(error.diagnostics()[0].location().unwrap().0.ends_with("fight.ron"));
    let tune = TuneQuestion::default().vary(aims(0.0, 9.0, 1.0));
    for (study, parts) in [
        (Study::Weights(WeightsQuestion::default().unit("C")), ["unknown unit `C`", "--unit"]),
        (Study::Weights(WeightsQuestion::default().step(f64::NAN)), ["above 0", "--step"]),
        (Study::Matchups(MatchupsQuestion::default().trials(0)), ["from 1 to", "--trials"]),
        (Study::Sweep(SweepQuestion::default().thresholds([2.0])), ["not a rate", "--threshold"]),
        (Study::Tune(tune.clone().target(Goal::win_rate("A", 60.0))), ["not a rate", "--target"]),
        (Study::Tune(tune.target(Goal::rounds(2.0)).along(["params.no=1..2".parse().unwrap()])), ["`no`", "--along"]),
    ] {
        assert_mentions(&lab.ask(&study, &progress).unwrap_err().to_string(), &parts);
    }
    assert!(Axis::range(&["units.A.aim"], 0.0..=f64::NAN, None).is_err());
    assert!(Axis::every(&["units.A.aim"]).is_err());
    // Only the rules know whether a stat takes words.
    let words = Study::Sweep(SweepQuestion::default().vary([Axis::list(&["units.A.aim"], ["Ogre"]).unwrap()]));
    assert_mentions(&lab.ask(&words, &progress).unwrap_err().to_string(), &["Ogre", "number"]);
    assert!(Axis::list(&[], [1.0]).is_err());
    assert_mentions(
        &Lab::open("arena", &Options::default()).unwrap().rules("zzz").unwrap_err().to_string(),
        &["no path"],
    );
}

#[test]
fn a_stop_gives_what_was_finished() {
    let mut options = Options::default();
    options.packs = PackFiles::default().with("coin/pack.ron", COIN_PACK).with("coin/damage.rhai", COIN_DAMAGE);
    let lab = Lab::parse("fight", "Battle(rules: [coin], units: [(name: A), (name: B)])", &options).unwrap();
    let lab = lab.with_threads(1.try_into().ok());
    let axis = Axis::range(&["units.A.charm"], 1.0..=50_000.0, None).unwrap();
    let sweep =
        stopped_after(2000, |progress| lab.sweep(&SweepQuestion::default().vary([axis]).trials(1000), progress));
    assert!(sweep.outline.basis.partial && (2..50_000).contains(&sweep.cells.len()));
    assert!(sweep.cells.iter().all(|cell| cell.measure.teams[0].wins == Some(1000)));
    assert!(lab.odds(&stopped()).unwrap().partial);
    let nothing = lab.matchups(&MatchupsQuestion::default(), &stopped()).unwrap();
    assert_mentions(&nothing.render(Format::Text), &["(partial)", "Stopped before"]);
    assert!(lab::check(&["duel".into()], &options, &stopped()).unwrap().partial);
}

#[test]
fn a_diff_says_what_it_left_out_and_whether_it_passes() {
    let project =
        coin("aim: 30").file("other.ron", r#"Battle(rules: "d20", units: [(from: Goblin), (from: Fighter)])"#);
    let project = project.set("params.bonus=10");
    let paths = [project.scenario_path(), project.root().join("other.ron")];
    let versions = DiffQuestion::new(&paths, &project.options).exact().fail_over(0.05).open().unwrap();
    let diff = finished(|progress| versions.diff(progress));
    assert_eq!(json(&diff), project.asked("diff", "other.ron --set params.bonus=10 --exact --json"));
    assert_eq!((diff.left_out.len(), diff.left_out[0].reason.as_str()), (1, "unknown param `bonus`"));
    assert!(matches!(diff.objection, Some(Objection::Moved { change, .. }) if (change - 0.1).abs() < 1e-12));
    assert_eq!(versions.diff(&stopped()).unwrap().objection, Some(Objection::Unfinished));
}

#[test]
fn tests_are_blessed_and_then_pass() {
    let project = coin("").battle("units: [(name: A, aim: 50), (name: B)], expect: (win_rate: {\"A\": [0.3, 0.7]})");
    let suite = || TestSuite::find(&[project.scenario_path()], &Options::default()).unwrap();
    let first = finished(|progress| Ok(suite().run(progress)));
    assert_eq!((json(&first), &first.tests[0].snapshot), (project.asked("test", "--json"), &Snapshot::Missing));
    let cut = suite().blessing(true).run(&stopped());
    assert!(cut.partial && cut.tests.is_empty() && !first.tests[0].snapshot_file.exists());
    assert_eq!(suite().blessing(true).run(&Progress::default()).tests[0].snapshot, Snapshot::Blessed);
    let last = suite().run(&Progress::default());
    assert!(last.tests[0].passed());
    assert_eq!(last.render(Format::Text), project.asked("test", ""));
}

#[test]
fn shards_merge_to_the_whole() {
    let project = coin("aim: 30");
    let (lab, mut simulation) = (open(&project), Simulation::default());
    simulation.trials = Some(101);
    let merged = |share: &dyn Fn(Shard, &Progress) -> turnwright::Result<lab::ShardFile>| {
        let files: [PathBuf; 2] = [2, 1].map(|index| {
            let file = project.root().join(format!("{index}.json"));
            std::fs::write(&file, json(&finished(|progress| share(Shard::new(index, 2).unwrap(), progress)))).unwrap();
            file
        });
        json(&lab::merge(&files).unwrap().answer)
    };
    let whole =
        finished(|progress| simulation.run_estimating(&lab.scenario()?, progress, &mut |early| assert!(early.partial)));
    assert_eq!(json(&whole), project.asked("sim", "--trials 101 --json"));
    assert_eq!(merged(&|shard, progress| shard.simulate(&lab, &simulation, progress)), json(&whole));
    let question = SweepQuestion::default().vary([aims(0.0, 100.0, 50.0)]).exact(true);
    let whole = finished(|progress| lab.sweep(&question, progress));
    assert_eq!(merged(&|shard, progress| shard.sweep(&lab, &question, progress)), json(&whole));
}

#[test]
fn the_solver_counts_its_nodes_and_takes_a_position() {
    let dictionary = WordList::new(["dip", "few", "for", "pep", "pot", "sir"]).dictionary(3).unwrap();
    let progress = Progress::default();
    let solution = dictionary.solve_with(Objective::Guesses, u64::MAX, &progress);
    assert_eq!((solution.value, progress.done(), progress.planned()), (2, solution.nodes, solution.nodes));
    assert_eq!(dictionary.narrowed(Some("f__"), Some("w")).unwrap().words().collect::<Vec<_>>(), ["for"]);
}
