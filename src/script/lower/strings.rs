//! Names, and the text that `throw` and `say` take.

use rhai::Dynamic;

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::{Footprint, Form, bind};
use crate::script::ir::{Class, Inst, Op, Reg};
use crate::script::messages;
use crate::script::runtime::{Flow, Runtime};
use crate::script::syntax::Node;
use crate::text::nearest;

const MAX_TEXT_PARTS: usize = 32;

impl<'a> Lowerer<'a> {
    /// A name or a key, as its number in the vocabulary.
    pub(super) fn as_name(&mut self, value: &Value) -> Reg {
        let Ty::Key(domain) = value.ty else { return value.reg() };
        let names = &self.scripts.host.domains[domain].names;
        let numbers = names.iter().map(|name| self.shared.vocabulary.intern(name)).collect();
        let start = self.code.int(self.shared.pool.add(numbers) as i64);
        let index = self.code.op(Op::IntAdd, &[start, value.reg()]);
        self.code.emit(Class::Int, |reg| Inst::ReadPool(reg, index))
    }

    fn known_name(&self, value: &Value) -> Option<String> {
        let number = value.regs.first().filter(|_| value.ty == Ty::Name).and_then(|&reg| self.code.known(reg))?;
        Some(self.shared.vocabulary.name(number).to_owned())
    }

    /// A string as a key of `domain`. A wrong one is reported at `at` now, or at `call` when it runs.
    pub(super) fn as_key(&mut self, value: &Value, domain: usize, at: usize, call: usize) -> Option<Reg> {
        if let Some(name) = self.known_name(value) {
            let place = self.scripts.host.domains[domain].find(&name);
            return place
                .map(|place| self.code.int(place as i64))
                .map_err(|(message, help)| self.mistake(at, message, help))
                .ok();
        }
        match value.ty {
            Ty::Key(own) if own == domain => Some(value.reg()),
            Ty::Name | Ty::Key(_) => {
                self.check_spellings(value, domain, false, at);
                let find = bind!(|runtime: Runtime, name: i64, domain: i64| -> Flow<i64> {
                    runtime.key_of_name(domain as usize, name.cast_unsigned()).map(u64::cast_signed)
                });
                let args = [self.as_name(value), self.code.int(domain as i64)];
                Some(self.code.call_builtin(&find, &args, self.site(call)).reg())
            }
            _ => {
                self.interpret(at, "a name put together from parts", "choose among whole names with `if` or `switch`");
                None
            }
        }
    }

    /// Reports the names that a value may hold which are nearly in a domain. One that is nothing
    /// like any, such as "none", may be ruled out before it gets here.
    fn check_spellings(&mut self, value: &Value, domain: usize, minds_case: bool, at: usize) {
        let domain = &self.scripts.host.domains[domain];
        for &number in self.code.spellings.get(&value.reg()).cloned().unwrap_or_default().iter() {
            let name = self.shared.vocabulary.name(number).to_owned();
            let is_right = domain.find(&name).is_ok_and(|place| !minds_case || domain.names[place] == name);
            if !is_right
                && let Some(near) =
                    nearest(&name, domain.names.iter().map(String::as_str).filter(|known| !known.is_empty()))
            {
                self.mistake(
                    at,
                    format!("this may be `{name}`, which is no {}", domain.noun),
                    format!("did you mean `{near}`?"),
                );
            }
        }
    }

    /// Two registers that are equal exactly when the two names are.
    pub(super) fn comparable_names(&mut self, left: &Value, right: &Value, at: usize) -> [Reg; 2] {
        for (key, other) in [(left, right), (right, left)] {
            let Ty::Key(domain) = key.ty else { continue };
            let Some(name) = self.known_name(other) else {
                self.check_spellings(other, domain, true, at);
                continue;
            };
            let domain = &self.scripts.host.domains[domain];
            match domain.find(&name) {
                Ok(place) if domain.names[place] == name => return [key.reg(), self.code.int(place as i64)],
                Ok(place) => {
                    let message = format!("no {} is ever `{name}`, because comparing text minds its case", domain.noun);
                    self.mistake(at, message, format!("did you mean `{}`?", domain.names[place]))
                }
                Err((message, help)) => self.mistake(at, message, help),
            };
        }
        if left.ty == right.ty { [left.reg(), right.reg()] } else { [self.as_name(left), self.as_name(right)] }
    }

