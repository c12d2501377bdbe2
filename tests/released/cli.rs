//! The command line's entry point.

use std::process::{Command, ExitCode};

#[test]
fn main_runs_the_command_that_the_process_was_given() {
    // It reads the arguments of the process, so only the binary can call it.
    let _: fn() -> ExitCode = turnwright::cli::main;
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
    let output = command.args(["sim", "duel", "--trials", "3", "--json"]).current_dir(folder.path()).output().unwrap();
    assert!(output.status.success());
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    crate::support::assert_json(&summary, serde_json::json!({"trials": 3, "teams": [{"wins": 3}, {"wins": 0}]}));
}
