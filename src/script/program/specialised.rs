//! Compiles a game's staged code with its hooks, once that has run for long enough to repay it.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::machine::{Machine, is_shallow};
use super::stage::{Emitter, Shaped, Symbol, Twin};
use super::{Engine, Program};
use crate::script::ir;
use crate::script::limits::MAX_DEPTH;
use crate::script::linking::entry::EntryId;
use crate::script::runtime::Flow;
use crate::script::types::Code;

/// Work is counted in the game's turns. This many take about as long as compiling does.
const WORTHWHILE: u64 = 100_000;
/// A machine adds its work to that of others, and looks for their code, after this much.
const REPORT_EVERY: u64 = 256;
/// Code lasts as long as its program, so no more shapes than this are compiled.
const MOST_SHAPES: usize = 512;
/// How many ways into its staged code a game may have.
const MAX_WAYS: usize = 2;

/// A way into a game's staged code, which takes one word.
pub(crate) struct Way<G> {
    /// Below [`MAX_WAYS`], and its own.
    pub number: usize,
    pub write: Twin<G>,
}

/// For each entry, its machine code, unless it is interpreted or needs much stack.
pub(super) type CodeTable<G> = Box<[Option<Code<Machine<G>>>]>;

/// A way's code, and the hooks that are specialised to go with it.
struct Compiled<G> {
    way: Code<Machine<G>>,
    hooks: Vec<(EntryId, Code<Machine<G>>)>,
}

/// What all machines know of one way for one shape.
struct Record<G> {
    work: u64,
    /// Whether it has been, or is being, compiled.
    is_due: bool,
    /// `None` if it could not be compiled.
    compiled: Arc<OnceLock<Option<Compiled<G>>>>,
}

type Records<G> = FxHashMap<Vec<u8>, Record<G>>;

/// The records by key, and how many of them are due.
pub(super) struct Shapes<G>(Mutex<(Records<G>, usize)>);

impl<G> Default for Shapes<G> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// A way's code, and the table that is in force while it runs.
type Ready<G> = (Code<Machine<G>>, CodeTable<G>);

/// What one machine has of each way.
pub(super) struct Ways<G> {
    unreported: [u64; MAX_WAYS],
    ready: [Option<Ready<G>>; MAX_WAYS],
}

impl<G> Ways<G> {
    pub fn new(engine: Engine) -> Self {
        Self { unreported: [if engine == Engine::Native { REPORT_EVERY } else { 0 }; _], ready: Default::default() }
    }
}

/// Keeps all that is hashed, so that two shapes never share a key.
#[derive(Default)]
struct Key(Vec<u8>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

impl<G: Shaped> Machine<G> {
    /// Runs a way's specialised code, if there is any by now. No script may be running, the dice must be free, and
    /// nothing that the staged code does only when [live](super::stage::Stage::live) may be wanted.
    ///
    /// `hooks` gives all the entries that can run in a game of this shape.
    #[inline(always)]
    pub fn run_specialised(&mut self, way: &Way<G>, arg: u64, hooks: fn(&G) -> &[EntryId]) -> Option<Flow<u64>> {
        if self.scripts.ways.ready[way.number].is_none() && self.scripts.ways.unreported[way.number] >= REPORT_EVERY {
            self.report_work(way, hooks);
        }
        let code = self.swap_tables(way)?;
        let result = code(self, arg, 0, 0, 0);
        self.swap_tables(way);
        Some(self.runtime.status().map(|()| result))
    }

    #[inline(always)]
    fn swap_tables(&mut self, way: &Way<G>) -> Option<Code<Self>> {
        let (code, table) = self.scripts.ways.ready[way.number].as_mut()?;
        std::mem::swap(table, &mut self.scripts.code);
        Some(*code)
    }

    /// Notes what was done for lack of specialised code.
    #[inline(always)]
    pub fn note_work(&mut self, way: &Way<G>, work: u64) {
        self.scripts.ways.unreported[way.number] += work;
    }

    /// For when the game's shape has changed.
    pub fn forget_specialised(&mut self) {
        self.scripts.ways = Ways::new(self.scripts.program.engine);
    }

    #[cold]
    fn report_work(&mut self, way: &Way<G>, hooks: fn(&G) -> &[EntryId]) {
        let (program, work) = (&self.scripts.program, std::mem::take(&mut self.scripts.ways.unreported[way.number]));
        if program.compiler.is_none() || self.scripts.keeps_log {
            return;
        }
        let mut key = Key::default();
        (way.number, self.game.shape(), hooks(&self.game)).hash(&mut key);
        let mut guard = program.shapes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (shapes, due) = &mut *guard;
        if shapes.len() >= 2 * MOST_SHAPES && !shapes.contains_key(&key.0) {
            shapes.retain(|_, record| record.is_due);
        }
        let record = shapes.entry(key.0).or_insert_with(|| Record { work: 0, is_due: false, compiled: Arc::default() });
        record.work += work;
        let is_native = program.engine == Engine::Native;
        let falls_due = !record.is_due && *due < MOST_SHAPES && (is_native || record.work >= WORTHWHILE);
        record.is_due |= falls_due;
        *due += usize::from(falls_due);
        let (waits, compiled) = (is_native && record.is_due, Arc::clone(&record.compiled));
        drop(guard);
        // By default, the other threads play on meanwhile.
        if falls_due || waits {
            let compile = || program.specialise(&self.game, way.write, hooks(&self.game));
            compiled.get_or_init(|| crate::script::limits::with_stack(compile));
        }
        if let Some(Some(compiled)) = compiled.get() {
            let mut table = self.scripts.code.clone();
            compiled.hooks.iter().for_each(|&(entry, code)| table[entry.0 as usize] = Some(code));
            self.scripts.ways.ready[way.number] = Some((compiled.way, table));
        }
    }
}

impl<G: Shaped> Program<G> {
    /// How many times it has compiled staged code.
    #[cfg(test)]
    pub fn times_specialised(&self) -> usize {
        self.shapes.0.lock().unwrap().0.values().filter(|record| matches!(record.compiled.get(), Some(Some(_)))).count()
    }

    fn specialise(&self, game: &G, write: Twin<G>, hooks: &[EntryId]) -> Option<Compiled<G>> {
        let mut callees = self.game_code.clone();
        let way = Emitter::function(self, game, &mut callees, |stage, args| {
            stage.depth_left = Symbol::Known(MAX_DEPTH.cast_unsigned());
            write(stage, args)
        });
        let mut functions = vec![way.ok()?];
        let mut entries = Vec::new();
        for &entry in hooks {
            let unit = self.routines[entry.0 as usize].code.as_ref();
            if let Some([hook]) = unit.map(|unit| &unit.functions[..]) {
                functions
                    .push(Emitter::function(self, game, &mut callees, |stage, args| stage.inline(hook, args)).ok()?);
                entries.push(entry);
            }
        }
        let units = Vec::from_iter(functions.into_iter().map(|function| ir::Unit { functions: vec![function] }));
        let compiler = self.compiler.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        let compiled = compiler.compile(&Vec::from_iter(&units), &callees);
        debug_assert_eq!(compiled.as_ref().err(), None);
        let mut code = compiled.ok()?.into_iter().map(|native| is_shallow(&native).then_some(native.code));
        let way = code.next()??;
        Some(Compiled {
            way,
            hooks: entries.into_iter().zip(code).filter_map(|(entry, code)| Some((entry, code?))).collect(),
        })
    }
}
