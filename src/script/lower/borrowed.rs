//! Lines that compiled code hands to the interpreter: rare functions of data, whose result has a
//! known type, and operations that are bound to fail, whose error must be the interpreter's.

use std::any::TypeId;

use rhai::{Array, FnPtr, ImmutableString, Map};

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::bind;
use crate::script::interpreter::{Handle, catalogue};
use crate::script::ir::{Callee, Reg};
use crate::script::linking::methods::CHANGERS;
use crate::script::runtime::heap::Slot;
use crate::script::runtime::{Flow, Runtime};

const NOTHING_HELP: &str = "a missing key gives nothing, and so do `sort`, `reverse`, `push` and `trim`, which change a variable. `order` gives a sorted copy";

/// `name($0, $1, …)`, as a method if it can be one, so that it may change its first operand.
pub(super) fn call_line(name: &str, operands: usize) -> String {
    let rest: Vec<String> = (1..operands).map(|place| format!("${place}")).collect();
    if operands == 0 { format!("{name}()") } else { format!("$0.{name}({})", rest.join(", ")) }
}

/// Whether a value of a script's type can be one of a Rust type.
fn can_be(ty: &Ty, rust: TypeId) -> bool {
    ty.members().iter().any(|member| {
        rust == match member {
            Ty::Nothing | Ty::Unit => TypeId::of::<()>(),
            Ty::Bool => TypeId::of::<bool>(),
            Ty::Int => TypeId::of::<i64>(),
            Ty::Float => TypeId::of::<f64>(),
            Ty::Char => TypeId::of::<char>(),
            Ty::Name | Ty::Key(_) | Ty::Text => TypeId::of::<ImmutableString>(),
            Ty::Handle(_) => TypeId::of::<Handle>(),
            Ty::List(_) | Ty::Array(_) => TypeId::of::<Array>(),
            Ty::Map(_) => TypeId::of::<Map>(),
            Ty::Function(_) => TypeId::of::<FnPtr>(),
            Ty::Range { inclusive: false, step: None } => TypeId::of::<std::ops::Range<i64>>(),
            Ty::Range { inclusive: true, step: None } => TypeId::of::<std::ops::RangeInclusive<i64>>(),
            _ => rust,
        }
    })
}

