//! The table of what scripts may call.
//!
//! A game declares each function and property here once. The interpreter's bindings, the
//! compiler's, and the checks at load are all derived from the declarations.

use std::collections::HashMap;
use std::sync::Arc;

use super::own::OwnHooks;
use crate::script::ir::Op;
use crate::script::runtime::vocabulary::Domain;
use crate::script::runtime::{Flow, Runtime};
use crate::script::types::{Code, Kind, Type, Word};

/// What a host function returns: a [`Word`], or a [`Flow`] of one if it can fail.
pub(crate) trait Returned {
    const RETURNS: Type;
    const CAN_FAIL: bool;
    fn returned(self) -> u64;
}

impl<T: Word> Returned for T {
    const RETURNS: Type = T::TYPE;
    const CAN_FAIL: bool = false;

    #[inline]
    fn returned(self) -> u64 {
        self.word()
    }
}

impl<T: Word> Returned for Flow<T> {
    const RETURNS: Type = T::TYPE;
    const CAN_FAIL: bool = true;

    #[inline]
    fn returned(self) -> u64 {
        self.map_or(0, T::word)
    }
}

/// Rust code with the types that scripts see it under. Made by [`bind!`].
pub(crate) struct Binding<C> {
    pub params: Vec<(&'static str, Type)>,
    pub returns: Type,
    pub can_fail: bool,
    pub code: Code<C>,
}

/// Turns `|context: C, name: Type, …| -> Type { … }` into a [`Binding`].
macro_rules! bind {
    (|$context:tt: $context_type:ty $(, $param:ident: $param_type:ty)*| -> $returns:ty $body:block) => {{
        extern "C" fn code($context: &mut $context_type, a: u64, b: u64, c: u64, d: u64) -> u64 {
            let [$($param,)* ..] = [a, b, c, d];
            $(let $param = <$param_type as $crate::script::Word>::from_word($param);)*
            let result: $returns = $body;
            $crate::script::Returned::returned(result)
        }
        $crate::script::Binding {
            params: vec![$((stringify!($param).trim_start_matches("r#").trim_start_matches('_'), <$param_type as $crate::script::Word>::TYPE)),*],
            returns: <$returns as $crate::script::Returned>::RETURNS,
            can_fail: <$returns as $crate::script::Returned>::CAN_FAIL,
            code,
        }
    }};
}
pub(crate) use bind;

/// What the result of a function depends on, as bits that the game defines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Footprint(pub u32);

impl Footprint {
    /// Depends on the arguments alone.
    pub const NONE: Self = Self(0);
    /// Rolls dice or changes state.
    pub const ACTS: Self = Self(1 << 31);
    /// Changes state, and so also acts.
    pub const CHANGES: Self = Self(1 << 30);
    pub const EVERYTHING: Self = Self(u32::MAX);

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Says that a function is no more than this draw, when its arguments are in range and no
/// dice are fixed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Draw {
    /// From a probability to true or false.
    Chance,
    /// From two integers to one between them.
    Roll,
}

/// How a function gets its result.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    /// Runs the game's code of this number.
    Game(usize),
    /// Runs code that needs no game. A `primitive` is one instruction with the same result.
    Builtin {
        code: Code<Runtime>,
        primitive: Option<Op>,
    },
    /// Reads the word of memory at this offset from a handle.
    Field(usize),
    /// Reads the integer at this offset from a handle, and divides it by the float.
    Scaled(usize, f64),
    /// Reads the word at this offset plus the sum of two arguments, a handle and a key.
    Lookup(usize),
    /// The same, but with the word at `table` plus the key in place of the key.
    Indirect {
        table: usize,
        offset: usize,
    },
    Constant(u64),
    /// Runs a pack's own hook. The game's code of this number takes the receiver, the hook's number,
    /// an array of the other arguments, and whether the first of those is folded.
    Own {
        code: usize,
        is_fold: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// Called as `f(a, b)` or `a.f(b)`.
    Function,
    Getter,
    Setter,
    /// A name that every script can read.
    Global,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub form: Form,
    pub params: Vec<(&'static str, Type)>,
    pub returns: Type,
    pub can_fail: bool,
    pub body: Body,
    /// Passed after the script's arguments, so that one piece of code serves many names.
    pub bound: Option<u64>,
    pub footprint: Footprint,
    pub draw: Option<Draw>,
    /// For a list: the game's code for one that starts the same, and may stop after its first item.
    pub head: Option<usize>,
    /// Whether it brings what its key names into play, with that thing's own hooks.
    pub activates: bool,
    /// Whether it came after the first release, and so gives way to a pack's method of its name.
    pub is_late: bool,
    /// Whether only the host's own scripts can call it.
    pub is_private: bool,
    /// Its line in the reference. Empty for what packs declare, and for all but one overload.
    pub doc: &'static str,
}

impl Function {
    /// A function that reads memory or is a constant, and so cannot fail.
    pub fn data(form: Form, name: &str, params: &[(&'static str, Type)], returns: Type, body: Body) -> Self {
        let (name, params) = (name.to_owned(), params.to_vec());
        Self {
            name,
            form,
            params,
            returns,
            can_fail: false,
            body,
            bound: None,
            footprint: Footprint::NONE,
            draw: None,
            head: None,
            activates: false,
            is_late: false,
            is_private: false,
            doc: "",
        }
    }

    pub fn builtin(name: &str, binding: Binding<Runtime>, primitive: Option<Op>) -> Self {
        let body = Body::Builtin { code: binding.code, primitive };
        Self { can_fail: binding.can_fail, ..Self::data(Form::Function, name, &binding.params, binding.returns, body) }
    }

    pub fn touches(&mut self, footprint: Footprint) -> &mut Self {
        self.footprint = footprint;
        self
    }

    pub fn draws(&mut self, draw: Draw) -> &mut Self {
        self.draw = Some(draw);
        self
    }

    pub fn activates(&mut self) -> &mut Self {
        self.activates = true;
        self
    }

    pub fn late(&mut self) -> &mut Self {
        self.is_late = true;
        self
    }

    pub fn private(&mut self) -> &mut Self {
        self.is_private = true;
        self.late()
    }

    /// Whether it sets a handle or a name, which no later link of a chain can replace.
    pub fn sets_reference(&self) -> bool {
        self.form == Form::Setter && matches!(self.params.get(1), Some((_, Type::Maybe(_) | Type::Name)))
    }

    pub fn doc(&mut self, doc: &'static str) -> &mut Self {
        self.doc = doc;
        self
    }

    /// Fixes the last parameter, which scripts then do not see.
    pub fn bind_last(&mut self, word: u64) -> &mut Self {
        self.params.pop();
        self.bound = Some(word);
        self
    }

    pub fn signature(&self) -> String {
        let params: Vec<&str> = self.params.iter().map(|(name, _)| *name).collect();
        format!("{}({})", self.name, params.join(", "))
    }

    /// Whether this is a property of, or a method on, handles of `kind`.
    pub fn belongs_to(&self, kind: Kind) -> bool {
        matches!(self.params.first(), Some((_, Type::Handle(owner))) if kind.is_a(*owner))
    }
}

/// The declarations, apart from the game's code.
#[derive(Clone, Default)]
pub(crate) struct Declarations {
    pub functions: Vec<Function>,
    pub domains: Arc<[Domain]>,
    pub own: Option<OwnHooks>,
    by_name: HashMap<String, Vec<usize>>,
    /// By the variant of the handle that they take first, or else 0. Hundreds may share a name.
    by_variant: HashMap<u32, HashMap<String, Vec<usize>>>,
}

impl Declarations {
    pub fn add(&mut self, function: Function) -> &mut Function {
        let index = self.functions.len();
        self.by_name.entry(function.name.clone()).or_default().push(index);
        let variant = if let Some((_, Type::Handle(kind))) = function.params.first() { kind.variant } else { 0 };
        self.by_variant.entry(variant).or_default().entry(function.name.clone()).or_default().push(index);
        self.functions.push(function);
        &mut self.functions[index]
    }

    /// The overloads of a name, in the order in which they are tried.
    pub fn named(&self, form: Form, name: &str) -> impl Iterator<Item = &Function> + Clone + use<'_> {
        let indexes = self.by_name.get(name).into_iter().flatten();
        indexes.map(|&index| &self.functions[index]).filter(move |function| function.form == form)
    }

    /// The same, without those of other variants than a first argument's.
    pub fn named_for(&self, form: Form, name: &str, variant: u32) -> impl Iterator<Item = &Function> + use<'_> {
        let indexes = [Some(variant).filter(|&own| own > 0), Some(0)].map(|own| self.by_variant.get(&own?)?.get(name));
        let functions = indexes.into_iter().flatten().flatten().map(|&index| &self.functions[index]);
        functions.filter(move |function| function.form == form)
    }

    /// Those that any script may use.
    pub fn of_form(&self, form: Form) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(move |function| function.form == form && !function.is_private)
    }
}
