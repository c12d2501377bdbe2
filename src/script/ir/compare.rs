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
