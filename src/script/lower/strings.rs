//! Names, text that is put together, and what `throw` and `say` take.

use super::types::Ty;
use super::value::Value;
use super::{Lowerer, Shared};
use crate::script::host::functions::{Footprint, Form, bind};
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::limits::Metering;
use crate::script::runtime::heap::Slot;
use crate::script::runtime::{Flow, Runtime, messages};
use crate::script::syntax::tree::Node;
use crate::text::nearest;

/// Longer text is put together as it runs, so that doubling it cannot swell the vocabulary.
const MAX_JOINED_BYTES: usize = 200;

impl<'a> Lowerer<'a> {
    /// The word of any text.
    pub(super) fn as_name(&mut self, value: &Value) -> Reg {
        let Ty::Key(domain) = value.ty else { return value.reg() };
        let Shared { name_tables, vocabulary, pool, .. } = &mut *self.shared;
        let numbers = self.scripts.host.domains[domain].names.iter().map(|name| vocabulary.intern(name));
        let table = *name_tables.entry(domain).or_insert_with(|| pool.add(numbers.collect()));
        self.code.emit(Class::Int, |reg| Inst::ReadHeap(reg, value.reg(), table))
    }

    pub(super) fn known_name(&self, value: &Value) -> Option<String> {
        let number = value.regs.first().filter(|_| value.ty == Ty::Name).and_then(|&reg| self.code.known(reg))?;
        Some(self.shared.vocabulary.name(number).to_owned())
    }

