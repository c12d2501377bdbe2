use serde_json::{Value, json};

use super::{assert_near, coin, covers, list, number};
use crate::project::{Project, assert_mentions};
use crate::session::Session;

fn of_kind<'a>(sweep: &'a Value, kind: &str) -> Vec<&'a Value> {
    list(&sweep["breakpoints"]).iter().filter(|breakpoint| breakpoint["kind"] == kind).collect()
}

#[test]
fn a_cell_is_the_simulation_with_its_values_set() {
    let project = coin("aim: 30");
    let line =
        "sweep fight.ron --vary units.A.aim,units.B.aim=10..30:10 --vary params.bonus=0..0.3:0.1 --trials 300 --json";
    let sweep = project.json(line);
    assert_eq!(list(&sweep["cells"]).len(), 12);
    let cell = &sweep["cells"][7];
    assert_eq!(cell["values"], json!({"units.A.aim": 20.0, "units.B.aim": 20.0, "params.bonus": 0.3}));
    let sim = project.json("sim fight.ron --set units.A.aim,units.B.aim=20 --set params.bonus=0.3 --trials 300 --json");
    assert_eq!((&cell["teams"], &cell["rounds"]["variance"]), (&sim["teams"], &sim["rounds"]["variance"]));
    assert_eq!(cell["units"][0]["damage_per_hit"]["mean"], sim["units"][0]["damage_per_hit"]["mean"]);
    for flags in ["--threads 1", "--threads 7", "--engine interpreter"] {
        assert_eq!(project.stdout(&format!("{line} {flags}")), project.stdout(line), "{flags}");
    }
}

#[test]
#[ignore = "slow"]
fn intervals_cover_the_truth_and_a_flat_curve_has_no_breakpoint() {
    let sweep = coin("aim: 30").json("sweep fight.ron --vary units.A.skip=0..299 --trials 200 --threshold 30% --json");
    let coverage = |interval: fn(&Value) -> &Value, truth| {
        list(&sweep["cells"]).iter().filter(|cell| covers(interval(cell), truth)).count()
    };
    // 285 of 300 are expected, give or take 4.
    assert!((273..=296).contains(&coverage(|cell| &cell["teams"][0]["interval"], 0.3)));
    assert!((273..=296).contains(&coverage(|cell| &cell["units"][0]["damage_per_hit"]["interval"], 0.3)));
    assert!((273..=296).contains(&coverage(|cell| &cell["units"][0]["damage_per_hit"]["variance_interval"], 0.21)));
    assert_eq!(sweep["breakpoints"], json!([]));
}

#[test]
fn breakpoints_of_the_worked_case() {
    // A needs 5 hits of 4.5. B hits for 1.5, four times before that, so A wins with more than 6 HP.
    let sweep = Project::new().json("sweep fight.ron --vary units.A.hp=3..9 --trials 50 --json");
    for kind in ["crossing", "jump"] {
        assert_eq!(
            of_kind(&sweep, kind).iter().map(|found| &found["between"]).collect::<Vec<_>>(),
            [&json!([6.0, 7.0])]
        );
    }
    let hits: Vec<_> =
        of_kind(&sweep, "hits").iter().map(|found| (found["between"][1].clone(), found["hits"].clone())).collect();
    assert_eq!(json!(hits), json!([[4.0, [2, 3]], [5.0, [3, 4]], [7.0, [4, 5]], [8.0, [5, 6]]]));
}

#[test]
fn exact_cells_have_no_noise() {
    let sweep = coin("").json("sweep fight.ron --vary units.A.aim=0..100:20 --exact --threshold 0.25 --json");
    for cell in list(&sweep["cells"]) {
        let rate = number(&cell["values"]["units.A.aim"]) / 100.0;
        assert_near(&cell["teams"][0]["win_rate"], rate, 1e-15);
        assert_near(&cell["units"][0]["damage_per_hit"]["variance"], rate * (1.0 - rate), 1e-15);
    }
    assert_near(&of_kind(&sweep, "crossing")[0]["at"], 25.0, 1e-9);
    assert!(of_kind(&sweep, "jump").is_empty());
}

