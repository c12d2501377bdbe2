//! Input past each limit, and awkward input within them, under a cap on memory and processor time.

use crate::project::{Project, assert_mentions, team, unit};

/// `form` so many times over, with each `@` the count so far.
fn repeated(times: usize, form: &str) -> String {
    (0..times).map(|count| form.replace('@', &count.to_string())).collect()
}

#[track_caller]
fn refused(project: &Project, parts: &[&str]) -> String {
    let output = project.capped("", "run fight.ron");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{parts:?}\n{stderr}");
    assert_mentions(&stderr, parts);
    stderr
}

fn with_file(file: &str, text: String) -> Project {
    Project::new().rule(file, text)
}

#[test]
fn a_file_that_is_too_large() {
    let project = Project::new();
    std::fs::File::create(project.root().join("rules/test/units.csv")).unwrap().set_len(1 << 32).unwrap();
    refused(&project, &["units.csv", "limit of 16 MB"]);
    let endless = project.capped("", "run /dev/zero");
    assert_mentions(&String::from_utf8_lossy(&endless.stderr), &["limit of 16 MB"]);
}

#[test]
fn a_file_with_too_many_values() {
    const REASON: &str = "at most 500,000 values";
    refused(&Project::new().battle(&format!("dice: [{}]", "1,".repeat(4_000_000))), &["fight.ron:1", REASON]);
    refused(&with_file("units.csv", format!("name,type\nA,{}", "a/".repeat(600_000))), &["units.csv:2", REASON]);
    refused(&with_file("units.csv", format!("name{}", ",x".repeat(100_000))), &["units.csv:1", "1,000 columns"]);
}

#[test]
fn brackets_and_templates_nested_too_deep() {
    for opening in ["[", "(", "{", "Some(", "(a:"] {
        refused(&Project::new().battle(&format!("dice: {}", opening.repeat(50_000))), &["more than 32 deep"]);
    }
    let chain: String = (0..5000).map(|link| format!("t{link},t{}\n", link + 1)).collect();
    refused(
        &with_file("units.csv", format!("name,from\n{chain}t5000,Ashwing")),
        &["units.csv:34", "more than 32 deep"],
    );
}

#[test]
#[ignore = "slow"]
fn too_many_units() {
    refused(&Project::new().units(&vec!["(from: Ashwing)".into(); 10_001]), &["at most 10,000 units"]);
    let stats = format!("stats: {{{}}}", repeated(400, "\"s@\": (default: 0),"));
    let heavy = Project::new().pack("test", &stats).units(&vec!["(from: Ashwing)".into(); 2600]);
    refused(&heavy, &["fight.ron:1", "state would pass the limit of 16 MB"]);
}

#[test]
#[ignore = "slow"]
fn too_many_rows_of_data() {
    for (file, reason) in [("units.csv", "50,000 templates"), ("moves.csv", "50,000 moves")] {
        refused(&with_file(file, format!("name,notes\n{}", repeated(50_001, "x@\n"))), &[file, reason]);
    }
    refused(&with_file("types.ron", format!("{{{}}}", repeated(501, "\"t@\": {},"))), &["types.ron:1", "500 types"]);
    for (field, times, value, reason) in [("stats", 501, "()", "500 stats"), ("params", 50_001, "1", "50,000 params")] {
        let declared = format!("{field}: {{{}}}", repeated(times, &format!("\"x@\": {value},")));
        refused(&Project::new().pack("test", &declared), &["pack.ron:1", reason]);
    }
}

#[test]
#[ignore = "slow"]
fn too_many_effects_packs_and_files() {
    let with_files =
        |times, form: &str| repeated(times, form).lines().fold(Project::new(), |project, path| project.rule(path, ""));
    refused(&with_files(2001, "effects/e@.rhai\n"), &["at most 2,000 effects"]);
    refused(&with_files(10_000, "f@.rhai\n"), &["at most 10,000 files"]);
    let packs = repeated(1000, "m@\n").lines().fold(Project::new(), |project, name| project.pack(name, ""));
    let listed =
        packs.file("fight.ron", format!("Battle(rules: [{}], units: [(name: A), (name: B)])", repeated(1000, "m@,")));
    refused(&listed, &["fight.ron:1", "at most 1,000 packs"]);
}

#[test]
fn too_many_cells_in_a_sweep() {
    for axes in ["units.A.hp=1..1e15", "units.A.hp=1..1000 --vary units.B.hp=1..1000"] {
        let output = Project::new().capped("", &format!("sweep fight.ron --vary {axes}"));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["error: ", "100,000"]);
    }
}

#[test]
#[ignore = "slow"]
fn a_mistake_in_every_row_gives_the_first_hundred() {
    let orphans = with_file("units.csv", format!("name,from\n{}", repeated(5000, "t@,lost@\n")));
    let one_line = Project::new().battle(&format!("units: [{}]", repeated(5000, "(name: u@, from: Ashwing, akt: 1),")));
    for (project, reason) in [(orphans, "unknown template"), (one_line, "unknown field")] {
        assert_eq!(refused(&project, &["there may be more"]).matches(reason).count(), 100);
    }
    let notes = with_file("units.csv", format!("name,notes\n{}", repeated(30_000, "t@,\"a\nb\" c\n")));
    refused(&notes, &["units.csv:2", "never closed"]);
}

#[test]
fn a_spreadsheets_million_empty_rows_are_no_values() {
    let project = with_file("units.csv", format!("name,hp\nEel,1\n{}", ",,\n".repeat(1 << 20)));
    assert!(project.capped("", "run fight.ron").status.success());
}

#[test]
fn the_lists_that_large_battles_reuse_are_right_whoever_falls() {
    let purge = r#"
        fn names(units) { let text = ""; for unit in units { text += unit.name; } text }
        fn on_use(user, target, move) {
            let before = user.enemies;
            for place in [0, 2, 1] {
                before[place].hurt(99);
                say(`${names(user.enemies)}/${names(before[3].party)}/${names(before[3].allies)}/${names(user.party)}`);
            }
            say(`${names(before)}/${names(before[3].enemies)}`);
        }"#;
    let foes = team("Foes", 4, &["a", "b", "c", "d"].map(|name| unit(name, 9.0, 1.0, 1, "")));
    let us = team("Us", 1, &[unit("X", 9.0, 1.0, 2, "moves: [purge]")]);
    let project = with_file("moves/purge.rhai", purge.into()).battle(&format!("max_rounds: 1, teams: [{us}, {foes}]"));
    assert_eq!(project.play().story(&["say"]), "bcd/bcd/bc/X bd/bd/b/X d/d//X abcd/X");
}
