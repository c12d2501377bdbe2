//! How floats compare, on both engines.

use super::Comparison;

pub(crate) const OPERATORS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::LessOrEqual),
    (">", Comparison::Greater),
    (">=", Comparison::GreaterOrEqual),
];

impl Comparison {
    pub fn written_as(operator: &str) -> Option<Self> {
        OPERATORS.iter().find(|(symbol, _)| *symbol == operator).map(|(_, comparison)| *comparison)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn exactly<T: PartialOrd>(self, x: T, y: T) -> bool {
        match self {
            Self::Equal => x == y,
            Self::NotEqual => x != y,
            Self::Less => x < y,
            Self::LessOrEqual => x <= y,
            Self::Greater => x > y,
            Self::GreaterOrEqual => x >= y,
        }
    }

    /// The same with its operands swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            equality => equality,
        }
    }

    /// For an ordering with the tolerance: the float that any `x` compares with exactly as it does with `y`.
    pub fn exact_bound(self, y: f64) -> Option<f64> {
        // This many floats on either side reach well past the tolerance.
        const NEAR: usize = 16;
        if y == 0.0 {
            // Here the tolerance is no share of anything.
            return match self {
                Self::Less => Some(-f64::EPSILON),
                Self::LessOrEqual => Some(f64::EPSILON.next_down()),
                Self::Greater => Some(f64::EPSILON),
                Self::GreaterOrEqual => Some((-f64::EPSILON).next_up()),
                Self::Equal | Self::NotEqual => None,
            };
        }
        if self.is_equality() || !(1e-3..1e300).contains(&y.abs()) {
            return None;
        }
        let from = |next: fn(f64) -> f64| std::iter::successors(Some(y), move |&x| Some(next(x))).take(NEAR);
        let near = || from(f64::next_down).chain(from(f64::next_up));
        near().find(|&bound| near().all(|x| self.of_floats(x, y) == self.exactly(x, bound)))
    }

    /// With Rhai's tolerance, which would make nonsense of an infinity or NaN.
    pub fn of_floats(self, x: f64, y: f64) -> bool {
        if x == y || !(x.is_finite() && y.is_finite()) {
            return self.exactly(x, y);
        }
        let scale = if x * y == 0.0 { 1.0 } else { x.abs().max(y.abs()) };
        let lead = (x - y) / scale;
        match self {
            Self::Equal => lead.abs() <= f64::EPSILON,
            Self::NotEqual => lead.abs() > f64::EPSILON,
            Self::Less => -lead > f64::EPSILON,
            Self::LessOrEqual => -lead > -f64::EPSILON,
            Self::Greater => lead > f64::EPSILON,
            Self::GreaterOrEqual => lead > -f64::EPSILON,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_bound_orders_every_float_as_the_tolerance_does() {
        let constants = [0.0, -0.0, 1.0, -1.0, 2.0, 0.35, -0.1, 100.0, 1e-3, 1.999_999_999_999_999_8, 4e15];
        let far = [0.0, -0.0, 5e-324, -5e-324, 1e-200, f64::MAX, f64::MIN, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        for (y, (_, order)) in constants.into_iter().flat_map(|y| OPERATORS[2..].iter().map(move |order| (y, order))) {
            let bound = order.exact_bound(y).unwrap();
            let around = |x: f64| (0..200).map(move |step| f64::from_bits((x.to_bits() + step).wrapping_sub(100)));
            for x in [y, f64::EPSILON, -f64::EPSILON].into_iter().flat_map(around).chain(far) {
                assert_eq!(order.exactly(x, bound), order.of_floats(x, y), "{x:e} {order:?} {y}");
                assert_eq!(order.exactly(x, bound), order.mirrored().of_floats(y, x), "{x:e} {order:?} {y}");
            }
        }
    }
}
