//! A win rate that comes from the order of the list says so.

use crate::project::{Project, assert_mentions, team, unit};

const TIE: &str = "tie in initiative";

fn twins() -> Project {
    Project::new().units(&["Left", "Right"].map(|name| unit(name, 10.0, 2.0, 5, "")))
}

#[test]
fn equals_are_told_who_the_tie_goes_to() {
    let project = twins();
    assert_eq!(project.json("sim fight.ron --trials 9 --json")["teams"][0]["win_rate"], 1.0);
    for line in ["sim fight.ron --trials 9", "odds fight.ron", "sweep fight.ron --vary units.Left.hp=9..10 --trials 9"]
    {
        assert_mentions(
            &project.run(line).stderr,
            &["Left and Right tie in initiative", "to Left, who is listed first"],
        );
    }
    assert!(!project.run("matchups fight.ron --trials 9").stderr.contains(TIE));
}

#[test]
fn so_are_a_unit_and_a_reserve_that_meet_later() {
    let blue = team("Blue", 1, &[unit("B", 1.0, 1.0, 1, ""), unit("C", 10.0, 2.0, 5, "")]);
    let project =
        Project::new().battle(&format!("teams: [{}, {blue}]", team("Red", 1, &[unit("A", 10.0, 2.0, 5, "")])));
    assert_mentions(&project.run("sim fight.ron --trials 9").stderr, &["A and C tie in initiative"]);
}

#[test]
fn allies_dice_and_rules_with_no_initiative_draw_no_warning() {
    let allies = team("Red", 2, &["A", "B"].map(|name| unit(name, 9.0, 1.0, 5, "")));
    let allies =
        Project::new().battle(&format!("teams: [{allies}, {}]", team("Blue", 1, &[unit("C", 9.0, 1.0, 4, "")])));
    let dice = twins().rule("order.rhai", "fn initiative(unit) { roll(1, 20) }");
    let listed =
        Project::empty().rule("pack.ron", r#"Pack(version: "1.0.0", stats: {"hp": (default: 3)})"#).damage("1");
    for project in [allies, dice, listed.battle("units: [(name: A), (name: B)]")] {
        let output = project.run("sim fight.ron --trials 9");
        assert!(output.status == 0 && !output.stderr.contains(TIE), "{}", output.stderr);
    }
}
