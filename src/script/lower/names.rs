//! Literals, constants, and names that are not local variables.

use rhai::Dynamic;

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::{Form, Word};
use crate::script::constants::Found;
use crate::script::interpreter::Handle;
use crate::script::runtime::list_word;
use crate::text::suggest;

/// Keeps what compiled code can put together well below the interpreter's limit on strings.
const MAX_NAME_BYTES: usize = 1000;

impl Lowerer<'_> {
    pub(super) fn literal(&mut self, value: &Dynamic, at: usize) -> Value {
        if value.is_unit() {
            return Value { ty: Ty::Unit, regs: Vec::new() };
        }
        if value.is_char() {
            return self.interpret(at, "a character", "for a name, use double quotes");
        }
        let Some(ty) = constant_type(value) else {
            let what = match value {
                _ if value.as_array_ref().is_ok_and(|items| items.is_empty()) => "an array that is filled in later",
                _ if value.is_array() => "an array of mixed kinds of value",
                _ if value.is_map() => "a map",
                _ => "this kind of constant",
            };
            return self.interpret(at, what, "use numbers, names and constant arrays of them, or a `switch`");
        };
        let words = self.constant_words(value, &ty);
        let regs = ty.classes().into_iter().zip(words).map(|(class, word)| self.code.constant(class, word)).collect();
        let constant = Value { ty, regs };
        let is_name = |item: &&Dynamic| item.is_string();
        let items = value.as_array_ref().ok();
        let names = items.iter().flat_map(|items| items.iter()).chain([value]).filter(is_name);
        let names: Vec<u64> = names.map(|name| self.shared.vocabulary.intern(&name.to_string())).collect();
        self.code.spellings.insert(constant.reg(), names.into());
        constant
    }

    fn constant_words(&mut self, value: &Dynamic, ty: &Ty) -> Vec<u64> {
        let number = || value.as_float().map_or_else(|_| value.as_int().unwrap_or_default().word(), Word::word);
        match ty {
            Ty::Bool => vec![value.as_bool().unwrap_or_default().word()],
            Ty::Number => vec![value.is_float().word(), number()],
            Ty::Name => vec![self.shared.vocabulary.intern(&value.to_string())],
            Ty::Handle(_) => value.read_lock::<Handle>().iter().map(|handle| handle.word).collect(),
            Ty::Range { .. } => range_ends(value).into_iter().flat_map(|(ends, _)| ends.map(Word::word)).collect(),
            Ty::List { item, .. } => {
                let Ok(items) = value.as_array_ref() else { return Vec::new() };
                self.nodes_left -= items.len() as i64 / 16;
                let words = items.iter().flat_map(|value| self.constant_words(value, item)).collect();
                vec![list_word(self.shared.pool.add(words), items.len())]
            }
            _ => vec![number()],
        }
    }

    pub(super) fn constant(&self, name: &str) -> Found<'_> {
        self.scripts.constants.find(&self.scripts.library, self.frame.function.file, name)
    }

    pub(super) fn non_local(&mut self, name: &str, at: usize) -> Value {
        let (scripts, file) = (self.scripts, self.frame.function.file);
        match scripts.constants.find(&scripts.library, file, name) {
            Found::Value(value) => return self.literal(value, at),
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
        if scripts.library.lookup_any_arity(file, name).is_some() {
            return self.interpret(at, "a function used as a value", "call it, with brackets");
        }
        let declarations = &scripts.library.files[file].script.top_level;
        let help = if declarations.iter().any(|declared| declared.name == name && !declared.is_const) {
            format!("write `this.{name}`")
        } else if scripts.host.domains.iter().any(|domain| domain.find(name).is_ok()) {
            format!("a name goes in quotes: \"{name}\"")
        } else {
            let globals = scripts.host.of_form(Form::Global).map(|global| global.name.as_str());
            suggest(
                name,
                self.frame.names.iter().copied().chain(scripts.constants.names(&scripts.library, file)).chain(globals),
            )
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

fn constant_type(value: &Dynamic) -> Option<Ty> {
    if let Ok(items) = value.as_array_ref() {
        let mut types = items.iter().map(constant_type);
        let first = types.next()??;
        let item = types.try_fold(first, |all, next| common_item(&all, &next?))?;
        return Some(Ty::List { item: Box::new(item), pooled: true });
    }
    Some(match value {
        _ if value.is_bool() => Ty::Bool,
        _ if value.is_int() => Ty::Int,
        _ if value.is_float() => Ty::Float,
        _ if value.as_immutable_string_ref().is_ok_and(|text| text.len() <= MAX_NAME_BYTES) => Ty::Name,
        _ if let Some((_, inclusive)) = range_ends(value) => Ty::Range { inclusive, step: None },
        _ => Ty::Handle(value.read_lock::<Handle>()?.kind),
    })
}

/// The type that two items of a constant array can both be stored as.
fn common_item(a: &Ty, b: &Ty) -> Option<Ty> {
    match (a, b) {
        (Ty::List { item: a, .. }, Ty::List { item: b, .. }) => {
            Some(Ty::List { item: Box::new(common_item(a, b)?), pooled: true })
        }
        _ => Some(a.or(b)).filter(|ty| !matches!(ty, Ty::Mixed { .. })),
    }
}
