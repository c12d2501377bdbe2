//! A rule set's scripts, checked and ready to run.

pub(super) mod api;
mod literals;
mod loading;
pub(super) mod machine;
mod own;
pub(super) mod params;
pub(super) mod specialised;
pub(super) mod stage;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::host::functions::Footprint;
use super::interpreter::{Interpreter, Scripts};
use super::ir;
use super::ir::compiled::Native;
use super::limits::Metering;
use super::linking::constants::Declared;
use super::linking::entry::{Entry, EntryId};
use super::linking::library::Library;
use super::lower::Shared;
use super::lower::reach::Reach;
#[cfg(feature = "native")]
use super::native::Compiler;
use super::runtime::Runtime;
use super::runtime::vocabulary::Vocabulary;
use super::site::Site;
use super::types::Code;
use crate::diagnostic::{Diagnostic, Error, Problems, Result, Span};
use api::Api;
use loading::{Checked, FALLBACK, Loader};
use machine::{Game, Machine};
use own::{OwnTable, Owner};
use specialised::Shapes;
use stage::Twin;

/// How scripts are run. Every engine gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Compile what can be compiled, and interpret the rest.
    #[default]
    Auto,
    /// Compile everything at once, or fail with the line that cannot be compiled.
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

/// An entry, with what was found out about it at load.
pub(crate) struct Routine<G> {
    pub entry: Entry,
    footprint: Footprint,
    pub metering: Metering,
    /// If it writes lines to the log: how it is metered when they are worked out.
    pub narration: Option<Metering>,
    reach: Reach,
    /// Unless only the interpreter can run it.
    code: Option<ir::Unit>,
    /// Once a game has needed it.
    native: OnceLock<Native<Machine<G>>>,
}

impl<G> Routine<G> {
    fn new(entry: Entry, Checked { footprint, metering, narration, reach, code }: Checked) -> Self {
        Self { entry, footprint, metering, narration, reach, code, native: OnceLock::new() }
    }

    /// Compiled code leaves out the lines for the log.
    pub fn native(&self, keeps_log: bool) -> Option<&Native<Machine<G>>> {
        self.native.get().filter(|_| !keeps_log || self.narration.is_none())
    }
}

/// Stands in for the compiler in a build without it.
#[cfg(not(feature = "native"))]
struct Compiler;

#[cfg(not(feature = "native"))]
impl Compiler {
    const MISSING: &str = "this build has no compiler: enable the cargo feature `native`";

    fn new() -> Result<Self, String> {
        Err(Self::MISSING.into())
    }

    fn compile<G>(&self, _: &[&ir::Unit], _: &[Code<Machine<G>>]) -> Result<Vec<Native<Machine<G>>>, String> {
        Err(Self::MISSING.into())
    }
}

pub(crate) struct Program<G> {
    interpreter: Interpreter,
    routines: Vec<Routine<G>>,
    game_code: Vec<Code<Machine<G>>>,
    twins: FxHashMap<usize, Twin<G>>,
    own: OwnTable<G>,
    engine: Engine,
    shapes: Shapes<G>,
    /// Locked while it works, so that threads do not compile the same hooks.
    compiler: Option<Mutex<Compiler>>,
    pub vocabulary: Vocabulary,
    /// Says of each hook that was left to the interpreter, against the engine's wish, why it was.
    pub fallbacks: Vec<Diagnostic>,
}

