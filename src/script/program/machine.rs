//! A game joined to its scripts: the one way that hooks are called.

use std::sync::Arc;

use super::Program;
use super::own::Emission;
use super::specialised::{CodeTable, Ways};
use crate::diagnostic::Error;
use crate::script::interpreter::{Host, Trace};
use crate::script::ir::compiled::Native;
use crate::script::limits::MAX_DEPTH;
use crate::script::linking::entry::EntryId;
use crate::script::runtime::vocabulary::Vocabulary;
use crate::script::runtime::{Context, Flow, Runtime, Stop};
use crate::script::site::Site;
use crate::script::types::Args;

/// The stack that compiled hooks may take for granted, however deep they nest.
const ASSUMED_STACK: usize = 256 << 10;

/// Whether it can be called without a look at the stack.
pub(super) fn is_shallow<C>(native: &Native<C>) -> bool {
    native.frame * MAX_DEPTH as usize <= ASSUMED_STACK
}

/// What scripts need of any game, besides what it declares.
pub(crate) trait Game {
    /// Takes a line that a script wrote for the log.
    fn say(&mut self, line: String);
    /// Whether it wants the steps of scripts now.
    fn is_tracing(&self) -> bool;
    fn trace(&mut self, site: Site, step: Trace);
}

pub(crate) type Machine<G> = Context<G, Callable<G>>;

/// A program, as one machine calls it.
pub(crate) struct Callable<G> {
    pub(super) code: CodeTable<G>,
    pub(super) ways: Ways<G>,
    /// Also keeps that code alive.
    pub(super) program: Arc<Program<G>>,
    /// The calls of the packs' own hooks that are in progress, the innermost last.
    pub(super) emissions: Vec<Emission>,
    pub(super) keeps_log: bool,
}

impl<G: Game> Machine<G> {
    /// `vocabulary` is the program's, with any names that the game has added.
    pub fn new(program: &Arc<Program<G>>, vocabulary: &Arc<Vocabulary>, game: G, keeps_log: bool) -> Self {
        let natives = program.routines.iter().map(|routine| routine.native(keeps_log));
        let scripts = Callable {
            code: natives.map(|native| Some(native.filter(|native| is_shallow(native))?.code)).collect(),
            ways: Ways::new(program.engine),
            program: Arc::clone(program),
            emissions: Vec::new(),
            keeps_log,
        };
        Self { runtime: Runtime::new(Arc::clone(vocabulary)), game, scripts }
    }

    /// Calls a hook. If it has a `this`, that is the first argument.
    #[inline(always)]
    pub fn call(&mut self, entry: EntryId, [a, b, c, d]: Args) -> Flow<u64> {
        match self.scripts.code[entry.0 as usize] {
            Some(code) => {
                let result = code(self, a, b, c, d);
                self.runtime.status()?;
                Ok(result)
            }
            None => self.call_slowly(entry, a, b, c, d),
        }
    }

    /// The same for specialised code, which gives the entry as the last argument.
    pub(super) extern "C" fn call_last(&mut self, a: u64, b: u64, c: u64, entry: u64) -> u64 {
        self.call(EntryId(entry as u32), [a, b, c, 0]).unwrap_or_default()
    }

    #[cold]
    #[inline(never)]
    fn call_slowly(&mut self, entry: EntryId, a: u64, b: u64, c: u64, d: u64) -> Flow<u64> {
        let program = Arc::clone(&self.scripts.program);
        let routine = &program.routines[entry.0 as usize];
        if let Some(&Native { code, stack, .. }) = routine.native(self.scripts.keeps_log) {
            let needed = stack + 2 * ASSUMED_STACK;
            let result = stacker::maybe_grow(needed, 4 * needed, || code(self, a, b, c, d));
            return self.runtime.status().map(|()| result);
        }
        let metering = routine.narration.filter(|_| self.scripts.keeps_log).unwrap_or(routine.metering);
        if let Some(&Emission { signature, .. }) = self.scripts.emissions.last().filter(|_| routine.entry.is_own()) {
            return program.interpreter.run_own(self, &routine.entry, metering, &signature, [a, b, c, d]);
        }
        program.interpreter.run(self, &routine.entry, metering, [a, b, c, d])
    }

    /// What compiled code calls to have the interpreter run one line.
    pub(super) extern "C" fn borrow(&mut self, line: u64, operands: u64, _: u64, _: u64) -> u64 {
        let program = Arc::clone(&self.scripts.program);
        crate::script::limits::with_stack(|| program.interpreter.borrow(self, line, operands)).unwrap_or_default()
    }

    /// Puts a failure at the function that `entry` is, unless it has a place already.
    #[cold]
    pub fn blame(&mut self, entry: EntryId) -> Stop {
        self.runtime.locate(self.scripts.program.site(entry))
    }

    /// Forgets a [`Stop`] that was no error. The machine is then ready to use again.
    pub fn dismiss(&mut self, _: Stop) {
        self.runtime.take_fault();
    }

    /// The error that a [`Stop`] stood for. The machine is then ready to use again.
    #[cold]
    pub fn error(&mut self, _: Stop) -> Error {
        self.runtime.take_fault().into_error(self.scripts.program.library())
    }
}

impl<G: Game> Host for Machine<G> {
    fn runtime(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    fn run(&mut self, index: usize, [a, b, c, d]: Args) -> u64 {
        (self.scripts.program.game_code[index])(self, a, b, c, d)
    }

    fn read(&mut self, index: u64) -> u64 {
        self.runtime.memory.read(index)
    }

    fn keeps_log(&self) -> bool {
        self.scripts.keeps_log
    }

    fn say(&mut self, line: String) {
        self.game.say(line);
    }

    fn is_tracing(&self) -> bool {
        self.game.is_tracing()
    }

    fn trace(&mut self, site: Site, step: Trace) {
        self.game.trace(site, step);
    }
}
