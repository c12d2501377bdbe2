//! A Rhai engine that can reach nothing but what it is given, with every limit set.

use std::any::TypeId;

use rhai::packages::{
    BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage, BasicStringPackage, MoreStringPackage,
    Package,
};
use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString, Module, Position, Token};

use super::{RhaiResult, guard, with_frame};
use crate::script::ir::compare::OPERATORS;
use crate::script::limits::{MAX_ARRAY_ITEMS, MAX_NESTING, MAX_STRING_BYTES, MAX_VARIABLES, MAX_WORK, Metering};
use crate::script::syntax::parser::parser;

/// An engine with strings, arrays and maps. Unless it `has_limits`, it leaves the sizes of values to
/// [`guard`], which checks them where compiled code does.
pub(super) fn engine(uses_power: bool, has_limits: bool) -> Engine {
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
    // The rewritten text nests deeper than the file did, and has some variables of its own.
    engine.set_max_expr_depths(8 * MAX_NESTING, 8 * MAX_NESTING).set_max_variables(MAX_VARIABLES + 32);
    if !has_limits {
        // Only `this` can grow unweighed, and only until the next round of a loop.
        let far = MAX_WORK as usize;
        engine.set_max_string_size(far).set_max_array_size(far).set_max_map_size(far);
        engine.set_max_call_levels(usize::MAX).set_max_variables(usize::MAX);
    }
    for package in PACKAGES.iter() {
        engine.register_global_module(package.clone());
    }
    // Rhai's own `**` uses the system's maths library, and can be replaced only in the slow mode.
    engine.set_fast_operators(!uses_power);
    add_operators(&mut engine);
    replace_unbounded_functions(&mut engine);
    add_comparisons(&mut engine);
    add_parsing(&mut engine);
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

/// Rhai's own comparisons cannot be replaced while its operators are fast, so each is parsed as an
/// operator of ours.
fn add_comparisons(engine: &mut Engine) {
    let ours = |symbol: &str| format!("~{symbol}");
    for (symbol, comparison) in OPERATORS {
        let precedence = Token::lookup_symbol_from_syntax(symbol).and_then(|token| token.precedence());
        engine.register_custom_operator(ours(symbol), precedence.map_or(0, Into::into)).expect("it is a new symbol");
        // Methods such as `contains` call it by its own name.
        for name in [symbol.to_owned(), ours(symbol)] {
            engine.register_fn(&name, move |x: i64, y: i64| refunded(1, comparison.exactly(x, y)));
            engine.register_fn(&name, move |x: f64, y: f64| refunded(1, comparison.of_floats(x, y)));
            engine.register_fn(&name, move |x: f64, y: i64| refunded(1, comparison.of_floats(x, y as f64)));
            engine.register_fn(&name, move |x: i64, y: f64| refunded(1, comparison.of_floats(x as f64, y)));
        }
        engine.register_fn(
            ours(symbol),
            move |context: rhai::NativeCallContext<'_>, mut x: Dynamic, mut y: Dynamic| {
                refunded(2, context.call_native_fn_raw(symbol, false, &mut [&mut x, &mut y]))
            },
        );
    }
    #[expect(deprecated, reason = "marked as volatile, and the version of Rhai is pinned")]
    engine.on_parse_token(move |token, _, _| {
        let is_comparison = token.is_literal() && OPERATORS.iter().any(|(symbol, _)| *symbol == token.literal_syntax());
        if is_comparison { Token::Custom(Box::new(ours(token.literal_syntax()).into())) } else { token }
    });
}

/// Gives back the operations that a comparison takes only because it is ours.
fn refunded<T>(operations: i64, result: T) -> T {
    with_frame(|frame| (frame.metering == Metering::Everything).then(|| frame.host.runtime().work(-operations)));
    result
}

fn add_parsing(engine: &mut Engine) {
    let unreadable = |text: &str, what: &str| {
        Box::new(EvalAltResult::ErrorArithmetic(format!("`{text}` is not {what}"), Position::NONE))
    };
    let parse_int = move |text: &str, base: i64| {
        let base = u32::try_from(base).ok().filter(|base| (2..=36).contains(base)).ok_or("a base is from 2 to 36")?;
        i64::from_str_radix(text.trim(), base).map_err(|_| unreadable(text, "an integer"))
    };
    engine.register_fn("parse_int", parse_int);
    engine.register_fn("parse_int", move |text: &str| parse_int(text, 10));
    engine.register_fn("parse_float", move |text: &str| {
        text.trim().parse::<f64>().map_err(|_| unreadable(text, "a number"))
    });
}

fn within(size: usize, limit: usize) -> RhaiResult<()> {
    if size > limit { guard::refuse_too_large() } else { guard::charge(size) }
}

/// Rhai's versions of these check the size of the result only after building it, or never end.
fn replace_unbounded_functions(engine: &mut Engine) {
    let string = TypeId::of::<ImmutableString>();
    for padding in [string, TypeId::of::<char>()] {
        engine.register_raw_fn("pad", [string, TypeId::of::<i64>(), padding], |_, args| {
            let (text, padding) = (args[0].to_string(), args[2].to_string());
            let length = usize::try_from(args[1].as_int().unwrap_or(0)).unwrap_or(0);
            within(length, MAX_STRING_BYTES)?;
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
                within(text.len() - matches * found.len() + matches * substitute.len(), MAX_STRING_BYTES)?;
                *args[0] = text.replace(&found, &substitute).into();
                Ok(())
            });
        }
    }
    engine.register_fn("pad", |array: &mut Array, length: i64, item: Dynamic| -> RhaiResult<()> {
        let length = usize::try_from(length).unwrap_or(0).max(array.len());
        within(length, MAX_ARRAY_ITEMS)?;
        guard::charge(length * guard::size(&item, true).total())?;
        array.resize(length, item);
        Ok(())
    });
}
