//! The packs' own hooks: `emit` and `fold`, and the parameters of what they call.
//!
//! A call finds its signature from its values as it runs. Each call here notes the signatures that
//! it can have, and every definition of the hook is then lowered for each.

use super::findings::Severity;
use super::types::Ty;
use super::value::Value;
use super::{Lowerer, Shared};
use crate::diagnostic::Problems;
use crate::script::host::own::{MAX_PASSED, OwnHooks, Presence, Signature};
use crate::script::interpreter::Scripts;
use crate::script::ir::{Callee, Class, Comparison, Inst, Op, Reg};
use crate::script::linking::entry::Entry;
use crate::script::runtime::heap::Slot;
use crate::script::runtime::messages;
use crate::script::types::Type;

/// The signatures that one hook is lowered for.
const MAX_SIGNATURES: usize = 64;

/// A definition of an own hook, and whose it is.
#[derive(Clone, Copy)]
pub(in crate::script) struct Definer {
    pub owner: usize,
    pub entry: Entry,
}

#[derive(Clone, Copy)]
pub(in crate::script) struct OwnCall {
    pub signature: Signature,
    /// Otherwise it is one of several that a call may have, and what is wrong with it may never run.
    pub is_certain: bool,
}

/// The types under which a value with no tag may be passed.
fn passed_types(ty: &Ty, own: &OwnHooks) -> Vec<Type> {
    let list = |item: &Ty| if let Ty::Handle(kind) = item { Some(Type::List(*kind)) } else { None };
    vec![match ty {
        Ty::Nothing | Ty::Unit => Type::Nothing,
        Ty::Bool => Type::Bool,
        Ty::Int => Type::Int,
        Ty::Float => Type::Float,
        Ty::Handle(kind) => Type::Handle(*kind),
        _ if ty.is_text() => Type::Name,
        _ if ty.item() == Ty::Never => Type::List(own.receiver),
        _ => return ty.item().members().iter().filter_map(list).collect(),
    }]
}

impl Shared {
    /// Checks the own hooks that no known call reaches, as far as their first parameter allows.
    pub fn check_uncalled(&mut self, scripts: &Scripts, problems: &mut Problems) {
        let Some(own) = &scripts.host.own else { return };
        for Definer { entry: Entry { function, this, .. }, .. } in self.definers.concat() {
            if !self.visited.contains(&function) {
                self.walk(scripts, function, |lowerer| {
                    let mut args = vec![Value::UNKNOWN; scripts.library.definition(function).params.len()];
                    args[0] = lowerer.code.opaque(Ty::Handle(own.receiver));
                    let this = lowerer.code.opaque(this.map_or(Ty::Unknown, Ty::Handle));
                    lowerer.locals.push(this);
                    lowerer.inline(function, Some(0), args);
                    lowerer.report(problems);
                });
            }
        }
    }
}

