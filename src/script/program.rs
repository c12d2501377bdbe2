//! A rule set's scripts, checked and ready to run.

use std::sync::Arc;

use super::api::{Api, Code, Footprint, Hook, Kind, Vocabulary};
use super::constants::Declared;
use super::interpreter::{Interpreter, Scripts};
use super::ir;
use super::library::{FunctionId, Library};
use super::lower::{Lowered, Obstacle, Shared};
use super::machine::Machine;
#[cfg(feature = "native")]
use super::native::Compiled;
use super::runtime::{Runtime, Site};
use crate::diagnostic::{Diagnostic, Error, Problems, Result};

const FALLBACK: &str = "it runs in the interpreter, which is far slower";

/// How scripts are run. Every engine gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Compile what can be compiled, and interpret the rest.
    #[default]
    Auto,
    /// Compile everything, or fail with the line that cannot be compiled.
    Native,
    /// Interpret everything.
    Interpreter,
}

#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub engine: Engine,
    /// Whether the interpreter can show its working.
    pub traces: bool,
}

/// A function that the host calls.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub function: FunctionId,
    pub hook: &'static Hook,
    pub this: Option<Kind>,
}

/// An [`Entry`], by its place in the list that the program was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EntryId(pub u32);

/// An entry, with what was found out about it at load.
pub(super) struct Routine {
    pub entry: Entry,
    footprint: Footprint,
    /// Whether only the interpreter can run it.
    pub is_interpreted: bool,
    /// If it writes lines to the log: whether any of them could not have been compiled.
    pub narration: Option<bool>,
}

/// Stands in for the compiler in a build without it.
#[cfg(not(feature = "native"))]
pub(super) struct Compiled<G>(std::marker::PhantomData<fn(G)>);

#[cfg(not(feature = "native"))]
impl<G> Compiled<G> {
    fn new(_: &[Option<ir::Unit>], _: &[Code<Machine<G>>], _: Vec<u64>) -> Result<Self, String> {
        Err("this build has no compiler: enable the cargo feature `native`".into())
    }

    pub fn hook(&self, _: usize) -> Option<Code<Machine<G>>> {
        None
    }
}

pub(crate) struct Program<G> {
    pub(super) interpreter: Interpreter,
    pub(super) routines: Vec<Routine>,
    pub(super) game_code: Vec<Code<Machine<G>>>,
    pub(super) compiled: Option<Compiled<G>>,
    pub vocabulary: Vocabulary,
    /// Says of each hook that was left to the interpreter, against the engine's wish, why it was.
    pub fallbacks: Vec<Diagnostic>,
}

impl<G> Program<G> {
    pub fn build(
        library: Library,
        api: Api<G>,
        entries: &[Entry],
        Mode { engine, traces }: Mode,
        problems: &mut Problems,
    ) -> Result<Self> {
        let mut vocabulary = Vocabulary::default();
        vocabulary.domains.clone_from(&api.declarations.domains);
        let mut runtime = Runtime::new(Arc::new(vocabulary.clone()));
        let interpreter =
            super::with_stack(|| Interpreter::new(library, api.declarations, traces, &mut runtime, problems))?;
        let mut shared = Shared::new(vocabulary);
        let mut routines = Vec::new();
        let mut units: Vec<Option<ir::Unit>> = Vec::new();
        let mut obstacles = Problems::default();
        for entry in entries {
            let Lowered { code, footprint, narration } = shared.lower(&interpreter, entry, problems);
            routines.push(Routine { entry: *entry, footprint, is_interpreted: code.is_err(), narration });
            let code = code
                .map_err(|obstacle| (obstacle.is_mistake(), explain(&interpreter.scripts.library, entry, &obstacle)));
            if let Err((false, obstacle)) = &code
                && problems.wants_fallbacks
            {
                problems.warn(obstacle.clone().note(FALLBACK));
            }
            units.push(obstacles.keep(code.map_err(|(_, obstacle)| obstacle)));
        }
        shared.check_the_rest(&interpreter, problems);
        problems.check()?;

        let Shared { vocabulary, pool, .. } = shared;
        let compiled = match engine {
            Engine::Interpreter => None,
            Engine::Auto | Engine::Native => {
                let compiled = Compiled::new(&units, &api.code, pool.words);
                obstacles.keep(compiled.map_err(|reason| Error::new(format!("no rule can be compiled here: {reason}"))))
            }
        };
        let fallbacks = match (obstacles.check(), engine) {
            (Err(error), Engine::Native) => return Err(error.note("`--engine auto` runs it in the interpreter")),
            (Err(error), Engine::Auto) => error.note(FALLBACK).into_warnings(),
            _ => Vec::new(),
        };
        Ok(Self { interpreter, routines, game_code: api.code, compiled, vocabulary, fallbacks })
    }

    /// Where an entry is defined.
    pub fn site(&self, id: EntryId) -> Site {
        self.library().site(self.routines[id.0 as usize].entry.function)
    }

    pub fn library(&self) -> &Library {
        &self.interpreter.scripts.library
    }

    /// The values that a file declares outside its functions, in order.
    pub fn declared(&self, file: usize) -> impl Iterator<Item = Declared<'_>> {
        let Scripts { library, constants, .. } = &*self.interpreter.scripts;
        let script = &library.files[file].script;
        script.top_level.iter().enumerate().filter_map(move |(index, declaration)| {
            let (span, value) = (script.source.token_at(declaration.at), constants.value((file, index))?);
            Some(Declared { name: &declaration.name, is_const: declaration.is_const, span, value })
        })
    }

    /// Whether every hook runs as machine code.
    pub fn is_compiled(&self) -> bool {
        self.compiled.is_some() && self.fallbacks.is_empty()
    }

    /// What an entry's result depends on. The interpreter is the reference, and takes no shortcut.
    pub fn footprint(&self, id: EntryId) -> Footprint {
        let routine = &self.routines[id.0 as usize];
        if self.compiled.is_some() { routine.footprint } else { Footprint::EVERYTHING }
    }

    /// The same on either engine, for what must come out the same on both.
    pub fn true_footprint(&self, id: EntryId) -> Footprint {
        self.routines[id.0 as usize].footprint
    }

    pub fn narrates(&self, id: EntryId) -> bool {
        self.routines[id.0 as usize].narration.is_some()
    }
}

fn explain(library: &Library, entry: &Entry, obstacle: &Obstacle) -> Error {
    let (span, hook) = (library.span(obstacle.site), library.name_span(entry.function));
    let error = span
        .error(format!("`{}` cannot be compiled, because of {}", entry.hook.name, obstacle.what))
        .help(obstacle.fix);
    if obstacle.site.file() == entry.function.file { error } else { error.also(&hook, "reached from here") }
}
