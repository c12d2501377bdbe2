//! The syntax tree that the checks and the compiler read: Rhai's, without its internals.

use std::sync::Arc;

use rhai::Dynamic;

use crate::source::Source;

/// One parsed file.
pub(crate) struct Script {
    pub source: Arc<Source>,
    pub functions: Vec<Definition>,
    /// The `const` and `let` statements outside any function, in order.
    pub top_level: Vec<Declaration>,
    /// Every call by name, wherever it is.
    pub calls: Vec<CallSite>,
    /// For every loop, its own offset and that of its body's opening brace.
    pub loops: Vec<(usize, usize)>,
    pub settings: Vec<Setting>,
    /// The offset of `global` and of the name in every `global::NAME`.
    pub globals: Vec<(usize, usize)>,
    /// If the file did not parse, its text. The script then has nothing in it.
    pub unparsed: Option<Arc<Source>>,
    pub uses_power: bool,
    /// Whether its functions make maps, whose properties can have any name.
    pub uses_maps: bool,
    /// The keys of the maps outside its functions.
    pub constant_keys: Vec<String>,
}

pub(crate) struct Definition {
    pub name: String,
    /// The offset of the name, or of a closure's body.
    pub at: usize,
    pub params: Vec<String>,
    pub body: Node,
    pub is_closure: bool,
    pub uses_this: bool,
    /// Whether it looks at the types of values, and so may rightly take several.
    pub inspects_types: bool,
}

/// A statement in a function that sets a variable, and ends in a semicolon.
pub(crate) struct Setting {
    /// The name, after any `let`.
    pub label: String,
    pub name: String,
    pub at: usize,
    /// The offset after the semicolon.
    pub end: usize,
}

pub(crate) struct Declaration {
    pub name: String,
    pub at: usize,
    pub is_const: bool,
    pub value: Node,
}

#[derive(Clone, Debug)]
pub(crate) struct CallSite {
    pub name: String,
    /// The offset of the name.
    pub at: usize,
    /// The number of arguments in the brackets.
    pub arity: usize,
    pub style: Style,
    /// Whether the call is a whole statement, and not part of an expression.
    pub is_statement: bool,
}

/// The statement that writes a line to the log.
pub(crate) const SAY: &str = "say";

impl CallSite {
    /// Whether this writes to the log, provided that the pack has no function of that name.
    pub fn is_say(&self) -> bool {
        self.name == SAY && self.arity == 1 && self.style == Style::Function && self.is_statement
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Function,
    Method,
    /// `previous::name(…)`, with the offset of `previous`.
    Previous(usize),
}

pub(crate) struct Node {
    pub at: usize,
    pub kind: Expr,
}

pub(crate) enum Expr {
    Literal(Dynamic),
    /// The parts of a string with `${…}` in it.
    Template(Vec<Node>),
    Array(Vec<Node>),
    Variable(String),
    /// `global::NAME`.
    Global(String),
    This,
    Call(CallSite, Vec<Node>),
    Operator(String, Vec<Node>),
    /// `a && b && …` when `true`, and `a || b || …` when `false`: the value that goes on.
    Logic(bool, Vec<Node>),
    Chain(Box<Node>, Vec<Link>),
    Block(Vec<Node>),
    Let(String, Box<Node>),
    /// `operator` is the `+` of `+=`.
    Assign {
        target: Box<Node>,
        operator: Option<&'static str>,
        value: Box<Node>,
    },
    If {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Box<Node>,
    },
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Break(Option<Box<Node>>),
    Continue,
    Return(Option<Box<Node>>),
    Throw(Option<Box<Node>>),
    /// Something that only the interpreter runs. It may change the variables in `binds`.
    Interpreted {
        what: &'static str,
        binds: Vec<String>,
        parts: Vec<Node>,
    },
}

/// One step of `a.b[c].d(e)`.
pub(crate) enum Link {
    Property(String, usize),
    Method(CallSite, Vec<Node>),
    /// With the offset at which the index starts.
    Index(Node, usize),
}

pub(crate) struct Switch {
    pub subject: Node,
    /// In the order in which they are tried: the exact values, then the ranges.
    pub cases: Vec<Case>,
    pub default: Option<Arm>,
}

/// The guard and the body of a case.
pub(crate) type Arm = Arc<(Node, Node)>;

pub(crate) struct Case {
    pub patterns: Vec<Pattern>,
    pub arm: Arm,
}

pub(crate) enum Pattern {
    Value(Dynamic),
    Range { start: i64, end: i64, inclusive: bool },
}

pub(crate) struct Loop {
    pub kind: LoopKind,
    pub body: Node,
}

pub(crate) enum LoopKind {
    Endless,
    While(Node),
    /// Goes round again while the condition has this value.
    Do(Node, bool),
    For {
        item: String,
        counter: Option<String>,
        over: Node,
    },
}
