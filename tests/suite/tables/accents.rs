//! An accented letter is stored as one character or as two, depending on the program that saved it.

use crate::project::{Project, assert_mentions};

const SPELLINGS: [(&str, &str); 2] = [("f\u{E9}e", "Fe\u{301}e"), ("fe\u{301}e", "f\u{E9}e")];

#[test]
fn both_spellings_are_one_name_of_every_kind() {
    for (defined, used) in SPELLINGS {
        let project = Project::new()
            .rule("types.ron", format!("{{\"{defined}\": {{\"Grass\": 2}}}}"))
            .rule("types.csv", format!(",Water\n{used},3"))
            .rule("units.ron", format!("{{\"{defined}\": (hp: 50, atk: 1, def: 0, spd: 9)}}"))
            .rule("moves.csv", format!("name,type,power\n{defined},{used},10"))
            .rule(&format!("moves/{used}.rhai"), "fn on_use(user, target, move) { user.strike(target, move); }")
            .effect(defined, "fn damage_dealt(unit, hit) { hit.amount + 100 }")
            .damage(&format!(
                "if attacker.has_effect(\"{used}\") {{ move.power * effectiveness(\"{used}\", defender) }} else {{ 0 }}"
            ))
            .rounds(
                1,
                &[
                    format!("(name: \"{defined}\", from: \"{used}\", moves: [\"{used}\"], effects: [{used}])"),
                    "(name: B, from: Mossling, hp: 500, type: [Grass, Water])".into(),
                ],
            )
            .set(&format!("units.{used}.hp=70"));
        assert_eq!((project.play().hp("B"), project.play().hp(defined)), (vec![340.0], vec![70.0]));
        assert_eq!(project.warnings(), "");
    }
}

#[test]
fn a_pack_and_a_word_list_are_found_under_either() {
    for (stored, used) in SPELLINGS {
        let used = used.to_lowercase();
        let project = Project::new().pack(stored, "").with_mod(&used).with_mod(stored);
        let project = project
            .file(&format!("rules/{stored}/damage.rhai"), "fn damage(a, d, m) { previous::damage(a, d, m) + 1 }");
        assert_eq!(project.play().hp("B")[0], 14.5, "it loads, and only once");
        let game =
            Project::word_game(&format!("dictionary: \"{used}.txt\"")).file(&format!("{stored}.txt"), "cat\ndog");
        assert!(game.word_scenario().warnings().is_empty());
    }
}

#[test]
fn both_in_one_file_are_given_twice() {
    let project = Project::new().rule("units.csv", "name,hp\nf\u{E9}e,1\nfe\u{301}e,2");
    assert_mentions(&project.refusal(), &["units.csv:3", "given twice"]);
}