    /// A string as a key of `domain`. A wrong one is reported at `at` now, or at `call` when it runs.
    pub(super) fn as_key(&mut self, value: &Value, domain: usize, at: usize, call: usize) -> Option<Reg> {
        if let Some(name) = self.known_name(value) {
            match self.scripts.host.domains[domain].find(&name) {
                Ok(place) => return Some(self.code.int(place as i64)),
                // One that has come through a closure, such as "none", may be ruled out on the way.
                Err(_) if self.uses_data && !self.text_from(at).starts_with('"') => {}
                Err((message, help)) => {
                    self.mistake(at, message, help);
                    return None;
                }
            }
        }
        if value.ty == Ty::Key(domain) {
            return Some(value.reg());
        }
        self.check_spellings(value, domain, false, at);
        let find = bind!(|runtime: Runtime, text: u64, domain: u64| -> Flow<u64> {
            runtime.key_of_text(domain as usize, text)
        });
        let args = [self.as_name(value), self.code.int(domain as i64)];
        Some(self.run("find_key", &find, &args, call).reg())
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
                self.slip(
                    at,
                    format!("this may be `{name}`, which is no {}", domain.noun),
                    format!("did you mean `{near}`?"),
                );
            }
        }
    }

    /// Two registers that are equal exactly when the two texts are, if either is a name.
    fn comparable_names(&mut self, left: &Value, right: &Value, at: usize) -> [Reg; 2] {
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
                    self.slip(at, message, format!("did you mean `{}`?", domain.names[place]));
                }
                // Among data, it is likelier to be a name that only some packs have.
                Err((message, help))
                    if self.uses_data && nearest(&name, domain.names.iter().map(String::as_str)).is_none() =>
                {
                    self.warn(at, message, help);
                }
                Err((message, help)) => self.slip(at, message, help),
            }
        }
        if left.ty == right.ty { [left.reg(), right.reg()] } else { [self.as_name(left), self.as_name(right)] }
    }

    pub(super) fn compare_text(&mut self, comparison: Comparison, [left, right]: [&Value; 2], at: usize) -> Value {
        let regs = if comparison.is_equality() && (left.ty != Ty::Text || right.ty != Ty::Text) {
            self.comparable_names(left, right, at)
        } else {
            let order =
                bind!(|runtime: Runtime, a: u64, b: u64| -> i64 { runtime.text_of(a).cmp(runtime.text_of(b)) as i64 });
            let words = [self.as_name(left), self.as_name(right)];
            [self.run("compare_text", &order, &words, at).reg(), self.code.int(0)]
        };
        Value::new(Ty::Bool, self.code.op(Op::IntCompare(comparison), &regs))
    }

    /// One of the commonest functions of text, if it is one and its arguments fit.
    pub(super) fn text_function(&mut self, name: &str, text: &Value, rest: &[Value], at: usize) -> Option<Value> {
        macro_rules! test {
            ($method:ident) => {
                bind!(|runtime: Runtime, text: u64, part: u64| -> bool {
                    runtime.text_of(text).$method(runtime.text_of(part))
                })
            };
        }
        macro_rules! recase {
            ($method:ident) => {
                bind!(|runtime: Runtime, text: u64| -> Flow<u64> {
                    runtime.make_text(&runtime.text_of(text).$method())
                })
            };
        }
        let function = match (name, rest.len()) {
            _ if !text.ty.is_text() || !rest.iter().all(|arg| arg.ty.is_text()) => return None,
            ("len", 0) => bind!(|runtime: Runtime, text: u64| -> u64 { runtime.text_of(text).chars().count() as u64 }),
            ("bytes", 0) => bind!(|runtime: Runtime, text: u64| -> u64 { runtime.text_of(text).len() as u64 }),
            ("is_empty", 0) => bind!(|runtime: Runtime, text: u64| -> bool { runtime.text_of(text).is_empty() }),
            ("starts_with", 1) => test!(starts_with),
            ("ends_with", 1) => test!(ends_with),
            ("contains", 1) => test!(contains),
            ("to_lower", 0) => recase!(to_lowercase),
            ("to_upper", 0) => recase!(to_uppercase),
            _ => return None,
        };
        self.uses_data = true;
        let words: Vec<Reg> = [text].into_iter().chain(rest).map(|text| self.as_name(text)).collect();
        Some(match name.starts_with("to_") {
            true => Value::new(Ty::Text, self.make(name, &function, &words, at)),
            false => self.run(name, &function, &words, at),
        })
    }

    pub(super) fn template(&mut self, parts: &'a [Node], at: usize) -> Value {
        let values: Vec<Value> = parts.iter().map(|part| self.operand(part)).collect();
        self.concatenate(&values, at)
    }

    pub(super) fn concatenate(&mut self, values: &[Value], at: usize) -> Value {
        if let Some(whole) = values
            .iter()
            .map(|value| self.known_name(value))
            .collect::<Option<String>>()
            .filter(|whole| whole.len() <= MAX_JOINED_BYTES)
        {
            return self.name(&whole);
        }
        let mut parts: Vec<Value> = values.iter().map(|value| self.writable(value, at)).collect();
        parts.retain(|part| self.known_name(part).is_none_or(|name| !name.is_empty()));
        match &parts[..] {
            _ if parts.iter().any(Value::is_unknown) => return Value::UNKNOWN,
            [only] if only.ty.is_text() => return only.clone(),
            _ => {}
        }
        let write = bind!(|runtime: Runtime, tag: u64, word: u64| -> () { runtime.write(Slot { tag, word }) });
        for part in &parts {
            self.reach.reshapes_text |= part.ty.members().contains(&Ty::Char);
            let slot = self.pack(part);
            self.run("write", &write, &slot, at);
        }
        let finish = bind!(|runtime: Runtime| -> Flow<u64> { runtime.finish_text() });
        Value::new(Ty::Text, self.make("finish_text", &finish, &[], at))
    }

    /// A value as something that compiled code can add to text.
    fn writable(&mut self, value: &Value, at: usize) -> Value {
        let has_name = |kind| self.scripts.host.named(Form::Getter, "name").any(|name| name.belongs_to(kind));
        match &value.ty {
            ty if ty.members().iter().all(is_plain) => value.clone(),
            Ty::Unknown => Value::UNKNOWN,
            Ty::Either(_) => self.split(value, at, &|this, member| this.writable(&member, at)),
            Ty::Handle(kind) if has_name(*kind) => self.property(value, "name", at),
            _ => self.borrow_value("$0.to_string()", std::slice::from_ref(value), &Ty::Text, at),
        }
    }

    pub(super) fn throw(&mut self, thrown: Option<&'a Node>, at: usize) -> Value {
        let thrown = thrown.map_or(Value::UNIT, |node| self.operand(node));
        self.split_either(&thrown, at, &|this, thrown| {
            let text = match &thrown.ty {
                ty if ty.is_unit() => this.name(messages::EMPTY_THROW),
                ty if is_plain(ty) || *ty == Ty::Number => this.concatenate(&[thrown], at),
                Ty::Unknown => Value::UNKNOWN,
                _ => this.interpret(at, "throwing anything but text or a number", "throw a message"),
            };
            let text = if text.is_unknown() { this.code.int(0) } else { this.as_name(&text) };
            this.fail_with_text(text, at)
        })
    }

    /// Checks a line for the log, and compiles it to nothing. When a log is kept, the hook runs in
    /// the interpreter.
    pub(super) fn say(&mut self, line: &'a Node, at: usize) -> Value {
        let (mark, locals, jumps) = (self.code.mark(), self.locals.clone(), self.jumps());
        let (obstacles, footprint) = (std::mem::take(&mut self.obstacles), std::mem::take(&mut self.footprint));
        let (uses_data, allocations, reshapes_text) = (self.uses_data, self.allocations, self.reach.reshapes_text);
        self.operand(line);
        let metering = match (self.obstacles.is_empty(), self.uses_data) {
            (false, _) => Metering::Everything,
            (true, uses_data) => {
                if uses_data {
                    Metering::Data
                } else {
                    Metering::Off
                }
            }
        };
        // The interpreter may be unsure of a variable, which is not the same as changing it.
        let changes = self.locals.iter().zip(&locals).any(|(now, before)| now != before && !now.is_unknown());
        let acts = self.footprint.overlaps(Footprint::ACTS) || changes || self.jumps() != jumps;
        if acts {
            self.slip(at, messages::SAY_ACTS, messages::SAY_HELP);
        }
        (self.obstacles, self.footprint) = (obstacles, footprint);
        if self.jumps() != jumps {
            return self.after_mistake(at);
        }
        (self.uses_data, self.allocations, self.reach.reshapes_text) = (uses_data, allocations, reshapes_text);
        self.narration = self.narration.max(Some(metering));
        self.code.rewind(&mark);
        self.locals = locals;
        Value::NOTHING
    }
}

/// Whether [`Runtime::write`] takes a value of this type.
fn is_plain(ty: &Ty) -> bool {
    ty.is_unit() || ty.is_text() || matches!(ty, Ty::Bool | Ty::Int | Ty::Float | Ty::Char)
}
