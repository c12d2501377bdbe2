//! A hash that tells whether two results came from the same rules.

use sha2::{Digest, Sha256};

use super::Content;
use super::node::{Node, Value};
use super::table::Row;

#[derive(Default)]
pub(crate) struct Hasher(Sha256);

impl Hasher {
    pub fn finish(self) -> String {
        self.0.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// With its length first, so that no two sequences of texts hash the same bytes.
    pub fn text(&mut self, text: &str) {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
    }

    pub fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Absent => self.text("none"),
            Value::Number(number) => self.text(&number.to_string()),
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
        let mut hasher = Hasher::default();
        for pack in &self.packs {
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
        for script in &self.scripts {
            hasher.text(&format!("{}/{}/{}", script.pack, script.folder.unwrap_or_default(), script.name.value));
            hasher.text(script.source.text.trim_end());
        }
        self.words.iter().for_each(|words| hasher.text(words.text.trim_end()));
        hasher.finish()
    }
}
