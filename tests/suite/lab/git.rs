//! `diff --git` compares with what the revision had, however the repository is laid out.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{COIN_DAMAGE, COIN_PACK, assert_near};
use crate::project::{Project, assert_mentions};
use crate::session::Session;

const SCENARIO: &str = r#"Battle(rules: ["coin"], units: [(name: "A", aim: 30), (name: "B")])"#;
const DIFF: &str = "diff --git HEAD --exact --json";

fn git(folder: &Path, line: &str) {
    let settings = "-c user.name=T -c user.email=t@example.com -c commit.gpgsign=false -c protocol.file.allow=always";
    let mut git = Command::new("git");
    // The tests may themselves be run by a hook.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.args(settings.split(' ').chain(line.split(' '))).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

fn commit(folder: &Path) {
    ["init", "add .", "commit -m change"].iter().for_each(|line| git(folder, line));
}

/// A project in `game`, whose pack is in `pack`.
fn game(pack: &str) -> Project {
    let project = Project::empty().file("game/scenarios/shot.ron", SCENARIO);
    project.file(&format!("{pack}/pack.ron"), COIN_PACK).file(&format!("{pack}/damage.rhai"), COIN_DAMAGE)
}

/// A project that names a pack which is built in, and its folder.
fn game_of_monsters() -> (Project, PathBuf) {
    let duel = r#"Battle(rules: "monsters", units: [(from: Ashwing), (from: Mossling)])"#;
    let project = Project::empty().file("game/scenarios/duel.ron", duel);
    let root = project.root().join("game");
    (project, root)
}

/// Adds 7 points to A's chance.
fn raise_bonus(project: &Project, pack: &str) {
    fs::write(project.root().join(pack).join("pack.ron"), COIN_PACK.replace("\"bonus\": 0", "\"bonus\": 7")).unwrap();
}

/// The change in A's win rate, or null, and what was said.
fn diff(project: &Project, flags: &str, variables: &[(&str, &Path)]) -> (Value, String) {
    let mut command = project.command(&format!("{DIFF} {flags}"));
    let output = command.current_dir(project.root().join("game")).envs(variables.iter().copied()).output().unwrap();
    let found: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    assert_eq!(output.status.success(), !found.is_null());
    (found["scenarios"][0]["change"].clone(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_sees_the_change((change, said): (Value, String)) {
    assert_eq!(said, "");
    assert_near(&change, 0.07, 1e-12);
}

#[test]
#[ignore = "needs git"]
fn the_environment_of_a_hook_or_an_editor_changes_nothing() {
    let project = game("game/rules/coin");
    commit(project.root());
    raise_bonus(&project, "game/rules/coin");
    let (git_dir, on) = (project.root().join(".git"), Path::new("1"));
    for variables in [
        &[("GIT_LITERAL_PATHSPECS", on)][..],
        &[("GIT_GLOB_PATHSPECS", on), ("GIT_NOGLOB_PATHSPECS", on)],
        &[("GIT_DIR", &git_dir)],
        &[("GIT_DIR", Path::new(".git")), ("GIT_INDEX_FILE", Path::new(".git/index"))],
        &[("GIT_DIR", Path::new("../.git")), ("GIT_WORK_TREE", Path::new(".."))],
    ] {
        assert_sees_the_change(diff(&project, "", variables));
    }
    let elsewhere = project.root().join("history");
    fs::rename(git_dir, &elsewhere).unwrap();
    assert_sees_the_change(diff(&project, "", &[("GIT_DIR", &elsewhere), ("GIT_WORK_TREE", project.root())]));
}

#[test]
#[ignore = "needs git"]
fn a_submodule_is_taken_at_the_revisions_commit_or_refused() {
    let project = game("origin");
    let (root, pack) = (project.root().join("game"), project.root().join("game/rules/coin"));
    commit(&project.root().join("origin"));
    git(&root, "init");
    git(&root, &format!("submodule add {} rules/coin", project.root().join("origin").display()));
    commit(&root);
    raise_bonus(&project, "game/rules/coin");
    commit(&pack);
    assert_sees_the_change(diff(&project, "", &[]));
    // It has since become a plain folder, and git has put its history away.
    fs::remove_file(pack.join(".git")).unwrap();
    assert_sees_the_change(diff(&project, "", &[]));
    fs::remove_dir_all(root.join(".git/modules")).unwrap();
    assert_mentions(&diff(&project, "", &[]).1, &["error: the submodule rules/coin lacks", "git submodule update"]);
}

#[test]
#[ignore = "needs git"]
fn a_link_is_followed_within_the_revision_and_one_that_leaves_it_is_named() {
    for (pack, is_absolute) in [("game/packs/v1", false), ("game/packs/v1", true), ("outside", false)] {
        let project = game(pack);
        let target = if is_absolute { project.root() } else { Path::new("../..") }.join(pack);
        fs::create_dir(project.root().join("game/rules")).unwrap();
        symlink(target, project.root().join("game/rules/coin")).unwrap();
        commit(&project.root().join("game"));
        raise_bonus(&project, pack);
        if pack == "outside" {
            let (change, said) = diff(&project, "", &[]);
            assert_eq!(change, 0.0);
            assert_mentions(&said, &["outside is outside the repository"]);
        } else {
            assert_sees_the_change(diff(&project, "", &[]));
        }
    }
}

#[test]
#[ignore = "needs git"]
fn a_built_in_pack_never_stands_in_for_the_users() {
    let (project, root) = game_of_monsters();
    commit(&root);
    assert!(project.command("new --copy monsters").current_dir(&root).output().unwrap().status.success());
    assert_mentions(&diff(&project, "", &[]).1, &["error: HEAD has no rules/monsters", "built-in", "--after rules"]);
    assert_eq!(diff(&project, "--after rules", &[]).0, 0.0);
    commit(&root);
    fs::rename(root.join("rules"), root.join("away")).unwrap();
    assert_mentions(&diff(&project, "", &[]).1, &["error: HEAD has its own `monsters`", "built-in"]);
}

#[test]
#[ignore = "needs git"]
fn nor_does_one_when_the_users_is_out_of_reach_on_both_sides() {
    let (project, root) = game_of_monsters();
    symlink("../nowhere", root.join("rules")).unwrap();
    commit(&root);
    assert_mentions(&diff(&project, "", &[]).1, &["error: in HEAD, rules is a link to nothing"]);
    // As in a clone that has not fetched its submodules.
    git(&root, "rm rules");
    git(&root, &format!("update-index --add --cacheinfo 160000,{},rules", "1".repeat(40)));
    git(&root, "commit -m submodule");
    assert_mentions(&diff(&project, "", &[]).1, &["error: the submodule rules lacks"]);
}

#[test]
#[ignore = "needs git"]
fn ctrl_c_leaves_no_temporary_folder() {
    let project = game("game/rules/coin").file("scratch/.keep", "");
    commit(project.root());
    let files = || fs::read_dir(project.root().join("scratch")).unwrap().count();
    let mut command = project.command(&format!("{DIFF} --watch"));
    command.current_dir(project.root().join("game")).env("TMPDIR", project.root().join("scratch"));
    let mut session = Session::piped(command);
    session.until("Watching for a save");
    assert_eq!(files(), 2);
    session.interrupt();
    assert_eq!((session.status(), files()), (Some(130), 1));
}
