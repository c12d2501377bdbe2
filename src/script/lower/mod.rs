//! Works out the types in a hook, reports its mistakes, and lowers it to the IR.
//!
//! One walk does all three, with helpers inlined so that each call has its own types. The walk
//! never stops early. Past a mistake, or something that only the interpreter can run, values are
//! [`Ty::Unknown`] and the rest is still checked.

mod builder;
mod calls;
mod chains;
mod control;
mod dice;
mod flow;
mod helpers;
mod lints;
mod lists;
mod names;
mod operators;
mod strings;
mod value;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::api::{Footprint, MAX_ARGS, Type, Vocabulary};
use super::interpreter::{Interpreter, Scripts};
use super::ir::{self, BlockId, Exit};
use super::library::FunctionId;
use super::limits::MAX_VARIABLES;
use super::program::Entry;
use super::runtime::Site;
use super::syntax::{Expr, Node};
use crate::diagnostic::{Error, Problems};
use builder::Builder;
use flow::{Edge, LoopEdges};
use helpers::Outlined;
use value::{Ty, Value};

/// The syntax nodes that one hook may come to, with its helpers inlined and its loops retyped.
const MAX_NODES: i64 = 200_000;

/// The words of constant arrays.
#[derive(Default)]
pub(super) struct Pool {
    pub words: Vec<u64>,
    starts: HashMap<Vec<u64>, usize>,
}

impl Pool {
    fn add(&mut self, words: Vec<u64>) -> usize {
        *self.starts.entry(words).or_insert_with_key(|words| {
            self.words.extend(words);
            self.words.len() - words.len()
        })
    }
}

/// What all the hooks of a rule set build up together.
pub(super) struct Shared {
    pub vocabulary: Vocabulary,
    pub pool: Pool,
    /// The functions that have been checked.
    visited: HashSet<FunctionId>,
}

/// Why something cannot be compiled.
pub(super) struct Obstacle {
    pub site: Site,
    pub what: String,
    pub fix: &'static str,
}

impl Obstacle {
    const MISTAKE: &str = "a mistake";

    /// Whether it has been reported as an error already.
    pub fn is_mistake(&self) -> bool {
        self.what == Self::MISTAKE
    }
}

pub(super) struct Lowered {
    pub code: Result<ir::Unit, Obstacle>,
    pub footprint: Footprint,
    /// If the hook writes lines to the log: whether any of them could not have been compiled.
    pub narration: Option<bool>,
}

/// The state of the function whose body is being walked.
struct Frame<'a> {
    function: FunctionId,
    this: Option<Value>,
    names: Vec<&'a str>,
    locals: Vec<Value>,
    loops: Vec<LoopEdges>,
    returns: Vec<Edge>,
}

struct Lowerer<'a> {
    scripts: &'a Scripts,
    interpreter_names: &'a BTreeSet<String>,
    shared: &'a mut Shared,
    code: Builder,
    frame: Frame<'a>,
    /// The functions being inlined, outermost first.
    inlining: Vec<FunctionId>,
    outlined: Vec<Outlined>,
    /// Each with whether it is an error, and not only a warning.
    findings: Vec<(bool, Error)>,
    obstacle: Option<Obstacle>,
    /// Set on a path that the script may never take, where a mistake is not certain.
    is_speculative: bool,
    footprint: Footprint,
    narration: Option<bool>,
    nodes_left: i64,
}

impl Shared {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, pool: Pool::default(), visited: HashSet::new() }
    }

    pub fn lower(&mut self, interpreter: &Interpreter, entry: &Entry, problems: &mut Problems) -> Lowered {
        let mut lowerer = Lowerer::new(interpreter, self, entry.function);
        let words: Vec<_> = (0..MAX_ARGS).map(|_| lowerer.code.param(BlockId(0), Ty::Int).reg()).collect();
        let types = entry.this.map(Type::Handle).into_iter().chain(entry.hook.params.iter().map(|(_, param)| *param));
        let mut args: Vec<Value> = types.zip(words).map(|(ty, word)| lowerer.code.typed(ty.into(), &[word])).collect();
        let this = entry.this.map(|_| args.remove(0));
        let result = lowerer.inline(entry.function, this, args);
        lowerer.return_to_host(entry, result);
        lowerer.report(problems);
        let functions =
            [lowerer.code.function].into_iter().chain(lowerer.outlined.into_iter().map(|helper| helper.code));
        match lowerer.obstacle {
            Some(obstacle) => Lowered { code: Err(obstacle), footprint: Footprint::EVERYTHING, narration: None },
            None => Lowered {
                code: Ok(ir::Unit { functions: functions.collect() }),
                footprint: lowerer.footprint,
                narration: lowerer.narration,
            },
        }
    }

    /// Checks the constants, and the closures and functions that no hook calls, whose arguments
    /// are not known.
    pub fn check_the_rest(&mut self, interpreter: &Interpreter, problems: &mut Problems) {
        let library = &interpreter.scripts.library;
        for id in library.functions() {
            if !self.visited.contains(&id) {
                let mut lowerer = Lowerer::new(interpreter, self, id);
                lowerer.inline(id, Some(Value::UNKNOWN), vec![Value::UNKNOWN; library.definition(id).params.len()]);
                lowerer.report(problems);
            }
        }
        // The interpreter has reported any error in a constant, which leaves the warnings.
        for (file, contents) in library.files.iter().enumerate().filter(|(_, file)| !file.script.top_level.is_empty()) {
            let mut lowerer = Lowerer::new(interpreter, self, FunctionId { file, index: 0 });
            contents.script.top_level.iter().for_each(|declaration| drop(lowerer.lower(&declaration.value)));
            lowerer.findings.retain(|(is_error, _)| !is_error);
            lowerer.report(problems);
        }
    }
}

