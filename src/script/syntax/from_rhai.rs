//! Turns Rhai's tree into ours.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, Dynamic, FnCallExpr, FnPtr, Module, Position, RangeCase, Stmt, StmtBlock};

use super::parse::offset;
use super::tokens::{FUNCTION_MARK, Tokens};
use super::tree::{
    Access, CallSite, Case, Closure, Declaration, Definition, Expr, GlobalSite, Link, Loop, LoopKind, LoopSite,
    MethodChain, Node, Pattern, Script, Setting, Style, Switch,
};
use crate::diagnostic::{Problems, Result, Source};
use crate::script::limits::MAX_PARAMS;

pub(crate) fn read(source: &Arc<Source>, ast: &AST, tokens: Tokens) -> Result<Script> {
    let mut reader = Reader {
        script: Script { literals: tokens.literals(), ..Script::empty(Arc::clone(source)) },
        problems: Problems::default(),
        tokens,
        closure_names: Vec::new(),
        chains: Vec::new(),
        top_level_locals: HashSet::new(),
        inspects_types: false,
        uses_this: false,
        in_function: false,
        in_closure: false,
    };
    reader.read(ast);
    reader.link_closures();
    reader.problems.check().map(|()| reader.script)
}

struct Reader {
    script: Script,
    problems: Problems,
    tokens: Tokens,
    /// What Rhai calls each of the script's closures.
    closure_names: Vec<String>,
    /// Those of the function that is being read.
    chains: Vec<(usize, MethodChain)>,
    /// The variables of blocks that work out a constant.
    top_level_locals: HashSet<String>,
    inspects_types: bool,
    uses_this: bool,
    in_function: bool,
    in_closure: bool,
}

impl Reader {
    fn at(&self, position: Position) -> usize {
        offset(&self.script.source, position)
    }

    fn refuse(&mut self, at: usize, message: &str, help: &str) -> Expr {
        self.problems.error(self.script.source.token_at(at).error(message).help(help));
        Expr::Block(Vec::new())
    }

    fn read(&mut self, ast: &AST) {
        for statement in ast.statements() {
            match statement {
                Stmt::Var(declared, flags, _) => {
                    let (name, at) = (declared.0.name.to_string(), self.at(declared.0.pos));
                    let value = self.expr(&declared.1);
                    self.script.top_level.push(Declaration {
                        name,
                        at,
                        is_const: flags.contains(ASTFlags::CONSTANT),
                        value,
                    });
                }
                Stmt::Noop(_) => {}
                _ => drop(self.refuse(
                    self.at(statement.position()),
                    "this is outside any function, so it would never run",
                    "move it into a function, or make it a `const`",
                )),
            }
        }
        self.note_captured_chains(0, &[]);
        self.in_function = true;
        for function in ast.iter_fn_def() {
            // A function's body is not exported, but a walk over that function alone reaches it.
            let mut alone = Module::new();
            alone.set_script_fn(Arc::clone(function));
            let mut statements = Vec::new();
            let (name, is_closure) = (function.name.replace(FUNCTION_MARK, ""), function.name.contains('$'));
            (self.inspects_types, self.uses_this, self.in_closure) = (false, false, is_closure);
            let (first_loop, first_closure) = (self.script.loops.len(), self.script.closures.len());
            AST::new_from_module(alone).walk(&mut |path| {
                if let [ASTNode::Stmt(statement)] = path {
                    statements.push(self.statement(statement));
                }
                true
            });
            let start = self.at(function.body.start_position());
            self.note_captured_chains(first_closure, if is_closure { &function.params } else { &[] });
            for repeat in &mut self.script.loops[first_loop..] {
                repeat.with_this = self.uses_this.then(|| name.clone());
            }
            let at = if is_closure { start } else { self.tokens.function_name_before(start).unwrap_or(start) };
            if function.this_type.is_some() {
                self.refuse(at, "a function cannot be tied to a type", "write `fn name(…)`: it can still use `this`");
            }
            if !is_closure && function.params.len() > MAX_PARAMS {
                self.refuse(at, &format!("a function may have at most {MAX_PARAMS} parameters"), "split it up");
            }
            self.script.functions.push(Definition {
                name,
                at,
                params: function.params.iter().map(ToString::to_string).collect(),
                body: Node { at: start, kind: Expr::Block(statements) },
                is_closure,
                captures: 0,
                uses_this: self.uses_this,
                inspects_types: self.inspects_types,
            });
        }
        self.script.functions.sort_by_key(|function| function.at);
    }

