//! Conditions, `switch` and loops.

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::{Word, bind};
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::runtime::{Flow, Register, Runtime};
use crate::script::syntax::{Case, Expr, Loop, LoopKind, Node, Pattern, Switch};

impl<'a> Lowerer<'a> {
    pub(super) fn condition(&mut self, node: &'a Node) -> Reg {
        let value = self.operand(node);
        self.truth(&value, node.at)
    }

    pub(super) fn truth(&mut self, value: &Value, at: usize) -> Reg {
        match value.ty {
            Ty::Bool => return value.reg(),
            Ty::Unknown => {}
            _ => drop(self.type_mistake(
                at,
                format!("expected true or false, found {}", value.ty.describe()),
                "compare it, as in `x > 0`",
            )),
        }
        self.code.opaque(Ty::Bool).reg()
    }

    pub(super) fn logic(&mut self, goes_on: bool, parts: &'a [Node]) -> Value {
        let depth = self.frame.locals.len();
        let mut edges = Vec::new();
        for part in parts {
            let holds = self.condition(part);
            let stops = if goes_on { self.code.op(Op::Not, &[holds]) } else { holds };
            edges.extend(self.side_path(stops, |this| Value::new(Ty::Bool, this.code.bool(!goes_on))));
        }
        let last = Value::new(Ty::Bool, self.code.bool(goes_on));
        edges.extend(self.leave(last));
        self.join(edges, depth)
    }

    pub(super) fn switch(&mut self, switch: &'a Switch) -> Value {
        let depth = self.frame.locals.len();
        let mut subject = self.operand(&switch.subject);
        if !(subject.is_unknown() || subject.ty.is_numeric() || subject.ty.is_name() || subject.ty == Ty::Bool) {
            let what = format!("a `switch` on {}", subject.ty.describe());
            subject = self.interpret(switch.subject.at, what, "switch on a number, a name, or true and false");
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
            (Ty::Number, _) => return self.split(subject, |this, number| this.matches(&number, pattern, at)),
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
            (Ty::Name | Ty::Key(_), Pattern::Value(value)) if value.is_string() => {
                let name = self.literal(value, at);
                return self.binary("==", subject.clone(), name, at);
            }
            (ty, Pattern::Value(value)) => {
                let word = match ty {
                    Ty::Int => value.as_int().ok().map(Word::word),
                    Ty::Float => value.as_float().ok().map(Word::word),
                    Ty::Bool => value.as_bool().ok().map(Word::word),
                    _ => None,
                };
                if word.is_none() && !self.is_speculative {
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
            this.lower(&repeat.body);
        };
        match &repeat.kind {
            LoopKind::Endless => self.looping(round),
            LoopKind::While(condition) => self.looping(|this| {
                let holds = this.condition(condition);
                this.break_unless(holds, &Value::NOTHING);
                round(this);
            }),
            // As in Rhai, `continue` skips the test.
            LoopKind::Do(condition, goes_on) => self.looping(|this| {
                round(this);
                let holds = this.condition(condition);
                let again = if *goes_on { holds } else { this.code.op(Op::Not, &[holds]) };
                this.break_unless(again, &Value::NOTHING);
            }),
            LoopKind::For { item, counter, over } => {
                let mut items = self.operand(over);
                if items.ty.is_string() {
                    items = self.interpret(over.at, "a loop over text", "loop over a list or a range");
                } else if !(items.is_unknown() || items.ty.is_list() || matches!(items.ty, Ty::Range { .. })) {
                    items = self.type_mistake(
                        over.at,
                        format!("cannot loop over {}", items.ty.describe()),
                        "loop over a list, or a range such as `0..3`",
                    );
                }
                self.for_each(&items, &Value::NOTHING, |this, value, index| {
                    counter.iter().for_each(|counter| this.frame.declare(counter, index.clone()));
                    this.frame.declare(item, value);
                    round(this);
                })
            }
        }
    }

    pub(super) fn step(&mut self, at: usize) {
        let exhausted = self.spend(Register::StepsLeft);
        let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.out_of_steps()) });
        self.code.fail_if(exhausted, &failure, &[], self.site(at));
    }

    /// Takes one from a counter, and gives whether that was one too many.
    pub(super) fn spend(&mut self, counter: Register) -> Reg {
        let left = self.code.emit(Class::Int, |reg| Inst::Count(reg, counter, -1));
        self.code.compare(left, Comparison::Less, 0)
    }
}

fn always_holds(guard: &Node) -> bool {
    matches!(&guard.kind, Expr::Literal(value) if value.as_bool() == Ok(true))
}
