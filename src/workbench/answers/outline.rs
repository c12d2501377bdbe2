//! What there is: the project's games and files, and one scenario's knobs.

use serde_json::{Value as Json, json};

use crate::lab::{Lab, ScenarioKind, TextFile, built_in_file, built_in_pack, packs_of_scenario};
use crate::workbench::problem::{Finding, Result};
use crate::workbench::project::{Project, digest};
use crate::workbench::session::{Session, Setup};

fn game(name: &str, text: &str, is_built_in: bool) -> Json {
    // A scenario's first line may be a comment that says what it shows.
    let about = text.lines().next().and_then(|line| line.strip_prefix("//")).unwrap_or_default().trim();
    let (kind, packs) = (ScenarioKind::of(text), packs_of_scenario(text));
    json!({"name": name, "about": about, "kind": kind, "packs": packs, "is_built_in": is_built_in})
}

pub(super) fn project(project: &Project) -> Json {
    let listing = project.listing();
    let text_of = |name: &str| TextFile::read(name).map(|file| file.text()).unwrap_or_default();
    let own = project.scenarios(&listing).map(|name| game(name, &text_of(name), false));
    let games: Vec<Json> = own.chain(project.built_in_scenarios().map(|(name, text)| game(name, text, true))).collect();
    json!({
        "id": digest(&project.root),
        "name": project.root.file_name().unwrap_or_default().to_string_lossy(),
        "stamp": listing.stamp(),
        "first_scenario": project.first_scenario,
        "games": games,
        "files": listing.names().filter(|name| project.file(name).is_ok()).collect::<Vec<_>>(),
    })
}

/// The names of the packs of a lab that are inside the binary.
pub(super) fn built_in_packs(lab: &Lab) -> Result<Vec<String>> {
    let values = lab.rules("packs.")?.values;
    let manifests = values.iter().filter_map(|it| it.file.strip_prefix("built-in/")?.strip_suffix("/pack.ron"));
    let mut packs: Vec<String> = manifests.map(str::to_owned).collect();
    packs.sort();
    packs.dedup();
    Ok(packs)
}

/// The text of a built-in scenario, by its name.
pub(super) fn built_in_text(scenario: &str) -> Option<String> {
    built_in_file(&format!("built-in/{scenario}.ron")).filter(|_| !scenario.contains('/'))
}

pub(super) fn scenario(session: &Session, name: &str) -> Result<Json> {
    let lab = session.lab(&Setup { scenario: name.to_owned(), ..Setup::default() })?;
    let (packs, built_in) = (built_in_packs(&lab)?, built_in_text(name));
    let mut files = Vec::from_iter(built_in.is_some().then(|| format!("built-in/{name}.ron")));
    for pack in &packs {
        files.extend(built_in_pack(pack)?.iter().map(|(path, _)| format!("built-in/{pack}/{path}")));
    }
    let text = built_in.map_or_else(|| TextFile::read(name).map(|file| file.text()), Ok)?;
    let is_battle = ScenarioKind::of(&text) != ScenarioKind::Words;
    Ok(json!({
        "knobs": is_battle.then(|| lab.knobs()).transpose()?,
        "has_study": lab.saved_study().is_ok(),
        "built_in_files": files,
        "warnings": lab.warnings().iter().chain(lab.fallbacks()).map(Finding::from).collect::<Vec<_>>(),
    }))
}