impl<G: Game> Program<G> {
    /// Checks every script. Nothing is machine code until [`Self::prepare`] is asked for it.
    pub fn build(
        library: Library,
        Api { declarations, code: mut game_code, twins, mut vocabulary, interns_literals, emit }: Api<G>,
        entries: &[Entry],
        owners: &[Owner],
        Mode { engine, traces }: Mode,
        problems: &mut Problems,
    ) -> Result<Self> {
        let mut runtime = Runtime::new(Arc::new(vocabulary.clone()));
        let interpreter =
            super::limits::with_stack(|| Interpreter::new(library, declarations, traces, &mut runtime, problems))?;
        let scripts = &*interpreter.scripts;
        if interns_literals {
            super::limits::with_stack(|| literals::intern(scripts, &mut vocabulary));
        }
        if emit.is_some() {
            own::number_kinds(scripts, entries, owners, &mut vocabulary);
        }
        let shared = Shared::new(vocabulary, game_code.len(), own::definers(scripts, owners));
        game_code.push(Machine::borrow);
        let mut loader = Loader::new(scripts, shared);
        let (hooks, by_owner) = super::limits::with_stack(|| loader.load(entries, owners.len(), problems));
        let Loader { shared, routines, mut obstacles, .. } = loader;
        let routines = routines.into_iter().map(|(entry, lowered)| Routine::new(entry, lowered)).collect();
        problems.check()?;

        let compiler = match engine {
            Engine::Interpreter => None,
            Engine::Auto | Engine::Native => obstacles.keep(Compiler::new().map_err(no_compiler)).map(Mutex::new),
        };
        let fallbacks = match (obstacles.check(), engine) {
            (Err(error), Engine::Native) => return Err(error.note("`--engine auto` runs it in the interpreter")),
            (Err(error), Engine::Auto) => error.note(FALLBACK).into_warnings(),
            _ => Vec::new(),
        };
        let (own, vocabulary) = (OwnTable { hooks, by_owner, emit }, shared.into_vocabulary());
        let shapes = Shapes::default();
        Ok(Self { interpreter, routines, game_code, twins, own, engine, shapes, compiler, vocabulary, fallbacks })
    }

    /// Compiles those of some entries that can be and are not yet, for the machines made from now on.
    pub fn prepare(&self, entries: &[EntryId]) -> Result<()> {
        let Some(compiler) = &self.compiler else { return Ok(()) };
        let compiler = compiler.lock().unwrap_or_else(PoisonError::into_inner);
        let routines =
            entries.iter().map(|id| &self.routines[id.0 as usize]).filter(|routine| routine.native.get().is_none());
        let (due, units): (Vec<_>, Vec<_>) =
            routines.filter_map(|routine| Some((routine, routine.code.as_ref()?))).unzip();
        if !due.is_empty() {
            let compiled = compiler.compile(&units, &self.game_code);
            let compiled = compiled.map_err(|reason| no_compiler(reason).help("use `--engine interpreter`"))?;
            due.into_iter().zip(compiled).for_each(|(routine, native)| drop(routine.native.set(native)));
        }
        Ok(())
    }

    /// The entries of an owner's definitions of the packs' own hooks.
    pub fn own_entries(&self, owner: usize) -> impl Iterator<Item = EntryId> {
        self.own.by_owner.get(owner).into_iter().flatten().copied()
    }

    /// The numbers of the packs' own hooks that an owner defines.
    pub fn own_hooks(&self, owner: usize) -> impl Iterator<Item = usize> {
        let defines = move |all: &[(usize, EntryId)]| all.binary_search_by_key(&owner, |(other, _)| *other).is_ok();
        (0..self.own.hooks.len()).filter(move |&hook| defines(&self.own.hooks[hook].untyped))
    }

    /// What an entry can bring into play.
    pub fn reach(&self, id: EntryId) -> &Reach {
        &self.routines[id.0 as usize].reach
    }

    /// Each hook that compiles: its name, where it is defined, and its IR as text.
    pub fn listings(&self) -> impl Iterator<Item = (&str, Span, String)> {
        let place = |site: Site| {
            let span = self.library().span(site);
            format!("{}:{}", span.source.name.rsplit(['/', '\\']).next().unwrap_or_default(), span.line())
        };
        self.routines.iter().filter_map(move |Routine { entry, code, .. }| {
            Some((entry.name(self.library()), self.library().name_span(entry.function), code.as_ref()?.print(&place)))
        })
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
        self.compiler.is_some() && self.fallbacks.is_empty()
    }

    /// What an entry's result depends on. The interpreter is the reference, and takes no shortcut.
    pub fn footprint(&self, id: EntryId) -> Footprint {
        let routine = &self.routines[id.0 as usize];
        if self.compiler.is_some() { routine.footprint } else { Footprint::EVERYTHING }
    }

    /// The same on either engine, for what must come out the same on both.
    pub fn true_footprint(&self, id: EntryId) -> Footprint {
        self.routines[id.0 as usize].footprint
    }

    pub fn narrates(&self, id: EntryId) -> bool {
        self.routines[id.0 as usize].narration.is_some()
    }
}

fn no_compiler(reason: String) -> Error {
    Error::new(format!("no rule can be compiled here: {reason}"))
}
