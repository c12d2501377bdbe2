//! What ships in the binary, for a tool that shows it or copies it out.

use crate::content::built_in_files;
use crate::diagnostic::Result;
use crate::scenario::{argument, shipped};

/// The scripts that are the host's own.
const HOST_SCRIPTS: [(&str, &str); 3] = [
    ("defaults.rhai", include_str!("../battle/rules/defaults.rhai")),
    ("defaults_2.rhai", include_str!("../battle/rules/defaults_2.rhai")),
    ("prelude.rhai", include_str!("../battle/rules/prelude.rhai")),
];

/// The name and the text of each shipped scenario.
pub fn built_in_scenarios() -> Vec<(&'static str, &'static str)> {
    shipped().collect()
}

/// The files of a built-in pack: the path of each inside the pack, and its text.
pub fn built_in_pack(name: &str) -> Result<Vec<(String, String)>> {
    let files = built_in_files(&argument("pack", name))?;
    Ok(files.into_iter().map(|(path, source)| (path, source.text.clone())).collect())
}

/// The text of the file that errors and answers call `built-in/…`.
pub fn built_in_file(name: &str) -> Option<String> {
    let name = name.strip_prefix("built-in/")?;
    if let Some((pack, path)) = name.split_once('/') {
        return built_in_pack(pack).ok()?.into_iter().find(|(own, _)| own == path).map(|(_, text)| text);
    }
    let scenario = shipped().find(|(own, _)| name.strip_suffix(".ron") == Some(own));
    scenario.or(HOST_SCRIPTS.into_iter().find(|(own, _)| *own == name)).map(|(_, text)| text.to_owned())
}

/// Every hook and function that scripts can use, as the Markdown that `turnwright reference` prints.
pub fn script_reference() -> String {
    crate::battle::reference()
}
