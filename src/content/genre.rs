//! Which game a pack's scripts are for, so that neither game checks the other's against its own names.

use super::data_files::table_in;
use super::node::Name;
use super::{Content, Pack, ScriptFile, WORD_LIST};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Genre {
    Battle,
    Words,
}

impl Genre {
    fn other(self) -> Self {
        if self == Self::Battle { Self::Words } else { Self::Battle }
    }

    /// Whether a pack has something that only this game can use.
    pub(super) fn has_files_in(self, pack: &Pack) -> bool {
        let has_tables =
            pack.workbook.is_some() || pack.spreadsheets.keys().any(|path| table_in(path, pack.format).is_some());
        (self == Self::Battle && has_tables) || pack.files.keys().any(|path| genre_of(path, pack.format) == Some(self))
    }
}

/// The game that a file or a folder at the top of a pack belongs to, if only one can use it.
fn genre_of(path: &str, format: u64) -> Option<Genre> {
    match path.split('/').next().unwrap_or(path).to_ascii_lowercase().as_str() {
        "keepers" | "guessers" | WORD_LIST => Some(Genre::Words),
        name => (["effects", "moves"].contains(&name) || table_in(name, format).is_some()).then_some(Genre::Battle),
    }
}

impl Content {
    /// Whether a pack, or one that it requires, has something that only this game can use.
    pub fn is_made_for(&self, pack: usize, genre: Genre) -> bool {
        self.packs[pack].builds_on.iter().chain([&pack]).any(|&pack| genre.has_files_in(&self.packs[pack]))
    }

    /// A pack that is made for neither game serves whichever loads it.
    fn serves(&self, pack: usize, genre: Genre) -> bool {
        !self.is_made_for(pack, genre.other()) || self.is_made_for(pack, genre)
    }

    /// Whether any pack is made for this game, and none for the other.
    pub fn is_only_for(&self, genre: Genre) -> bool {
        let mut packs = 0..self.packs.len();
        packs.clone().any(|pack| self.is_made_for(pack, genre))
            && !packs.any(|pack| self.is_made_for(pack, genre.other()))
    }

    pub fn scripts_for(&self, genre: Genre) -> impl Iterator<Item = &ScriptFile> {
        let served: Vec<bool> = (0..self.packs.len()).map(|pack| self.serves(pack, genre)).collect();
        let is_wanted = move |script: &&ScriptFile| {
            script
                .folder
                .map_or(served[script.pack], |folder| genre_of(folder, self.packs[script.pack].format) == Some(genre))
        };
        self.scripts.iter().filter(is_wanted)
    }

    /// Each function that is offered to later packs, with the place of the pack that offers it.
    pub fn offers_for(&self, genre: Genre) -> impl Iterator<Item = (usize, Name)> {
        let packs = self.packs.iter().enumerate().filter(move |&(index, _)| self.serves(index, genre));
        packs.flat_map(|(index, pack)| pack.offers.iter().map(move |name| (index, name.clone())))
    }
}
