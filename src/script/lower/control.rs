//! Conditions, `switch` and loops.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use super::variables::Mutability;
use crate::script::ir::{Class, Comparison, Op, Reg};
use crate::script::linking::methods::Lending;
use crate::script::syntax::tree::{Case, Expr, Loop, LoopKind, Node, Pattern, Switch};
use crate::script::types::Word;

impl<'a> Lowerer<'a> {
    pub(super) fn condition(&mut self, node: &'a Node) -> Reg {
        let value = self.operand(node);
        // Where the interpreter would say that it is.
        let at = match &node.kind {
            Expr::Chain(root, links) if self.lending(root) != Lending::CopyBack => links[0].operator_at,
            _ => node.at,
        };
        self.truth(&value, at)
    }

    pub(super) fn truth(&mut self, value: &Value, at: usize) -> Reg {
        let truth = self.split_either(value, at, &|this, value| {
            if matches!(value.ty, Ty::Bool | Ty::Unknown) {
                return value;
            }
            let message = format!("expected true or false, found {}", value.ty.describe());
            this.fails("if $0 {}", &[value], at, message, "compare it, as in `x > 0`")
        });
        if truth.ty == Ty::Bool { truth.reg() } else { self.code.opaque(Ty::Bool).reg() }
    }

    pub(super) fn logic(&mut self, goes_on: bool, parts: &'a [Node]) -> Value {
        let depth = self.locals.len();
        let mut edges = Vec::new();
        for part in parts {
            let holds = self.condition(part);
            let stops = if goes_on { self.code.op(Op::Not, &[holds]) } else { holds };
            edges.extend(self.side_path(stops, |this| Value::new(Ty::Bool, this.code.settled(!goes_on))));
        }
        // If only one of the paths can be taken, its value settles the whole.
        let last = Value::new(Ty::Bool, self.code.settled(goes_on));
        edges.extend(self.leave(last));
        self.join(edges, depth)
    }

    pub(super) fn switch(&mut self, switch: &'a Switch) -> Value {
        let depth = self.locals.len();
        let mut subject = self.operand(&switch.subject);
        let is_compound =
            |pattern: &Pattern| matches!(pattern, Pattern::Value(value) if value.is_array() || value.is_map());
        if switch.cases.iter().flat_map(|case| &case.patterns).any(is_compound) {
            let fix = "switch on a number, a name, or true and false";
            subject = self.interpret(switch.subject.at, "a `switch` with an array or a map as a case", fix);
        }
        let mut edges = Vec::new();
        for Case { patterns, arm } in &switch.cases {
            let (guard, body) = &**arm;
            let mut chosen = self.code.bool(false);
            for pattern in patterns {
                let matches = self.matches(&subject, pattern, body.at);
                let matches = self.truth(&matches, body.at);
                chosen = self.code.op(Op::Or, &[chosen, matches]);
            }
            if !always_holds(guard) {
                let unmatched = Value::new(Ty::Bool, chosen);
                let guarded = self.branch(chosen, |this| Value::new(Ty::Bool, this.condition(guard)), |_| unmatched);
                chosen = self.truth(&guarded, guard.at);
            }
            edges.extend(self.side_path(chosen, |this| this.lower(body)));
        }
        let value = switch.default.as_ref().map_or(Value::NOTHING, |arm| self.lower(&arm.1));
        let fallen_through = self.leave(value);
        let covers = |truth: bool| {
            let unguarded = switch.cases.iter().filter(|case| always_holds(&case.arm.0));
            unguarded
                .flat_map(|case| &case.patterns)
                .any(|pattern| matches!(pattern, Pattern::Value(value) if value.as_bool() == Ok(truth)))
        };
        if !(subject.ty == Ty::Bool && covers(true) && covers(false)) {
            edges.extend(fallen_through);
        }
        self.join(edges, depth)
    }

