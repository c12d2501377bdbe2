//! A chart's labels, and which side attacks.

use super::{UNITS, eel_and_newt};
use crate::project::{Project, assert_mentions};

fn with_chart(manifest: &str, chart: &str) -> Project {
    eel_and_newt(manifest).rule("units.csv", UNITS).rule("types.csv", chart)
}

const PLAIN: &str = ",Water,Fire,Mud\nWater,1,3,\nFire,0.5,1,2\n";

#[test]
fn labels_beside_and_above_a_chart_are_left_out() {
    let expected = with_chart("", PLAIN);
    assert_eq!(expected.blows(), "Eel>Newt:12 Newt>Eel:3");
    for chart in [
        ",,Defending type,,\n,,Water,Fire,Mud\nAttacking type,Water,1,3,\n,Fire,0.5,1,2\n",
        ",,Target,Target,Target\n,,Water,Fire,Mud\nMove,Water,1,3,\nMove,Fire,0.5,1,2\n",
        ",Type,Water,Fire,Mud\n,Water,1,3,\nATK,Fire,0.5,1,2\n",
        "Attacker,,Water,Fire,Mud\n,Water,1,3,\n,Fire,0.5,1,2\n",
        ",,Water,Fire,Mud\nAttacker,,,,\n,Water,1,3,\n,Fire,0.5,1,2\n",
        "Defense → Attack ↴,Water,Fire,Mud\nWater,1,3,\nFire,0.5,1,2\n",
        "Attack \\ Defense,Water,Fire,Mud\nWater,1,3,\nFire,0.5,1,2\n",
    ] {
        let project = with_chart("", chart);
        assert_eq!((project.rules_hash(), project.warnings()), (expected.rules_hash(), String::new()), "{chart}");
    }
}

#[test]
fn a_chart_of_defenders_down_the_side_is_read_as_it_says_only_when_its_pack_agrees() {
    for (chart, line) in [
        ("Defending,Water,Fire\nWater,1,0.5\nFire,3,1\n", 1),
        ("DEF \\ ATK,Water,Fire\nWater,1,0.5\nFire,3,1\n", 1),
        ("Attacker →,Water,Fire\nWater,1,0.5\nFire,3,1\n", 1),
        (",Attackers,\n,Water,Fire\nWater,1,0.5\nFire,3,1\n", 1),
        (",,Water,Fire\nDefender,Water,1,0.5\n,Fire,3,1\n", 2),
    ] {
        let unsaid = with_chart("", chart);
        assert_mentions(&unsaid.warnings(), &[&format!("types.csv:{line}"), "other way round", "rows: Defenders"]);
        assert_eq!(unsaid.blows(), "Eel>Newt:2 Newt>Eel:18");
        for (side, blows) in [("Defenders", "Eel>Newt:12 Newt>Eel:3"), ("Attackers", "Eel>Newt:2 Newt>Eel:18")] {
            let said = with_chart(&format!("tables: {{\"types\": (rows: {side})}}"), chart);
            assert_eq!((said.blows().as_str(), said.warnings().as_str()), (blows, ""), "{chart}");
        }
    }
}

#[test]
fn a_footnote_under_a_chart_is_pointed_out() {
    let noted = format!("{PLAIN}Mud,,,\nFrom the wiki,,,\n");
    let warnings = with_chart("", &noted).warnings();
    assert_mentions(&warnings, &["types.csv:5", "makes a new type", "skip: [\"From the wiki\"]"]);
    assert!(!warnings.contains("types.csv:4"));
    let skipped = with_chart(r#"tables: {"types": (skip: ["From the wiki"])}"#, &noted);
    assert_eq!(skipped.rules_hash(), with_chart("", PLAIN).rules_hash());
}
