//! Offers a game's declarations to Rhai.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, FuncRegistration, ImmutableString, Module, NativeCallContext, Position, RhaiFunc};

use super::{Host, RhaiResult, Scripts, own, with_frame};
use crate::script::host::functions::{Body, Footprint, Form, Function};
use crate::script::runtime::{Flow, Runtime, messages};
use crate::script::types::{Args, Datum, Kind, Text, Type, Word};

/// How scripts hold a unit, a move or anything else of the game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::script) struct Handle {
    pub kind: Kind,
    pub word: u64,
}

/// Adds a function that takes values as they are. Only one that `changes_first` gets its first
/// argument by reference, which makes Rhai write it back to the property it came from.
pub(super) fn add_raw(
    module: &mut Module,
    name: &str,
    types: &[TypeId],
    changes_first: bool,
    code: impl Fn(&NativeCallContext<'_>, &mut [&mut Dynamic]) -> RhaiResult<Dynamic> + Send + Sync + 'static,
) {
    let func = Arc::new(move |context: Option<NativeCallContext<'_>>, args: &mut [&mut Dynamic]| match context {
        Some(context) => code(&context, args),
        None => Err("called without a context".into()),
    });
    let (has_context, is_pure, is_volatile) = (true, true, true);
    let function = match changes_first {
        true => RhaiFunc::Method { func, has_context, is_pure, is_volatile },
        false => RhaiFunc::Pure { func, has_context, is_pure, is_volatile },
    };
    FuncRegistration::new(name).set_into_module_raw(module, types, function);
}

pub(super) fn register(module: &mut Module, scripts: &Arc<Scripts>) {
    // Rhai picks an overload by Rust types. Every handle has the same one, so we pick among those.
    let mut overloads: BTreeMap<(String, Vec<TypeId>), Vec<usize>> = BTreeMap::new();
    for (index, function) in scripts.host.functions.iter().enumerate() {
        let name = match function.form {
            Form::Function => function.name.clone(),
            Form::Getter => format!("get${}", function.name),
            Form::Setter => format!("set${}", function.name),
            Form::Global => continue,
        };
        for types in rust_signatures(function) {
            overloads.entry((name.clone(), types)).or_default().push(index);
        }
    }
    for ((name, types), candidates) in overloads {
        let scripts = Arc::clone(scripts);
        add_raw(module, &name, &types, false, move |context, args| {
            let first = &scripts.host.functions[candidates[0]];
            let variant =
                args.first().and_then(|arg| Some(arg.read_lock::<Handle>()?.kind.variant)).filter(|&own| own > 0);
            let function = match variant {
                Some(own) => {
                    scripts.host.named_for(first.form, &first.name, own).find(|function| takes(function, args))
                }
                None => candidates
                    .iter()
                    .map(|&index| &scripts.host.functions[index])
                    .find(|function| takes(function, args)),
            };
            let Some(function) = function else {
                return Err(mismatch(first, args));
            };
            if function.is_private && !scripts.library.is_built_in(with_frame(|frame| frame.site.file())) {
                return Err(EvalAltResult::ErrorFunctionNotFound(function.name.clone(), Position::NONE).into());
            }
            if function.sets_reference() && is_write_back(&scripts, function, context.call_position()) {
                return Ok(Dynamic::UNIT);
            }
            let result = with_frame(|frame| {
                if frame.open_lines > 0 && function.footprint.overlaps(Footprint::ACTS) {
                    return Err(frame.host.runtime().fail_with(messages::SAY_ACTS, messages::SAY_HELP));
                }
                match (function.body, &scripts.host.own) {
                    (Body::Own { code, is_fold }, Some(hooks)) => own::call(frame.host, hooks, code, is_fold, args),
                    _ => call(frame.host, function, args),
                }
            });
            let value = result.map_err(|_| scripts.halt_at(context.call_position()))?;
            scripts
                .trace(|file| scripts.site(file, context.call_position()), || scripts.step_of(function, args, &value));
            Ok(value)
        });
    }
    for name in ["to_string", "to_debug"] {
        let scripts = Arc::clone(scripts);
        FuncRegistration::new(name).set_into_module(module, move |handle: Handle| scripts.name_of(handle));
    }
    module.set_custom_type::<Handle>("handle");
    FuncRegistration::new("==").set_into_module(module, |a: Handle, b: Handle| a == b);
    FuncRegistration::new("!=").set_into_module(module, |a: Handle, b: Handle| a != b);
}