impl<'a> Frame<'a> {
    fn new(function: FunctionId, this: Option<Value>, names: Vec<&'a str>, locals: Vec<Value>) -> Self {
        Self { function, this, names, locals, loops: Vec::new(), returns: Vec::new() }
    }

    fn declare(&mut self, name: &'a str, value: Value) {
        self.names.push(name);
        self.locals.push(value);
    }

    fn forget_after(&mut self, depth: usize) {
        self.names.truncate(depth);
        self.locals.truncate(depth);
    }

    fn slot(&self, name: &str) -> Option<usize> {
        self.names.iter().rposition(|local| *local == name)
    }
}

impl<'a> Lowerer<'a> {
    fn new(interpreter: &'a Interpreter, shared: &'a mut Shared, function: FunctionId) -> Self {
        Self {
            scripts: &interpreter.scripts,
            interpreter_names: &interpreter.own_names,
            shared,
            code: Builder::new(),
            frame: Frame::new(function, None, Vec::new(), Vec::new()),
            inlining: Vec::new(),
            outlined: Vec::new(),
            findings: Vec::new(),
            obstacle: None,
            is_speculative: false,
            footprint: Footprint::NONE,
            narration: None,
            nodes_left: MAX_NODES,
        }
    }

    fn report(&mut self, problems: &mut Problems) {
        for (is_error, finding) in self.findings.drain(..) {
            if is_error { problems.error(finding) } else { problems.warn(finding) }
        }
    }

    fn site(&self, at: usize) -> Site {
        Site::new(self.frame.function.file, at)
    }

    fn finding(&self, at: usize, message: impl Into<String>, help: impl AsRef<str>) -> Error {
        self.scripts.library.span(self.site(at)).error(message).help(help)
    }

    /// Reports something that would fail, or silently go wrong, whenever it ran.
    fn mistake(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) -> Value {
        self.findings.push((true, self.finding(at, message, help)));
        self.after_mistake(at)
    }

    fn after_mistake(&mut self, at: usize) -> Value {
        self.interpret(at, Obstacle::MISTAKE, "correct it")
    }

    /// Reports a name that nothing defines, unless a file that did not parse may define it.
    fn undefined(&mut self, name: &str, at: usize, message: impl Into<String>, help: impl AsRef<str>) -> Value {
        if self.scripts.library.is_in_doubt(name) { self.after_mistake(at) } else { self.mistake(at, message, help) }
    }

    /// Reports a value of the wrong type, unless the script may have ruled that type out.
    fn type_mistake(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) -> Value {
        if self.is_speculative || self.inlining.iter().any(|&id| self.scripts.library.definition(id).inspects_types) {
            return self.interpret(
                at,
                "a value that may have the wrong type",
                "give it one type, with `to_int()` or `to_float()`",
            );
        }
        self.mistake(at, message, help)
    }

    fn warn(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) {
        self.findings.push((false, self.finding(at, message, help)));
    }

    /// Leaves the hook to the interpreter, on account of `what`.
    fn interpret(&mut self, at: usize, what: impl Into<String>, fix: &'static str) -> Value {
        if self.code.is_live && self.obstacle.is_none() {
            self.obstacle = Some(Obstacle { site: self.site(at), what: what.into(), fix });
        }
        Value::UNKNOWN
    }

    /// A value that is about to be used: of one type, or else unknown.
    fn usable(&mut self, value: Value, at: usize) -> Value {
        match value.ty {
            Ty::Unknown => self.interpret(at, "a value whose type is not known", "give it one type"),
            Ty::Unit | Ty::Mixed { may_be_nothing: false } => self.interpret(
                at,
                "a value whose type changes",
                "start the variable with a value of the type it will hold",
            ),
            Ty::Mixed { may_be_nothing: true } => self.interpret(
                at,
                "a value that may be nothing",
                "give each `if` an `else`, and each `switch` a `_ =>` case",
            ),
            _ => value,
        }
    }