    /// Unlike `==`, a case matches only a value of its own type, and a float only bit for bit.
    fn matches(&mut self, subject: &Value, pattern: &Pattern, at: usize) -> Value {
        let holds = match (&subject.ty, pattern) {
            (Ty::Unknown, _) => return Value::UNKNOWN,
            (ty, _) if ty.is_tagged() => {
                return self.split(subject, at, &|this, member| this.matches(&member, pattern, at));
            }
            (Ty::Nothing | Ty::Unit, _) => self.code.bool(matches!(pattern, Pattern::Value(value) if value.is_unit())),
            (Ty::Int | Ty::Float, &Pattern::Range { start, end, inclusive }) => {
                let below = if inclusive { Comparison::LessOrEqual } else { Comparison::Less };
                let tests =
                    [(Comparison::GreaterOrEqual, start), (below, end)].map(|(comparison, bound)| match subject.ty {
                        Ty::Int => self.code.compare(subject.reg(), comparison, bound),
                        _ => {
                            let bound = self.code.float(bound as f64);
                            self.code.op(Op::FloatCompare(comparison), &[subject.reg(), bound])
                        }
                    });
                self.code.op(Op::And, &tests)
            }
            (ty, Pattern::Value(value)) if ty.is_text() && value.is_string() => {
                let name = self.literal(value, at);
                return self.binary("==", subject.clone(), name, at);
            }
            (ty, Pattern::Value(value)) => {
                let word = match ty {
                    Ty::Int => value.as_int().ok().map(Word::word),
                    Ty::Float => value.as_float().ok().map(Word::word),
                    Ty::Bool => value.as_bool().ok().map(Word::word),
                    Ty::Char => value.as_char().ok().map(u64::from),
                    _ => None,
                };
                if word.is_none() && self.doubts.is_none() && !value.is_unit() {
                    let message = format!("the case `{value}` never matches, because the value is {}", ty.describe());
                    self.warn(
                        at,
                        message,
                        "a case matches its own type only: 1 is an integer, and 1.0 and every stat are floats",
                    );
                }
                let bits = self.code.cast(subject.reg(), Class::Int);
                match word {
                    Some(word) => self.code.compare(bits, Comparison::Equal, word.cast_signed()),
                    None => self.code.bool(false),
                }
            }
            (_, Pattern::Range { .. }) => self.code.bool(false),
        };
        Value::new(Ty::Bool, holds)
    }

    pub(super) fn repeat(&mut self, repeat: &'a Loop, at: usize) -> Value {
        let round = |this: &mut Self| {
            this.step(at);
            this.weigh_this(this.frame.function, this.frame.this, at);
            this.lower(&repeat.body);
        };
        match &repeat.kind {
            LoopKind::Endless => self.looping(at, &round),
            LoopKind::While(condition) => self.looping(at, &|this| {
                let holds = this.condition(condition);
                this.break_unless(holds, &Value::NOTHING);
                round(this);
            }),
            // As in Rhai, `continue` skips the test.
            LoopKind::Do(condition, goes_on) => self.looping(at, &|this| {
                round(this);
                let holds = this.condition(condition);
                let again = if *goes_on { holds } else { this.code.op(Op::Not, &[holds]) };
                this.break_unless(again, &Value::NOTHING);
            }),
            LoopKind::For { item, counter, over, over_at } => {
                let items = self.operand(over);
                let items = self.split_either(&items, *over_at, &|this, items| this.iterable(items, *over_at));
                let items = self.usable(items, *over_at);
                self.for_each(&items, &Value::NOTHING, at, &|this, value, index| {
                    counter.iter().for_each(|counter| this.declare(counter, index.clone(), Mutability::Free));
                    this.lint_lost_change(item, &value, &repeat.body);
                    this.declare(item, value, Mutability::Free);
                    round(this);
                })
            }
        }
    }

    /// What a `for` goes through, as a list or a range.
    fn iterable(&mut self, items: Value, at: usize) -> Value {
        match &items.ty {
            Ty::Unknown | Ty::List(_) | Ty::Array(_) | Ty::Range { .. } => items,
            ty if ty.is_text() => {
                self.reach.reshapes_text = true;
                self.borrow_value("$0.to_chars()", &[items], &Ty::array(&Ty::Char), at)
            }
            ty => {
                let help = match ty {
                    Ty::Map(_) => "loop over its `keys()` or its `values()`",
                    _ => "loop over a list, or a range such as `0..3`",
                };
                let message = format!("cannot loop over {}", ty.describe());
                self.fails("for item in $0 {}", &[items], at, message, help)
            }
        }
    }
}

fn always_holds(guard: &Node) -> bool {
    matches!(&guard.kind, Expr::Literal(value) if value.as_bool() == Ok(true))
}
