//! What a running script needs, on either engine: memory to read, dice, limits, and a way to fail.

pub(super) mod counts;
mod crossing;
pub(super) mod heap;
pub(super) mod memory;
pub(super) mod messages;
pub(super) mod numbered;
mod rolls;
pub(super) mod sorter;
pub(super) mod vocabulary;

use std::mem::offset_of;
use std::sync::Arc;

use super::limits::{MAX_DEPTH, MAX_STEPS, MAX_WORK, Size};
use super::site::Site;
use super::types::{Code, Text};
use crate::dice::{BestOf, Dice};
use crate::text;
use counts::Counts;
use heap::Heap;
use memory::Memory;
use vocabulary::Vocabulary;

/// Says that a script failed. The reason is kept in the [`Runtime`].
#[derive(Debug)]
pub(crate) struct Stop;

pub(crate) type Flow<T> = Result<T, Stop>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub site: Option<Site>,
}

/// A word of the [`Runtime`] that compiled code uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Register {
    MemoryAddress,
    CountsAddress,
    CountsMask,
    /// The first of the words of the dice's stream.
    Dice,
    FixedDiceLeft,
    StepsLeft,
    DepthLeft,
    WorkLeft,
    HeapAddress,
    /// One less than its length, which is a power of two.
    HeapMask,
    HeapTop,
    Failed,
    /// No word of the runtime's, but a field of the game, with its size in bytes.
    Game {
        offset: u32,
        size: u8,
    },
}

impl Register {
    /// For a `T` at that distance from the start of a machine.
    pub const fn of_game<T>(offset: usize) -> Self {
        assert!(size_of::<T>() == 1 || size_of::<T>() == size_of::<usize>() || size_of::<T>() == 8);
        Self::Game { offset: offset as u32, size: size_of::<T>() as u8 }
    }

    /// Its distance in bytes from the start of a [`Runtime`], and so of a machine.
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub fn offset(self) -> usize {
        match self {
            Self::MemoryAddress => offset_of!(Runtime, memory.address),
            Self::CountsAddress => offset_of!(Runtime, counts.address),
            Self::CountsMask => offset_of!(Runtime, counts.mask),
            Self::Dice => offset_of!(Runtime, dice) + Dice::STREAM_OFFSET,
            Self::FixedDiceLeft => offset_of!(Runtime, fixed_dice_left),
            Self::Game { offset, .. } => offset as usize,
            Self::StepsLeft => offset_of!(Runtime, steps_left),
            Self::DepthLeft => offset_of!(Runtime, depth_left),
            Self::WorkLeft => offset_of!(Runtime, work_left),
            Self::HeapAddress => offset_of!(Runtime, heap.address),
            Self::HeapMask => offset_of!(Runtime, heap.mask),
            Self::HeapTop => offset_of!(Runtime, heap.top),
            Self::Failed => offset_of!(Runtime, failed),
        }
    }
}

pub(crate) struct Runtime {
    pub memory: Memory,
    pub counts: Counts,
    pub dice: Dice,
    /// While this is above 0, the game decides each draw, and none comes from the dice.
    pub fixed_dice_left: usize,
    pub(crate) best_of: BestOf,
    steps_left: i64,
    depth_left: i64,
    work_left: i64,
    /// Not 0 once there is a fault.
    failed: u64,
    fault: Fault,
    pub(crate) heap: Heap,
    /// Names that compiled code has looked up: the domain, the name, and its place there.
    pub(crate) recent_keys: Box<[(usize, u64, u64); 64]>,
    /// The lines that compiled code has had the interpreter run, by their number as names.
    pub(crate) borrowed: rustc_hash::FxHashMap<u64, Arc<rhai::AST>>,
    /// The text that compiled code is putting together.
    pub(crate) text: String,
    /// The strings that are crossing between a script and the host.
    pub(crate) texts: Vec<String>,
    /// The handles of the last array that a hook returned.
    returned: Vec<u64>,
    pub(crate) vocabulary: Arc<Vocabulary>,
}

impl Runtime {
    pub(crate) fn new(vocabulary: Arc<Vocabulary>) -> Self {
        let (memory, fault, text) = (Memory::new(), Fault::default(), String::new());
        Self {
            memory,
            counts: Counts::zeros(0),
            dice: Dice::new(0, 0),
            fixed_dice_left: 0,
            best_of: BestOf::default(),
            steps_left: MAX_STEPS,
            depth_left: MAX_DEPTH,
            work_left: MAX_WORK,
            failed: 0,
            fault,
            heap: Heap::new(&vocabulary.constants),
            recent_keys: Box::new([(usize::MAX, 0, 0); _]),
            borrowed: Default::default(),
            text,
            texts: Vec::new(),
            returned: Vec::new(),
            vocabulary,
        }
    }

