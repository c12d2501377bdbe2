//! Literals, constants, and names that are not local variables.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rhai::{Dynamic, FnPtr};

use super::Lowerer;
use super::types::{Capture, Field, Ty};
use super::value::Value;
use crate::script::host::functions::Form;
use crate::script::interpreter::{self, Handle};
use crate::script::limits::Size;
use crate::script::linking::constants::Found;
use crate::script::runtime::heap::Slot;
use crate::script::runtime::memory::list_word;
use crate::script::syntax::tree::{Expr, Node};
use crate::script::types::Word;
use crate::text::suggest;

/// The words that every heap starts with.
pub(super) struct Pool {
    pub words: Vec<u64>,
    starts: HashMap<Vec<u64>, usize>,
}

impl Default for Pool {
    fn default() -> Self {
        Self { words: vec![Slot::UNIT.tag, Slot::UNIT.word], starts: HashMap::new() }
    }
}

impl Pool {
    pub fn add(&mut self, words: Vec<u64>) -> usize {
        if words.is_empty() {
            return 0;
        }
        *self.starts.entry(words).or_insert_with_key(|words| {
            self.words.extend(words);
            self.words.len() - words.len()
        })
    }
}

/// A value that is known at load, as one word.
#[derive(Clone)]
pub(super) struct Constant {
    ty: Ty,
    word: u64,
    size: Size,
    /// All the text in it, by number.
    names: Rc<[u64]>,
}

