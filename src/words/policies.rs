//! The keepers and guessers of a list of packs, checked at load.

use std::sync::Arc;

use super::api::{self, GUESS, PICK, Seat};
use crate::content::node::Name;
use crate::content::table::Named;
use crate::content::{Content, Genre, conflicts};
use crate::diagnostic::{Problems, Result};
use crate::script::{self, Engine, Entry, EntryId, File, Hook, Library, Mode, Program};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Side {
    Keeper,
    #[default]
    Guesser,
}

impl Side {
    pub fn noun(self) -> &'static str {
        ["keeper", "guesser"][self as usize]
    }

    fn hooks(self) -> &'static [Hook] {
        [PICK, GUESS][self as usize]
    }
}

pub(crate) struct Policies {
    pub(super) program: Arc<Program<Seat>>,
    /// For each side, the script in force under each name.
    scripts: [Named<EntryId>; 2],
}

impl Policies {
    pub fn load(content: &Content, problems: &mut Problems) -> Result<Self> {
        let (mut files, mut policies) = (Vec::new(), Vec::new());
        for file in content.scripts_for(Genre::Words) {
            let side = file.folder.map(|folder| if folder == "keepers" { Side::Keeper } else { Side::Guesser });
            let script = script::parse(&file.source, problems);
            for variable in script.top_level.iter().filter(|declaration| !declaration.is_const) {
                let error = file.source.token_at(variable.at).error("a policy keeps nothing from one move to the next");
                problems.error(error.help("write `const`, or move it into the function"));
            }
            policies.extend(side.map(|side| (side, &file.name, files.len())));
            files.push(File {
                script,
                pack: file.pack,
                hooks: side.map(Side::hooks),
                format: 1,
                role: script::Role::Plain,
            });
        }
        let library = Library::link(files, &[], &content.offers_for(Genre::Words).collect::<Vec<_>>(), &[], problems);
        library.check_unused(&[("a file in keepers/", PICK), ("a file in guessers/", GUESS)], problems);
        for (old, new) in library.replacements() {
            let [earlier, later] = [old, new].map(|id| (library.files[id.file].pack, library.name_span(id)));
            let what = format!("`{}`", library.definition(new).name);
            conflicts::warn(&content.packs, &what, (earlier.0, &earlier.1), (later.0, &later.1), problems);
        }
        let (mut entries, mut scripts) = (Vec::new(), <[Named<EntryId>; 2]>::default());
        for (side, name, file) in policies {
            let (hook, script) = (&side.hooks()[0], &library.files[file].script);
            if let Some(function) = library.hook(file, hook) {
                scripts[side as usize].insert(name, EntryId(entries.len() as u32));
                entries.push(Entry { function, hook, this: None });
            } else if script.unparsed.is_none() {
                let error = name.span.error(format!("the {} `{}` has no `{}`", side.noun(), name.value, hook.name));
                problems.error(error.help(format!("add `fn {}`", hook.signature())));
            }
        }
        let api = api::declare(&script::read_params(&content.params, problems));
        problems.wants_fallbacks = false;
        let mode = Mode { engine: Engine::Interpreter, traces: false };
        Ok(Self { program: Arc::new(Program::build(library, api, &entries, &[], mode, problems)?), scripts })
    }

    /// The name of a script that must exist, as its file spells it.
    pub fn find(&self, side: Side, name: &Name) -> Result<String> {
        let scripts = &self.scripts[side as usize];
        Ok(scripts[scripts.find(side.noun(), name)?].0.value.clone())
    }

    pub fn names(&self, side: Side) -> impl Iterator<Item = &str> {
        self.scripts[side as usize].names()
    }

    /// The entries of a keeper and a guesser.
    pub(super) fn entries(&self, names: [&Option<String>; 2]) -> [Option<EntryId>; 2] {
        [0, 1].map(|side| self.scripts[side].get(names[side].as_ref()?).copied())
    }
}
