//! Two monsters in, a winner out.

use turnwright::{Monster, Result, Verdict, duel};

fn monster(name: &str, [hp, atk, def, spd]: [f64; 4], r#type: &str) -> Monster {
    Monster { name: name.to_owned(), hp, atk, def, spd, r#type: r#type.to_owned() }
}

fn winner(verdict: Verdict) -> Option<String> {
    match verdict {
        Verdict::Winner(name) => Some(name),
        Verdict::Draw => None,
    }
}

#[test]
fn fire_beats_grass_whichever_is_given_first() {
    let _: fn(&Monster, &Monster) -> Result<Verdict> = duel;
    // A needs 5 blows of 4.5, and B 14 of 1.5.
    let (a, b) = (monster("A", [20.0, 10.0, 5.0, 10.0], "Fire"), monster("B", [20.0, 8.0, 4.0, 8.0], "Grass"));
    assert_eq!(duel(&a, &b).unwrap(), Verdict::Winner("A".to_owned()));
    assert_eq!(winner(duel(&b, &a).unwrap()).as_deref(), Some("A"));
}

#[test]
fn a_monster_that_the_pack_does_not_allow_is_an_error() {
    let fine = monster("A", [1.0; 4], "Fire");
    assert!(duel(&fine, &Monster { hp: -1.0, ..fine.clone() }).is_err());
}
