//! What went wrong, as the page shows it.

use serde::Serialize;

use crate::{Diagnostic, Error};

pub(super) type Result<T> = std::result::Result<T, Problem>;

/// One error or warning.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Finding {
    is_error: bool,
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<usize>,
}

impl From<&Diagnostic> for Finding {
    fn from(diagnostic: &Diagnostic) -> Self {
        let (file, line) = diagnostic.location().map(|(file, line)| (file.to_owned(), line)).unzip();
        let (message, help) = (diagnostic.message().to_owned(), diagnostic.help().map(str::to_owned));
        Self { is_error: diagnostic.is_error(), message, help, file, line }
    }
}

/// Why a question has no answer.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Problem {
    /// Never empty.
    pub(super) findings: Vec<Finding>,
    /// The first trial that fails, if one did.
    trial: Option<u64>,
}

impl Problem {
    pub(super) fn new(message: impl Into<String>, help: &str) -> Self {
        let help = Some(help.to_owned()).filter(|help| !help.is_empty());
        let finding = Finding { is_error: true, message: message.into(), help, file: None, line: None };
        Self { findings: vec![finding], trial: None }
    }

    /// The first finding's message and help.
    pub fn summary(&self) -> (&str, Option<&str>) {
        (&self.findings[0].message, self.findings[0].help.as_deref())
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { findings: error.diagnostics().iter().map(Finding::from).collect(), trial: error.trial() }
    }
}
