//! The maths functions. Each takes integers and floats alike.
//!
//! They use the `libm` crate, because the system's library rounds differently from one platform
//! to the next and a seed must replay everywhere.

use super::functions::{Declarations, Form, Function, bind};
use crate::script::ir::Op;
use crate::script::runtime::{Flow, Runtime};
use crate::script::types::Type;

/// Those that can also be written without brackets, as in `x.floor`.
const PROPERTIES: [&str; 11] = [
    "floor",
    "ceiling",
    "round",
    "int",
    "fraction",
    "is_nan",
    "is_finite",
    "is_infinite",
    "is_zero",
    "is_odd",
    "is_even",
];

/// Binds a function of one float.
macro_rules! unary {
    ($function:expr) => {
        bind!(|_: Runtime, x: f64| -> f64 { $function(x) })
    };
}

/// The reference's line for each overload that takes floats.
const DOCS: [(&str, &str); 43] = [
    ("abs(x)", "An integer for an integer."),
    ("sign(x)", "-1, 0 or 1."),
    ("min(a, b)", "An integer if both are."),
    ("max(a, b)", "An integer if both are."),
    ("clamp(x, lo, hi)", "`x`, kept from `lo` to `hi`. An integer if all are."),
    ("floor(x)", "Rounds down."),
    ("ceiling(x)", "Rounds up."),
    ("ceil(x)", "The same."),
    ("round(x)", "Rounds halves away from zero."),
    ("round(x, decimals)", "The same, to that many decimals."),
    ("int(x)", "Rounds toward zero."),
    ("fraction(x)", "What `int` drops."),
    ("sqrt(x)", "The square root."),
    ("pow(x, power)", "As `x ** power`, but always a float."),
    ("exp(x)", "e to that power."),
    ("ln(x)", "The natural logarithm."),
    ("log(x)", "The logarithm to base 10."),
    ("log(x, base)", "The logarithm to that base."),
    ("sin(x)", "Of radians."),
    ("cos(x)", "Of radians."),
    ("tan(x)", "Of radians."),
    ("tanh(x)", "Levels off at -1 and 1."),
    ("atan(x)", "In radians."),
    ("atan(y, x)", "The angle of the point, in radians."),
    ("asin(x)", "In radians."),
    ("acos(x)", "In radians."),
    ("sinh(x)", "The hyperbolic sine."),
    ("cosh(x)", "The hyperbolic cosine."),
    ("asinh(x)", "Undoes `sinh`."),
    ("acosh(x)", "Undoes `cosh`."),
    ("atanh(x)", "Undoes `tanh`."),
    ("to_radians(x)", "From degrees."),
    ("to_degrees(x)", "From radians."),
    ("hypot(x, y)", "The root of the sum of their squares."),
    ("PI()", "π."),
    ("E()", "e."),
    ("to_int(x)", "Rounds toward zero, for an index or a range."),
    ("to_float(x)", "The same number as a float."),
    ("is_nan(x)", "Whether it is not a number, as `0.0 / 0.0` is not."),
    ("is_finite(x)", "Whether it is neither that nor infinite."),
    ("is_infinite(x)", "Whether it is, as `1.0 / 0.0` is."),
    ("is_zero(x)", "Whether it is exactly 0."),
    ("is_odd(x)", "`is_even(x)` is its twin."),
];