    fn link_closures(&mut self) {
        let Script { functions, closures, .. } = &mut self.script;
        let places: HashMap<String, usize> =
            functions.iter().enumerate().map(|(place, function)| (function.name.clone(), place)).collect();
        for (closure, name) in closures.iter_mut().zip(&self.closure_names) {
            closure.function = places[name];
            functions[closure.function].captures = closure.captures.len();
        }
    }

    /// `captures` are the variables that Rhai hands it as it is made.
    fn closure(&mut self, pointer: &Dynamic, at: usize, captures: &[rhai::Expr]) -> Expr {
        let capture = |variable: &rhai::Expr| match variable {
            rhai::Expr::Variable(parts, _, position) => Some((parts.1.to_string(), self.at(*position))),
            _ => None,
        };
        let captures: Vec<(String, usize)> = captures.iter().filter_map(capture).collect();
        self.script.captured.extend(captures.iter().map(|(name, _)| name.clone()));
        self.closure_names.extend(pointer.read_lock::<FnPtr>().map(|pointer| pointer.fn_name().to_owned()));
        let is_top_level = !self.in_function && captures.iter().all(|(name, _)| !self.top_level_locals.contains(name));
        self.script.closures.push(Closure { at, function: 0, is_top_level, captures });
        Expr::Closure(self.script.closures.len() - 1)
    }

    /// Notes a key or a property that may be given a function, which can then be called as a method.
    fn note_member(&mut self, name: &str, value: &Node) {
        let is_sure = match &value.kind {
            Expr::Closure(_) => true,
            Expr::Call(call, _) => call.name == "Fn",
            Expr::Literal(_) | Expr::Template(_) | Expr::Array(_) | Expr::Map(_) | Expr::Operator(..) => return,
            _ => false,
        };
        self.script.members.insert((name.to_owned(), is_sure));
    }

    /// Ends a function, or the top level. `shared` are variables that it may have from another.
    fn note_captured_chains(&mut self, first_closure: usize, shared: &[rhai::ImmutableString]) {
        let captures = self.script.closures[first_closure..].iter().flat_map(|closure| &closure.captures);
        let captured: HashSet<&str> =
            captures.map(|(name, _)| name.as_str()).chain(shared.iter().map(|name| name.as_str())).collect();
        for (at, chain) in self.chains.drain(..) {
            self.script
                .chains
                .insert(at, MethodChain { is_captured: captured.contains(chain.variable.as_str()), ..chain });
        }
    }

    fn block(&mut self, block: &StmtBlock) -> Node {
        // Rhai wraps a closure with captures in a block.
        if let [Stmt::Share(_), closure] = block.statements() {
            return self.statement(closure);
        }
        let statements = block.iter().map(|statement| self.statement(statement)).collect();
        Node { at: self.at(block.position()), kind: Expr::Block(statements) }
    }

    fn boxed(&mut self, expr: &rhai::Expr) -> Box<Node> {
        Box::new(self.expr(expr))
    }