    pub(super) fn template(&mut self, parts: &'a [Node], at: usize) -> Value {
        let values: Vec<Value> = parts.iter().map(|part| self.operand(part)).collect();
        self.concatenate(&values, at)
    }

    pub(super) fn concatenate(&mut self, values: &[Value], at: usize) -> Value {
        let (mut parts, mut regs) = (Vec::new(), Vec::new());
        for value in values {
            let value = match value.ty {
                Ty::Handle(kind) if self.scripts.host.named(Form::Getter, "name").any(|name| name.belongs_to(kind)) => {
                    self.property(value.clone(), "name", at)
                }
                _ => value.clone(),
            };
            match &value.ty {
                Ty::Unknown => return Value::UNKNOWN,
                Ty::Text(inner) => parts.extend(inner.iter().cloned()),
                Ty::Bool | Ty::Int | Ty::Float | Ty::Number | Ty::Name | Ty::Key(_) => parts.push(value.ty.clone()),
                other => return self.interpret(at, format!("{} in text", other.describe()), "show numbers and names"),
            }
            regs.extend(value.regs);
        }
        if parts.len() > MAX_TEXT_PARTS {
            return self.interpret(at, "text of this many parts", "shorten it");
        }
        Value { ty: Ty::Text(parts), regs }
    }

    pub(super) fn throw(&mut self, thrown: Option<&'a Node>, at: usize) -> Value {
        let thrown = match thrown {
            Some(node) => self.operand(node),
            None => self.literal(&messages::EMPTY_THROW.into(), at),
        };
        let text = match thrown.ty {
            Ty::Handle(_) => self.interpret(at, "throwing anything but text or a number", "throw a message"),
            _ => self.concatenate(&[thrown], at),
        };
        let mut regs = text.regs.into_iter();
        for ty in if let Ty::Text(parts) = text.ty { parts } else { Vec::new() } {
            let part = Value { regs: regs.by_ref().take(ty.classes().len()).collect(), ty };
            self.write(&part, at);
        }
        let failure = bind!(|runtime: Runtime| -> Flow<()> {
            let message = std::mem::take(&mut runtime.text);
            Err(runtime.fail(message))
        });
        self.code.fail(&failure, &[], self.site(at));
        self.code.abandon();
        Value::UNKNOWN
    }

    /// Adds a value to the message that is being put together.
    fn write(&mut self, part: &Value, at: usize) -> Value {
        fn append(runtime: &mut Runtime, value: impl Into<Dynamic>) {
            runtime.text += &value.into().to_string();
        }
        let (writer, reg) = match part.ty {
            Ty::Number => return self.split(part, |this, number| this.write(&number, at)),
            Ty::Bool => (bind!(|runtime: Runtime, x: bool| -> () { append(runtime, x) }), part.reg()),
            Ty::Int => (bind!(|runtime: Runtime, x: i64| -> () { append(runtime, x) }), part.reg()),
            Ty::Float => (bind!(|runtime: Runtime, x: f64| -> () { append(runtime, x) }), part.reg()),
            _ => {
                let writer = bind!(|runtime: Runtime, name: i64| -> () {
                    runtime.text += runtime.vocabulary.name(name.cast_unsigned())
                });
                (writer, self.as_name(part))
            }
        };
        self.code.call_builtin(&writer, &[reg], self.site(at))
    }

    /// Checks a line for the log, and compiles it to nothing. When a log is kept, the hook runs in
    /// the interpreter.
    pub(super) fn say(&mut self, line: &'a Node, at: usize) -> Value {
        let (mark, locals, jumps) = (self.code.mark(), self.frame.locals.clone(), self.jumps());
        let outer = (self.obstacle.take(), std::mem::take(&mut self.footprint));
        let was_live = self.code.is_live;
        self.operand(line);
        let needs_interpreter = self.obstacle.is_some();
        let acts = self.footprint.overlaps(Footprint::ACTS);
        (self.obstacle, self.footprint) = (outer.0, outer.1);
        // The interpreter may be unsure of a variable, which is not the same as changing it.
        let changes = self.frame.locals.iter().zip(&locals).any(|(now, before)| now != before && !now.is_unknown());
        if acts || changes || self.jumps() != jumps || self.code.is_live != was_live {
            return self.mistake(at, messages::SAY_ACTS, messages::SAY_HELP);
        }
        self.narration = Some(self.narration.unwrap_or_default() || needs_interpreter);
        self.code.rewind(&mark);
        self.frame.locals = locals;
        Value::NOTHING
    }
}
