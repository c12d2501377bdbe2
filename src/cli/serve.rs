//! `turnwright serve`

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Done};
use crate::Error;
use crate::workbench::{Problem, Server};

/// Balance a game in the browser, with sliders, charts and replays
#[derive(Args)]
#[command(after_help = "Example: turnwright serve my_game")]
pub(super) struct Serve {
    /// A project's folder, or the scenario to start with [default: this folder]
    path: Option<PathBuf>,
    /// The port on 127.0.0.1 to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7317)]
    port: u16,
}

impl Serve {
    pub fn execute(&self) -> Done {
        let server = Server::start(self.path.as_deref().unwrap_or(".".as_ref()), self.port).map_err(error_of)?;
        output::print(&format!("{}\n", server.address()))?;
        output::message("Open that address in a browser. Whoever has it can change this project's rules. Ctrl-C ends.");
        Ok(server.wait().map_err(error_of)?)
    }
}

fn error_of(problem: Problem) -> Error {
    let (message, help) = problem.summary();
    Error::new(message).help_if(help)
}