impl Lowerer<'_> {
    pub(super) fn name(&mut self, text: &str) -> Value {
        self.literal(&text.into(), 0)
    }

    pub(super) fn literal(&mut self, value: &Dynamic, at: usize) -> Value {
        let constant = self.constant(value);
        self.constant_value(value, constant, at)
    }

    fn constant_value(&mut self, value: &Dynamic, constant: Option<Constant>, at: usize) -> Value {
        if let Some((ends, inclusive)) = range_ends(value) {
            return Value { ty: Ty::Range { inclusive, step: None }, regs: ends.map(|end| self.code.int(end)).into() };
        }
        let Some(Constant { ty, word, size, names }) = constant else {
            return self.interpret(at, "this kind of constant", "use numbers, names, closures, arrays and maps");
        };
        let word = self.code.word(word);
        let constant = self.code.typed(ty, &[word]);
        self.uses_data |= size.entries > 0 || constant.ty == Ty::Char || constant.ty.facts().has_function;
        self.reach.written.extend(names.iter());
        self.code.sizes.insert(word, size);
        if constant.ty == Ty::Name || constant.ty.item() == Ty::Name {
            self.code.spellings.insert(word, names);
        }
        constant
    }

    fn constant(&mut self, value: &Dynamic) -> Option<Constant> {
        let (mut names, size) = (Vec::new(), interpreter::size(value, false));
        self.nodes_left -= (size.items + size.entries) as i64 / 4;
        let (ty, word) = self.lay_out(value, &mut names)?;
        Some(Constant { ty, word, size, names: names.into() })
    }

    /// A value's type and its word, with any slots of it put in the pool.
    fn lay_out(&mut self, value: &Dynamic, names: &mut Vec<u64>) -> Option<(Ty, u64)> {
        let mut slots = Vec::new();
        let mut add = |this: &mut Self, names: &mut Vec<u64>, key: u64, item: &Dynamic| {
            let (ty, word) = this.lay_out(item, names)?;
            slots.extend([Slot { tag: this.tag_of(&ty), word }.with_key(key).tag, word]);
            Some(ty)
        };
        let ty = match value {
            _ if value.is_unit() => return Some((Ty::Unit, 0)),
            _ if let Ok(truth) = value.as_bool() => return Some((Ty::Bool, truth.word())),
            _ if let Ok(int) = value.as_int() => return Some((Ty::Int, int.word())),
            _ if let Ok(float) = value.as_float() => return Some((Ty::Float, float.word())),
            _ if let Ok(character) = value.as_char() => return Some((Ty::Char, character.into())),
            _ if let Some(handle) = value.read_lock::<Handle>() => return Some((Ty::Handle(handle.kind), handle.word)),
            _ if let Some(pointer) = value.read_lock::<FnPtr>() => return Some((self.constant_function(&pointer)?, 0)),
            _ if let Ok(text) = value.as_immutable_string_ref() => {
                names.push(self.shared.vocabulary.intern(&text));
                return Some((Ty::Name, names[names.len() - 1]));
            }
            _ if let Ok(items) = value.as_array_ref() => {
                Ty::array(&items.iter().try_fold(Ty::Never, |all, item| Some(all.or(&add(self, names, 0, item)?)))?)
            }
            _ => {
                let mut fields = BTreeMap::new();
                for (key, item) in value.as_map_ref().ok()?.iter() {
                    let number = self.shared.vocabulary.intern(key);
                    names.push(number);
                    fields.insert(key.to_string(), Field { ty: add(self, names, number, item)?, is_sure: true });
                }
                Ty::map(fields, Ty::Never)
            }
        };
        let length = slots.len() / Slot::WORDS;
        ty.can_be_stored().then(|| (ty, list_word(self.shared.pool.add(slots), length)))
    }

    /// A helper, or a closure that is written outside any function and so captures only constants.
    fn constant_function(&self, pointer: &FnPtr) -> Option<Ty> {
        let id = self.scripts.function_behind(pointer)?;
        let script = &self.scripts.library.files[id.file].script;
        let closure = script.closures.iter().find(|closure| closure.function == id.index);
        let captures = vec![Capture::Outer; script.functions[id.index].captures];
        (captures.is_empty() || closure?.is_top_level).then(|| Ty::function(id, captures))
    }

    /// The value of an array or a map that is written with nothing but literals.
    pub(super) fn written_value(&self, node: &Node) -> Option<Dynamic> {
        match &node.kind {
            Expr::Literal(value) => Some(value.clone()),
            Expr::Array(items) => {
                items.iter().map(|item| self.written_value(item)).collect::<Option<_>>().map(Dynamic::from_array)
            }
            Expr::Map(entries) => {
                let entry = |(key, item): &(String, Node)| Some((key.into(), self.written_value(item)?));
                entries.iter().map(entry).collect::<Option<_>>().map(Dynamic::from_map)
            }
            // Using a number costs no work.
            Expr::Variable(name) if self.frame.find(name).is_none() => {
                match self.scripts.constants.find(&self.scripts.library, self.frame.function.file, name) {
                    Found::Value(value) if value.is_int() || value.is_float() => Some(value.clone()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn non_local(&mut self, name: &str, at: usize) -> Value {
        let (scripts, file) = (self.scripts, self.frame.function.file);
        match scripts.constants.find(&scripts.library, file, name) {
            Found::Value(value) => {
                let address = std::ptr::from_ref(value).addr();
                let constant = self.shared.constants.get(&address).cloned().unwrap_or_else(|| self.constant(value));
                self.shared.constants.insert(address, constant.clone());
                let value = self.constant_value(value, constant, at);
                self.weigh(&value, at);
                return value;
            }
            Found::Ambiguous(first, second) => {
                let [first, second] = [first, second].map(|site| scripts.library.span(site));
                return self.mistake(
                    at,
                    format!("`{name}` is declared in both {first} and {second}"),
                    "rename one of them",
                );
            }
            Found::Failed => return self.after_mistake(at),
            Found::Missing => {}
        }
        if let Some(global) = scripts.host.named(Form::Global, name).next() {
            return self.call_host(&[global], Vec::new(), &[], at).unwrap_or(Value::UNKNOWN);
        }
        if let Some(id) = scripts.library.lookup_any_arity(file, name) {
            return self.helper_as_value(id);
        }
        let declarations = &scripts.library.files[file].script.top_level;
        let help = if declarations.iter().any(|declared| declared.name == name && !declared.is_const) {
            format!("write `this.{name}`")
        } else if scripts.host.domains.iter().any(|domain| domain.find(name).is_ok()) {
            format!("a name goes in quotes: \"{name}\"")
        } else {
            let globals = scripts.host.of_form(Form::Global).map(|global| global.name.as_str());
            let variables = self.frame.variables.iter().map(|variable| variable.name);
            suggest(name, variables.chain(scripts.constants.names(&scripts.library, file)).chain(globals))
        };
        self.undefined(name, at, format!("unknown variable `{name}`"), help)
    }
}

fn range_ends(value: &Dynamic) -> Option<([i64; 2], bool)> {
    let exclusive = value.read_lock::<std::ops::Range<i64>>().map(|range| ([range.start, range.end], false));
    exclusive.or_else(|| {
        value.read_lock::<std::ops::RangeInclusive<i64>>().map(|range| ([*range.start(), *range.end()], true))
    })
}
