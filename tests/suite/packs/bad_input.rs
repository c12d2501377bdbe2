//! Files as people really write them: read alike, or refused with the line and a fix.

use crate::project::{A, B, Project, assert_mentions};

/// A scenario whose third line is `second_unit`.
fn with_unit(second_unit: &str) -> Project {
    Project::new().file("fight.ron", format!("Battle(rules: [\"test\"], units: [\n{A},\n{second_unit},\n])"))
}

#[test]
fn a_mistake_in_a_unit_quotes_its_line() {
    for (from, to, parts) in [
        ("atk", "akt", ["unknown field `akt`", "did you mean `atk`?"]),
        ("def: 4", "def: 4, def: 5", ["`def` is given twice", "remove or rename"]),
        ("def: 4, ", "", ["`B` has no `def`", "give it one"]),
        ("hp: 20", "hp: 0", ["`hp` must be above 0", "monsters"]),
        ("hp: 20", "hp: 0.001", ["maximum of 0.001 HP", "from 0.01"]),
        ("hp: 20", "hp: 1e30", ["HP must be from", "1e12"]),
        ("hp: 20", "hp: NaN", ["not a finite number", "like 12"]),
        ("hp: 20", "hp: 1e999", ["not a finite number", "like 12"]),
        ("hp: 20", "hp: 21,5", ["comma", "point"]),
        ("hp: 20", "hp: 50%", ["%", "0.5 for 50%"]),
        ("hp: 20", "hp: \"20\"", ["expected a number", "remove the quotes"]),
        ("hp: 20,", "hp: 20", ["expected a comma", "between items"]),
        ("hp: 20", "hp: 20, start_hp: 21", ["`start_hp` must be", "20 HP"]),
        ("\"Grass\"", "“Grass”", ["unexpected character", "curly quotes"]),
        ("\"Grass\"", "Gras", ["unknown type `Gras`", "did you mean `Grass`?"]),
        ("\"Grass\"", "[Grass, grass]", ["given twice", "remove"]),
        ("\"Grass\"", "Grass, moves: [vien]", ["unknown move", "did you mean `vine`?"]),
        ("\"Grass\"", "Grass, effects: [posion]", ["unknown effect", "did you mean `poison`?"]),
        ("\"Grass\"", "Grass, from: Mosling", ["unknown template", "did you mean `Mossling`?"]),
        ("name: \"B\"", "name: \"A\"", ["`A` is given twice", "fight.ron:"]),
        ("name: \"B\", ", "", ["no `name`", "add `name:"]),
    ] {
        let unit = B.replace(from, to);
        let project = with_unit(&unit);
        let error =
            project.load(turnwright::Engine::Auto).map_or_else(|error| error.to_string(), |_| project.failure());
        assert_mentions(&error, &["fight.ron:3", &unit, parts[0], parts[1]]);
    }
}

#[test]
fn a_mistake_in_a_battle_quotes_its_line() {
    for (fields, reason) in [
        ("seed: 1.5, units: [$]", "`seed` must be a whole number"),
        ("seed: -1, units: [$]", "`seed` must be a whole number"),
        ("max_rounds: 0, units: [$]", "`max_rounds` must be a whole number from 1"),
        ("max_round: 5, units: [$]", "did you mean `max_rounds`?"),
        ("units: [$], teams: []", "not both"),
        ("units: [(from: Ashwing)]", "at least two sides"),
        ("teams: [(name: X, units: [$]), (name: Y, units: [])]", "at least one unit"),
        ("teams: [(name: X, active: 0, units: [$])]", "`active` must be a whole number"),
        ("seed: 2", "`teams` is missing"),
        ("format: 3, future: 1", "has format 3, and this build reads up to 2"),
    ] {
        assert_mentions(
            &Project::new().battle(&fields.replace('$', &format!("{A}, {B}"))).refusal(),
            &["fight.ron:1", reason],
        );
    }
}

