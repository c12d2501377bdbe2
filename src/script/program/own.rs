//! Runs the packs' own hooks: which entry a call means for each owner, and the value of a fold.

use super::machine::{Game, Machine};
use crate::script::host::own::{MAX_PASSED, Signature};
use crate::script::interpreter::Scripts;
use crate::script::linking::entry::{Entry, EntryId};
use crate::script::lower::Definer;
use crate::script::runtime::heap::{length, tag};
use crate::script::runtime::vocabulary::Vocabulary;
use crate::script::runtime::{Flow, Runtime, messages};
use crate::script::types::{Code, Kind, Type, Word};

/// An owner's file and the kind of its `this`, if it has a file.
pub(crate) type Owner = Option<(usize, Kind)>;

/// Entries, in the order of their owners.
type ByOwner = Vec<(usize, EntryId)>;

pub(super) struct OwnEntries {
    /// The definitions as they were lowered for each signature.
    pub lowered: Vec<(Signature, ByOwner)>,
    /// The same definitions for any other signature, which only the interpreter runs.
    pub untyped: ByOwner,
}

pub(super) struct OwnTable<G> {
    /// By hook.
    pub hooks: Vec<OwnEntries>,
    /// The lowered entries of each owner.
    pub by_owner: Vec<Vec<EntryId>>,
    pub emit: Option<Code<Machine<G>>>,
}

/// An `emit` or a `fold` in progress.
#[derive(Clone, Copy)]
pub(super) struct Emission {
    pub signature: Signature,
    /// The place of the signature among those that its hook was lowered for.
    lowered: Option<usize>,
    /// An array in the heap.
    passed: u64,
    value: u64,
}

/// For each own hook, its definitions.
pub(super) fn definers(scripts: &Scripts, owners: &[Owner]) -> Vec<Vec<Definer>> {
    let Some(own) = &scripts.host.own else { return Vec::new() };
    let mut definers = vec![Vec::new(); own.names.len()];
    for (owner, (file, this)) in owners.iter().enumerate().filter_map(|(place, owner)| Some((place, (*owner)?))) {
        for function in scripts.library.own_hooks(file) {
            if let Ok(hook) = own.find(&scripts.library.definition(function).name) {
                definers[hook].push(Definer { owner, entry: Entry::own(function, this) });
            }
        }
    }
    definers
}

/// Gives a tag to every kind of handle, as even a hook that does not compile passes them in the heap.
pub(super) fn number_kinds(scripts: &Scripts, entries: &[Entry], owners: &[Owner], vocabulary: &mut Vocabulary) {
    let params = entries.iter().flat_map(|entry| entry.hook.params).map(|(_, param)| *param);
    let types = scripts.host.functions.iter().map(|function| function.returns).chain(params);
    vocabulary.kinds.extend(scripts.host.own.as_ref().map(|own| own.receiver));
    vocabulary.kinds.extend(types.filter_map(|declared| declared.kind()));
    vocabulary.kinds.extend(entries.iter().filter_map(|entry| entry.this));
    vocabulary.kinds.extend(owners.iter().flatten().map(|(_, this)| *this));
}

/// The signature of a call, and the first value of a fold.
fn signature(
    runtime: &mut Runtime,
    scripts: &Scripts,
    hook: usize,
    passed: u64,
    is_fold: bool,
) -> Flow<(Signature, u64)> {
    let (mut signature, mut value) = (Signature { hook, folds: None, passed: [None; MAX_PASSED] }, 0);
    let Some(own) = &scripts.host.own else { return Ok((signature, value)) };
    for place in 0..length(passed) {
        let (slot, name) = (runtime.heap.slot(passed, place), &own.names[hook]);
        let Some(found) = runtime.passed_type(slot, own.receiver) else {
            return Err(runtime.fail_with(messages::cannot_pass(name), messages::PASSING_HELP));
        };
        if let Some(place) = place.checked_sub(is_fold.into()) {
            signature.passed[place] = Some(found);
            continue;
        }
        signature.folds = own.folded(found);
        if signature.folds.is_none() {
            let message = messages::cannot_fold(name, Type::List(own.receiver));
            return Err(runtime.fail_with(message, messages::PASSING_HELP));
        }
        value = if slot.tag == tag::INT { (slot.word.cast_signed() as f64).word() } else { slot.word };
    }
    Ok((signature, value))
}

impl<G: Game> Machine<G> {
    /// What `emit` and `fold` are, on both engines.
    pub(super) extern "C" fn run_own(&mut self, receiver: u64, hook: u64, passed: u64, is_fold: u64) -> u64 {
        let (program, hook) = (&*self.scripts.program, hook as usize);
        let found = signature(&mut self.runtime, &program.interpreter.scripts, hook, passed, is_fold != 0);
        let (Ok((signature, value)), Some(emit)) = (found, program.own.emit) else { return 0 };
        let lowered = program.own.hooks[hook].lowered.iter().position(|(known, _)| *known == signature);
        let call = self.scripts.emissions.len() as u64;
        self.scripts.emissions.push(Emission { signature, lowered, passed, value });
        emit(self, receiver, call, hook as u64, 0);
        self.scripts.emissions.pop().map_or(0, |emission| emission.value)
    }

    /// What a call in progress runs for an owner, if that has the hook.
    pub fn own_entry(&self, call: i64, owner: usize) -> Option<EntryId> {
        let Emission { signature, lowered, .. } = &self.scripts.emissions[call as usize];
        let entries = &self.scripts.program.own.hooks[signature.hook];
        let all = lowered.map_or(&entries.untyped, |place| &entries.lowered[place].1);
        let from_owner = &all[all.partition_point(|(other, _)| *other < owner)..];
        let mut own = from_owner.iter().take_while(|(other, _)| *other == owner).map(|(_, entry)| *entry);
        // What was lowered for a signature fits it.
        if lowered.is_some() { own.next() } else { own.min_by_key(|&entry| self.params(entry) != signature.params()) }
    }

    fn params(&self, entry: EntryId) -> usize {
        let program = &self.scripts.program;
        program.library().definition(program.routines[entry.0 as usize].entry.function).params.len()
    }

    /// Runs what [`Self::own_entry`] gave for the innermost call, as one step and one level deeper.
    pub fn call_own(&mut self, call: i64, entry: EntryId, this: u64, receiver: u64) -> Flow<()> {
        let Emission { signature, lowered, passed, value } = self.scripts.emissions[call as usize];
        if lowered.is_none()
            && self.params(entry) != signature.params()
            && let Some(own) = &self.scripts.program.interpreter.scripts.host.own
        {
            let (is_fold, passed) = (signature.folds.is_some(), signature.passed().count());
            let (message, help) = own.wrong_count(signature.hook, is_fold, passed, self.params(entry));
            return Err(self.runtime.fail_with(message, help));
        }
        self.runtime.enter()?;
        let value = self.call(entry, [this, receiver, passed, value]);
        self.runtime.leave();
        self.scripts.emissions[call as usize].value = value?;
        Ok(())
    }
}
