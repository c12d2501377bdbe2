//! `turnwright reference`

use clap::Args;

use super::output::{self, Done};

/// Print every hook and function that scripts can use
#[derive(Args)]
#[command(after_help = "Example: turnwright reference | less")]
pub(super) struct Reference;

impl Reference {
    pub fn execute(&self) -> Done {
        output::print(&crate::battle::reference())
    }
}
