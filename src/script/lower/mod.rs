//! Works out the types in a hook, reports its mistakes, and lowers it to the IR.
//!
//! One walk does all three, with helpers and closures inlined so that each call has its own types.
//! The walk never stops early. Past something that only the interpreter can run, values are
//! [`Ty::Unknown`] and the rest is still checked.

mod arrays;
mod borrowed;
mod builder;
mod calls;
mod chains;
mod closures;
mod constants;
mod control;
mod crossing;
mod dice;
mod findings;
mod flow;
mod helpers;
mod hooks;
mod host;
mod lints;
mod lists;
mod maps;
mod metering;
mod operators;
mod own;
pub(super) mod reach;
mod strings;
mod tags;
mod types;
mod value;
mod variables;
mod walks;

pub(super) use findings::Obstacle;
pub(super) use hooks::{Lowered, Shared};
pub(super) use own::{Definer, OwnCall};

use std::collections::HashMap;

use super::host::functions::Footprint;
use super::interpreter::Scripts;
use super::limits::{MAX_VARIABLES, Metering};
use super::linking::library::FunctionId;
use super::site::Site;
use super::syntax::tree::{Expr, Node};
use crate::diagnostic::Error;
pub(super) use builder::Builder;
use findings::Severity;
use flow::Widening;
use helpers::Outlined;
use reach::Reaching;
use types::Ty;
use value::Value;
use variables::{Frame, Mutability};

/// Room for the variables that the interpreter adds to a function.
const SPARE_VARIABLES: usize = 8;

struct Lowerer<'a> {
    scripts: &'a Scripts,
    shared: &'a mut Shared,
    code: Builder,
    /// The variables of every function being inlined, and values that are being worked on.
    locals: Vec<Value>,
    frame: Frame<'a>,
    /// The functions being inlined, outermost first.
    inlining: Vec<FunctionId>,
    /// The last call from a pack to one of the host's scripts, while that is being inlined.
    caller: Option<Site>,
    outlined: Vec<Outlined>,
    widenings: HashMap<Site, Vec<Widening>>,
    findings: Vec<(Severity, Error)>,
    /// On a path that a value's type may never lead to: the mistakes there, which are not certain.
    doubts: Option<Vec<Error>>,
    obstacles: Vec<Obstacle>,
    /// Whether the hook has used closures, maps, or arrays or text that can grow.
    uses_data: bool,
    /// Whether some value has one of several types, of which the script's author knows the right one.
    trusts_types: bool,
    /// Whether the code counts its work, as it must if the hook does that anywhere.
    counts_work: bool,
    /// How many places in the code so far take room in the heap.
    allocations: usize,
    footprint: Footprint,
    narration: Option<Metering>,
    reach: Reaching,
    nodes_left: i64,
}

impl<'a> Lowerer<'a> {
    fn new(scripts: &'a Scripts, shared: &'a mut Shared, function: FunctionId, nodes_left: i64) -> Self {
        Self {
            scripts,
            shared,
            code: Builder::new(),
            locals: Vec::new(),
            frame: Frame::new(function, 0, None),
            inlining: Vec::new(),
            caller: None,
            outlined: Vec::new(),
            widenings: HashMap::new(),
            findings: Vec::new(),
            doubts: None,
            obstacles: Vec::new(),
            uses_data: false,
            trusts_types: false,
            counts_work: false,
            allocations: 0,
            footprint: Footprint::NONE,
            narration: None,
            reach: Reaching::default(),
            nodes_left,
        }
    }

    /// Where what goes wrong at an offset is reported.
    fn site(&self, at: usize) -> Site {
        self.scripts.library.blamed(Site::new(self.frame.function.file, at), self.caller)
    }

    fn lower_all(&mut self, nodes: &'a [Node]) -> Vec<Value> {
        nodes.iter().map(|node| self.lower(node)).collect()
    }

    /// Lowers an expression whose value is used.
    fn operand(&mut self, node: &'a Node) -> Value {
        let value = self.lower(node);
        self.usable(value, node.at)
    }

    /// Counts a piece of the walk, and gives whether there has been too much.
    fn is_too_large(&mut self, at: usize) -> bool {
        // Each branch copies the variables.
        self.nodes_left -= 1 + self.locals.len() as i64 / 64;
        let is_over = self.nodes_left < 0 || self.frame.variables.len() + SPARE_VARIABLES > MAX_VARIABLES;
        if is_over {
            self.code.is_live = true;
            self.interpret(at, "a function this large", "use fewer nested loops, calls and variables");
        }
        is_over
    }

    fn lower(&mut self, node: &'a Node) -> Value {
        let at = node.at;
        if self.is_too_large(at) {
            return Value::UNKNOWN;
        }
        self.lint(node);
        match &node.kind {
            Expr::Literal(value) => self.literal(value, at),
            Expr::Template(parts) => self.template(parts, at),
            Expr::Array(items) => self.array(node, items),
            Expr::Map(entries) => self.map(node, entries),
            Expr::Closure(index) => self.closure(*index),
            Expr::Variable(name) => self.variable(name, at),
            Expr::Global(name) => self.non_local(name, at),
            Expr::This => self.this(at),
            Expr::Call(call, args) => self.call(call, args),
            Expr::Operator(operator, args) => self.operator(operator, args, at),
            Expr::Logic(goes_on, parts) => self.logic(*goes_on, parts),
            Expr::Coalesce(parts) => self.coalesce(parts),
            Expr::Chain(root, links) => self.chain(root, links, None),
            Expr::Block(statements) => {
                let depth = self.locals.len();
                let value = statements.iter().fold(Value::NOTHING, |_, statement| self.lower(statement));
                let value = self.outlive(value, depth, at);
                self.forget_after(depth);
                value
            }
            Expr::Let { name, is_const, value } => {
                let value = self.lower(value);
                self.declare(name, value, if *is_const { Mutability::Constant } else { Mutability::Free });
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
                let value = self.outlive(value, self.frame.loops.last().map_or(0, |inner| inner.depth), at);
                self.break_loop(value)
            }
            Expr::Continue => self.continue_loop(),
            Expr::Return(value) => {
                let value = value.as_ref().map_or(Value::NOTHING, |value| self.lower(value));
                let value = self.outlive(value, self.frame.base, at);
                let edge = self.leave(value);
                self.frame.returns.extend(edge);
                Value::UNKNOWN
            }
            Expr::Throw(value) => self.throw(value.as_deref(), at),
            Expr::Try { body, error, catch } => self.attempt(body, error.as_deref(), catch, at),
        }
    }

    /// Checks the parts of a `try`. Either may be skipped.
    fn attempt(&mut self, body: &'a Node, error: Option<&'a str>, catch: &'a Node, at: usize) -> Value {
        self.interpret(at, "`try`", "test with `if` for what would fail");
        let depth = self.locals.len();
        for (part, error) in [(body, None), (catch, error)] {
            error.into_iter().for_each(|name| self.declare(name, Value::UNKNOWN, Mutability::Free));
            let runs = self.code.opaque(Ty::Bool).reg();
            self.branch(runs, |this| this.lower(part), |_| Value::UNKNOWN);
        }
        self.forget_after(depth);
        Value::UNKNOWN
    }
}
