//! Imports point down the layout that the architecture page shows.

use std::fs;
use std::path::{Path, PathBuf};

/// The rooms from the top down, each as the path of its module.
fn rooms() -> Vec<Vec<String>> {
    let page = include_str!("../../docs/architecture.md");
    let listing = page.split_once("```text\nsrc/\n").unwrap().1.split_once("```").unwrap().0;
    let (mut rooms, mut path) = (Vec::new(), Vec::new());
    for line in listing.lines() {
        path.truncate((line.len() - line.trim_start().len()) / 2 - 1);
        path.push(line.split_whitespace().next().unwrap().trim_end_matches(".rs").trim_end_matches('/').to_owned());
        rooms.push(path.clone());
    }
    rooms
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The paths that a tree such as `a::{b, c::d}` at the start of `text` stands for, and the text after it.
fn paths_at(text: &str) -> (Vec<Vec<&str>>, &str) {
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        loop {
            let (more, after) = paths_at(rest.trim_start());
            paths.extend(more.into_iter().filter(|path| path != &[""]));
            let (end, after) = after[after.find([',', '}']).unwrap()..].split_at(1);
            rest = after;
            if end == "}" {
                return (paths, rest);
            }
        }
    }
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let Some((inner, rest)) = rest.strip_prefix("::").map(paths_at) else { return (vec![vec![name]], rest) };
    (inner.into_iter().map(|path| [vec![name], path].concat()).collect(), rest)
}

/// What the code of a module names by `crate::` or `super::`, each from the crate's root.
fn imports(module: &[String], source: &str) -> Vec<Vec<String>> {
    let code = source.split("#[cfg(test)]\nmod ").next().unwrap().lines();
    let code = code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let starts = code.match_indices("crate::").chain(code.match_indices("super::")).map(|(start, _)| start);
    // A macro's `$crate` is its caller's import, and `pub(in crate::…)` is none.
    let starts = starts.filter(|&start| !code[..start].ends_with([':', '$']) && !code[..start].ends_with("(in "));
    let resolve = |path: Vec<&str>| {
        path.into_iter().fold(module.to_vec(), |mut full, part| {
            match part {
                "crate" => full.clear(),
                "super" => drop(full.pop()),
                part => full.push(part.to_owned()),
            }
            full
        })
    };
    starts.flat_map(|start| paths_at(&code[start..]).0).map(resolve).collect()
}

/// Each import that does not point down. One from a room's own `mod.rs` or the crate's root counts
/// as pointing up, because it could be anything that those export.
fn faults(module: &[String], source: &str) -> Vec<String> {
    let rooms = rooms();
    let room_of = |path: &[String]| rooms.iter().rposition(|room| path.starts_with(room));
    let own = room_of(module).unwrap_or_else(|| panic!("{module:?} is not in the architecture page's layout"));
    let is_caller = ["cli", "workbench"].contains(&module[0].as_str());
    let points_up = |path: &Vec<String>| room_of(path).map_or(!is_caller, |room| room < own);
    imports(module, source).into_iter().filter(points_up).map(|path| path.join("::")).collect()
}

#[test]
fn no_import_points_up() {
    let (root, rooms) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), rooms());
    let mut found = Vec::new();
    for file in sources(&root) {
        let inner = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = inner.iter().map(|part| part.to_string_lossy().into_owned());
        let module: Vec<String> = parts.filter(|part| part != "mod").collect();
        if module == ["lib"] || module == ["main"] {
            continue;
        }
        let has_rooms = rooms.iter().any(|room| room.len() == 2 && room[0] == module[0]);
        let is_listed = !has_rooms || module.len() == 1 || rooms.contains(&module[..2].to_vec());
        assert!(is_listed, "{} is in none of the rooms that the architecture page lists", file.display());
        let faults = faults(&module, &fs::read_to_string(&file).unwrap());
        found.extend(faults.into_iter().map(|path| format!("{} imports {path}", inner.display())));
    }
    assert!(found.is_empty(), "these point up the layout in docs/architecture.md:\n{}", found.join("\n"));
}

#[test]
fn every_listed_room_is_there() {
    for room in rooms() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(room.join("/"));
        assert!(path.is_dir() || path.with_extension("rs").is_file(), "{room:?}");
    }
}

#[test]
fn an_import_that_points_up_is_found_however_it_is_written() {
    let module = ["battle", "engine", "turns"].map(String::from);
    let source = "use crate::{text::count, sim::{self as many, Tally}};
        use super::super::{api::reference, rules::hooks};
        use super::state::Clock;
        // crate::lab::Lab
        fn f() { crate::battle::Prompt::new(crate::Options::default()); }";
    let expected = ["sim::self", "sim::Tally", "battle::Prompt::new", "Options::default", "battle::api::reference"];
    assert_eq!(faults(&module, source), expected);
}
