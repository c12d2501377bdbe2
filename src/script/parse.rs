//! Parses a file with Rhai, and turns Rhai's tree into ours.

use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, Dynamic, FnCallExpr, Module, Position, RangeCase, Stmt, StmtBlock};

use super::interpreter::sandbox;
use super::limits::{MAX_LINE_BYTES, MAX_LINES, MAX_PARAMS};
use super::syntax::{
    CallSite, Case, Declaration, Definition, Expr, Link, Loop, LoopKind, Node, Pattern, Script, Setting, Style, Switch,
};
use super::tokens::{self, Tokens};
use crate::diagnostic::{Error, Problems, Result};
use crate::source::Source;
use crate::text::{count, typographic_hint};

/// A file that does not parse is reported, and gives an empty script, so that the rest is checked.
pub(crate) fn parse(source: &Arc<Source>, problems: &mut Problems) -> Script {
    let script = |source: Arc<Source>, unparsed| Script {
        source,
        functions: Vec::new(),
        top_level: Vec::new(),
        calls: Vec::new(),
        loops: Vec::new(),
        settings: Vec::new(),
        globals: Vec::new(),
        unparsed,
        uses_power: false,
        uses_maps: false,
        constant_keys: Vec::new(),
    };
    let read = || {
        check_size(source)?;
        let (ast, tokens) = tokens::compile(source).map_err(|error| syntax_error(source, &error))?;
        let (script, problems) = (script(Arc::clone(source), None), Problems::default());
        let mut reader =
            Reader { script, problems, tokens, inspects_types: false, uses_this: false, in_function: false };
        reader.read(&ast);
        reader.problems.check().map(|()| reader.script)
    };
    problems
        .keep(super::with_stack(read))
        .unwrap_or_else(|| script(Source::new(source.name.clone(), ""), Some(Arc::clone(source))))
}

/// Whether scripts can write `x.name`.
pub(crate) fn is_property_name(name: &str) -> bool {
    rhai::is_valid_identifier(name) && sandbox::parser().compile_expression(format!("x.{name}")).is_ok()
}

fn check_size(source: &Arc<Source>) -> Result<()> {
    for (index, line) in source.text.lines().enumerate() {
        let too_long = if index >= MAX_LINES {
            format!("a script may have at most {} lines", count(MAX_LINES as u64))
        } else if line.len() > MAX_LINE_BYTES {
            format!("a line may have at most {} characters", count(MAX_LINE_BYTES as u64))
        } else {
            continue;
        };
        return Err(source.token_at(source.offset(index + 1, 1)).error(too_long).help("split it up"));
    }
    Ok(())
}

pub(super) fn offset(source: &Source, position: Position) -> usize {
    source.offset(position.line().unwrap_or(1), position.position().unwrap_or(1))
}

fn syntax_error(source: &Arc<Source>, error: &rhai::ParseError) -> Error {
    let last = source.text.trim_end().len().saturating_sub(1);
    let span = source.token_at(offset(source, error.position()).min(last));
    let help = match error.err_type() {
        _ if let Some(hint) = typographic_hint(span.whole_line().text()) => hint,
        _ if sandbox::BANNED_WORDS.contains(&span.text()) => {
            let error = span.error(format!("`{}` is not available to rules", span.text()));
            if ["print", "debug"].contains(&span.text()) {
                return error.help("`say(…);` adds a line to the log");
            }
            return error
                .help("a pack's scripts see each other's functions, the battle and the dice, and nothing else");
        }
        _ if let Some(hint) = super::habits::syntax_hint(span.whole_line().text()) => hint,
        rhai::ParseErrorType::MissingToken(token, _) if token == ";" => "look at the end of the line before, too",
        rhai::ParseErrorType::FnDuplicatedDefinition(..) => "it is defined twice: remove or rename one",
        rhai::ParseErrorType::Reserved(_) => "Rhai keeps this word for itself: choose another",
        rhai::ParseErrorType::ExprTooDeep => "break it up with `let` or a helper function",
        _ => "this is not valid Rhai: look for a missing bracket, quote, comma or semicolon",
    };
    span.error(error.err_type().to_string()).help(help)
}