    fn return_to_host(&mut self, entry: &Entry, result: Value) {
        let at = self.scripts.library.definition(entry.function).at;
        let (name, wanted) = (entry.hook.name, entry.hook.returns);
        let mut word = self.code.int(0);
        if wanted == Type::Nothing {
            self.lint_unused(&self.scripts.library.definition(entry.function).body);
        }
        if wanted != Type::Nothing && self.code.is_live {
            if result.ty.may_be_nothing() || result.ty == Ty::Unit {
                let message = format!("`{name}` can return nothing, but must return {}", wanted.describe());
                let help = "end every path with the value, not an assignment; give each `if` an `else`, and each `switch` a `_ =>` case";
                self.mistake(at, message, help);
                return;
            }
            let result = self.usable(result, at);
            if !result.ty.fits(wanted) {
                let message =
                    format!("`{name}` returns {}, but must return {}", result.ty.describe(), wanted.describe());
                self.mistake(at, message, "its value is that of its last expression, or of a `return`");
                return;
            }
            word = self.argument(&result, wanted, at, at).unwrap_or(word);
        }
        let words = self.code.words(&[word]);
        self.code.function.results = 1;
        self.code.exit(Exit::Return(words));
    }

    fn lower_all(&mut self, nodes: &'a [Node]) -> Vec<Value> {
        nodes.iter().map(|node| self.lower(node)).collect()
    }

    /// Lowers an expression whose value is used.
    fn operand(&mut self, node: &'a Node) -> Value {
        let value = self.lower(node);
        self.usable(value, node.at)
    }

    fn lower(&mut self, node: &'a Node) -> Value {
        let at = node.at;
        self.nodes_left -= 1;
        if self.nodes_left < 0 || self.frame.locals.len() + 8 > MAX_VARIABLES {
            self.code.is_live = true;
            return self.interpret(at, "a function this large", "use fewer nested loops, calls and variables");
        }
        self.lint(node);
        match &node.kind {
            Expr::Literal(value) => self.literal(value, at),
            Expr::Template(parts) => self.template(parts, at),
            Expr::Array(items) => self.array(node, items),
            Expr::Variable(name) => match self.frame.slot(name) {
                Some(slot) => self.frame.locals[slot].clone(),
                None => self.non_local(name, at),
            },
            Expr::Global(name) => self.non_local(name, at),
            Expr::This => self.frame.this.clone().unwrap_or_else(|| {
                let help = "it is the effect in an effect's hooks; to pass it on, call a helper as `this.helper()`";
                self.mistake(at, "there is no `this` here", help)
            }),
            Expr::Call(call, args) => self.call(call, args),
            Expr::Operator(operator, args) => self.operator(operator, args, at),
            Expr::Logic(goes_on, parts) => self.logic(*goes_on, parts),
            Expr::Chain(root, links) => self.chain(root, links),
            Expr::Block(statements) => {
                let depth = self.frame.locals.len();
                let value = statements.iter().fold(Value::NOTHING, |_, statement| self.lower(statement));
                self.frame.forget_after(depth);
                value
            }
            Expr::Let(name, value) => {
                let value = self.lower(value);
                self.frame.declare(name, value);
                Value::NOTHING
            }
            Expr::Assign { target, operator, value } => self.assign(target, *operator, value, at),
            Expr::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                self.branch(condition, |this| this.lower(then), |this| this.lower(otherwise))
            }
            Expr::Switch(switch) => self.switch(switch),
            Expr::Loop(repeat) => self.repeat(repeat, at),
            Expr::Break(value) => {
                let value = value.as_ref().map_or(Value::NOTHING, |value| self.lower(value));
                self.break_loop(value)
            }
            Expr::Continue => self.continue_loop(),
            Expr::Return(value) => {
                let value = value.as_ref().map_or(Value::NOTHING, |value| self.lower(value));
                let edge = self.leave(value);
                self.frame.returns.extend(edge);
                Value::UNKNOWN
            }
            Expr::Throw(value) => self.throw(value.as_deref(), at),
            Expr::Interpreted { what, binds, parts } => self.interpreted(what, binds, parts, at),
        }
    }

    /// Checks the parts of something that cannot be compiled. Any of them may be skipped.
    fn interpreted(&mut self, what: &str, binds: &'a [String], parts: &'a [Node], at: usize) -> Value {
        let fix = "write it with `for`, `if`, `switch` and helper functions";
        self.interpret(at, what, fix);
        let depth = self.frame.locals.len();
        for name in binds {
            match self.frame.slot(name) {
                Some(slot) => self.frame.locals[slot] = Value::UNKNOWN,
                // Either a constant that a closure captures, or the error that `catch` names.
                None if !parts.iter().any(|part| matches!(part.kind, Expr::Variable(_))) => {
                    self.frame.declare(name, Value::UNKNOWN)
                }
                None => {}
            }
        }
        for part in parts {
            let runs = self.code.opaque(Ty::Bool).reg();
            self.branch(runs, |this| this.lower(part), |_| Value::UNKNOWN);
        }
        self.frame.forget_after(depth);
        Value::UNKNOWN
    }
}