#[test]
fn bad_axes_are_refused() {
    let project = Project::new();
    for (axis, message) in [
        ("units.A.hp", "PATH=LO..HI"),
        ("units.A.hp=9..1", "lower end"),
        ("units.A.hp=1..9:0", "above 0"),
        ("units.A.hp=1..x", "`x`"),
    ] {
        assert_mentions(&project.fails(&format!("sweep fight.ron --vary {axis}"), 2), &[message]);
    }
    for (flags, message) in [
        ("", "nothing is varied"),
        ("--vary units.A.hp=1..1e15", "at most 100,000 cells"),
        ("--vary units.A.hp=1..999 --vary units.B.hp=1..999", "at most 100,000 cells"),
        ("--vary units.A.hp=1..2 --vary units.a.HP=1..2", "varied twice"),
        ("--vary units.A.atkk=1..2", "did you mean `atk`"),
        ("--vary units.A.hp=0..2", "above 0"),
        ("--vary units.A.from=Nobody", "unknown template"),
        ("--vary units.A.hp=1..2 --team C", "unknown team"),
    ] {
        assert_mentions(&project.fails(&format!("sweep fight.ron {flags}"), 1), &[message]);
    }
}

#[test]
fn nothing_is_dropped_or_overwritten_in_silence() {
    let project = coin("from: \"=T\"").rule("units.ron", r#"{"=T": ()}"#);
    let output = project.run("sweep fight.ron --vary params.bonus=1e-9..0.9 --vary units.A.from=* --trials 9");
    assert_mentions(&output.stderr, &["short of 0.9"]);
    assert_mentions(&output.stdout, &["1e-9  =T"]);
    assert_mentions(&project.fails("sweep fight.ron --vary params.bonus=1..2 --report fight.ron", 2), &["not a page"]);
}

#[test]
fn an_error_in_a_cell_can_be_replayed() {
    let project = Project::new().damage("if attacker.atk > 11 && chance(0.01) { throw \"too strong\"; } 1");
    let error = project.fails("sweep fight.ron --vary units.A.atk=10..14", 1);
    let replay = error.lines().find_map(|line| line.split_once("replay it: turnwright ")).unwrap().1;
    assert!(replay.ends_with("--set units.A.atk=12"), "{replay}");
    assert_mentions(&project.fails(replay, 1), &["too strong", "damage.rhai:2"]);
}

#[test]
fn a_study_is_saved_rerun_checked_and_watched() {
    let project = coin("aim: 30");
    let first = project.stdout(
        "sweep fight.ron --vary units.A.focus=0..2 --trials 900 --seed 4 --set params.bonus=5 --save study.ron --json",
    );
    assert_eq!(project.stdout("study study.ron --json"), first);
    assert_eq!(project.json("sweep study.ron --trials 7 --json")["cells"][2]["trials"], 7);
    assert_mentions(&project.fails("sweep study.ron --save study.ron", 1), &["already there"]);

    let mut session = Session::piped(project.command("study study.ron --watch --json"));
    let printed = session.until("Watching for a save");
    assert!(printed.lines().next().unwrap().contains("\"partial\":true") && printed.contains(&first));
    let project = project.damage("1");
    assert_mentions(&session.until("Watching for a save"), &["\"wins\":900", "→"]);

    for (study, message) in [
        ("Sweep(vary: \"units.A.amm=1..2\")", "did you mean `aim`"),
        ("Swep()", "did you mean `Sweep`"),
        ("Weights(unit: \"Z\")", "unknown unit"),
    ] {
        std::fs::write(
            project.scenario_path(),
            format!("Battle(rules: \"test\", units: [(name: A), (name: B)],\nstudy: {study})"),
        )
        .unwrap();
        assert_mentions(&project.fails("check fight.ron", 1), &["fight.ron:2", message]);
    }
}
