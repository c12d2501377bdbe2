//! All that the scripts of one game may call, with the game's code.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::machine::{Game, Machine};
use super::stage::Twin;
use crate::script::host::functions::{Binding, Body, Declarations, Footprint, Form, Function};
use crate::script::host::own::{MAX_PASSED, OwnHooks, Presence};
use crate::script::runtime::vocabulary::{Domain, Vocabulary};
use crate::script::types::{Code, Kind, Type, Word};

/// What the scripts of the game `G` may call. It starts with the maths functions.
pub(crate) struct Api<G> {
    pub declarations: Declarations,
    pub(crate) code: Vec<Code<Machine<G>>>,
    /// By the place of the code that each stands for.
    pub(super) twins: FxHashMap<usize, Twin<G>>,
    pub(super) vocabulary: Vocabulary,
    pub(super) interns_literals: bool,
    /// The game's walk over the owners of the packs' own hooks.
    pub(super) emit: Option<Code<Machine<G>>>,
}

impl<G: Game> Api<G> {
    /// Declares `emit` and `fold` on `receiver`. `emit` takes a receiver, the number of a call and that of
    /// its hook, and gives the call's to [`Machine::call_own`] for each owner in turn.
    pub fn own_hooks(&mut self, names: &[&str], receiver: Kind, presence: Option<Presence>, emit: Binding<Machine<G>>) {
        const EMIT: &str =
            "Runs a hook that a pack declares, in each of its effects. It takes up to three more arguments.";
        const FOLD: &str = "The same, but each hook is given the value so far and returns the next. Gives the last.";
        self.declarations.own =
            Some(OwnHooks { names: names.iter().map(|&name| name.to_owned()).collect(), receiver, presence });
        self.emit = Some(emit.code);
        let code = self.code.len();
        self.code.push(Machine::run_own);
        let first = [(receiver.noun, Type::Handle(receiver)), ("hook", Type::Name), ("value", Type::Any)];
        let more: [_; MAX_PASSED] = ["a", "b", "c"].map(|name| (name, Type::Any));
        for (name, is_fold, returns, doc) in [("emit", false, Type::Nothing, EMIT), ("fold", true, Type::Any, FOLD)] {
            for passed in 0..=MAX_PASSED {
                let params = [&first[..2 + usize::from(is_fold)], &more[..passed]].concat();
                let function = Function::data(Form::Function, name, &params, returns, Body::Own { code, is_fold });
                let function = self.declarations.add(Function { can_fail: true, ..function });
                function.touches(Footprint::ACTS.with(Footprint::CHANGES)).late().doc(if passed == 0 {
                    doc
                } else {
                    ""
                });
            }
        }
    }
}

impl<G> Api<G> {
    pub fn new(domains: Vec<Domain>) -> Self {
        let mut declarations = Declarations::default();
        declarations.domains = domains.into();
        crate::script::host::maths::declare(&mut declarations);
        let vocabulary = Vocabulary::new(Arc::clone(&declarations.domains));
        Self {
            declarations,
            code: Vec::new(),
            twins: FxHashMap::default(),
            vocabulary,
            interns_literals: false,
            emit: None,
        }
    }

    /// The number that a name will have in the program's vocabulary.
    pub fn intern(&mut self, name: &str) -> u64 {
        self.vocabulary.intern(name)
    }

    /// Puts all the text that scripts are written with in the vocabulary, whether or not they compile.
    pub fn interns_literals(&mut self) {
        self.interns_literals = true;
    }

    /// Declares the game's code. It counts as rolling dice or changing state until told otherwise.
    pub fn code(&mut self, form: Form, name: &str, binding: Binding<Machine<G>>) -> &mut Function {
        let function = Function::data(form, name, &binding.params, binding.returns, Body::Game(self.code.len()));
        self.code.push(binding.code);
        self.declarations.add(Function {
            can_fail: binding.can_fail,
            footprint: Footprint::ACTS.with(Footprint::CHANGES),
            ..function
        })
    }

    /// The same for code that is staged.
    pub fn staged(&mut self, form: Form, name: &str, (binding, twin): (Binding<Machine<G>>, Twin<G>)) -> &mut Function {
        self.twins.insert(self.code.len(), twin);
        self.code(form, name, binding)
    }

    /// Declares a property that is a list. Compiled code calls `head` instead if it wants only the first item,
    /// which it reads before it calls anything else.
    pub fn list(&mut self, name: &str, whole: Binding<Machine<G>>, head: Binding<Machine<G>>) -> &mut Function {
        let place = self.code.len();
        self.code.push(head.code);
        let function = self.code(Form::Getter, name, whole);
        function.head = Some(place);
        function
    }

    /// Declares a property that is the word at `offset` from a handle.
    pub fn field(&mut self, kind: Kind, name: &str, returns: Type, offset: usize) -> &mut Function {
        let owner = [(kind.noun, Type::Handle(kind))];
        self.declarations.add(Function::data(Form::Getter, name, &owner, returns, Body::Field(offset)))
    }

    /// Declares a property that is the integer at `offset` from a handle, divided by `scale`.
    pub fn scaled(&mut self, kind: Kind, name: &str, offset: usize, scale: f64) -> &mut Function {
        let function = self.field(kind, name, Type::Float, offset);
        function.body = Body::Scaled(offset, scale);
        function
    }

    /// Declares a name that every script can read, as a handle.
    pub fn global(&mut self, name: &str, kind: Kind, handle: u64) -> &mut Function {
        self.declarations.add(Function::data(Form::Global, name, &[], Type::Handle(kind), Body::Constant(handle)))
    }

    /// Declares a property that never changes.
    pub fn constant(&mut self, kind: Kind, name: &str, value: f64) -> &mut Function {
        let owner = [(kind.noun, Type::Handle(kind))];
        self.declarations.add(Function::data(Form::Getter, name, &owner, Type::Float, Body::Constant(value.word())))
    }
}