/// Whether a setter is called for a link in the middle of a chain, as `rival` is in `unit.rival.hp = 1`.
/// That would undo whatever the rest of the chain had done to the property.
fn is_write_back(scripts: &Scripts, setter: &Function, position: Position) -> bool {
    let site = scripts.site(with_frame(|frame| frame.site.file()), position);
    let text = scripts.library.files[site.file()].script.source.text.get(site.offset()..);
    let after = text.and_then(|text| text.strip_prefix(setter.name.as_str()));
    after.is_some_and(|after| {
        let mut lines = after.lines().map(str::trim_start).filter(|line| !line.is_empty() && !line.starts_with("//"));
        lines.next().is_some_and(|next| next.starts_with(['.', '?', '[', ')']))
    })
}

/// Every list of Rust types that fits the function's parameters.
fn rust_signatures(function: &Function) -> Vec<Vec<TypeId>> {
    function.params.iter().fold(vec![Vec::new()], |signatures, (_, param)| {
        let types = match param {
            Type::Nothing => vec![TypeId::of::<()>()],
            Type::Bool => vec![TypeId::of::<bool>()],
            Type::Int => vec![TypeId::of::<i64>()],
            Type::Float => vec![TypeId::of::<f64>(), TypeId::of::<i64>()],
            Type::Key(_) => vec![TypeId::of::<ImmutableString>()],
            Type::Maybe(_) => vec![TypeId::of::<Handle>(), TypeId::of::<()>()],
            Type::Any | Type::Datum => vec![TypeId::of::<Dynamic>()],
            Type::Name | Type::Text => vec![TypeId::of::<ImmutableString>(), TypeId::of::<char>()],
            Type::Handle(_) => vec![TypeId::of::<Handle>()],
            Type::List(_) => vec![TypeId::of::<rhai::Array>()],
        };
        signatures
            .iter()
            .flat_map(|start| types.iter().map(move |&next| [start.as_slice(), &[next]].concat()))
            .collect()
    })
}

fn takes(function: &Function, args: &[&mut Dynamic]) -> bool {
    function.params.len() == args.len()
        && function.params.iter().zip(args).all(|((_, param), arg)| match param {
            Type::Int => arg.is_int(),
            Type::Maybe(_) if arg.is_unit() => true,
            Type::Handle(kind) | Type::Maybe(kind) => handle(arg, *kind).is_some(),
            _ => true,
        })
}

fn mismatch(function: &Function, args: &[&mut Dynamic]) -> Box<EvalAltResult> {
    let found: Vec<String> = args.iter().map(|arg| describe(arg)).collect();
    Box::new(match function.form {
        Form::Function => EvalAltResult::ErrorRuntime(
            format!("`{}` cannot take {}", function.signature(), found.join(", ")).into(),
            Position::NONE,
        ),
        // Rhai ignores this kind of error when it writes a value back unasked.
        _ => EvalAltResult::ErrorDotExpr(
            format!("`{}` cannot be used like this on {}", function.name, found[0]),
            Position::NONE,
        ),
    })
}

pub(super) fn describe(value: &Dynamic) -> String {
    match value.read_lock::<Handle>() {
        Some(handle) => Type::Handle(handle.kind).describe(),
        None if value.is_unit() => Type::Nothing.describe(),
        None if value.is_bool() => Type::Bool.describe(),
        None if value.is_int() || value.is_float() => Type::Float.describe(),
        None if value.is_string() => "text".to_owned(),
        None if value.is_array() => "a list".to_owned(),
        None if value.is_map() => "a map".to_owned(),
        None if value.is_char() => "a character".to_owned(),
        None if value.is_fnptr() => "a function".to_owned(),
        None if value.is::<std::ops::Range<i64>>() || value.is::<std::ops::RangeInclusive<i64>>() => {
            "a range".to_owned()
        }
        None => format!("a value of type {}", value.type_name()),
    }
}