impl Lowerer<'_> {
    fn may_run(&mut self, presence: Presence, receiver: &Value, hook: usize) -> Reg {
        let start = self.code.int(0);
        let mut hooks = self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, start, presence.shared));
        for path in presence.paths {
            let follow = |from, &offset: &usize| self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, from, offset));
            let more = path.iter().fold(receiver.reg(), follow);
            hooks = self.code.op(Op::Or, &[hooks, more]);
        }
        let bit = self.code.word((presence.bit)(hook));
        let found = self.code.op(Op::And, &[hooks, bit]);
        self.code.compare(found, Comparison::NotEqual, 0)
    }

    /// The word that a call gives if it runs nothing.
    fn unfolded(&mut self, first: Option<&Value>) -> Value {
        let reg = match first {
            Some(first) if first.ty.is_numeric() => self.code.as_float(first),
            Some(first) => self.pack(first)[1],
            None => self.code.int(0),
        };
        Value::new(Ty::Int, self.code.cast(reg, Class::Int))
    }

    /// `args` are the receiver, the hook's name, which is at `name_at`, and what is passed on.
    pub(super) fn call_own(&mut self, code: usize, is_fold: bool, args: &[Value], name_at: usize, at: usize) -> Value {
        let (Some(own), [receiver, name, values @ ..]) = (&self.scripts.host.own, args) else { return Value::UNKNOWN };
        let hook = match self.known_name(name).map(|name| own.find(&name)) {
            Some(Ok(hook)) => hook,
            Some(Err((message, help))) => return self.mistake(name_at, message, help),
            None => return self.interpret(name_at, "a hook's name that is not written out", "write a call for each"),
        };
        if !self.counts_agree(own, hook, is_fold, values.len() - usize::from(is_fold), at) {
            return self.after_mistake(at);
        }
        let is_unfit = |ty: &Ty| *ty != Ty::Unknown && ty.members().iter().all(|ty| passed_types(ty, own).is_empty());
        if values.iter().any(|value| is_unfit(&value.ty)) {
            self.wrong_type(at, messages::cannot_pass(&own.names[hook]), messages::PASSING_HELP);
        }
        if args.iter().any(Value::is_unknown) {
            return Value::UNKNOWN;
        } else if values.iter().any(|value| !value.ty.can_be_stored()) {
            return self.interpret(at, "a range passed to a hook", "pass its two ends");
        }
        let run = |this: &mut Self, folds: Option<Type>, values: &[Value]| {
            let call = |this: &mut Self| {
                let (array, site) = (this.words_of_array(values, at), this.site(at));
                let words = [receiver.reg(), this.code.word(hook as u64), array, this.code.word(is_fold.into())];
                this.code.call(&own.names[hook], Callee::Game(code), &words, Ty::Int, Some(site))
            };
            // Only a value that cannot be passed fails a call that runs nothing.
            let is_passable = |value: &Value| {
                value
                    .ty
                    .members()
                    .iter()
                    .all(|ty| !ty.is_list() && *ty != Ty::Char && !passed_types(ty, own).is_empty())
            };
            let word = match own.presence.filter(|_| this.code.is_live && values.iter().all(is_passable)) {
                Some(presence) => {
                    let may_run = this.may_run(presence, receiver, hook);
                    this.branch(may_run, call, |this| this.unfolded(values.first().filter(|_| is_fold))).reg()
                }
                None => call(this).reg(),
            };
            folds.map_or(Value::NOTHING, |folds| this.passed_value(folds, word))
        };
        if !is_fold {
            self.note_calls(own, hook, None, values, at);
            return run(self, None, values);
        }
        self.split_either(&values[0], at, &|this, first| {
            let types = if first.ty.is_numeric() { vec![Type::Float] } else { passed_types(&first.ty, own) };
            // Any list may be empty, and is then folded as a list of receivers.
            let folds = match types.iter().find_map(|&ty| own.folded(ty)) {
                None if first.ty.is_list() => {
                    let lists = Type::List(own.receiver);
                    if !types.is_empty() {
                        this.wrong_type(at, messages::cannot_fold(&own.names[hook], lists), messages::PASSING_HELP);
                    }
                    Some(lists)
                }
                folds => folds,
            };
            if folds.is_some() {
                this.note_calls(own, hook, folds, &values[1..], at);
            }
            let result = run(this, folds, &[&[first], &values[1..]].concat());
            if folds.is_some() { result } else { this.fail_with(&messages::cannot_pass(&own.names[hook]), at) }
        })
    }

    /// Reports a definition of the hook that the call could not run.
    fn counts_agree(&mut self, own: &OwnHooks, hook: usize, is_fold: bool, passed: usize, at: usize) -> bool {
        let (library, definers) = (&self.scripts.library, &self.shared.definers[hook]);
        let count = |definer: &Definer| library.definition(definer.entry.function).params.len();
        let fits = |definer: &Definer| count(definer) == 1 + usize::from(is_fold) + passed;
        let Some([odd, ..]) = definers.chunk_by(|a, b| a.owner == b.owner).find(|own| !own.iter().any(fits)) else {
            return true;
        };
        let (message, help) = own.wrong_count(hook, is_fold, passed, count(odd));
        let (call, definition) = (library.span(self.site(at)), library.name_span(odd.entry.function));
        let error = definition.error(message).also(&call, "called here").help(help);
        self.findings.push((Severity::Error, error));
        false
    }

    fn note_calls(&mut self, own: &OwnHooks, hook: usize, folds: Option<Type>, passed: &[Value], at: usize) {
        if !self.code.is_live || self.shared.definers[hook].is_empty() {
            return;
        }
        let signature = Signature { hook, folds, passed: [None; MAX_PASSED] };
        let mut calls = vec![OwnCall { signature, is_certain: self.doubts.is_none() }];
        for (place, value) in passed.iter().enumerate() {
            let types: Vec<Type> = value.ty.members().iter().flat_map(|ty| passed_types(ty, own)).collect();
            let real = types.iter().filter(|&&ty| ty != Type::Nothing).count();
            let with = |mut call: OwnCall, ty: Type| {
                call.signature.passed[place] = Some(ty);
                call.is_certain &= real == usize::from(ty != Type::Nothing);
                call
            };
            let longer = calls.iter().flat_map(|&call| types.iter().map(move |&ty| with(call, ty)));
            calls = longer.take(MAX_SIGNATURES + 1).collect();
        }
        for call in calls {
            let noted = &mut self.shared.own_calls;
            if let Some(known) = noted.iter_mut().find(|known| known.signature == call.signature) {
                known.is_certain |= call.is_certain;
            } else if noted.iter().filter(|known| known.signature.hook == hook).count() < MAX_SIGNATURES {
                noted.push(call);
            } else {
                self.interpret(
                    at,
                    "a hook that is called with this many mixes of types",
                    "pass it the same types each time",
                );
                return;
            }
        }
    }

    /// The type that a value has in the hook that it is passed to.
    fn passed_ty(&mut self, passed: Type) -> Ty {
        // Another hook wrote it, or put it together.
        self.reach.reshapes_text |= passed == Type::Name;
        match passed {
            Type::Nothing => Ty::Unit,
            Type::Name => Ty::Text,
            _ => Ty::from(passed).as_item(),
        }
    }

    fn passed_value(&mut self, passed: Type, word: Reg) -> Value {
        match self.passed_ty(passed) {
            ty if ty.is_tagged() => self.received(passed, word),
            ty => self.code.typed(ty, &[word]),
        }
    }

    /// An own hook's arguments, from the words after its `this`: the receiver, an array of all that
    /// was passed, and a fold's value so far.
    pub(super) fn own_arguments(&mut self, signature: &Signature, words: &[Reg]) -> Vec<Value> {
        let receiver = self.scripts.host.own.as_ref().map_or(Ty::Unknown, |own| Ty::Handle(own.receiver));
        let mut args = vec![self.code.typed(receiver, &words[..1])];
        args.extend(signature.folds.map(|folds| self.passed_value(folds, words[2])));
        for (place, passed) in (args.len() - 1..).zip(signature.passed()) {
            let ty = self.passed_ty(passed);
            args.push(self.read_slot(&ty, words[1], place * Slot::WORDS));
        }
        args
    }
}