impl Lowerer<'_> {
    /// Whether Rhai has a function that may take these arguments.
    pub(super) fn rhai_accepts(&self, name: &str, args: &[Value]) -> bool {
        catalogue::accepts(name, args.len(), |place, rust| can_be(&args[place].ty, rust))
    }

    /// Runs a line in which `$0`, `$1` and so on are the operands. Gives its value and then its first
    /// operand, under the types that they are known to have.
    pub(super) fn borrow(&mut self, line: &str, operands: &[Value], types: [&Ty; 2], at: usize) -> [Value; 2] {
        self.uses_data = true;
        let (mut line, mut passed) = (line.to_owned(), operands.to_vec());
        for (place, operand) in operands.iter().enumerate().rev() {
            match operand.ty {
                Ty::Range { inclusive, step: None } => {
                    let range = format!("(${place}..{}${})", if inclusive { "=" } else { "" }, passed.len());
                    line = line.replace(&format!("${place}"), &range);
                    passed[place] = Value::new(Ty::Int, operand.regs[0]);
                    passed.push(Value::new(Ty::Int, operand.regs[1]));
                }
                Ty::Range { .. } => drop(self.interpret(at, "this use of a range with a step", "loop over it")),
                _ if operand.ty.facts().has_function && *types[0] != Ty::Never => {
                    self.interpret(at, "this use of closures as data", "keep them apart from other values");
                }
                _ => drop(self.usable(operand.clone(), at)),
            }
        }
        let line = self.shared.vocabulary.intern(&line);
        let args = [self.code.word(line), self.words_of_array(&passed, at)];
        let results =
            self.code.call("interpret", Callee::Game(self.shared.borrow), &args, Ty::Int, Some(self.site(at)));
        self.allocations += 1;
        if *types[0] == Ty::Never {
            return [Value::UNKNOWN; 2];
        }
        [0, 1].map(|place| self.read_slot(types[place], results.reg(), place * Slot::WORDS))
    }

    /// The value of such a line.
    pub(super) fn borrow_value(&mut self, line: &str, operands: &[Value], ty: &Ty, at: usize) -> Value {
        self.reach.reshapes_text |= matches!(ty, Ty::Text | Ty::Char);
        let [value, _] = self.borrow(line, operands, [ty, &Ty::Unit], at);
        value
    }

    /// Reports a line that cannot take its operands, and compiles it to fail as it would.
    pub(super) fn fails(
        &mut self,
        line: &str,
        operands: &[Value],
        at: usize,
        message: impl Into<String>,
        help: impl AsRef<str>,
    ) -> Value {
        if !self.is_excused(operands) {
            let is_nothing = self.uses_data && operands.iter().any(|operand| operand.ty == Ty::Nothing);
            self.wrong_type(at, message, if is_nothing { NOTHING_HELP } else { help.as_ref() });
        }
        self.bound_to_fail(line, operands, at)
    }

    pub(super) fn bound_to_fail(&mut self, line: &str, operands: &[Value], at: usize) -> Value {
        // Nothing follows it, so it takes no lasting room. Nor does a mistake excuse the next.
        let (allocations, uses_data) = (self.allocations, self.uses_data || self.is_excused(operands));
        self.code.mark_cold();
        self.borrow(line, operands, [&Ty::Never; 2], at);
        let value = self.fail_with("compiled code expected this to fail: use `--engine interpreter`", at);
        (self.allocations, self.uses_data) = (allocations, uses_data);
        value
    }

    /// Ends the path with an error.
    pub(super) fn fail_with(&mut self, message: &str, at: usize) -> Value {
        let message = self.shared.vocabulary.intern(message);
        let message = self.code.word(message);
        self.fail_with_text(message, at)
    }

    pub(super) fn fail_with_text(&mut self, message: Reg, at: usize) -> Value {
        let failure =
            bind!(|runtime: Runtime, text: u64| -> Flow<()> { Err(runtime.fail(runtime.text_of(text).to_owned())) });
        self.code.fail("throw", &failure, &[message], self.site(at));
        self.code.abandon();
        Value::UNKNOWN
    }

    /// One of Rhai's functions that has no code of its own here. `slot` holds the first of the `args`.
    pub(super) fn borrowed_function(&mut self, name: &str, slot: usize, args: &[Value], at: usize) -> Option<Value> {
        let (first, last) = (&args.first()?.ty, &args.last()?.ty);
        let same = first.as_item();
        let some_char = Ty::Char.or(&Ty::Unit);
        // The type of its result, and the new type of its first argument if it changes that.
        let (gives, becomes) = match name {
            _ if args.iter().any(Value::is_unknown) => return None,
            "to_debug" | "to_json" | "to_hex" | "to_octal" | "to_binary" => (Ty::Text, None),
            "to_int" | "parse_int" => (Ty::Int, None),
            "parse_float" => (Ty::Float, None),
            "to_lower" | "to_upper" | "min" | "max" if *first == Ty::Char => (Ty::Char, None),
            _ if first.is_text() => match (name, args.len()) {
                ("contains" | "starts_with" | "ends_with", _) => (Ty::Bool, None),
                ("index_of", _) => (Ty::Int, None),
                ("sub_string" | "min" | "max", _) => (Ty::Text, None),
                ("split" | "split_rev", _) => (Ty::array(&Ty::Text), None),
                ("to_chars", _) => (Ty::array(&Ty::Char), None),
                ("get", _) => (some_char, None),
                ("pop", 1) => (some_char, Some(Ty::Text)),
                ("pop", _) => (Ty::Text, Some(Ty::Text)),
                _ if CHANGERS.contains(&name) => (Ty::Nothing, Some(Ty::Text)),
                _ => return None,
            },
            // With text, these would call a function of that name.
            "drain" | "retain" | "dedup" if last.is_text() => return None,
            "chop" | "dedup" if first.is_list() => (Ty::Nothing, Some(same)),
            "split" | "drain" | "retain" if first.is_list() => (same.clone(), Some(same)),
            "set" | "pad" if first.is_list() => (Ty::Nothing, Some(same.or(&Ty::array(last)))),
            "splice" if first.is_list() => (Ty::Nothing, Some(same.or(&last.as_item()))),
            _ => return None,
        };
        self.reach.reshapes_text |= !first.is_list() || gives == Ty::Text;
        let types = [&gives, becomes.as_ref().unwrap_or(&Ty::Unit)];
        let [value, new] = self.borrow(&call_line(name, args.len()), args, types, at);
        if becomes.is_some() {
            self.locals[slot] = new;
        }
        Some(value)
    }
}
