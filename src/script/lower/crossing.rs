//! The words that the host hands over, and the word that a hook returns.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::bind;
use crate::script::ir::{Comparison, Op, Reg};
use crate::script::linking::entry::Entry;
use crate::script::runtime::heap::tag;
use crate::script::runtime::{Runtime, messages};
use crate::script::types::{Datum, Kind, Type};

const RESULT_HELP: &str = "its value is that of its last expression, or of a `return`";

impl Lowerer<'_> {
    /// The value that a word of the host's stands for.
    pub(super) fn received(&mut self, declared: Type, word: Reg) -> Value {
        let regs = match declared {
            Type::Maybe(kind) => {
                let is_missing = self.code.compare(word, Comparison::Equal, 0);
                let [missing, found] = [tag::UNIT, self.tag_of(&Ty::Handle(kind))].map(|tag| self.code.word(tag));
                vec![self.code.op(Op::Select, &[is_missing, missing, found]), word]
            }
            Type::Datum => {
                self.trusts_types = true;
                let [half, mask, float] = [32, u32::MAX.into(), tag::FLOAT].map(|word| self.code.word(word));
                let (high, low) = (self.code.op(Op::ShiftRight, &[word, half]), self.code.op(Op::And, &[word, mask]));
                let mut regs = vec![float, word];
                for (mark, tag) in [(Datum::NAME, tag::TEXT), (Datum::FLAG, tag::BOOL)] {
                    let (is_it, tag) = (self.code.compare(high, Comparison::Equal, mark as i64), self.code.word(tag));
                    regs = [[is_it, tag, regs[0]], [is_it, low, regs[1]]]
                        .map(|args| self.code.op(Op::Select, &args))
                        .into();
                }
                regs
            }
            _ => return self.code.typed(declared.into(), &[word]),
        };
        Value { ty: declared.into(), regs }
    }

    /// The word that the hook returns.
    pub(super) fn result_for_host(&mut self, entry: &Entry, wanted: Type, result: Value) -> Value {
        let definition = self.scripts.library.definition(entry.function);
        let (at, name) = (definition.at, entry.name(&self.scripts.library));
        if wanted == Type::Nothing {
            self.lint_unused(&definition.body);
        }
        if wanted == Type::Nothing || !self.code.is_live {
            return Value::new(Ty::Int, self.code.int(0));
        }
        let is_missing = result.ty.may_be_nothing() || (result.ty == Ty::Unit && self.doubts.is_none());
        if is_missing && !matches!(wanted, Type::Maybe(_)) {
            let message = format!("`{name}` can return nothing, but must return {}", wanted.describe());
            let help = "end every path with the value, not an assignment; give each `if` an `else`, and each `switch` a `_ =>` case";
            self.slip(at, message, help);
        }
        let result = self.usable(result, at);
        if matches!(wanted, Type::Maybe(_)) && result.ty.fits(wanted) {
            return self.checked_result(entry, wanted, &result, at);
        }
        self.split_either(&result, at, &|this, result| this.checked_result(entry, wanted, &result, at))
    }

    fn checked_result(&mut self, entry: &Entry, wanted: Type, result: &Value, at: usize) -> Value {
        let name = entry.name(&self.scripts.library);
        if let (Type::List(kind), true) = (wanted, result.ty.is_list()) {
            return self.list_result(entry, kind, result, at);
        } else if result.ty.fits(wanted) {
            let word = self.argument(result, wanted, at, at).map(|reg| self.code.words(&[reg])[0]);
            return word.map_or(Value::UNKNOWN, |word| Value::new(Ty::Int, word));
        }
        if !result.ty.is_unit() {
            let message = format!("`{name}` returns {}, but must return {}", result.ty.describe(), wanted.describe());
            if self.doubts.is_some() && !self.trusts_types {
                self.warn(at, message.replace("` returns ", "` may return "), RESULT_HELP);
            }
            self.wrong_type(at, message, RESULT_HELP);
        }
        let found = if result.ty.is_numeric() { &Ty::Number } else { &result.ty };
        self.fail_with(&messages::wrong_return(name, wanted, &found.describe()), at)
    }

    fn list_result(&mut self, entry: &Entry, kind: Kind, list: &Value, at: usize) -> Value {
        let (name, wanted, item) = (entry.name(&self.scripts.library), Type::List(kind), list.ty.item());
        if list.ty == Ty::List(kind) && !entry.is_own() {
            return Value::new(Ty::Int, list.reg());
        }
        let (array, fits) = (self.as_array(list).reg(), |member: &Ty| member.fits(Type::Handle(kind)));
        if !item.members().iter().all(fits) {
            if !item.members().iter().any(fits) {
                let (found, wanted) = (item.describe(), wanted.describe());
                self.wrong_type(
                    at,
                    format!("`{name}` returns a list with {found} in it, but must return {wanted}"),
                    RESULT_HELP,
                );
            }
            let holds_others = bind!(|runtime: Runtime, array: u64, kind: u64| -> bool {
                !runtime.holds_only(array, runtime.vocabulary.kinds[kind as usize])
            });
            let number = self.tag_of(&Ty::Handle(kind)) >> tag::BITS;
            let args = [array, self.code.word(number)];
            let is_wrong = self.run("holds_others", &holds_others, &args, at).reg();
            self.side_path(is_wrong, |this| {
                this.fail_with(&messages::wrong_return(name, wanted, messages::OTHER_LIST), at)
            });
        }
        let keep = bind!(|runtime: Runtime, array: u64| -> u64 { runtime.return_array(array) });
        if entry.is_own() { Value::new(Ty::Int, array) } else { self.run("return_array", &keep, &[array], at) }
    }
}
