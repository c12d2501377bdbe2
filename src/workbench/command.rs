//! The command that gives the same answer as the page, to be run in the project's folder.

/// An argument as it must be typed in a command.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=,:%+".contains(c));
    shlex::try_quote(word).ok().filter(|_| !is_plain).map_or_else(|| word.to_owned(), String::from)
}

#[derive(Clone)]
pub(super) struct Command(String);

impl Command {
    pub fn of_file(verb: &str, scenario: &str) -> Self {
        let guard = if scenario.starts_with('-') { "./" } else { "" };
        Self(format!("turnwright {verb} {}", shell_word(&format!("{guard}{scenario}"))))
    }

    /// For a scenario that is in no file.
    pub fn of_text(verb: &str, scenario: &str) -> Self {
        // A comment would swallow the lines that were joined to it.
        let joint = if scenario.contains("//") { "\n" } else { " " };
        let text = scenario.lines().map(str::trim).collect::<Vec<_>>().join(joint);
        Self(format!("printf %s {} | turnwright {verb} /dev/stdin", shell_word(&text)))
    }

    pub fn switch(self, name: &str) -> Self {
        Self(format!("{} {name}", self.0))
    }

    pub fn flag(self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        Self(format!("{} {name}{joint}{}", self.0, shell_word(&value)))
    }

    /// The flag once for each value.
    pub fn flags(self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        values.into_iter().fold(self, |command, value| command.flag(name, value))
    }
}

impl serde::Serialize for Command {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}
