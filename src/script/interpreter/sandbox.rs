//! A Rhai engine that can reach nothing but what it is given, with every limit set.

use std::any::TypeId;

use rhai::packages::{
    BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage, BasicStringPackage, MoreStringPackage,
    Package,
};
use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString, Module, OptimizationLevel, Position};

use super::{RhaiResult, guard};
use crate::script::limits::{
    MAX_ARRAY_ITEMS, MAX_CLOSURE_DEPTH, MAX_MAP_ITEMS, MAX_NESTING, MAX_STRING_BYTES, MAX_VARIABLES,
};

pub(in crate::script) const BANNED_WORDS: [&str; 9] =
    ["eval", "import", "export", "curry", "print", "debug", "is_def_fn", "is_def_var", "is_shared"];

/// An engine that can parse scripts, but has no functions.
pub(in crate::script) fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    // The optimiser would delete dead branches, and the typos in them.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.set_max_expr_depths(MAX_NESTING, MAX_NESTING);
    engine.set_max_call_levels(MAX_CLOSURE_DEPTH);
    engine.set_max_variables(MAX_VARIABLES);
    engine.set_max_string_size(MAX_STRING_BYTES);
    engine.set_max_array_size(MAX_ARRAY_ITEMS);
    engine.set_max_map_size(MAX_MAP_ITEMS);
    engine.set_max_modules(0);
    for word in BANNED_WORDS {
        engine.disable_symbol(word);
    }
    engine
}

/// An engine with strings, arrays and maps.
pub(super) fn engine(uses_power: bool) -> Engine {
    static PACKAGES: std::sync::LazyLock<[rhai::Shared<Module>; 6]> = std::sync::LazyLock::new(|| {
        [
            BasicIteratorPackage::new().as_shared_module(),
            BasicFnPackage::new().as_shared_module(),
            BasicStringPackage::new().as_shared_module(),
            MoreStringPackage::new().as_shared_module(),
            BasicArrayPackage::new().as_shared_module(),
            BasicMapPackage::new().as_shared_module(),
        ]
    });
    let mut engine = parser();
    // One more level than the file had, for the rewritten loops.
    engine.set_max_expr_depths(MAX_NESTING + 8, MAX_NESTING + 8);
    for package in PACKAGES.iter() {
        engine.register_global_module(package.clone());
    }
    // Rhai's own `**` uses the system's maths library, and can be replaced only in the slow mode.
    engine.set_fast_operators(!uses_power);
    add_operators(&mut engine);
    replace_unbounded_functions(&mut engine);
    super::sorting::register(&mut engine);
    engine
}

fn add_operators(engine: &mut Engine) {
    let overflow = || Box::new(EvalAltResult::ErrorArithmetic("integer overflow".into(), Position::NONE));
    engine.register_fn("!", |x: bool| !x);
    engine.register_fn("-", move |x: i64| x.checked_neg().ok_or_else(overflow));
    engine.register_fn("-", |x: f64| -x);
    engine.register_fn("+", |x: i64| x);
    engine.register_fn("+", |x: f64| x);
    engine.register_fn("**", libm::pow);
    engine.register_fn("**", |x: f64, power: i64| libm::pow(x, power as f64));
    engine.register_fn("**", |x: i64, power: f64| libm::pow(x as f64, power));
    engine.register_fn("**=", |x: &mut f64, power: f64| *x = libm::pow(*x, power));
    engine.register_fn("**=", |x: &mut f64, power: i64| *x = libm::pow(*x, power as f64));
}

fn within(size: usize, limit: usize, what: &str) -> RhaiResult<()> {
    if size > limit {
        return Err(EvalAltResult::ErrorDataTooLarge(what.into(), Position::NONE).into());
    }
    guard::charge(size)
}

/// Rhai's versions of these check the size of the result only after building it, or never end.
fn replace_unbounded_functions(engine: &mut Engine) {
    let string = TypeId::of::<ImmutableString>();
    for padding in [string, TypeId::of::<char>()] {
        engine.register_raw_fn("pad", [string, TypeId::of::<i64>(), padding], |_, args| {
            let (text, padding) = (args[0].to_string(), args[2].to_string());
            let length = usize::try_from(args[1].as_int().unwrap_or(0)).unwrap_or(0);
            within(length, MAX_STRING_BYTES, "Length of string")?;
            if padding.is_empty() {
                return Err("cannot pad with an empty string".into());
            }
            let missing = length.saturating_sub(text.chars().count());
            *args[0] = text.chars().chain(padding.chars().cycle().take(missing)).collect::<String>().into();
            Ok(())
        });
        for found in [string, TypeId::of::<char>()] {
            engine.register_raw_fn("replace", [string, found, padding], |_, args| {
                let [text, found, substitute] = [0, 1, 2].map(|index| args[index].to_string());
                let matches = text.matches(&found).count();
                within(
                    text.len() - matches * found.len() + matches * substitute.len(),
                    MAX_STRING_BYTES,
                    "Length of string",
                )?;
                *args[0] = text.replace(&found, &substitute).into();
                Ok(())
            });
        }
    }
    engine.register_fn("pad", |array: &mut Array, length: i64, item: Dynamic| -> RhaiResult<()> {
        let length = usize::try_from(length).unwrap_or(0).max(array.len());
        within(length, MAX_ARRAY_ITEMS, "Size of array")?;
        guard::charge(length * guard::size(&item))?;
        array.resize(length, item);
        Ok(())
    });
}