    fn exprs<'a>(&mut self, exprs: impl IntoIterator<Item = &'a rhai::Expr>) -> Vec<Node> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn repeat(&mut self, at: usize, kind: LoopKind, body: &StmtBlock) -> Expr {
        let body = self.block(body);
        self.script.loops.push(LoopSite { at, brace: body.at, with_this: None });
        Expr::Loop(Box::new(Loop { kind, body }))
    }

    fn statement(&mut self, statement: &Stmt) -> Node {
        let at = self.at(statement.position());
        let kind = match statement {
            Stmt::Noop(_) | Stmt::Share(_) => Expr::Block(Vec::new()),
            Stmt::Expr(expr) if let rhai::Expr::FnCall(call, position) = &**expr => {
                let at = self.at(*position);
                return Node { at, kind: self.call(call, at, true) };
            }
            Stmt::Expr(expr) => return self.expr(expr),
            Stmt::Block(block) => return self.block(block),
            Stmt::FnCall(call, _) => self.call(call, at, true),
            Stmt::Var(declared, flags, _) => Expr::Let {
                name: declared.0.name.to_string(),
                is_const: flags.contains(ASTFlags::CONSTANT),
                value: self.boxed(&declared.1),
            },
            Stmt::Assignment(assignment) => {
                let operator = assignment.0.get_op_assignment_info().map(|info| info.5);
                self.script.uses_power |= operator == Some("**");
                let (target, value) = (self.boxed(&assignment.1.lhs), self.boxed(&assignment.1.rhs));
                if let (Expr::Chain(_, links), None) = (&target.kind, operator)
                    && let Some(name) = links.last().and_then(Link::written_key)
                {
                    self.note_member(&name, &value);
                    self.script.assigned.insert(name);
                }
                Expr::Assign { target, operator, value }
            }
            Stmt::If(flow, _) => Expr::If {
                condition: self.boxed(&flow.expr),
                then: Box::new(self.block(&flow.body)),
                otherwise: Box::new(self.block(&flow.branch)),
            },
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1),
            Stmt::While(flow, _) => {
                let endless = matches!(flow.expr, rhai::Expr::Unit(_) | rhai::Expr::BoolConstant(true, _));
                let kind = if endless { LoopKind::Endless } else { LoopKind::While(self.expr(&flow.expr)) };
                self.repeat(at, kind, &flow.body)
            }
            Stmt::Do(flow, flags, _) => {
                let kind = LoopKind::Do(self.expr(&flow.expr), !flags.contains(ASTFlags::NEGATED));
                self.repeat(at, kind, &flow.body)
            }
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                let counter = counter.as_ref().map(|counter| counter.name.to_string());
                self.top_level_locals
                    .extend(counter.iter().cloned().chain([item.name.to_string()]).filter(|_| !self.in_function));
                let (over, over_at) = (self.expr(&flow.expr), self.at(flow.expr.start_position()));
                let kind = LoopKind::For { item: item.name.to_string(), counter, over, over_at };
                self.repeat(at, kind, &flow.body)
            }
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                Expr::Break(value.as_deref().map(|value| self.boxed(value)))
            }
            Stmt::BreakLoop(..) => Expr::Continue,
            Stmt::Return(value, flags, _) => {
                let value = value.as_deref().map(|value| self.boxed(value));
                if flags.contains(ASTFlags::BREAK) { Expr::Throw(value) } else { Expr::Return(value) }
            }
            Stmt::TryCatch(flow, _) => {
                self.script.uses_maps = true;
                let error = match &flow.expr {
                    rhai::Expr::Variable(variable, ..) => Some(variable.1.to_string()),
                    _ => None,
                };
                self.script.catches.extend(error.clone().zip(Some(self.at(flow.branch.position()))));
                Expr::Try { body: Box::new(self.block(&flow.body)), error, catch: Box::new(self.block(&flow.branch)) }
            }
            _ => self.refuse(at, "this statement is not available to rules", "remove it"),
        };
        if let (Expr::Let { name, .. }, false) = (&kind, self.in_function) {
            self.top_level_locals.insert(name.clone());
        }
        let set = match &kind {
            Expr::Let { name, .. } => Some((format!("let {name}"), name)),
            Expr::Assign { target, .. } if let Expr::Variable(name) = &target.kind => Some((name.clone(), name)),
            _ => None,
        };
        if let Some(((label, name), end)) =
            set.filter(|_| self.in_function).and_then(|set| Some((set, self.tokens.end_of_statement(at)?)))
        {
            self.script.settings.push(Setting { label, name: name.clone(), at, end });
        }
        Node { at, kind }
    }

    fn switch(&mut self, subject: &rhai::Expr, arms: &rhai::SwitchCasesCollection) -> Expr {
        let mut values: Vec<Vec<Dynamic>> = vec![Vec::new(); arms.expressions.len()];
        for case in arms.cases.values() {
            case.blocks.iter().for_each(|&arm| values[arm].push(case.value.clone()));
        }
        let is_range =
            |value: &Dynamic| value.is::<std::ops::Range<i64>>() || value.is::<std::ops::RangeInclusive<i64>>();
        let mut tried = Vec::new();
        for (arm, mut values) in values.into_iter().enumerate() {
            values.retain(|value| !is_range(value));
            values.sort_by_key(Dynamic::to_string);
            // An arm with no pattern left is an empty range: it never runs, but is still checked.
            if arms.def_case != Some(arm)
                && (!values.is_empty() || arms.ranges.iter().all(|range| range.index() != arm))
            {
                tried.push((arm, values.into_iter().map(Pattern::Value).collect()));
            }
        }
        tried.extend(arms.ranges.iter().map(|range| {
            let pattern = match range {
                RangeCase::ExclusiveInt(range, _) => {
                    Pattern::Range { start: range.start, end: range.end, inclusive: false }
                }
                RangeCase::InclusiveInt(range, _) => {
                    Pattern::Range { start: *range.start(), end: *range.end(), inclusive: true }
                }
            };
            (range.index(), vec![pattern])
        }));
        let subject = self.expr(subject);
        // An arm with several ranges is tried once for each, and they share its one tree.
        let bodies: Vec<_> =
            arms.expressions.iter().map(|arm| Arc::new((self.expr(&arm.lhs), self.expr(&arm.rhs)))).collect();
        let cases = tried.into_iter().map(|(arm, patterns)| Case { patterns, arm: Arc::clone(&bodies[arm]) }).collect();
        let default = arms.def_case.map(|arm| Arc::clone(&bodies[arm]));
        Expr::Switch(Box::new(Switch { subject, cases, default }))
    }

    fn expr(&mut self, expr: &rhai::Expr) -> Node {
        use rhai::Expr as Rhai;
        let at = self.at(expr.position());
        let kind = match expr {
            Rhai::DynamicConstant(value, _) if value.is_fnptr() => self.closure(value, at, &[]),
            Rhai::DynamicConstant(value, _) => Expr::Literal((**value).clone()),
            Rhai::BoolConstant(value, _) => Expr::Literal((*value).into()),
            Rhai::IntegerConstant(value, _) => Expr::Literal((*value).into()),
            Rhai::FloatConstant(value, _) => Expr::Literal((**value).into()),
            Rhai::CharConstant(value, _) => Expr::Literal((*value).into()),
            Rhai::StringConstant(value, _) => Expr::Literal(value.clone().into()),
            Rhai::Unit(_) => Expr::Literal(Dynamic::UNIT),
            Rhai::InterpolatedString(parts, _) => Expr::Template(self.exprs(parts.iter())),
            Rhai::Array(items, _) => Expr::Array(self.exprs(items.iter())),
            Rhai::Map(map, _) => {
                self.script.uses_maps |= self.in_function;
                let entries: Vec<(String, Node)> =
                    map.0.iter().map(|(key, value)| (key.name.to_string(), self.expr(value))).collect();
                for (key, value) in &entries {
                    self.script.keys.insert(key.clone());
                    self.note_member(key, value);
                }
                Expr::Map(entries)
            }
            Rhai::Variable(variable, ..) => match &variable.2.path[..] {
                [] => Expr::Variable(variable.1.to_string()),
                [first] if first.name == "global" => {
                    let start = self.at(first.pos);
                    let name = self.name_after(start, &variable.1);
                    let (name, is_in_closure) = (name..name + variable.1.len(), self.in_closure);
                    self.script.globals.push(GlobalSite { start, name, is_in_closure });
                    Expr::Global(variable.1.to_string())
                }
                _ => self.refuse(at, "there are no modules here", "write the constant's name alone"),
            },
            Rhai::ThisPtr(_) => {
                self.uses_this = true;
                Expr::This
            }
            Rhai::Stmt(block) => return self.block(block),
            Rhai::FnCall(call, _) => self.call(call, at, false),
            Rhai::And(parts, _) => Expr::Logic(true, self.exprs(parts.iter())),
            Rhai::Or(parts, _) => Expr::Logic(false, self.exprs(parts.iter())),
            Rhai::Coalesce(parts, _) => Expr::Coalesce(self.exprs(parts.iter())),
            Rhai::Dot(chain, ..) | Rhai::Index(chain, ..) => {
                let root = self.boxed(&chain.lhs);
                let mut links = Vec::new();
                self.links(expr, &chain.rhs, &mut links);
                self.note_chain(&root, &links);
                return Node { at: root.at, kind: Expr::Chain(root, links) };
            }
            _ => self.refuse(at, "this expression is not available to rules", "remove it"),
        };
        Node { at, kind }
    }

    fn note_chain(&mut self, root: &Node, links: &[Link]) {
        let method = |link: &Link| if let Access::Method(call, _) = &link.access { Some(call.clone()) } else { None };
        let methods: Vec<CallSite> = links.iter().filter_map(method).collect();
        if let (Expr::Variable(variable), false) = (&root.kind, methods.is_empty()) {
            let end = self.tokens.end_of_chain(root.at, links.len());
            self.chains.push((root.at, MethodChain { variable: variable.clone(), is_captured: false, methods, end }));
        }
    }

    /// The offset of the name in `prefix::name`, given that of the prefix.
    fn name_after(&self, prefix: usize, name: &str) -> usize {
        let text = &self.script.source.text;
        let after = text[prefix..].find("::").map_or(prefix, |found| prefix + found);
        text[after..].find(name).map_or(after, |found| after + found)
    }

    /// Rhai nests a chain to the right: each `parent` holds one link, and `rest` the others.
    fn links(&mut self, parent: &rhai::Expr, rest: &rhai::Expr, links: &mut Vec<Link>) {
        use rhai::Expr as Rhai;
        let has = |flag| matches!(parent, Rhai::Dot(_, flags, _) | Rhai::Index(_, flags, _) if flags.contains(flag));
        let (link, next) = match rest {
            Rhai::Dot(chain, ..) | Rhai::Index(chain, ..) if !has(ASTFlags::BREAK) => (&chain.lhs, Some(&chain.rhs)),
            _ => (rest, None),
        };
        let at = self.at(link.position());
        let (access, at) = match (parent, link) {
            (Rhai::Dot(..), Rhai::Property(property, _)) => (Access::Property(property.2.to_string()), at),
            (Rhai::Dot(..), Rhai::MethodCall(call, _)) => {
                (Access::Method(self.site(call, at, Style::Method, false), self.exprs(&call.args)), at)
            }
            _ => (Access::Index(self.expr(link)), self.at(link.start_position())),
        };
        links.push(Link { access, at, operator_at: self.at(parent.position()), is_optional: has(ASTFlags::NEGATED) });
        if let Some(next) = next {
            self.links(rest, next, links);
        }
    }

    fn site(&mut self, call: &FnCallExpr, at: usize, style: Style, is_statement: bool) -> CallSite {
        self.inspects_types |= call.name == "type_of";
        let site = CallSite { name: call.name.to_string(), at, arity: call.args.len(), style, is_statement };
        self.script.calls.push(site.clone());
        site
    }

    fn call(&mut self, call: &FnCallExpr, at: usize, is_statement: bool) -> Expr {
        let written = self.script.source.text[at..].starts_with(call.name.as_str());
        if let ("curry", false, [rhai::Expr::DynamicConstant(pointer, _), captures @ ..]) =
            (call.name.as_str(), written, &call.args[..])
        {
            return self.closure(pointer, at, captures);
        }
        let args = self.exprs(&call.args);
        match &call.namespace.path[..] {
            _ if call.capture_parent_scope => {
                self.refuse(at, "`name!(…)` is not available to rules", "pass the values as arguments")
            }
            [first] if first.name == "previous" => {
                let start = self.at(first.pos);
                Expr::Call(
                    self.site(call, self.name_after(start, &call.name), Style::Previous(start), is_statement),
                    args,
                )
            }
            [first, ..] => self.refuse(self.at(first.pos), "there are no modules here", "did you mean `previous::`?"),
            [] if call.name == "contains" && !written => Expr::Operator("in".into(), args),
            [] if call.is_operator_call() => {
                self.script.uses_power |= call.name == "**";
                Expr::Operator(call.name.to_string(), args)
            }
            [] => Expr::Call(self.site(call, at, Style::Function, is_statement), args),
        }
    }
}
