//! What the tools show of rounding is what the battle does.

use crate::project::{Project, assert_mentions, unit};

#[test]
fn explain_shows_a_number_that_is_only_nearly_whole_and_says_what_it_decided() {
    // 0.29 and 0.07 are held a little below and a little above.
    let project = Project::new().damage("let low = 100.0 * 0.29; let high = 100.0 * 0.07; floor(low) + high.ceiling");
    let text = project.stdout("explain fight.ron");
    assert_mentions(&text, &["low = 28.999999999999996", "floor(28.999999999999996) = 28", "a hair from 29"]);
    assert_mentions(&text, &["ceiling(7.000000000000001) = 8", "`ceiling(round(x, 6))`"]);
    assert_eq!(project.play().numbers("damage", "B", "amount"), [36.0]);
    assert_eq!(project.damage("floor(round(100.0 * 0.29, 6))").play().numbers("damage", "B", "amount"), [29.0]);
}

#[test]
fn explain_says_nothing_of_noise_that_decides_nothing() {
    let text =
        Project::new().damage("let sum = 0.1 + 0.2; floor(sum) + floor(100.0 * 0.07)").stdout("explain fight.ron");
    assert!(text.contains("sum = 0.3 ") && !text.contains("hair"), "{text}");
}

#[test]
fn hits_to_fell_are_those_of_the_battle() {
    // The decimals of HP, the HP, the blow, and the hits. What is left rounds, a half upwards.
    for (decimals, hp, blow, hits) in [(0, 9.0, 4.5, 3), (0, 10.0, 4.6, 2), (1, 1.0, 0.14, 10), (0, 2e9 + 1.0, 1e9, 3)]
    {
        let project = Project::new().pack("test", &format!("hp_decimals: {decimals}")).damage(&format!("{blow:?}"));
        let project = project.units(&[unit("A", 1e11, 1.0, 2, ""), unit("B", hp, 1.0, 1, "")]);
        assert_eq!(project.play().hp("B").len(), hits);
        assert_mentions(&project.stdout("eval fight.ron damage A B"), &[&format!("hits to fell it: {hits}\n")]);
        assert_eq!(project.json("units fight.ron --json")["hits_to_win"][0]["hits"], hits);
        let sweep = project.json("sweep fight.ron --vary units.A.def=0..1 --trials 1 --json");
        assert_eq!(sweep["cells"][0]["hits_to_win"][0]["hits"], hits);
    }
}

#[test]
fn a_blow_that_rounds_to_nothing_never_fells() {
    let whole = |damage: &str| Project::new().pack("test", "hp_decimals: 0").damage(damage);
    assert_mentions(&whole("0.4").stdout("eval fight.ron damage A B"), &["it never falls"]);
    let sometimes = whole("if chance(0.5) { 0.4 } else { 6.5 }");
    assert_mentions(&sometimes.stdout("eval fight.ron damage A B"), &["hits to fell it: 4 or more"]);
    assert_eq!(sometimes.json("eval fight.ron damage A B --json")["hits_to_fell"], serde_json::json!([4, null]));
}
