//! `turnwright completions`

use clap::{Args, Command};
use clap_complete::Shell;

use super::output::{self, Done};

/// Print the script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Example: turnwright completions bash > ~/.local/share/bash-completion/completions/turnwright")]
pub(super) struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(&self, mut cli: Command) -> Done {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "turnwright", &mut script);
        output::print(&String::from_utf8_lossy(&script))
    }
}
