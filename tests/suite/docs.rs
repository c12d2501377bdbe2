//! Runs the examples in the README and in `docs/`, each page in an empty folder of its own.
//!
//! A block whose first line is a comment with a path is a file. It is written there or, if the
//! repository has that file, must be the same, unless the path starts with `./`.
//! In a `console` block, each `$ turnwright` line is
//! run and must print the lines under it, in order; `…` stands for any text. `$ cd` is followed.
//! A `console slow` block needs a release build.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{Project, files_in};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs = files_in("docs").into_iter().filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    [Path::new(ROOT).join("README.md")].into_iter().chain(docs).collect()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once('…') {
        Some((start, rest)) => line
            .strip_prefix(start)
            .is_some_and(|line| (0..=line.len()).filter_map(|cut| line.get(cut..)).any(|end| matches(rest, end))),
        None => pattern == line,
    }
}

fn run_session(project: &Project, folder: &mut PathBuf, session: &str, page: &Path, binary: Option<&OsStr>) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(inner) = command.strip_prefix("cd ") {
            folder.push(inner);
            continue;
        }
        let mut process = project.command(command.strip_prefix("turnwright").unwrap());
        if let Some(binary) = binary {
            let usual = std::mem::replace(&mut process, Command::new(binary));
            process.args(usual.get_args());
        }
        let output = process.current_dir(project.root().join(&*folder)).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace('\\', "/");
        assert_eq!(output.status.success(), !expected.contains("error: "), "{}: {command}\n{text}", page.display());
        let mut lines = text.lines();
        for pattern in expected.lines().filter(|line| !["", "…"].contains(&line.trim())) {
            assert!(
                lines.any(|line| matches(pattern, line)),
                "{}: `{command}` did not print\n{pattern}\nin\n{text}",
                page.display()
            );
        }
    }
}

#[test]
fn every_example_does_what_its_page_says() {
    run_pages(pages(), None);
}

#[test]
#[ignore = "needs TURNWRIGHT_RELEASE, the binary of a release build"]
fn every_slow_example_does_too() {
    let slow: Vec<PathBuf> = pages().into_iter().filter(|page| read(page).contains("```console slow")).collect();
    assert!(!slow.is_empty());
    run_pages(slow, Some(&std::env::var_os("TURNWRIGHT_RELEASE").expect("TURNWRIGHT_RELEASE is set")));
}

fn run_pages(pages: Vec<PathBuf>, release: Option<&OsStr>) {
    for page in pages {
        let (mut project, mut folder) = (Project::empty(), PathBuf::new());
        for block in read(&page).split("\n```").skip(1).step_by(2) {
            let (language, body) = block.split_once('\n').unwrap();
            let (first, contents) = body.split_once('\n').unwrap_or((body, ""));
            match (language, first.strip_prefix("// ").or(first.strip_prefix("# "))) {
                ("console slow", _) if release.is_none() => {}
                ("console" | "console slow", _) => run_session(&project, &mut folder, body, &page, release),
                ("ron" | "rhai" | "csv", Some(path))
                    if !path.starts_with("./") && Path::new(ROOT).join(path).is_file() =>
                {
                    assert_eq!(
                        read(&Path::new(ROOT).join(path)).trim_end(),
                        contents,
                        "{} quotes {path}",
                        page.display()
                    );
                }
                ("ron" | "rhai" | "csv", Some(path)) => {
                    project = project.file(folder.join(path).to_str().unwrap(), contents)
                }
                // Rust runs as doctests, and the shell commands in `.ci/run`.
                _ => assert!(
                    ["rust", "sh", "text"].contains(&language),
                    "{}: an example that nothing runs:\n{block}",
                    page.display()
                ),
            }
        }
    }
}

#[test]
fn the_reference_is_the_one_that_the_engine_prints() {
    let page = read(&Path::new(ROOT).join("docs/reference.md"));
    assert!(page == Project::empty().stdout("reference"), "run: cargo run -- reference > docs/reference.md");
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    for page in pages() {
        for link in read(&page)
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.contains("://"))
        {
            assert!(page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
    }
    let readme = read(&pages()[0]);
    assert!(
        files_in("docs").iter().all(|page| readme.contains(&format!("docs/{}", page.file_name().unwrap().display())))
    );
}
