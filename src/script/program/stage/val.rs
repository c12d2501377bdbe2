//! A value in staged code, and its arithmetic.

use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Shr, Sub};

use super::Stage;
use crate::script::ir::{Class, Comparison, Op};
use crate::script::types::{Type, Word};

/// A `T` that is known now, or only when the code that is being written runs.
pub(crate) struct Val<S: Stage, T>(pub(super) S::Raw, PhantomData<T>);

impl<S: Stage, T> Clone for Val<S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Stage, T> Copy for Val<S, T> {}

impl<S: Stage, T: Word> From<T> for Val<S, T> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self::new(S::constant(value.word()))
    }
}

impl<S: Stage, T: Word> Val<S, T> {
    pub(super) const CLASS: Class = match T::TYPE {
        Type::Bool => Class::Bool,
        Type::Float => Class::Float,
        _ => Class::Int,
    };

    #[inline(always)]
    pub(super) fn new(raw: S::Raw) -> Self {
        Self(raw, PhantomData)
    }

    /// The value, if it is known already.
    #[inline(always)]
    pub fn known(self) -> Option<T> {
        S::known(self.0).map(T::from_word)
    }

    /// The value, where it is sure to be known: on a [live](Stage::live) stage, or as a constant.
    #[inline(always)]
    pub fn now(self) -> T {
        self.known().expect("a machine knows every value")
    }

    /// The same word as another type, which it must be valid for.
    #[inline(always)]
    pub fn cast<U: Word>(self) -> Val<S, U> {
        Val::new(S::reinterpret(self.0, Val::<S, U>::CLASS))
    }

    #[inline(always)]
    fn with<U: Word>(self, other: impl Into<Self>, op: Op, result: fn([u64; 2]) -> u64) -> Val<S, U> {
        Val::new(S::operate(op, [(self.0, Self::CLASS), (other.into().0, Self::CLASS)], result))
    }

    /// Whether their words are the same, which tells 0 from -0.
    #[inline(always)]
    pub fn is(self, other: impl Into<Self>) -> Val<S, bool> {
        self.cast::<u64>().with(other.into().cast(), Op::IntCompare(Comparison::Equal), |[a, b]| (a == b).word())
    }

    #[inline(always)]
    pub fn is_not(self, other: impl Into<Self>) -> Val<S, bool> {
        self.cast::<u64>().with(other.into().cast(), Op::IntCompare(Comparison::NotEqual), |[a, b]| (a != b).word())
    }
}

impl<S: Stage> Val<S, bool> {
    /// The first if this holds, and else the second.
    #[inline(always)]
    pub fn select<T: Word>(self, yes: Val<S, T>, no: Val<S, T>) -> Val<S, T> {
        let operands = [(self.0, Class::Bool), (yes.0, Val::<S, T>::CLASS), (no.0, Val::<S, T>::CLASS)];
        Val::new(S::operate(Op::Select, operands, |[holds, yes, no]| if holds != 0 { yes } else { no }))
    }
}

impl<S: Stage> Not for Val<S, bool> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::new(S::operate(Op::Not, [(self.0, Class::Bool)], |[holds]| holds ^ 1))
    }
}

impl<S: Stage> Val<S, i64> {
    #[inline(always)]
    pub fn is_below(self, other: impl Into<Self>) -> Val<S, bool> {
        self.with(other, Op::IntCompare(Comparison::Less), |[a, b]| (a.cast_signed() < b.cast_signed()).word())
    }

    #[inline(always)]
    pub fn is_above(self, other: impl Into<Self>) -> Val<S, bool> {
        other.into().is_below(self)
    }

    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.with(other, Op::IntMin, |[a, b]| a.cast_signed().min(b.cast_signed()).word())
    }

    #[inline(always)]
    pub fn to_float(self) -> Val<S, f64> {
        Val::new(S::operate(Op::IntToFloat, [(self.0, Class::Int)], |[int]| (int.cast_signed() as f64).word()))
    }
}

impl<S: Stage> Val<S, u64> {
    #[inline(always)]
    pub fn is_below(self, other: impl Into<Self>) -> Val<S, bool> {
        self.with(other, Op::UnsignedLess, |[a, b]| (a < b).word())
    }

    /// Whether it has any of these bits.
    #[inline(always)]
    pub fn has_any(self, bits: u64) -> Val<S, bool> {
        (self & bits).is_not(0)
    }
}

impl<S: Stage> Val<S, f64> {
    /// Whether it is finite and not below 0, nor -0.
    #[inline(always)]
    pub fn is_plain_amount(self) -> Val<S, bool> {
        // As bits, the floats from 0 up to infinity come first.
        self.cast::<u64>().is_below(f64::INFINITY.to_bits())
    }

    #[inline(always)]
    pub fn is_finite(self) -> Val<S, bool> {
        // Doubling drops the sign.
        (self.cast::<u64>() * 2).is_below(f64::INFINITY.to_bits() * 2)
    }
}

/// Those of integers wrap around.
macro_rules! operators {
    ($($trait:ident::$method:ident for $($ty:ty),+ = $op:ident, $result:expr;)*) => {$($(
        impl<S: Stage, R: Into<Self>> $trait<R> for Val<S, $ty> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                self.with(other, Op::$op, |[a, b]| $result(<$ty>::from_word(a), <$ty>::from_word(b)).word())
            }
        }
    )+)*};
}

operators! {
    Add::add for i64 = IntAdd, i64::wrapping_add;
    Sub::sub for i64 = IntSub, i64::wrapping_sub;
    Add::add for u64 = IntAdd, u64::wrapping_add;
    Sub::sub for u64 = IntSub, u64::wrapping_sub;
    Mul::mul for u64 = IntMul, u64::wrapping_mul;
    Shr::shr for u64 = ShiftRight, Shr::shr;
    BitAnd::bitand for u64, bool = And, BitAnd::bitand;
    BitOr::bitor for u64, bool = Or, BitOr::bitor;
    Add::add for f64 = FloatAdd, Add::add;
    Mul::mul for f64 = FloatMul, Mul::mul;
    Div::div for f64 = FloatDiv, Div::div;
}
