//! The binary, as a user or another program sees it.

mod basics;
mod blessing;
mod breakdown;
mod closed_pipes;
mod commands;
mod explaining;
mod long_runs;
#[cfg(target_os = "linux")]
mod output;
mod playing;
mod regression;
mod rounding;
mod shards;
mod stand_ins;
mod ties;
mod watching;

use std::process::Command;

use serde_json::Value;

use crate::project::Project;

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.root())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    /// What a command that must succeed prints.
    pub fn stdout(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status, 0, "{line}: {}", output.stderr);
        output.stdout
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.stdout(line)).unwrap()
    }
}
