//! How packs are found, and how later ones patch earlier ones.

use crate::project::{A, B, Project, assert_mentions};

/// A's first blow, which is 4.5 under `monsters` alone.
fn first_blow(project: &Project) -> f64 {
    project.play_compiled().numbers("damage", "B", "amount")[0]
}

fn wrapper(project: Project, name: &str, change: &str) -> Project {
    let script = format!(
        "const STEP = {change};\nfn scaled(x) {{ x * STEP + 1 }}\nfn damage(a, d, m) {{ scaled(previous::damage(a, d, m)) }}"
    );
    project.pack(name, "").file(&format!("rules/{name}/damage.rhai"), script)
}

#[test]
fn two_mods_wrap_one_formula_in_load_order_each_with_its_own_helpers() {
    let project = || wrapper(wrapper(Project::new(), "double", "2"), "triple", "3");
    assert_eq!(first_blow(&project().with_mod("double").with_mod("triple")), (4.5 * 2.0 + 1.0) * 3.0 + 1.0);
    assert_eq!(
        first_blow(&project().with_mod("triple").with_mod("double").with_mod("triple")),
        (4.5 * 3.0 + 1.0) * 2.0 + 1.0
    );
}

#[test]
fn previous_reaches_the_hosts_default() {
    assert_eq!(
        first_blow(&Project::new().rule("setup.rhai", "fn setup(unit) { previous::setup(unit); unit.def = 0; }")),
        7.5
    );
}

#[test]
fn a_helper_never_changes_what_a_method_means() {
    let project = Project::new().rule("helpers.rhai", "fn heal(n) { this.hurt(n) }\nfn hurt(unit, n) { 100 }");
    let log = project.damage("defender.hurt(3); defender.heal(1); hurt(defender, 1) / 50.0").play_compiled();
    assert!(log.story(&["damage", "heal"]).starts_with("B-3 B+1 A>B:2 "));
}

