//! `on_enter` runs once each time that a unit comes onto the field, and no place stays empty for it.

use crate::project::{Project, team, unit};

/// A, who hits for 10 and acts first, against a team that fields one.
fn against(rounds: u32, reserves: &[String]) -> Project {
    let teams = [team("Red", 1, &[unit("A", 100.0, 10.0, 9, "")]), team("Blue", 1, reserves)];
    Project::new()
        .effect("doomed", "fn on_enter(unit) { unit.hurt(unit.hp); }")
        .effect("shout", "fn on_enter(unit) { unit.enemies[0].hurt(3); }")
        .effect("flee", "fn on_enter(unit) { this.remove(); unit.swap(unit.reserves[0]); }")
        .effect("bolt", "fn on_added(unit) { for other in unit.reserves { unit.swap(other); } }")
        .effect("rise", "fn on_faint(unit, hit) { this.remove(); unit.revive(40); }")
        .battle(&format!("max_rounds: {rounds}, teams: [{}]", teams.join(", ")))
}

fn blue(name: &str, hp: f64, effects: &str) -> String {
    unit(name, hp, 1.0, 1, &format!("effects: [{effects}]"))
}

fn story(project: &Project) -> String {
    project.play_compiled().story(&["round", "enter", "revive", "damage"])
}

#[test]
fn replacements_that_fall_on_entry_are_replaced_in_the_same_round() {
    let units = [blue("B", 4.0, ""), blue("C", 6.0, "doomed"), blue("D", 7.0, "doomed"), blue("E", 30.0, "")];
    assert_eq!(story(&against(2, &units)), "| A>B:10 | enter(C) C-6 enter(D) D-7 enter(E) A>E:10 E>A:1");
}

#[test]
fn nobody_more_comes_in_once_the_battle_is_decided() {
    let units = [blue("B", 4.0, ""), blue("C", 6.0, "blast"), blue("D", 7.0, "doomed")];
    let blast = "fn on_enter(unit) { unit.enemies[0].hurt(100); unit.hurt(6); }";
    assert_eq!(against(5, &units).effect("blast", blast).play().end()["winner"], "Blue");
}

#[test]
fn replacements_that_revive_each_other_as_they_fall_cannot_hold_up_the_round() {
    let relay = "fn on_enter(unit) { for other in unit.fallen { other.revive(1); } unit.hurt(unit.hp); }";
    let project = against(3, &[blue("B", 4.0, "relay"), blue("C", 4.0, "relay")]).effect("relay", relay);
    assert_eq!(project.play().end()["outcome"], "timeout");
}

#[test]
fn a_unit_swapped_in_during_set_up_enters_once() {
    let by_entry = against(1, &[blue("B", 50.0, "flee"), blue("C", 50.0, "shout")]);
    assert_eq!(story(&by_entry), "enter(C) A-3 | A>C:10 C>A:1");
    // C has its effect by the time that the battle's own effect brings it on.
    let teams =
        [team("Red", 1, &[blue("A", 9.0, "")]), team("Blue", 1, &[blue("B", 9.0, ""), blue("C", 9.0, "shout")])];
    let once = "fn on_added(unit) { if unit.name == \"B\" { unit.swap(unit.reserves[0]); } }";
    let by_adding = by_entry.effect("once", once).battle(&format!("effects: [once], teams: [{}]", teams.join(", ")));
    assert!(story(&by_adding).starts_with("enter(C) A-3 | "), "{}", story(&by_adding));
    assert_eq!(story(&against(1, &[blue("B", 50.0, "bolt"), blue("C", 50.0, "shout")])), "enter(C) A-3 | A>C:10 C>A:1");
}

#[test]
fn a_unit_revived_onto_the_field_enters_again() {
    let project = against(2, &[unit("B", 50.0, 1.0, 1, "start_hp: 8, effects: [rise, shout]")]);
    assert_eq!(story(&project), "A-3 | A>B:10 revive(B) A-3 | A>B:10 B>A:1");
    assert_eq!(project.simulate(3).units[0].hp_left.as_ref().unwrap().mean, 93.0);
}

#[test]
fn a_unit_revived_into_reserve_enters_only_when_it_comes_on() {
    let raise = "fn on_enter(unit) { unit.fallen[0].revive(5); }";
    let project = against(3, &[blue("B", 8.0, "shout"), blue("C", 8.0, "raise")]).effect("raise", raise);
    assert_eq!(story(&project), "A-3 | A>B:10 | enter(C) revive(B) A>C:10 | enter(B) A-3 A>B:10");
}

#[cfg(feature = "native")]
#[test]
fn falling_on_entry_and_rising_for_ever_is_an_error() {
    let project = against(1, &[blue("B", 8.0, "doomed, always")]);
    let scenario =
        project.effect("always", "fn on_faint(unit, hit) { unit.revive(1); }").load(turnwright::Engine::Native);
    let error = crate::project::simulate(&scenario.unwrap(), 1, 1).unwrap_err();
    crate::project::assert_mentions(&error.to_string(), &["during set-up"]);
}

#[test]
fn among_many_teams_each_unit_aims_at_the_first_enemy_who_stands() {
    let red = [unit("A", 1.0, 1.0, 1, ""), unit("R", 50.0, 1.0, 2, "effects: [raise]")];
    let [blue, green] = [unit("B", 2.0, 1.0, 9, ""), unit("C", 50.0, 1.0, 8, "")];
    let teams = [team("Red", 2, &red), team("Blue", 1, &[blue]), team("Green", 1, &[green])];
    let project = Project::new()
        .effect("raise", "fn on_round_end(unit) { for other in unit.fallen { other.revive(1); } }")
        .battle(&format!("max_rounds: 3, teams: [{}]", teams.join(", ")));
    let expected = "| B>A:1 C>R:1 R>B:1 revive(A) | B>A:1 C>R:1 R>B:1 revive(A) | C>A:1 R>C:1 revive(A)";
    assert_eq!(story(&project), expected);
    // With no `choose_target`, in either format.
    let project = project.damage("1").rule("turns.rhai", "fn initiative(unit) { unit.spd }");
    [1, 2].into_iter().fold(project, |project, format| {
        let stats = r#"{"hp": (), "atk": (), "def": (), "spd": ()}"#;
        let project = project.rule("pack.ron", format!(r#"Pack(format: {format}, version: "1.0.0", stats: {stats})"#));
        assert_eq!(story(&project), expected, "format {format}");
        project
    });
}
