//! A hash that tells whether two results came from the same rules.

use sha2::{Digest, Sha256};

use super::Content;
use super::node::{Node, Value};
use super::table::Row;

#[derive(Default)]
pub(crate) struct Hasher {
    digest: Sha256,
    minds_case: bool,
}

impl Hasher {
    /// From format 2, scripts see texts as they are written.
    pub fn for_format(format: u64) -> Self {
        Self { minds_case: format >= 2, ..Self::default() }
    }

    pub fn finish(self) -> String {
        self.digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// With its length first, so that no two sequences of texts hash the same bytes.
    pub fn text(&mut self, text: &str) {
        self.digest.update((text.len() as u64).to_le_bytes());
        self.digest.update(text);
    }

    pub fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Absent => self.text("none"),
            Value::Number(number) => self.text(&number.to_string()),
            Value::Text(text) if self.minds_case => self.text(&format!("\"{text}")),
            Value::Text(text) => self.text(&text.to_lowercase()),
            Value::List(items) => {
                self.text("[");
                items.iter().for_each(|item| self.node(item));
                self.text("]");
            }
            Value::Record { entries, .. } => {
                self.text("(");
                for (key, node) in entries {
                    self.text(&key.value);
                    self.node(node);
                }
                self.text(")");
            }
        }
    }

    pub fn row(&mut self, name: &str, row: &Row) {
        self.text(name);
        let mut fields: Vec<_> = row.iter().map(|(key, field)| (key.value.to_lowercase(), &field.node)).collect();
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        for (key, node) in fields {
            self.text(&key);
            self.node(node);
        }
        self.text(";");
    }
}

impl Content {
    /// Covers the merged values and the text of every script. Where the files are, how they are
    /// encoded, and the layout and comments of data files make no difference.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Hasher::for_format(self.format());
        for pack in self.packs.iter() {
            hasher.text(&pack.name);
            hasher.text(&pack.version.value.to_string());
            pack.offers.iter().for_each(|offered| hasher.text(&offered.value));
        }
        hasher.row("settings", &self.settings);
        hasher.row("params", &self.params);
        for (name, table) in self.tables() {
            hasher.text(name);
            table.iter().for_each(|(name, row)| hasher.row(&name.value, row));
        }
        for script in self.scripts.iter() {
            hasher.text(&format!("{}/{}/{}", script.pack, script.folder.unwrap_or_default(), script.name.value));
            hasher.text(script.source.text.trim_end());
        }
        self.words.iter().for_each(|words| hasher.text(words.text.trim_end()));
        if self.format() >= 2 {
            self.hash_format_2(&mut hasher);
        }
        hasher.finish()
    }

    fn hash_format_2(&self, hasher: &mut Hasher) {
        self.packs.iter().for_each(|pack| hasher.text(&pack.format.to_string()));
        self.hooks.iter().for_each(|hook| hasher.text(&hook.value));
        for (name, table) in self.format_2_tables() {
            hasher.text(&name);
            table.iter().for_each(|(name, row)| hasher.row(&name.value, row));
        }
        for (_, columns) in self.lookup_columns.iter() {
            let mut names: Vec<&str> = columns.names().collect();
            names.sort_unstable();
            hasher.text(&names.join("\n"));
        }
        hasher.text("moves of format 2");
        self.moves.names().filter(|name| self.is_from_format_2("moves", name)).for_each(|name| hasher.text(name));
    }
}
