//! Who is let in, and which files they reach.

use serde_json::json;

use super::Served;
use crate::project::{Project, assert_mentions};

#[test]
fn only_the_printed_address_is_answered() {
    let (served, other) = (Served::new(Project::empty()), Served::new(Project::empty()));
    assert!(served.host.starts_with("127.0.0.1:") && served.secret.len() == 32 && served.secret != other.secret);
    let (page, host) = (format!("GET /{}/", served.secret), format!("Host: {}", served.host));
    let status = |line: &str, headers: &str| served.send(line, headers, "").0;
    assert_mentions(&served.send(&page, &host, "").1, &["<title>Turnwright</title>"]);
    assert_eq!(status(&page, &format!("{host}\r\nOrigin: http://{}", served.host)), 200);

    for line in ["GET /", "GET /main.js", "POST /api", "POST //api", &format!("GET /{}/", other.secret)] {
        assert_eq!(status(line, &host), 403, "{line}");
    }
    assert_eq!(status(&page, &host.replace("127.0.0.1", "game.example")), 403);
    for origin in ["null", "http://game.example", &format!("http://{}", other.host)] {
        assert_eq!(status(&page, &format!("{host}\r\nOrigin: {origin}")), 403, "{origin}");
    }
    assert_eq!(status(&format!("{page}../mod.rs"), &host), 404);
}

#[test]
fn a_request_that_is_too_large_or_garbled_is_refused_and_the_next_is_answered() {
    let served = Served::new(Project::empty());
    let post = |length: usize, body: &str| {
        let headers = format!("Host: {}\r\nContent-Length: {length}", served.host);
        served.send(&format!("POST /{}/api", served.secret), &headers, body)
    };
    assert_eq!(post(1 << 30, ""), (413, "A request may be at most 4 MB.\n".into()));
    assert_eq!(post(2, "{]").0, 400);
    assert!(served.ask(json!({"project": {}}))["games"].as_array().unwrap().len() > 20);
}

#[test]
fn a_port_that_is_taken_or_a_path_that_is_wrong_is_explained() {
    let served = Served::new(Project::empty());
    let port = served.host.rsplit(':').next().unwrap();
    let taken = served.project.run(&format!("serve --port {port}"));
    assert_eq!((taken.status, taken.stdout.as_str()), (1, ""));
    assert_mentions(&taken.stderr, &[&format!("port {port}: it is taken"), "--port 0"]);
    assert_mentions(&served.project.run("serve nowhere").stderr, &["there is no folder or scenario nowhere"]);
}

#[test]
fn only_rules_and_scenarios_are_read_and_written() {
    let outside = Project::new().file("diary.txt", "private");
    let files = ["notes.txt", "settings.ron", "rules/test/.hidden.ron", "rules/test/run.sh"];
    let served = Served::new(files.iter().fold(Project::new(), |project, file| project.file(file, "private")));
    let far = outside.root().join("diary.txt").display().to_string();
    let climbing = format!("rules/../../{}/diary.txt", outside.root().file_name().unwrap().display());
    for file in files.into_iter().chain([far.as_str(), &climbing, "rules/../notes.txt"]) {
        assert_mentions(&served.refusal(json!({"read": {"file": file}})), &["not a text file of the project"]);
        served.refusal(json!({"write": {"file": file, "base": "private", "text": "changed"}}));
        assert_eq!(served.read(file), "private");
    }
    served.refusal(json!({"outline": {"scenario": outside.scenario_path()}}));
    assert_eq!(served.ask(json!({"project": {}}))["files"], json!(["fight.ron", "rules/test/pack.ron"]));
}

#[test]
fn a_study_plays_only_the_projects_scenarios() {
    let outside = Project::new();
    let study = |further: &str| {
        let study =
            format!(r#"Tune(scenarios: [{further:?}], vary: ["params.venom_chance=0..1"], target: ["fight:A=50%"])"#);
        format!(r#"Battle(rules: ["monsters"], units: [(from: "Ashwing"), (from: "Mossling")], study: {study})"#)
    };
    let project = Project::new().file("scenarios/near.ron", study("../fight.ron"));
    let served = Served::new(project.file("scenarios/far.ron", study(outside.scenario_path().to_str().unwrap())));
    assert_eq!(served.ask(json!({"outline": {"scenario": "scenarios/near.ron"}}))["has_study"], true);
    let refusal = served.refusal(json!({"study": {"setup": {"scenario": "scenarios/far.ron"}}}));
    assert_mentions(&refusal, &["fight.ron, which is outside the project"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_project() {
    let outside = Project::new().file("diary.txt", "private").file("words.txt", "cat\ndog\n");
    let outside = outside.file("units.csv", "name,hp,atk,def,spd\nRat,1,1,1,1\n");
    let words = format!("Words(rules: [\"hangman\"], length: 3, dictionary: {:?})", outside.root().join("words.txt"));
    let project = Project::new()
        .file("scenarios/linked.ron", r#"Battle(rules: ["far"], units: [(from: "Ashwing"), (from: "Mossling")])"#)
        .file("scenarios/words.ron", words);
    let link = |original: std::path::PathBuf, name: &str| {
        std::os::unix::fs::symlink(original, project.root().join(name)).unwrap();
    };
    link(outside.root().join("diary.txt"), "scenarios/diary.txt");
    link(outside.root().join("new.txt"), "scenarios/dangling.txt");
    link(outside.root().into(), "scenarios/folder");
    link(outside.root().join("rules/test"), "rules/far");
    link(project.root().join("rules/test/pack.ron"), "scenarios/near.txt");
    link(outside.root().join("units.csv"), "rules/test/units.csv");
    let served = Served::new(project);

    for file in ["scenarios/diary.txt", "scenarios/dangling.txt", "scenarios/folder/new.txt", "rules/far/pack.ron"] {
        assert_mentions(&served.refusal(json!({"read": {"file": file}})), &["leads out of the project"]);
        served.refusal(json!({"write": {"file": file, "base": "", "text": "changed"}}));
    }
    assert!(!outside.root().join("new.txt").exists());
    assert_mentions(
        &served.refusal(json!({"outline": {"scenario": "scenarios/linked.ron"}})),
        &["rules/far is a link"],
    );
    assert_mentions(&served.refusal(json!({"outline": {"scenario": "fight.ron"}})), &["rules/test/units.csv", "link"]);
    let word_log = json!({"word_log": {"scenario": "scenarios/words.ron", "trial": 1}});
    assert_mentions(&served.refusal(word_log), &["outside the project"]);
    assert_eq!(served.ask(json!({"read": {"file": "scenarios/near.txt"}}))["text"], served.read("rules/test/pack.ron"));
}
