//! A hook as a whole: its arguments, its result, and what all hooks build up together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::constants::{Constant, Pool};
use super::own::{Definer, OwnCall};
use super::reach::Reach;
use super::types::{Callable, Ty};
use super::value::Value;
use super::{Lowerer, Obstacle, Severity};
use crate::diagnostic::Problems;
use crate::script::host::functions::Footprint;
use crate::script::interpreter::Scripts;
use crate::script::ir::{self, BlockId, Exit};
use crate::script::limits::Metering;
use crate::script::linking::entry::Entry;
use crate::script::linking::library::FunctionId;
use crate::script::runtime::vocabulary::Vocabulary;
use crate::script::types::{MAX_ARGS, Type};

/// The syntax nodes that one hook may come to, with its helpers inlined and its loops retyped.
const MAX_NODES: i64 = 200_000;
/// The same for all the hooks together. Each has the smaller number, however many came before it.
const MAX_NODES_IN_ALL: i64 = 2_000_000;
const MIN_NODES: i64 = 2_000;

pub(in crate::script) struct Shared {
    pub(super) vocabulary: Vocabulary,
    pub(super) pool: Pool,
    /// The declared constants, by their address.
    pub(super) constants: HashMap<usize, Option<Constant>>,
    /// For a domain, where the pool has the number of each of its names.
    pub(super) name_tables: HashMap<usize, usize>,
    /// The number in the tag of each function value.
    pub(super) callables: BTreeMap<Rc<Callable>, u64>,
    /// The functions that have been checked.
    pub(super) visited: HashSet<FunctionId>,
    /// The number of the game's code that runs a line in the interpreter.
    pub(super) borrow: usize,
    /// For each of the packs' own hooks, its definitions in the order of their owners.
    pub definers: Vec<Vec<Definer>>,
    /// The ways in which they have been seen to be called.
    pub own_calls: Vec<OwnCall>,
    nodes_left: i64,
}

pub(in crate::script) struct Lowered {
    /// Or else each reason why it cannot be compiled.
    pub code: Result<ir::Unit, Vec<Obstacle>>,
    pub metering: Metering,
    pub footprint: Footprint,
    /// If the hook writes lines to the log: how it is metered when they are worked out.
    pub narration: Option<Metering>,
    pub reach: Reach,
}

impl Shared {
    pub fn new(vocabulary: Vocabulary, borrow: usize, definers: Vec<Vec<Definer>>) -> Self {
        let (pool, constants, name_tables, callables, visited, own_calls) = Default::default();
        let nodes_left = MAX_NODES_IN_ALL;
        Self { vocabulary, pool, constants, name_tables, callables, visited, borrow, definers, own_calls, nodes_left }
    }

    pub fn into_vocabulary(self) -> Vocabulary {
        let mut vocabulary = self.vocabulary;
        vocabulary.constants = self.pool.words.into();
        vocabulary
    }

    /// Walks a function within what is left of the budget.
    pub(super) fn walk<'a, T>(
        &'a mut self,
        scripts: &'a Scripts,
        id: FunctionId,
        walk: impl FnOnce(&mut Lowerer<'a>) -> T,
    ) -> T {
        let allowed = self.nodes_left.clamp(MIN_NODES, MAX_NODES);
        let mut lowerer = Lowerer::new(scripts, self, id, allowed);
        let result = walk(&mut lowerer);
        lowerer.shared.nodes_left -= allowed - lowerer.nodes_left.max(0);
        result
    }

    /// `call` is given for a pack's own hook.
    pub fn lower(
        &mut self,
        scripts: &Scripts,
        entry: &Entry,
        call: Option<OwnCall>,
        problems: &mut Problems,
    ) -> Lowered {
        let lowered = self.walk(scripts, entry.function, |lowerer| {
            let lowered = lowerer.hook(entry, call);
            if call.is_some_and(|call| !call.is_certain) {
                lowerer.findings.retain(|(severity, _)| *severity != Severity::Warning);
            }
            lowerer.report(problems);
            lowered
        });
        if lowered.metering != Metering::Data {
            return lowered;
        }
        // Only now is it known that the hook must count its work, from its first line on.
        self.walk(scripts, entry.function, |lowerer| {
            lowerer.counts_work = true;
            lowerer.hook(entry, call)
        })
    }