#[test]
fn a_file_that_is_no_scenario_says_so() {
    let deep = format!("Battle(units: {}", "[".repeat(100_000));
    for (contents, reason) in [
        (&b""[..], "the file is empty"),
        (b"Battle(rules: [\"monsters\"],\n", "ends too early"),
        (b"Battle(rules: [\"monsters]\n)", "never closed"),
        (b"Pack(version: \"1.0.0\")", "expected `Battle(…)`"),
        (b"[1, 2]", "expected a set of fields"),
        (b"Battle(rules: [\"caf\xE9\"])", "not UTF-8"),
        (deep.as_bytes(), "nested more than"),
    ] {
        assert_mentions(&Project::new().file("fight.ron", contents).refusal(), &["fight.ron:1", reason]);
    }
}

#[test]
fn a_mistake_in_a_pack_quotes_its_line() {
    for (file, text, reason) in [
        ("pack.ron", "Pack(\nversion: \"1.0\")", "three numbers"),
        ("pack.ron", "Pack(version: \"1.0.0\",\nformat: 7)", "has format 7"),
        ("pack.ron", "Pack(version: \"1.0.0\",\nrequires: {\"monstres\": \"*\"})", "did you mean `monsters`?"),
        ("pack.ron", "Pack(version: \"1.0.0\",\nrequires: {\"../monsters\": \"*\"})", "a path, not a pack's name"),
        (
            "pack.ron",
            "Pack(version: \"1.0.0\", requires: {\"monsters\": \"*\"},\nstats: {\"new\": (default: 1)})",
            "after a dot",
        ),
        (
            "pack.ron",
            "Pack(version: \"1.0.0\", requires: {\"monsters\": \"*\"},\nstats: {\"moves\": (default: 1)})",
            "the host uses that name",
        ),
        ("types.ron", "{\"Fire\": {\"Grass\": 2,\n\"grass\": 3}}", "given twice"),
        ("types.ron", "{\n\"Fire\": {\"Grass\": -2}}", "cannot be negative"),
        ("units.ron", "{\n\"Unused\": (hp: 1, akt: 2)}", "did you mean `atk`?"),
        ("units.ron", "{\"X\":\n(from: \"X\")}", "made from itself"),
        ("moves.ron", "{\n\"zap\": (type: \"Electric\")}", "unknown type"),
        ("damage.rhai", "fn damage(a, d, m) {\nlet x = ;\n}", "let x = ;"),
        ("damage.rhai", "fn damage(a, d, m) {\nd.has_type(“Fire”)\n}", "curly quotes"),
        ("damage.rhai", "\nroll(1, 6);", "outside any function"),
        ("damage.rhai", "\nconst LUCK = roll(1, 6);", "a constant cannot depend on the dice"),
        ("effects/x.rhai", "\nconst MAX_STACKS = 0;", "at least 1"),
    ] {
        assert_mentions(
            &Project::new().rule(file, text).refusal(),
            &[&format!("{}:2", file.rsplit('/').next().unwrap()), reason],
        );
    }
}

#[test]
fn every_way_of_writing_a_scenario_gives_the_same_battle() {
    let plain = format!("Battle(\nrules: [\"test\"],\nseed: 1,\nunits: [{A}, {B}],\n)");
    let utf16: Vec<u8> = "\u{FEFF}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{FEFF}{}", plain.replace('\n', "\r\n")),
        plain.replace("\"Fire\"", "Fire").replace("\"Grass\"", "[\"grass\"]"),
        plain.replace("hp: 20", "hp: 20.0").replace("seed: 1", "seed: 1.0"),
        plain.replace("seed: 1", "format: 1, seed: Some(1), max_rounds: None"),
        format!("#![enable(implicit_some)]\n// so\n{} // no line end", plain.replace("atk:", "/* atk */ atk :")),
    ];
    let expected = Project::new().play();
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(Project::new().file("fight.ron", variant).play(), expected);
    }
}

#[test]
fn a_misplaced_file_is_pointed_out_and_an_editors_own_is_not() {
    let project = Project::new()
        .rule("type.ron", "{}")
        .rule("effect/burn.rhai", "")
        .rule(".#damage.rhai", "???")
        .rule("notes.txt", "");
    let warnings = project.warnings();
    assert_mentions(&warnings, &["did you mean `types.ron`?", "did you mean `effects`?"]);
    assert_eq!(warnings.matches("is not used").count(), 2);
}