pub(super) fn call(host: &mut dyn Host, function: &Function, args: &[&mut Dynamic]) -> Flow<Dynamic> {
    let mut words = Args::default();
    host.runtime().texts.clear();
    // Names that are not in the vocabulary take room in the heap.
    let mark = host.runtime().heap.top;
    for ((word, arg), (_, param)) in words.iter_mut().zip(args).zip(&function.params) {
        *word = to_word(host.runtime(), arg, *param)?.unwrap_or_default();
    }
    if let Some(bound) = function.bound {
        words[args.len()] = bound;
    }
    let [a, b, c, d] = words;
    let result = match function.body {
        Body::Constant(word) => word,
        Body::Builtin { code, .. } => code(host.runtime(), a, b, c, d),
        Body::Game(index) | Body::Own { code: index, .. } => host.run(index, words),
        Body::Field(offset) => host.read(a.wrapping_add(offset as u64)),
        Body::Scaled(offset, scale) => (host.read(a.wrapping_add(offset as u64)).cast_signed() as f64 / scale).word(),
        Body::Lookup(offset) => host.read(a.wrapping_add(b).wrapping_add(offset as u64)),
        Body::Indirect { table, offset } => {
            let shift = host.read(b.wrapping_add(table as u64));
            host.read(a.wrapping_add(shift).wrapping_add(offset as u64))
        }
    };
    host.runtime().status()?;
    let value = from_word(host.runtime(), result, function.returns);
    host.runtime().heap.top = mark;
    Ok(value)
}

fn handle(value: &Dynamic, kind: Kind) -> Option<u64> {
    value.read_lock::<Handle>().filter(|handle| handle.kind.is_a(kind)).map(|handle| handle.word)
}

/// The words in an array of nothing but handles of a kind.
pub(super) fn handles(value: &Dynamic, kind: Kind) -> Option<Vec<u64>> {
    value.as_array_ref().ok()?.iter().map(|item| handle(item, kind)).collect()
}

/// `None` if the value is not of that type.
pub(super) fn to_word(runtime: &mut Runtime, value: &Dynamic, wanted: Type) -> Flow<Option<u64>> {
    Ok(match wanted {
        Type::Nothing => Some(0),
        Type::Bool => value.as_bool().ok().map(Word::word),
        Type::Int => value.as_int().ok().map(Word::word),
        Type::Float => value.as_float().or_else(|_| value.as_int().map(|int| int as f64)).ok().map(Word::word),
        Type::Key(domain) => match value.as_immutable_string_ref() {
            Ok(name) => Some(runtime.key(domain, &name)?),
            Err(_) => None,
        },
        Type::Text => (value.is_string() || value.is_char()).then(|| runtime.new_text(value.to_string()).word()),
        Type::Name if value.is_string() || value.is_char() => Some(runtime.make_text(&value.to_string())?),
        Type::Maybe(_) if value.is_unit() => Some(0),
        Type::Handle(kind) | Type::Maybe(kind) => handle(value, kind),
        Type::Name | Type::List(_) | Type::Datum | Type::Any => None,
    })
}

pub(super) fn from_word(runtime: &Runtime, word: u64, declared: Type) -> Dynamic {
    match declared {
        Type::Nothing | Type::Any => Dynamic::UNIT,
        Type::Maybe(_) if word == 0 => Dynamic::UNIT,
        Type::Datum => {
            let (found, word) = Datum(word).opened();
            from_word(runtime, word, found)
        }
        Type::Bool => bool::from_word(word).into(),
        Type::Int => i64::from_word(word).into(),
        Type::Float => f64::from_word(word).into(),
        Type::Name => runtime.text_of(word).into(),
        Type::Key(domain) => runtime.vocabulary.domains[domain].names[word as usize].as_str().into(),
        Type::Text => runtime.read_text(Text::from_word(word)).into(),
        Type::Handle(kind) | Type::Maybe(kind) => Dynamic::from(Handle { kind, word }),
        Type::List(kind) => {
            let item = |index| Dynamic::from(Handle { kind, word: runtime.memory.read(word.wrapping_add(index)) });
            Dynamic::from_array((0..word >> 32).map(item).collect())
        }
    }
}
