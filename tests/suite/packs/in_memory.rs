//! Packs that a program holds, or embeds in its binary.

use turnwright::{BattleScenario, Options, PackFiles, Rulebook, embed_packs};

use crate::project::{A, B, Project, assert_mentions, replay};

const MANIFEST: &str = r#"Pack(version: "1.0.0", requires: {"monsters": "*"})"#;

fn load(options: &Options) -> turnwright::Result<BattleScenario> {
    BattleScenario::parse("fight", &format!("Battle(rules: [test], units: [{A}, {B}])"), options)
}

fn with_damage(body: &str) -> Options {
    let mut options = Options::default();
    let formula = format!("fn damage(attacker, defender, move) {{\n{body}\n}}");
    options.packs = PackFiles::default().with("test/pack.ron", MANIFEST).with("./test\\damage.rhai", formula);
    options
}

#[test]
fn a_pack_in_memory_plays_and_a_given_folder_comes_before_it() {
    let mut options = with_damage("7");
    options.packs = options.packs.with("test/.draft.rhai", "not a script").with("test/notes.md", "nor this");
    assert_eq!(replay(&load(&options).unwrap(), 1).0.hp("B"), [13.0, 6.0, 0.0]);
    let project = Project::new().damage("10");
    options.rules.push(project.root().join("rules"));
    assert_eq!(replay(&load(&options).unwrap(), 1).0.hp("B"), [10.0, 0.0]);
}

#[test]
fn its_errors_have_its_files_and_lines() {
    let error = load(&with_damage("attacker.atck")).err().unwrap();
    assert_eq!(error.diagnostics()[0].location(), Some(("test/damage.rhai", 2)));
    let error = Rulebook::load(&["tset"], &with_damage("1")).err().unwrap();
    assert_mentions(&error.to_string(), &["did you mean `test`?", "in memory"]);
}

#[test]
fn its_tables_are_read_in_any_encoding() {
    let mut options = with_damage("attacker.atk");
    let table = "\u{FEFF}name\thp\tatk\tdef\tspd\r\nImp\t5\t3\t0\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    options.packs = options.packs.with("test/units.tsv", table.collect::<Vec<u8>>());
    let scenario = BattleScenario::parse("fight", "Battle(rules: [test], units: [(from: Imp), (from: Imp)])", &options);
    assert_eq!(replay(&scenario.unwrap(), 1).0.hp("Imp 2"), [2.0, 0.0]);
}

#[test]
fn an_embedded_folder_is_the_same_rules_as_on_the_disk() {
    let text = r#"Battle(rules: [cards], max_rounds: 60, units: [(from: Pyromancer), (from: Assassin)])"#;
    let (mut embedded, mut on_disk) = (Options::default(), Options::default());
    embedded.packs = embed_packs!("$CARGO_MANIFEST_DIR/examples/cards/rules");
    on_disk.rules.push(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cards/rules").into());
    let [embedded, on_disk] = [embedded, on_disk].map(|options| {
        let scenario = BattleScenario::parse("fight", text, &options).unwrap();
        replay(&scenario, 1)
    });
    assert!(embedded == on_disk && embedded.1.is_none());
}
