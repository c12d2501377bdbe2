//! The working behind the events, which is kept only for `explain`.

use crate::script::Trace;

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Script(Trace),
    /// An effect changes the amount of a strike.
    Adjustment {
        effect: String,
        before: f64,
        after: f64,
    },
}
