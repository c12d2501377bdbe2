//! What each construct becomes in the IR. `values` holds the same constructs to their results.

use crate::project::Project;

fn listing(body: &str) -> String {
    let output = Project::new().damage(body).run("rules fight.ron --ir damage");
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    // Where a field lies in its record is the engine's business.
    let line = |line: &str| match line.split_once("memory[").and_then(|_| line.rsplit_once(" + ")) {
        Some((read, _)) => format!("{read} + …]\n"),
        None => format!("{line}\n"),
    };
    output.stdout.lines().skip(1).map(line).collect()
}

#[test]
fn each_construct_has_a_snapshot() {
    for (name, body) in [
        ("closure", "let bonus = attacker.atk;\nlet add = |x| x + bonus;\nadd.call(2.0)"),
        ("filter", "attacker.enemies.filter(|u| u != defender).len()"),
        ("record", "let blow = #{ base: attacker.atk, times: 2.0 };\nblow.base * blow.times"),
        ("table", "#{ Fire: 2.0, Grass: 0.5 }[move.type] ?? 1.0"),
        ("nothing", "attacker.enemies.find(|u| u != defender)?.atk ?? 0.0"),
        ("text", "effectiveness(`${move.type}${attacker.moves.len()}`, defender)"),
    ] {
        insta::assert_snapshot!(name, listing(body));
    }
}