    /// Checks the constants, and the closures and functions that no hook calls, whose arguments
    /// are not known.
    pub fn check_the_rest(&mut self, scripts: &Scripts, problems: &mut Problems) {
        let library = &scripts.library;
        // A closure is best checked where it is called.
        let closures = library.functions().filter(|&id| library.definition(id).is_closure);
        for id in library.named_functions().chain(closures) {
            if !self.visited.contains(&id) {
                self.walk(scripts, id, |lowerer| {
                    lowerer.locals.push(Value::UNKNOWN);
                    lowerer.inline(id, Some(0), vec![Value::UNKNOWN; library.definition(id).params.len()]);
                    lowerer.report(problems);
                });
            }
        }
        // The interpreter has reported any error in a constant, which leaves the warnings.
        for (file, contents) in library.files.iter().enumerate().filter(|(_, file)| !file.script.top_level.is_empty()) {
            self.walk(scripts, FunctionId { file, index: 0 }, |lowerer| {
                contents.script.top_level.iter().for_each(|declaration| drop(lowerer.lower(&declaration.value)));
                lowerer.findings.retain(|(severity, _)| *severity == Severity::Warning);
                lowerer.report(problems);
            });
        }
    }
}

impl Lowerer<'_> {
    fn hook(&mut self, entry: &Entry, call: Option<OwnCall>) -> Lowered {
        let words: Vec<_> = (0..MAX_ARGS).map(|_| self.code.param(BlockId(0), Ty::Int).reg()).collect();
        let types = entry.this.map(Type::Handle).into_iter().chain(entry.hook.params.iter().map(|(_, param)| *param));
        let mut args: Vec<Value> = types.zip(&words).map(|(ty, &word)| self.received(ty, word)).collect();
        let mut wanted = entry.hook.returns;
        if let Some(OwnCall { signature, is_certain }) = call {
            args.extend(self.own_arguments(&signature, &words[1..]));
            wanted = signature.folds.unwrap_or(Type::Nothing);
            self.doubts = (!is_certain).then(Vec::new);
        }
        self.locals.extend(entry.this.map(|_| args.remove(0)));
        let mark = self.heap_top();
        let result = self.inline(entry.function, entry.this.map(|_| 0), args);
        let word = self.result_for_host(entry, wanted, result);
        // A fold's value may be in the heap, which the hook that began the fold gives back.
        if self.allocations > 0 && !(call.is_some() && matches!(wanted, Type::Name | Type::List(_))) {
            self.free_since(mark);
        }
        self.code.function.results = 1;
        self.code.exit(Exit::Return(word.regs));
        if !self.obstacles.is_empty() {
            let (code, footprint) = (Err(std::mem::take(&mut self.obstacles)), Footprint::EVERYTHING);
            return Lowered {
                code,
                metering: Metering::Everything,
                footprint,
                narration: None,
                reach: Reach::ANYTHING,
            };
        }
        let own = std::mem::take(&mut self.code.function);
        let functions = [own].into_iter().chain(self.outlined.drain(..).map(|helper| helper.code));
        let metering = if self.uses_data || self.counts_work { Metering::Data } else { Metering::Off };
        Lowered {
            code: Ok(ir::Unit { functions: functions.map(ir::Function::tidied).collect() }),
            metering,
            footprint: self.footprint,
            narration: self.narration.map(|narration| narration.max(metering)),
            reach: std::mem::take(&mut self.reach).finish(&self.shared.vocabulary),
        }
    }
}
