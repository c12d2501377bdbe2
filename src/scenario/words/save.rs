//! Writes a played word game as a scenario that replays it.

use std::path::Path;

use super::WordScenario;
use crate::scenario::save::{list, quoted};
use crate::words::{Until, WordGame};

impl WordScenario {
    /// The last secret fits every answer, so holding it from the start gives the same game.
    /// `file` is where the text will be saved.
    pub(crate) fn with_moves(&self, game: &WordGame, file: &Path) -> String {
        let setup = &self.contest.setup;
        let dictionary = match &self.list_file {
            Some(list) => {
                let [list, file] = [list, file].map(|path| std::path::absolute(path).unwrap_or_else(|_| path.into()));
                let inside = file.parent().and_then(|folder| list.strip_prefix(folder).ok());
                Some(quoted(&inside.unwrap_or(&list).to_string_lossy()))
            }
            None => self.plan.dictionary.as_ref().map(|node| node.span.text().to_owned()),
        };
        let fields = [
            ("rules", Some(list(setup.packs.iter().map(|pack| quoted(pack))))),
            ("dictionary", dictionary),
            ("secret", Some(quoted(game.secret()))),
            ("guesses", Some(list(game.board.guesses().map(quoted)))),
            ("until", (self.plan.until != Until::default()).then(|| format!("{:?}", self.plan.until))),
            ("max_misses", setup.max_misses.map(|limit| limit.to_string())),
        ];
        let fields = fields.into_iter().filter_map(|(key, value)| Some(format!("    {key}: {},\n", value?)));
        format!("// A played game.\nWords(\n{})\n", fields.collect::<String>())
    }
}