pub(crate) fn declare(declarations: &mut Declarations) {
    // An overload for integers comes before the one for floats, which would also take them.
    let functions = [
        ("abs", bind!(|runtime: Runtime, x: i64| -> Flow<i64> { abs(runtime, x) }), None),
        ("abs", unary!(f64::abs), Some(Op::FloatAbs)),
        ("sign", bind!(|runtime: Runtime, x: f64| -> Flow<i64> { sign(runtime, x) }), None),
        ("min", bind!(|_: Runtime, a: i64, b: i64| -> i64 { a.min(b) }), Some(Op::IntMin)),
        ("min", bind!(|_: Runtime, a: f64, b: f64| -> f64 { if a < b { a } else { b } }), Some(Op::FloatMin)),
        ("max", bind!(|_: Runtime, a: i64, b: i64| -> i64 { a.max(b) }), Some(Op::IntMax)),
        ("max", bind!(|_: Runtime, a: f64, b: f64| -> f64 { if b < a { a } else { b } }), Some(Op::FloatMax)),
        ("clamp", bind!(|runtime: Runtime, x: i64, lo: i64, hi: i64| -> Flow<i64> { clamp(runtime, x, lo, hi) }), None),
        ("clamp", bind!(|runtime: Runtime, x: f64, lo: f64, hi: f64| -> Flow<f64> { clamp(runtime, x, lo, hi) }), None),
        ("floor", unary!(f64::floor), Some(Op::FloatFloor)),
        ("ceiling", unary!(f64::ceil), Some(Op::FloatCeil)),
        ("ceil", unary!(f64::ceil), Some(Op::FloatCeil)),
        ("round", unary!(f64::round), None),
        ("round", bind!(|_: Runtime, x: f64, decimals: f64| -> f64 { round_to(x, decimals) }), None),
        ("int", unary!(f64::trunc), Some(Op::FloatTrunc)),
        ("fraction", unary!(f64::fract), None),
        ("sqrt", unary!(f64::sqrt), Some(Op::FloatSqrt)),
        ("pow", bind!(|_: Runtime, x: f64, power: f64| -> f64 { libm::pow(x, power) }), None),
        ("exp", unary!(libm::exp), None),
        ("ln", unary!(libm::log), None),
        ("log", unary!(libm::log10), None),
        ("log", bind!(|_: Runtime, x: f64, base: f64| -> f64 { libm::log(x) / libm::log(base) }), None),
        ("sin", unary!(libm::sin), None),
        ("cos", unary!(libm::cos), None),
        ("tan", unary!(libm::tan), None),
        ("tanh", unary!(libm::tanh), None),
        ("atan", unary!(libm::atan), None),
        ("hypot", bind!(|_: Runtime, x: f64, y: f64| -> f64 { libm::hypot(x, y) }), None),
        ("PI", bind!(|_: Runtime| -> f64 { std::f64::consts::PI }), None),
        ("E", bind!(|_: Runtime| -> f64 { std::f64::consts::E }), None),
        ("to_int", bind!(|_: Runtime, x: i64| -> i64 { x }), Some(Op::Same)),
        ("to_int", bind!(|runtime: Runtime, x: f64| -> Flow<i64> { to_int(runtime, x) }), None),
        ("to_float", unary!(std::convert::identity), Some(Op::Same)),
        ("is_nan", bind!(|_: Runtime, x: f64| -> bool { x.is_nan() }), None),
        ("is_finite", bind!(|_: Runtime, x: f64| -> bool { x.is_finite() }), None),
        ("is_odd", bind!(|_: Runtime, x: i64| -> bool { x % 2 != 0 }), None),
        ("is_odd", bind!(|_: Runtime, x: f64| -> bool { (x % 2.0).abs() == 1.0 }), None),
        ("is_even", bind!(|_: Runtime, x: i64| -> bool { x % 2 == 0 }), None),
        ("is_even", bind!(|_: Runtime, x: f64| -> bool { x % 2.0 == 0.0 }), None),
    ];
    let late = [
        ("atan", bind!(|_: Runtime, y: f64, x: f64| -> f64 { libm::atan2(y, x) })),
        ("asin", unary!(libm::asin)),
        ("acos", unary!(libm::acos)),
        ("sinh", unary!(libm::sinh)),
        ("cosh", unary!(libm::cosh)),
        ("asinh", unary!(libm::asinh)),
        ("acosh", unary!(libm::acosh)),
        ("atanh", unary!(libm::atanh)),
        ("to_radians", unary!(f64::to_radians)),
        ("to_degrees", unary!(f64::to_degrees)),
        ("is_infinite", bind!(|_: Runtime, x: f64| -> bool { x.is_infinite() })),
        ("is_zero", bind!(|_: Runtime, x: f64| -> bool { x == 0.0 })),
    ];
    let functions = functions.map(|(name, binding, primitive)| Function::builtin(name, binding, primitive));
    let late = late.map(|(name, binding)| Function { is_late: true, ..Function::builtin(name, binding, None) });
    for mut function in functions.into_iter().chain(late) {
        if function.params.iter().all(|(_, param)| *param == Type::Float) {
            let signature = function.signature();
            function.doc = DOCS.iter().find(|(known, _)| *known == signature).map_or("", |(_, doc)| doc);
        }
        if PROPERTIES.contains(&function.name.as_str()) && function.params.len() == 1 {
            declarations.add(Function { form: Form::Getter, ..function.clone() });
        }
        declarations.add(function);
    }
}

fn round_to(x: f64, decimals: f64) -> f64 {
    let scale = libm::pow(10.0, decimals);
    (x * scale).round() / scale
}

fn abs(runtime: &mut Runtime, x: i64) -> Flow<i64> {
    x.checked_abs().ok_or_else(|| runtime.fail(format!("abs({x}) is too large for an integer")))
}

fn sign(runtime: &mut Runtime, x: f64) -> Flow<i64> {
    x.partial_cmp(&0.0).map(|order| order as i64).ok_or_else(|| runtime.fail("NaN has no sign"))
}

fn clamp<T: PartialOrd + std::fmt::Display>(runtime: &mut Runtime, x: T, lo: T, hi: T) -> Flow<T> {
    if lo <= hi {
        Ok(if x < lo {
            lo
        } else if x > hi {
            hi
        } else {
            x
        })
    } else {
        Err(runtime.fail_with(format!("cannot clamp from {lo} up to {hi}"), "write clamp(x, lo, hi)"))
    }
}

fn to_int(runtime: &mut Runtime, x: f64) -> Flow<i64> {
    let fits = x.abs() < i64::MAX as f64;
    if fits { Ok(x as i64) } else { Err(runtime.fail(format!("{x:e} does not fit in an integer"))) }
}
