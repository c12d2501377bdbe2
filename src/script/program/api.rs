//! All that the scripts of one game may call, with the game's code.

use super::machine::Machine;
use crate::script::host::functions::{Binding, Body, Declarations, Footprint, Form, Function};
use crate::script::runtime::vocabulary::Domain;
use crate::script::types::{Code, Kind, Type, Word};

/// What the scripts of the game `G` may call. It starts with the maths functions.
pub(crate) struct Api<G> {
    pub declarations: Declarations,
    pub(crate) code: Vec<Code<Machine<G>>>,
}

impl<G> Api<G> {
    pub fn new(domains: Vec<Domain>) -> Self {
        let mut declarations = Declarations::default();
        declarations.domains = domains.into();
        crate::script::host::maths::declare(&mut declarations);
        Self { declarations, code: Vec::new() }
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