#[test]
fn a_packs_own_names_hide_the_hosts() {
    let project = Project::new()
        .pack("test", r#"stats: {"party": (default: 3)}"#)
        .rule("helpers.rhai", "fn say(x) { x }\nfn sqrt(x) { x * 2 }");
    assert_eq!(first_blow(&project.damage("say(sqrt(attacker.party))")), 6.0);
}

#[test]
fn a_helper_is_private_unless_its_pack_offers_it() {
    let base = |offers| {
        let project = Project::new()
            .pack("test", offers)
            .rule("curve.rhai", "fn curve(x) { x / 10 }")
            .damage("curve(attacker.atk)");
        project.pack("steep", "").with_mod("steep")
    };
    assert_eq!(first_blow(&base("").file("rules/steep/curve.rhai", "fn curve(x) { x }")), 1.0);
    assert_eq!(
        first_blow(&base("offers: [curve]").file("rules/steep/curve.rhai", "fn curve(x) { previous::curve(x) * 7 }")),
        7.0
    );
    let error = base("").file("rules/steep/aim.rhai", "fn initiative(unit) { curve(1) }").refusal();
    assert_mentions(&error, &["unknown function `curve`", "aim.rhai:1", "`offers`"]);
}

#[test]
fn defining_a_function_twice_in_one_pack_names_both_places() {
    let error = Project::new().rule("a.rhai", "fn twice(x) { x }").rule("b.rhai", "\nfn twice(y) { y }").refusal();
    assert_mentions(&error, &["defined twice", "a.rhai:1", "b.rhai:2"]);
}

#[test]
fn data_is_patched_entry_by_entry_and_field_by_field() {
    let project = Project::new()
        .rule("types.ron", r#"{"fire": {"Water": 2}, "Electric": {"Grass": 0.5}}"#)
        .rule("units.ron", r#"{"Cindercub": (atk: 24), "Ember": (from: "Cindercub", spd: 99)}"#)
        .rule("moves.ron", r#"{"ember": (power: 40)}"#)
        .units(&[r#"(name: "A", from: "Ember", moves: ["ember"])"#.into(), B.replace("\"Grass\"", "[Grass, Water]")]);
    // (24 - 4) × 0.5, ×1.5 as before against Grass, and now ×2 against Water.
    assert_eq!(first_blow(&project), 30.0);
    assert_eq!(project.play().0[0]["units"][0]["hp"], 30.0);
}

#[test]
fn an_effect_is_replaced_by_a_file_of_the_same_name() {
    let project = Project::new()
        .effect("poison", "fn on_round_end(unit) { unit.heal(1); }")
        .units(&[A.into(), B.replace(')', ", effects: [poison])")]);
    assert!(project.play().story(&["damage", "heal"]).starts_with("A>B:4.5 B>A:1.5 B+1 A>B"));
}

#[test]
fn overrides_are_the_last_layer() {
    assert_eq!(first_blow(&Project::new().set("units.A.atk=12")), 6.0);
    assert_eq!(first_blow(&Project::new().set("units.A.atk,units.B.def=12").set("types.fire.grass=3")), 3.0);
    assert_eq!(first_blow(&Project::new().damage("params.venom_chance").set("params.venom_chance=2")), 2.0);
    let from_template = Project::new()
        .damage("move.power + attacker.atk")
        .units(&["(name: A, from: Ashwing, moves: [ember])".into(), B.into()]);
    assert_eq!(first_blow(&from_template.set("moves.ember.power=5").set("units.Ashwing.atk=2")), 7.0);
}

#[test]
fn a_wrong_override_says_what_would_be_right() {
    for (change, fix) in [
        ("units.A.akt=1", "did you mean `atk`?"),
        ("units.Z.atk=1", "unknown unit `Z`"),
        ("units.A.hp=0", "must be above 0"),
        ("params.venom_chanse=1", "did you mean `venom_chance`?"),
        ("types.Fire.Gras=1", "did you mean `Grass`?"),
        ("moves.embre.power=1", "did you mean `ember`?"),
        ("moves.ember.powr=1", "did you mean `power`?"),
    ] {
        assert_mentions(&Project::new().set(change).refusal(), &[change, fix]);
    }
}

#[test]
fn packs_are_found_in_given_folders_then_nearby_then_built_in() {
    let copy = |project: Project, folder: &str, blow: u32| {
        let manifest = r#"Pack(version: "1.0.0", stats: {"atk": (), "def": (), "spd": ()})"#;
        let project = project
            .file(&format!("{folder}/monsters/pack.ron"), manifest)
            .file(&format!("{folder}/monsters/types.ron"), r#"{"Fire": {"Grass": 1}}"#);
        project.file(&format!("{folder}/monsters/damage.rhai"), format!("fn damage(a, d, m) {{ {blow} }}"))
    };
    let mut project = copy(copy(Project::new(), "rules", 7), "elsewhere", 9);
    assert_eq!(first_blow(&project), 7.0);
    project.options.rules.push(project.root().join("elsewhere"));
    assert_eq!(first_blow(&project), 9.0);
}

#[test]
fn the_hash_follows_the_rules_and_not_how_they_are_stored() {
    let hash = |project: Project| project.simulate(1).rules_hash;
    let usual = hash(Project::new().damage("2"));
    assert_eq!(
        usual,
        hash(Project::new().rule("damage.rhai", "\u{FEFF}fn damage(attacker, defender, move) {\r\n2\r\n}\r\n"))
    );
    assert_eq!(usual, hash(Project::new().damage("2").pack("test", "/* so */ params: {\"venom_chance\": 0.30}")));
    assert_ne!(usual, hash(Project::new().damage("3")));
    assert_ne!(usual, hash(Project::new().damage("2").set("params.venom_chance=0.31")));
    assert_ne!(usual, hash(Project::new().damage("2").set("types.Water.Grass=2")));
}

#[test]
fn unnamed_units_of_one_template_are_numbered_and_all_follow_it() {
    let project = Project::new()
        .set("units.Ashwing.hp=7")
        .units(&["(from: Ashwing)", "(from: Mossling)", "(from: Ashwing)"].map(String::from));
    let log = project.play();
    let units: Vec<String> = log.0[0]["units"]
        .as_array()
        .unwrap()
        .iter()
        .map(|unit| format!("{} {} {}", unit["name"], unit["team"], unit["hp"]))
        .collect();
    assert_eq!(
        units,
        [r#""Ashwing 1" "Ashwing 1" 7.0"#, r#""Mossling" "Mossling" 34.0"#, r#""Ashwing 2" "Ashwing 2" 7.0"#]
    );
}
