//! Values whose type is not known until they run: a tag and a word.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::runtime::heap::tag;
use crate::script::syntax::tree::Node;

impl<'a> Lowerer<'a> {
    /// The tag of a type that has only one.
    pub(super) fn tag_of(&mut self, ty: &Ty) -> u64 {
        match ty {
            Ty::Bool => tag::BOOL,
            Ty::Int => tag::INT,
            Ty::Float => tag::FLOAT,
            Ty::Char => tag::CHAR,
            Ty::Name | Ty::Key(_) | Ty::Text => tag::TEXT,
            Ty::List(_) | Ty::Array(_) => tag::ARRAY,
            Ty::Map(_) => tag::MAP,
            Ty::Handle(kind) => tag::HANDLE | (self.shared.vocabulary.kinds.insert_full(*kind).0 as u64) << tag::BITS,
            Ty::Function(callable) => {
                let next = self.shared.callables.len() as u64;
                tag::CLOSURE | *self.shared.callables.entry(callable.clone()).or_insert(next) << tag::BITS
            }
            _ => tag::UNIT,
        }
    }

    /// A value as its tag and its word.
    pub(super) fn pack(&mut self, value: &Value) -> [Reg; 2] {
        let word = match &value.ty {
            ty if ty.is_tagged() => return [value.regs[0], value.regs[1]],
            Ty::Key(_) => self.as_name(value),
            Ty::List(_) => self.as_array(value).reg(),
            _ if let [word] = value.regs[..] => self.code.cast(word, Class::Int),
            _ => self.code.int(0),
        };
        let tag = self.tag_of(&value.ty);
        [self.code.constant(Class::Int, tag), word]
    }

    /// The value in the heap's slot that starts `offset` words past an index.
    pub(super) fn read_slot(&mut self, ty: &Ty, index: Reg, offset: usize) -> Value {
        if *ty == Ty::Never {
            self.code.abandon();
            return Value::UNKNOWN;
        }
        // Only a constant's place is known.
        let constant =
            self.code.known(index).and_then(|index| self.shared.pool.words.get(index as u32 as usize + offset + 1));
        let word = match constant.copied().filter(|_| !ty.is_tagged()) {
            Some(word) => self.constant_word(ty, word),
            None => self.code.emit(Class::Int, |reg| Inst::ReadHeap(reg, index, offset + 1)),
        };
        if !ty.is_tagged() {
            return self.code.typed(ty.clone(), &[word]);
        }
        let parts = [self.code.emit(Class::Int, |reg| Inst::ReadHeap(reg, index, offset)), self.code.word(tag::MASK)];
        Value { ty: ty.clone(), regs: vec![self.code.op(Op::And, &parts), word] }
    }

    fn constant_word(&mut self, ty: &Ty, word: u64) -> Reg {
        let reg = self.code.word(word);
        if *ty == Ty::Name {
            self.code.spellings.insert(reg, [word].into());
        }
        reg
    }

    /// The same value under a type that [`Ty::or`] made from its own.
    pub(super) fn convert(&mut self, value: &Value, wider: &Ty) -> Value {
        let regs = match wider.classes().len() {
            _ if value.ty == *wider => value.regs.clone(),
            0 => Vec::new(),
            1 => vec![self.pack(value)[1]],
            _ => self.pack(value).into(),
        };
        Value { ty: wider.clone(), regs }
    }

    pub(super) fn has_type(&mut self, tagged: &Value, member: &Ty) -> Reg {
        let tag = self.tag_of(member);
        self.code.compare(tagged.regs[0], Comparison::Equal, tag.cast_signed())
    }