struct Reader {
    script: Script,
    problems: Problems,
    tokens: Tokens,
    inspects_types: bool,
    uses_this: bool,
    in_function: bool,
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
        self.in_function = true;
        for function in ast.iter_fn_def() {
            // A function's body is not exported, but a walk over that function alone reaches it.
            let mut alone = Module::new();
            alone.set_script_fn(Arc::clone(function));
            let mut statements = Vec::new();
            (self.inspects_types, self.uses_this) = (false, false);
            AST::new_from_module(alone).walk(&mut |path| {
                if let [ASTNode::Stmt(statement)] = path {
                    statements.push(self.statement(statement));
                }
                true
            });
            let start = self.at(function.body.start_position());
            let is_closure = function.name.contains('$');
            let named_at = self.tokens.function_name_before(start);
            let at = named_at.filter(|_| !is_closure).unwrap_or(start);
            if function.this_type.is_some() {
                self.refuse(at, "a function cannot be tied to a type", "write `fn name(…)`: it can still use `this`");
            }
            if !is_closure && function.params.len() > MAX_PARAMS {
                self.refuse(at, &format!("a function may have at most {MAX_PARAMS} parameters"), "split it up");
            }
            self.script.functions.push(Definition {
                name: function.name.to_string(),
                at,
                params: function.params.iter().map(ToString::to_string).collect(),
                body: Node { at: start, kind: Expr::Block(statements) },
                is_closure,
                uses_this: self.uses_this,
                inspects_types: self.inspects_types,
            });
        }
        self.script.functions.sort_by_key(|function| function.at);
    }

    fn block(&mut self, block: &StmtBlock) -> Node {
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
        self.script.loops.push((at, body.at));
        Expr::Loop(Box::new(Loop { kind, body }))
    }

    fn statement(&mut self, statement: &Stmt) -> Node {
        let at = self.at(statement.position());
        let kind = match statement {
            Stmt::Noop(_) => Expr::Block(Vec::new()),
            Stmt::Expr(expr) if let rhai::Expr::FnCall(call, position) = &**expr => {
                let at = self.at(*position);
                return Node { at, kind: self.call(call, at, true) };
            }
            Stmt::Expr(expr) => return self.expr(expr),
            Stmt::Block(block) => return self.block(block),
            Stmt::FnCall(call, _) => self.call(call, at, true),
            Stmt::Var(declared, ..) => Expr::Let(declared.0.name.to_string(), self.boxed(&declared.1)),
            Stmt::Assignment(assignment) => {
                let operator = assignment.0.get_op_assignment_info().map(|info| info.5);
                self.script.uses_power |= operator == Some("**");
                Expr::Assign { target: self.boxed(&assignment.1.lhs), operator, value: self.boxed(&assignment.1.rhs) }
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
                let kind = LoopKind::For { item: item.name.to_string(), counter, over: self.expr(&flow.expr) };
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
                let binds = match &flow.expr {
                    rhai::Expr::Variable(variable, ..) => vec![variable.1.to_string()],
                    _ => Vec::new(),
                };
                Expr::Interpreted {
                    what: "`try`",
                    binds,
                    parts: vec![self.block(&flow.body), self.block(&flow.branch)],
                }
            }
            Stmt::Share(captured) => {
                let parts = captured
                    .iter()
                    .map(|(name, _)| Node { at: self.at(name.pos), kind: Expr::Variable(name.name.to_string()) });
                let binds = captured.iter().map(|(name, _)| name.name.to_string()).collect();
                Expr::Interpreted { what: "a closure", binds, parts: parts.collect() }
            }
            _ => self.refuse(at, "this statement is not available to rules", "remove it"),
        };
        let set = match &kind {
            Expr::Let(name, _) => Some((format!("let {name}"), name)),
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
            Rhai::DynamicConstant(value, _) if value.is_fnptr() => {
                Expr::Interpreted { what: "a closure", binds: Vec::new(), parts: Vec::new() }
            }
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
                self.script.constant_keys.extend(map.0.iter().map(|(key, _)| key.name.to_string()));
                Expr::Interpreted {
                    what: "a map",
                    binds: Vec::new(),
                    parts: self.exprs(map.0.iter().map(|(_, value)| value)),
                }
            }
            Rhai::Variable(variable, ..) => match &variable.2.path[..] {
                [] => Expr::Variable(variable.1.to_string()),
                [first] if first.name == "global" => {
                    let start = self.at(first.pos);
                    self.script.globals.push((start, self.name_after(start, &variable.1)));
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
            Rhai::Coalesce(parts, _) => {
                Expr::Interpreted { what: "`??`", binds: Vec::new(), parts: self.exprs(parts.iter()) }
            }
            Rhai::Dot(chain, ..) | Rhai::Index(chain, ..) => {
                let root = self.boxed(&chain.lhs);
                let mut links = Vec::new();
                self.links(expr, &chain.rhs, &mut links);
                return Node { at: root.at, kind: Expr::Chain(root, links) };
            }
            _ => self.refuse(at, "this expression is not available to rules", "remove it"),
        };
        Node { at, kind }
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
        let ends_here =
            matches!(parent, Rhai::Dot(_, flags, _) | Rhai::Index(_, flags, _) if flags.contains(ASTFlags::BREAK));
        let (link, next) = match rest {
            Rhai::Dot(chain, ..) | Rhai::Index(chain, ..) if !ends_here => (&chain.lhs, Some(&chain.rhs)),
            _ => (rest, None),
        };
        let at = self.at(link.position());
        let link = match (parent, link) {
            (Rhai::Dot(..), Rhai::Property(property, _)) => Link::Property(property.2.to_string(), at),
            (Rhai::Dot(..), Rhai::MethodCall(call, _)) => {
                Link::Method(self.site(call, at, Style::Method, false), self.exprs(&call.args))
            }
            _ => Link::Index(self.expr(link), self.at(link.start_position())),
        };
        links.push(link);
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
        let args = self.exprs(&call.args);
        let written = self.script.source.text[at..].starts_with(call.name.as_str());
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
            [] if call.name == "curry" && !written => {
                Expr::Interpreted { what: "a closure", binds: Vec::new(), parts: Vec::new() }
            }
            [] if call.is_operator_call() => {
                self.script.uses_power |= call.name == "**";
                Expr::Operator(call.name.to_string(), args)
            }
            [] => Expr::Call(self.site(call, at, Style::Function, is_statement), args),
        }
    }
}
