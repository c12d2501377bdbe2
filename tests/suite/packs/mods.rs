//! Requirements, load order, and mods that clash.

use crate::project::{Project, assert_mentions};

fn pack(project: Project, name: &str, version: &str, requires: &str) -> Project {
    project.file(&format!("rules/{name}/pack.ron"), format!("Pack(version: \"{version}\",\nrequires: {{{requires}}})"))
}

#[test]
fn requirements_load_first_as_written_and_once() {
    let project = pack(
        pack(
            pack(Project::new(), "test", "1.0.0", r#""zeta": "*", "alpha": "*""#),
            "zeta",
            "1.0.0",
            r#""monsters": "*""#,
        ),
        "alpha",
        "1.0.0",
        r#""lucky": "*""#,
    );
    assert_eq!(project.with_mod("zeta").simulate(1).packs, ["monsters", "zeta", "lucky", "alpha", "test"]);
}

#[test]
fn a_range_takes_the_versions_that_semver_says() {
    for (range, version, fits) in [
        ("^1.2", "1.9.0", true),
        ("^1.2", "2.0.0", false),
        (">=1, <3", "2.0.0", true),
        ("~0.3", "0.4.0", false),
        ("*", "0.1.0-beta", true),
    ] {
        let project = pack(
            pack(Project::new(), "base", version, r#""monsters": "*""#),
            "test",
            "1.0.0",
            &format!("\"base\": \"{range}\""),
        );
        if fits {
            assert_eq!(project.simulate(1).packs, ["monsters", "base", "test"]);
        } else {
            assert_mentions(
                &project.refusal().replace('\\', "/"),
                &["`test` requires `base`", version, "test/pack.ron:2", "base/pack.ron:1"],
            );
        }
    }
}

#[test]
fn a_circle_is_spelt_out() {
    let project = pack(
        pack(pack(Project::new(), "test", "1.0.0", r#""a": "*""#), "a", "1.0.0", r#""b": "*""#),
        "b",
        "1.0.0",
        r#""a": "*""#,
    );
    assert_mentions(&project.refusal(), &["circular requirement: a → b → a", "pack.ron:2"]);
}

fn two_mods(file: &str, first: &str, second: &str) -> Project {
    Project::new().rule(file, first).pack("other", "").file(&format!("rules/other/{file}"), second).with_mod("other")
}

#[test]
fn unrelated_mods_that_set_the_same_thing_are_both_named() {
    for (file, first, second, what) in [
        ("types.ron", r#"{"Fire": {"Grass": 2}}"#, r#"{"fire": {"grass": 3}}"#, "types.fire.Grass"),
        ("units.csv", "name,atk\nAshwing,1", "name;atk\nAshwing;2", "units.Ashwing.atk"),
        ("damage.rhai", "fn damage(a, d, m) { 1 }", "fn damage(a, d, m) { 2 }", "`damage`"),
        ("effects/poison.rhai", "// one", "// two", "effects/poison.rhai"),
    ] {
        let project = two_mods(file, first, second);
        assert_mentions(
            &project.warnings().replace('\\', "/"),
            &[what, &format!("test/{file}:"), &format!("other/{file}:")],
        );
        assert_eq!(
            pack(project, "other", "1.0.0", r#""test": "*""#).warnings(),
            "",
            "a mod may replace what it requires"
        );
    }
}

#[test]
fn agreeing_wrapping_and_changing_the_game_itself_are_no_clash() {
    assert_eq!(
        two_mods("types.ron", r#"{"Fire": {"Grass": 2}}"#, r#"{"Fire": {"Grass": 2.0, "Water": 3}}"#).warnings(),
        ""
    );
    assert_eq!(
        two_mods("damage.rhai", "fn damage(a, d, m) { 1 }", "fn damage(a, d, m) { previous::damage(a, d, m) }")
            .warnings(),
        ""
    );
}