    /// Lowers `then` once for each type that a tagged value can have. A mistake counts only if none
    /// of them will do, `()` apart.
    pub(super) fn split(&mut self, tagged: &Value, at: usize, then: &dyn Fn(&mut Self, Value) -> Value) -> Value {
        self.uses_data |= tagged.ty.is_either();
        let (depth, outer) = (self.locals.len(), self.doubts.take());
        let (mut edges, mut certain) = (Vec::new(), Some(Vec::new()));
        for (left, member) in tagged.ty.members().iter().enumerate().rev() {
            self.doubts = Some(Vec::new());
            let case = |this: &mut Self| {
                let value = this.code.typed(member.clone(), &tagged.regs[1..]);
                this.code.inherit_spellings(&value, [tagged].into_iter());
                if this.is_too_large(at) { Value::UNKNOWN } else { then(this, value) }
            };
            edges.extend(if left > 0 {
                let is_it = self.has_type(tagged, member);
                self.side_path(is_it, case)
            } else {
                let value = case(self);
                self.leave(value)
            });
            if !member.is_unit() {
                certain = certain.and(self.doubts.take()).filter(|doubts| !doubts.is_empty());
            }
        }
        self.doubts = outer;
        certain.into_iter().flatten().for_each(|finding| self.doubt(finding));
        self.join(edges, depth)
    }

    /// The same, but any number, and any value with no tag, is lowered once.
    pub(super) fn split_either(&mut self, value: &Value, at: usize, then: &dyn Fn(&mut Self, Value) -> Value) -> Value {
        if value.ty.is_either() { self.split(value, at, then) } else { then(self, value.clone()) }
    }

    /// The same for one of the locals, which `then` may change.
    pub(super) fn split_slot(&mut self, slot: usize, at: usize, then: &dyn Fn(&mut Self) -> Value) -> Value {
        let whole = self.locals[slot].clone();
        self.split_either(&whole, at, &|this, member| {
            this.locals[slot] = member.clone();
            let value = then(this);
            if this.locals[slot] == member {
                this.locals[slot] = whole.clone();
            }
            value
        })
    }

    pub(super) fn is_unit(&mut self, value: &Value) -> Reg {
        match &value.ty {
            Ty::Unknown => self.code.opaque(Ty::Bool).reg(),
            Ty::Either(members) if members.iter().any(Ty::is_unit) => self.has_type(value, &Ty::Unit),
            ty => self.code.settled(ty.is_unit()),
        }
    }

    /// A value, where it is known not to be `()`.
    pub(super) fn without_unit(&mut self, value: &Value) -> Value {
        let narrow = match value.ty.without_unit() {
            Ty::Never => Value::UNKNOWN,
            _ if !value.ty.is_either() => return value.clone(),
            ty if ty.is_tagged() => return Value { ty, regs: value.regs.clone() },
            ty => self.code.typed(ty, &value.regs[1..]),
        };
        self.code.inherit_spellings(&narrow, [value].into_iter());
        narrow
    }

    pub(super) fn coalesce(&mut self, parts: &'a [Node]) -> Value {
        let [tried @ .., last] = parts else { return Value::UNIT };
        self.uses_data = true;
        let (depth, mut edges) = (self.locals.len(), Vec::new());
        for part in tried {
            let value = self.operand(part);
            let is_unit = self.is_unit(&value);
            let is_something = self.code.op(Op::Not, &[is_unit]);
            edges.extend(self.side_path(is_something, |this| this.without_unit(&value)));
        }
        let value = self.lower(last);
        edges.extend(self.leave(value));
        self.join(edges, depth)
    }

    pub(super) fn type_of(&mut self, value: &Value, at: usize) -> Value {
        let name = match &value.ty {
            ty if ty.is_tagged() => return self.split(value, at, &|this, member| this.type_of(&member, at)),
            Ty::Nothing | Ty::Unit => "()",
            Ty::Bool => "bool",
            Ty::Int => "i64",
            Ty::Float => "f64",
            Ty::Char => "char",
            Ty::Name | Ty::Key(_) | Ty::Text => "string",
            Ty::Handle(_) => "handle",
            Ty::List(_) | Ty::Array(_) => "array",
            Ty::Map(_) => "map",
            Ty::Function(_) => "Fn",
            _ => return self.interpret(at, "`type_of` this", "leave it out"),
        };
        self.name(name)
    }
}
