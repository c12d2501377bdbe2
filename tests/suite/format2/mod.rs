//! What a pack gains by saying `format: 2`.

mod coming_and_going;
mod data;
pub mod game;
mod legal;
#[cfg(feature = "cli")]
mod paths;
mod players;
mod scripts;
mod turns;

use crate::project::{Project, unit};

const STATS: &str = r#"
stats: {"flying": (kind: Flag), "stance": (kind: Text, default: "calm"), "rival": (kind: Unit)},
move_stats: {"status": (kind: Text)},
team_stats: {"potions": (min: 0), "banner": (kind: Text), "home": (kind: Flag)},"#;

/// The mod `test` in format 2, with a stat of every kind. `extra` adds fields, on line 1.
fn newer(extra: &str) -> Project {
    Project::new().pack("test", &format!("format: 2, {extra} {STATS}"))
}

/// Red against Blue. `red` adds to Red's fields, on line 2.
fn with_teams(project: Project, red: &str) -> Project {
    let [a, b, c] = ["A", "B", "C"].map(|name| unit(name, 10.0, 1.0, 1, ""));
    project.battle(&format!(
        "teams: [\n(name: \"Red\", {red} units: [{a}, {c}]),\n(name: \"Blue\", potions: 0, units: [{b}])]"
    ))
}

/// What `rules` shows at a path, under some more flags.
#[cfg(feature = "cli")]
fn shown(project: &Project, flags: &str, path: &str) -> serde_json::Value {
    let rules = project.json(format!("rules fight.ron --json {flags}").trim());
    let found = rules["values"].as_array().unwrap().iter().find(|value| value["path"] == path);
    found.map(|value| value["value"].clone()).unwrap_or_default()
}
