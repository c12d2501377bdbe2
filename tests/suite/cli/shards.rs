//! `--shard` and `merge`.

use std::fs;

use crate::project::{Project, assert_mentions};

impl Project {
    /// Runs each shard into a file, and gives their names, last first.
    pub fn shards(&self, line: &str, count: u32) -> String {
        let run = |index: u32| {
            let printed = self.stdout(&format!("{line} --shard {index}/{count} --threads {index}"));
            fs::write(self.root().join(format!("{index}.json")), printed).unwrap();
            format!("{index}.json ")
        };
        (1..=count).rev().map(run).collect()
    }
}

#[test]
fn merged_shards_are_the_bytes_of_one_run() {
    let project = Project::new().damage("uniform(0, 1000000) * roll(0, 1) / 100000.0");
    for (line, count, formats) in [
        ("sim fight.ron --trials 1001 --seed 5 --set units.A.hp=30", 3, &["", "--json"][..]),
        ("sim critical --trials 2", 4, &["--json"]),
        ("sim hangman --trials 7 --length 3", 2, &["", "--json"]),
        (
            "sweep poison --vary params.venom_chance=0..1:0.25 --vary units.Cindercub.hp=30,20 --trials 300",
            3,
            &["", "--json", "--csv"],
        ),
        ("sweep poison --vary params.venom_chance=0.1,0.3 --exact", 3, &["--json"]),
    ] {
        let files = project.shards(line, count);
        for format in formats {
            assert_eq!(
                project.stdout(&format!("merge {files} {format}")),
                project.stdout(&format!("{line} {format}")),
                "{line}"
            );
        }
    }
}

#[test]
fn shards_that_do_not_make_a_whole_are_refused() {
    let (project, line) = (Project::new(), "sim fight.ron --trials 90");
    project.shards(line, 3);
    let refusal = |files: &str| {
        let output = project.run(&format!("merge {files}"));
        assert_eq!((output.status, output.stdout.as_str()), (1, ""));
        output.stderr
    };
    assert_mentions(&refusal("1.json 3.json"), &["missing 1 shard of 3: 2", "--shard 2/3"]);
    assert_mentions(&refusal("1.json 2.json 3.json 2.json"), &["both shard 2/3"]);
    let good = fs::read_to_string(project.root().join("3.json")).unwrap();
    let other = |flags: &str| project.stdout(&format!("sim fight.ron {flags}"));
    for (text, message) in [
        (String::new(), "is cut off"),
        (good[..good.len() / 2].to_owned(), "is cut off"),
        (good.replace("\"battles\":30", "\"battles\":31"), "has been changed"),
        (good.replace("\"format\":1", "\"format\":1,\"partial\":true"), "stopped before its end"),
        (good.replace("\"format\":1", "\"format\":3"), "has format 3"),
        (good.repeat(2), "odd.json:2 is not a shard"),
        (other("--trials 90 --json"), "a whole result"),
        (other("--trials 90 --shard 3/3 --set params.poison_share=1"), "differ in their rules"),
        (other("--trials 90 --shard 3/3 --set units.A.hp=21"), "differ in their scenario"),
        (other("--trials 90 --shard 3/3 --seed 2"), "differ in their seed"),
        (other("--trials 91 --shard 3/3"), "differ in their trials"),
        (other("--trials 90 --shard 3/4"), "differ in their number of shards"),
    ] {
        fs::write(project.root().join("odd.json"), text).unwrap();
        assert_mentions(&refusal("1.json 2.json odd.json"), &["odd.json", message]);
    }
    for wrong in ["0/3", "4/3", "1", "1/2 --error 1%"] {
        assert_eq!(project.run(&format!("{line} --shard {wrong}")).status, 2);
    }
}
