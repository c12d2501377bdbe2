//! The data of format 2 packs: its mistakes, its layers, and that format 1 sees none of it.

use turnwright::{Lineup, Rulebook, Team, Unit};

use super::{newer, with_teams};
use crate::project::{B, Project, assert_mentions, unit};

fn with_unit(project: Project, fields: &str) -> Project {
    project.units(&[unit("A", 10.0, 1.0, 1, fields), B.into()])
}

#[test]
fn a_format_1_pack_is_told_to_write_format_2() {
    let manifests = ["ties: Random", "replace: AtOnce", "faints: AtOnce", "hooks: []", "team_stats: {}"];
    for field in manifests.into_iter().chain([r#"stats: {"a": (kind: Flag)}"#, r#"tables: {"effects": ()}"#]) {
        assert_mentions(&Project::new().pack("test", field).refusal(), &["unknown", "pack.ron:1", "`format: 2`"]);
    }
    for (file, text) in [
        ("units.ron", r#"{"X": (tags: ["a"])}"#),
        ("moves.ron", r#"{"x": (target: Ally)}"#),
        ("units.csv", "name,tags\nX,a"),
        ("moves.csv", "name,target\nx,Ally"),
    ] {
        let project = Project::new().rule(file, text).pack("later", "format: 2").with_mod("later");
        assert_mentions(&project.refusal(), &["unknown", file, "`format: 2`"]);
    }
    assert_mentions(&with_unit(Project::new(), "tags: [a]").refusal(), &["unknown field `tags`", "`format: 2`"]);
    for field in ["effects: [poison],", "replacements: [C],"] {
        assert_mentions(&with_teams(Project::new(), field).refusal(), &["fight.ron:2", "`format: 2`"]);
    }
}

#[test]
fn a_format_1_pack_keeps_its_own_files_and_stats() {
    for file in ["effects.csv", "effects.xlsx", "tables/growth.csv", "tables/growth.tsv"] {
        assert_mentions(&Project::new().rule(file, "\"").warnings(), &["is not used", "`format: 2`"]);
    }
    let stats = ["target", "tags", "kind", "position", "team"].map(|name| format!("{name:?}: (default: 0)")).join(",");
    let project = Project::new().pack("test", &format!("stats: {{{stats}}}, move_stats: {{{stats}}}"));
    let project = project.rule("moves.csv", "name,target,tags\njab,2,3").damage("move.target + attacker.tags");
    let project = with_unit(project, "tags: 4, moves: [jab]").pack("later", "format: 2").with_mod("later");
    assert_eq!(project.play().numbers("damage", "B", "amount")[0], 6.0);
}

#[test]
fn mistakes_in_a_manifest_have_their_line() {
    let many = format!("hooks: [{}]", (0..501).map(|n| format!("h{n},")).collect::<String>());
    for (field, reason) in [
        ("ties: Randon", "did you mean `Random`?"),
        ("replace: Never", "AtOnce, RoundEnd, RoundStart"),
        ("faints: Later", "AfterAction"),
        ("hooks: [on_hit]", "one of the host's"),
        ("hooks: [can_use]", "one of the host's"),
        (r#"hooks: ["on dodge"]"#, "the name of a function"),
        (&many, "at most 500 hooks"),
        (r#"stats: {"a": (kind: Flg)}"#, "did you mean `Flag`?"),
        (r#"stats: {"a": (kind: Flag, min: 0)}"#, "has no `min`"),
        (r#"stats: {"a": (kind: Flag, default: 1)}"#, "true or false"),
        (r#"stats: {"a": (kind: Unit, default: A)}"#, "holds a unit"),
        (r#"stats: {"position": (default: 0)}"#, "cannot be called `position`"),
        (r#"move_stats: {"power": (kind: Text)}"#, "must be a number"),
        (r#"team_stats: {"units": ()}"#, "cannot be called `units`"),
    ] {
        assert_mentions(
            &Project::new().pack("test", &format!("format: 2,\n{field}")).refusal(),
            &["pack.ron:2", reason],
        );
    }
}

#[test]
fn mistakes_in_tables_have_their_line() {
    for (file, text, line, reason) in [
        ("units.csv", "name,flying\nX,maybe", 2, "neither true nor false"),
        ("units.csv", "name,rival\nX,A", 2, "holds a unit"),
        ("units.ron", "{\"X\":\n(stance: 3)}", 2, "expected text"),
        ("moves.csv", "name,target\nx,Aly", 2, "did you mean `Ally`?"),
        ("effects.csv", "name,hp\nring,5", 1, "write `max_hp`"),
        ("effects.ron", "{\"ring\":\n(hp: 5)}", 2, "write `max_hp`"),
        ("effects.ron", "{\"ring\":\n(flying: 1)}", 2, "cannot add to `flying`"),
        ("effects.csv", "name,atk\nring,lots", 2, "not a number"),
        ("tables/growth.csv", "level;hp\n12;1\n12,0;2", 3, "`12` is given twice"),
        ("tables/growth.csv", "level,hp,HP\n1,1,1", 1, "given twice"),
        ("tables/growth.csv", "1,10\n2,20", 1, "the keys' heading"),
        ("tables/growth.csv", "level,hp\n1,1\n,2", 3, "no name"),
        ("tables/growth.csv", "level,hp\n1,#DIV/0!", 2, "mend its formula"),
        ("tables/growth.csv", "level;hp\n1;1,250", 2, "could be 1250"),
    ] {
        assert_mentions(&newer("").rule(file, text).refusal(), &[&format!("{file}:{line}"), reason]);
    }
}

#[test]
fn a_word_among_a_lookup_tables_numbers_is_doubted() {
    let project = newer("").rule("tables/growth.csv", "level,hp\n1,10\n2,2O\n3,30");
    assert_mentions(&project.warnings(), &["growth.csv:3", "`2O` is read as text"]);
}

#[test]
fn a_sparse_table_is_bounded_by_all_its_cells() {
    let header: String = (1..1000).map(|n| format!(",c{n}")).collect();
    let rows: String = (0..2010).map(|n| format!("\n{n}")).collect();
    assert_mentions(&newer("").rule("tables/vast.csv", format!("key{header}{rows}")).refusal(), &["2,000,000 cells"]);
}

#[test]
fn a_team_gives_its_stats_unless_it_is_a_lone_unit() {
    newer("").play();
    with_teams(newer(""), "potions: 1, home: true, effects: [poison], replacements: [C],").play();
    for (fields, reason) in [
        ("", "`Red` has no `potions`"),
        ("potoins: 1,", "did you mean `potions`?"),
        ("potions: -1,", "at least 0"),
        ("potions: 1, effects: [poisn],", "did you mean `poison`?"),
        ("potions: 1, replacements: [B],", "unknown unit of this team `B`"),
    ] {
        assert_mentions(&with_teams(newer(""), fields).refusal(), &["fight.ron:2", reason]);
    }
}

#[test]
fn a_lineup_says_what_a_file_can() {
    let mut project = newer("");
    project.options.rules.push(project.root().join("rules"));
    let rules = Rulebook::load(&["test"], &project.options).unwrap();
    let lineup = |flag: &str| {
        let unit = |name| Unit::new(name).template("Ashwing").flag(flag, true).text("stance", "wary").tags(["bird"]);
        let team = |name| Team::new(name, [unit(name)]).stat("potions", 1.0).flag("home", true).text("banner", "x");
        Lineup::new([team("A").effects(["poison"]), team("B")]).random_ties(true)
    };
    assert!(rules.scenario(&lineup("flying")).is_ok());
    assert_mentions(&rules.scenario(&lineup("atk")).err().unwrap().to_string(), &["expected a number"]);
}

/// `test` has a template, a scripted move and a type, which `cut` removes.
fn cut() -> Project {
    let project = newer("").rule("units.ron", r#"{"Imp": (from: "Ashwing")}"#);
    let project = project.rule("types.ron", r#"{"Ice": {"Fire": 2}, "Fire": {"Ice": 2}}"#);
    let project = project.rule("moves/zap.rhai", "fn on_use(user, target, move) { target.hurt(7); }");
    [("units", "Imp"), ("moves", "zap"), ("types", "Ice")]
        .into_iter()
        .fold(project.pack("cut", "format: 2").with_mod("cut"), |project, (table, name)| {
            project.file(&format!("rules/cut/{table}.ron"), format!("{{\n{name:?}: None}}"))
        })
}

fn with_later(project: Project, file: &str, text: &str) -> Project {
    project.pack("later", "").file(&format!("rules/later/{file}"), text).with_mod("later")
}

#[test]
fn naming_what_was_removed_says_who_removed_it() {
    assert_eq!(cut().warnings(), "");
    for (project, table) in [
        (with_unit(cut(), "from: Imp"), "units"),
        (with_unit(cut(), "moves: [zap]"), "moves"),
        (with_unit(cut(), "type: Ice"), "types"),
        (cut().set("templates.Imp.hp=1"), "units"),
        (cut().set("units.Imp.hp=1"), "units"),
        (cut().set("moves.zap.power=1"), "moves"),
        (cut().set("types.Fire.Ice=1"), "types"),
        (with_later(cut(), "types.ron", r#"{"Water": {"Ice": 2}}"#), "types"),
        (with_later(cut(), "types.csv", "Attacker,Fire,Ice\nWater,,2"), "types"),
    ] {
        assert_mentions(&project.refusal(), &["removed by the pack `cut`", &format!("{table}.ron:2")]);
    }
}

#[test]
fn a_later_pack_defines_afresh_what_was_removed() {
    let project = with_unit(with_later(cut(), "moves.ron", r#"{"zap": ()}"#), "moves: [zap]");
    assert_eq!(project.play().numbers("damage", "B", "amount")[0], 1.0);
    with_unit(with_later(cut(), "types.csv", "Attacker,Fire,Ice\nIce,,\nWater,,2"), "type: Ice").play();
}

#[test]
fn only_what_an_earlier_pack_gives_can_be_removed() {
    let removing = |name: &str| newer("").rule("units.ron", format!("{{{name:?}: None}}"));
    assert_mentions(&removing("Ashwng").refusal(), &["units.ron:1", "did you mean `Ashwing`?"]);
    assert_mentions(
        &removing("Ashwing").rule("units.csv", "name,hp\nAshwing,3").refusal(),
        &["both given and removed"],
    );
    assert_mentions(&removing("Ashwing").pack("test", "").warnings(), &["`None` is ignored"]);
}

#[cfg(feature = "cli")]
#[test]
fn rules_shows_each_layer_of_the_new_data() {
    use serde_json::json;

    let project = newer(r#"ties: Random, replace: AtOnce, hooks: [a, b], tables: {"tables/growth": (ignore: [who])},"#)
        .rule("units.csv", "name,flying,stance,Tag 1,Tag 2\nX,YES,\"Wary, 2\",bird/small,red")
        .rule("moves.csv", "name,target,status\nmend,Ally,12")
        .rule("effects.csv", "name,atk,max_hp,tags\nsword,3,5,gear")
        .rule("tables/growth.csv", "Growth;;;\nlevel;hp;title;who\n12,0;1,5;Sir, 1.5;me\naverage;;TRUE;")
        .pack("later", "format: 2, ties: Listed, hooks: [b, c]")
        .file("rules/later/effects.ron", r#"{"Sword": (atk: 4)}"#)
        .file("rules/later/tables/Growth.tsv", "level\tmp\n12\t7");
    for (path, value) in [
        ("settings.ties", json!("Listed")),
        ("settings.replace", json!("AtOnce")),
        ("hooks.c", json!("declared")),
        ("team_stats.home.kind", json!("Flag")),
        ("units.X.flying", json!("true")),
        ("units.X.stance", json!("Wary, 2")),
        ("units.X.tags", json!(["bird", "small", "red"])),
        ("moves.mend.status", json!("12")),
        ("effects.sword.atk", json!(4.0)),
        ("effects.sword.max_hp", json!(5.0)),
        ("tables.growth.12.hp", json!(1.5)),
        ("tables.growth.12.mp", json!(7.0)),
        ("tables.growth.12.title", json!("Sir, 1.5")),
        ("tables.growth.12.who", json!(null)),
        ("tables.growth.average.hp", json!(null)),
        ("tables.growth.average.title", json!("true")),
    ] {
        assert_eq!(super::shown(&project, "--mod later", path), value, "{path}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_hash_covers_the_new_data_only_in_format_2() {
    let hash = |project: Project| project.json("rules fight.ron --json")["rules_hash"].to_string();
    let (effects, table) = (("effects.csv", "name,atk\nring,1"), "tables/t.csv");
    assert_eq!(hash(Project::new()), hash(Project::new().rule(effects.0, effects.1).rule(table, "k,v\n1,a")));
    let hashes = [
        Project::new(),
        Project::new().pack("test", "format: 2"),
        newer(""),
        newer("hooks: [a],"),
        newer("").rule(effects.0, effects.1),
        newer("").rule(table, "k,v\n1,a"),
        newer("").rule(table, "k,v\n1,A"),
    ]
    .map(hash);
    assert_eq!(std::collections::HashSet::from(hashes.clone()).len(), hashes.len());
}