    /// Starts a new budget of steps and work.
    #[inline]
    pub fn refill(&mut self) {
        (self.steps_left, self.work_left) = (MAX_STEPS, MAX_WORK);
    }

    /// Whether a script has set off what is running.
    pub fn is_nested(&self) -> bool {
        self.depth_left < MAX_DEPTH
    }

    /// What is left of each limit.
    pub fn budget(&self) -> [i64; 3] {
        [self.steps_left, self.depth_left, self.work_left]
    }

    pub fn restore_budget(&mut self, budget: [i64; 3]) {
        [self.steps_left, self.depth_left, self.work_left] = budget;
    }

    pub(crate) fn work(&mut self, amount: i64) -> Flow<()> {
        self.work_left -= amount;
        if self.work_left >= 0 {
            return Ok(());
        }
        let message = format!("the script did more than {} units of work", text::count(MAX_WORK as u64));
        Err(self.fail_with(
            message,
            "look for a loop that never ends, or that goes over large data: each use of a variable costs its size",
        ))
    }

    /// Counts one use of a value.
    pub(crate) fn weigh(&mut self, size: Size) -> Flow<()> {
        if size.is_allowed() { self.work(size.total() as i64) } else { Err(self.too_large()) }
    }

    #[cold]
    pub(crate) fn too_large(&mut self) -> Stop {
        self.fail_with(messages::TOO_LARGE, messages::too_large_help())
    }

    #[inline]
    pub fn step(&mut self) -> Flow<()> {
        self.steps_left -= 1;
        if self.steps_left < 0 { Err(self.out_of_steps()) } else { Ok(()) }
    }

    /// Counts a step and goes one level deeper, until [`Self::leave`].
    #[inline]
    pub fn enter(&mut self) -> Flow<()> {
        self.step()?;
        self.depth_left -= 1;
        if self.depth_left < 0 { Err(self.too_deep()) } else { Ok(()) }
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth_left += 1;
    }

    #[cold]
    pub(crate) fn out_of_steps(&mut self) -> Stop {
        let message = format!("the script took more than {} steps", text::count(MAX_STEPS as u64));
        self.fail_with(message, "each round of a loop and each call is a step: look for a loop that never ends")
    }

    #[cold]
    pub(crate) fn too_deep(&mut self) -> Stop {
        let message = format!("calls and hooks are nested more than {MAX_DEPTH} deep");
        self.fail_with(message, "look for a function that calls itself, or hooks that set each other off")
    }

    pub fn new_text(&mut self, text: String) -> Text {
        self.texts.push(text);
        Text(self.texts.len() as u64 - 1)
    }

    pub fn read_text(&self, text: Text) -> &str {
        &self.texts[text.0 as usize]
    }

    /// The place of a name in a domain.
    pub(crate) fn key(&mut self, domain: usize, name: &str) -> Flow<u64> {
        let place = self.vocabulary.domains[domain].find(name);
        place.map(|place| place as u64).map_err(|(message, help)| self.fail_with(message, help))
    }

    #[inline]
    pub(crate) fn status(&self) -> Flow<()> {
        if self.failed == 0 { Ok(()) } else { Err(Stop) }
    }

    /// The first failure stands: any later one is only its consequence.
    #[cold]
    pub(crate) fn raise(&mut self, fault: Fault) -> Stop {
        if self.failed == 0 {
            self.failed = 1;
            self.fault = fault;
        }
        Stop
    }

    #[cold]
    pub fn fail(&mut self, message: impl Into<String>) -> Stop {
        self.raise(Fault { message: message.into(), help: None, site: None })
    }

    #[cold]
    pub fn fail_with(&mut self, message: impl Into<String>, help: impl Into<String>) -> Stop {
        self.raise(Fault { message: message.into(), help: Some(help.into()), site: None })
    }

    /// Says where the failure happened, unless a place further in is already known.
    #[cold]
    pub fn locate(&mut self, site: Site) -> Stop {
        self.fault.site.get_or_insert(site);
        Stop
    }

    /// For a failure in a line that is in no file.
    pub(crate) fn forget_site(&mut self) {
        self.fault.site = None;
    }

    /// Takes the failure away, which leaves the runtime ready to use again.
    pub(crate) fn take_fault(&mut self) -> Fault {
        (self.failed, self.depth_left) = (0, MAX_DEPTH);
        self.text.clear();
        self.heap.clear();
        std::mem::take(&mut self.fault)
    }
}

/// What compiled code calls with the site of a failure.
pub(super) const LOCATE: Code<Runtime> = {
    extern "C" fn locate(runtime: &mut Runtime, site: u64, _: u64, _: u64, _: u64) -> u64 {
        runtime.locate(Site(site));
        0
    }
    locate
};

/// What compiled code is handed. The runtime comes first, so that one pointer serves for both.
#[repr(C)]
pub(crate) struct Context<G, S> {
    pub runtime: Runtime,
    pub game: G,
    pub(super) scripts: S,
}
