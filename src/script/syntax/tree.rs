//! The syntax tree that the checks and the compiler read: Rhai's, without its internals.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use rhai::Dynamic;

use crate::diagnostic::Source;

/// One parsed file.
pub(crate) struct Script {
    pub source: Arc<Source>,
    pub functions: Vec<Definition>,
    /// The `const` and `let` statements outside any function, in order.
    pub top_level: Vec<Declaration>,
    /// Every call by name, wherever it is.
    pub calls: Vec<CallSite>,
    pub loops: Vec<LoopSite>,
    pub closures: Vec<Closure>,
    /// For each `catch` that names its error: the name, and the offset of the opening brace.
    pub catches: Vec<(String, usize)>,
    /// The name of every variable that a closure captures.
    pub captured: HashSet<String>,
    /// The chains that start with a variable and call a method, by the variable's offset.
    pub chains: BTreeMap<usize, MethodChain>,
    pub settings: Vec<Setting>,
    pub globals: Vec<GlobalSite>,
    /// If the file did not parse, its text. The script then has nothing in it.
    pub unparsed: Option<Arc<Source>>,
    pub uses_power: bool,
    /// Whether its functions make maps, whose properties can have any name.
    pub uses_maps: bool,
    /// The keys that its maps are written with.
    pub keys: HashSet<String>,
    /// Every string and character that it is written with, in order.
    pub literals: Vec<String>,
    /// The properties that it assigns to.
    pub assigned: HashSet<String>,
    /// Those of either that may be given a function, each with whether one surely is.
    pub members: HashSet<(String, bool)>,
}

impl Script {
    pub fn empty(source: Arc<Source>) -> Self {
        Self {
            source,
            functions: Vec::new(),
            top_level: Vec::new(),
            calls: Vec::new(),
            loops: Vec::new(),
            closures: Vec::new(),
            catches: Vec::new(),
            captured: HashSet::new(),
            chains: BTreeMap::new(),
            settings: Vec::new(),
            globals: Vec::new(),
            unparsed: None,
            uses_power: false,
            uses_maps: false,
            keys: HashSet::new(),
            literals: Vec::new(),
            assigned: HashSet::new(),
            members: HashSet::new(),
        }
    }
}

pub(crate) struct LoopSite {
    pub at: usize,
    /// The offset of its body's opening brace.
    pub brace: usize,
    /// The name of the function that it is in, if that uses `this`.
    pub with_this: Option<String>,
}

/// A `global::NAME`.
pub(crate) struct GlobalSite {
    pub start: usize,
    pub name: Range<usize>,
    pub is_in_closure: bool,
}

/// Where a closure is written.
pub(crate) struct Closure {
    /// The offset of its first `|`.
    pub at: usize,
    /// Its place among the file's functions.
    pub function: usize,
    /// Whether it is outside any function, and so captures only constants.
    pub is_top_level: bool,
    /// Each with the offset of its first use. They are the function's first parameters.
    pub captures: Vec<(String, usize)>,
}

pub(crate) struct MethodChain {
    pub variable: String,
    /// Whether a closure may share that variable.
    pub is_captured: bool,
    pub methods: Vec<CallSite>,
    /// The offset of the token after it, unless brackets of its own break it up.
    pub end: Option<usize>,
}

pub(crate) struct Definition {
    pub name: String,
    /// The offset of the name, or of a closure's body.
    pub at: usize,
    pub params: Vec<String>,
    pub body: Node,
    pub is_closure: bool,
    /// How many of the parameters are what a closure captures.
    pub captures: usize,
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
    Map(Vec<(String, Node)>),
    /// By its place among the file's.
    Closure(usize),
    Variable(String),
    /// `global::NAME`.
    Global(String),
    This,
    Call(CallSite, Vec<Node>),
    Operator(String, Vec<Node>),
    /// `a && b && …` when `true`, and `a || b || …` when `false`: the value that goes on.
    Logic(bool, Vec<Node>),
    /// `a ?? b ?? …`.
    Coalesce(Vec<Node>),
    Chain(Box<Node>, Vec<Link>),
    Block(Vec<Node>),
    Let {
        name: String,
        is_const: bool,
        value: Box<Node>,
    },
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
    Try {
        body: Box<Node>,
        error: Option<String>,
        catch: Box<Node>,
    },
}

/// One step of `a.b[c].d(e)`.
pub(crate) struct Link {
    pub access: Access,
    /// The offset of the name, or at which the index starts.
    pub at: usize,
    /// The offset that Rhai gives the dot or the bracket.
    pub operator_at: usize,
    /// Whether it is `?.` or `?[`.
    pub is_optional: bool,
}

impl Link {
    /// The `key` of `.key` or of `["key"]`.
    pub fn written_key(&self) -> Option<String> {
        match &self.access {
            Access::Property(name) => Some(name.clone()),
            Access::Index(Node { kind: Expr::Literal(key), .. }) => key.clone().into_string().ok(),
            _ => None,
        }
    }
}

pub(crate) enum Access {
    Property(String),
    Method(CallSite, Vec<Node>),
    Index(Node),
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
        /// The offset at which that starts.
        over_at: usize,
    },
}
