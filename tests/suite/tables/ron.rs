//! All the ways in which RON writes a number, a list and nothing.

use crate::project::{A, B, Project, assert_mentions};

#[test]
fn a_number_may_be_in_any_base_or_have_a_type() {
    let expected = Project::new().play();
    for hp in ["0x14", "0b1_0100", "0o24", "+0x14", "20u8", "20i64", "20.0f32", "2_0"] {
        assert_eq!(Project::new().units(&[A.replace("20", hp), B.into()]).play(), expected, "{hp}");
    }
    let with_seed = |seed: &str| Project::new().battle(&format!("seed: {seed}, units: [{A}, {B}]"));
    assert_eq!(with_seed("0xFFFF_FFFF_FFFF_FFFE").play().0[0]["seed"], u64::MAX - 1);
    assert_mentions(&with_seed("-0x1").refusal(), &["must be a whole number"]);
}

#[test]
fn a_tuple_is_a_list() {
    let with_types = |types: &str| Project::new().units(&[A.into(), B.replace("\"Grass\"", types)]);
    assert_eq!(with_types("(Water, /* and */ \"Grass\",)").play(), with_types("[Water, Grass]").play());
    assert_mentions(&with_types("(Water,\nGras)").refusal(), &["fight.ron:2", "did you mean `Grass`?"]);
    let backwards = Project::new().battle(&format!("expect: (rounds: (9, 2)), units: [{A}, {B}]"));
    assert_mentions(&backwards.refusal(), &["this is not a range"]);
}

#[test]
fn none_removes_nothing_and_a_warning_says_so() {
    for (file, text, name) in [
        ("units.ron", "{\n\"Mossling\": None}", "Mossling"),
        ("units.ron", "{\"Nettlefang\": (\neffects: None)}", "effects"),
        ("moves.ron", "{\n\"ember\": None}", "ember"),
        ("types.ron", "{\"Fire\": {\n\"Grass\": None}}", "Grass"),
        (
            "pack.ron",
            "Pack(version: \"1.0.0\", requires: {\"monsters\": \"*\"}, params: {\n\"venom_chance\": None})",
            "venom_chance",
        ),
    ] {
        let project = Project::new().rule(file, text);
        assert_mentions(&project.warnings(), &[&format!("{file}:2"), &format!("does not remove `{name}`")]);
        assert_eq!(project.play(), Project::new().play());
    }
    assert_eq!(Project::new().rule("units.ron", "{\"Imp\": (hp: 1, type: None)}").warnings(), "");
}
