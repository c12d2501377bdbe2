//! What both engines must know alike of the methods of arrays, maps and text.

use super::library::Library;
use crate::script::host::functions::{Body, Declarations, Form, Function};
use crate::script::syntax::tree::{CallSite, Style};

/// Those that can take a closure.
pub(crate) const WALKS: [&str; 21] = [
    "all",
    "dedup",
    "drain",
    "filter",
    "find",
    "find_map",
    "for_each",
    "index_of",
    "map",
    "max_by",
    "min_by",
    "order",
    "order_by",
    "reduce",
    "reduce_rev",
    "retain",
    "some",
    "sort",
    "sort_by",
    "sum",
    "zip",
];

/// Those that change what they are called on.
pub(crate) const CHANGERS: [&str; 28] = [
    "append",
    "chop",
    "clear",
    "crop",
    "dedup",
    "drain",
    "fill_with",
    "for_each",
    "insert",
    "make_lower",
    "make_upper",
    "mixin",
    "pad",
    "pop",
    "push",
    "remove",
    "replace",
    "retain",
    "reverse",
    "set",
    "shift",
    "sort",
    "sort_by",
    "sort_desc",
    "splice",
    "split",
    "trim",
    "truncate",
];

pub(crate) const CALL: &str = "call";
pub(crate) const NOT_CALLABLE: &str = "`call` needs a closure, or a function's name with no brackets";

/// What a closure is given for an item, after any running total or key.
#[derive(Clone, Copy)]
pub(crate) struct Passing {
    /// Otherwise the item is `this`.
    pub item: bool,
    pub index: bool,
}

impl Passing {
    /// As in Rhai, it depends on how many parameters are left for them. `None` if none fits.
    pub fn choose(method: &str, spare_params: Option<usize>, is_plain_helper: bool) -> Option<Self> {
        let keeps_item = method == "zip" || (method == "for_each" && !is_plain_helper);
        match spare_params? {
            0 => Some(Self { item: false, index: false }),
            1 => Some(Self { item: !keeps_item, index: keeps_item }),
            2 if !keeps_item => Some(Self { item: true, index: true }),
            _ => None,
        }
    }
}

pub(crate) fn wrong_parameters(method: &str, params: usize) -> String {
    format!("`{method}` cannot call a function with {}", crate::text::plural(params as u64, "parameter"))
}

/// How a chain such as `unit.moves.filter(…)` uses the variable that it starts with. Rhai locks a
/// captured variable for as long as the chain runs, so a closure could not read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lending {
    /// No closure can run meanwhile, or none can see the variable.
    InPlace,
    /// The chain works on a copy.
    Copy,
    /// The copy is taken before any argument is worked out, and then replaces the variable.
    CopyBack,
}

impl Library {
    /// Whether a call may mean a closure that a map holds under that name.
    pub(crate) fn is_member_call(&self, file: usize, call: &CallSite, host: &Declarations) -> bool {
        let has = |is_sure| self.members.contains(&(self.files[file].pack, (call.name.clone(), is_sure)));
        // The game's later functions must not change what a pack of the first format means.
        let is_unseen = |function: &Function| {
            function.is_late && !matches!(function.body, Body::Builtin { .. }) && self.files[file].format == 1
        };
        // A key such as `max` is far likelier to hold a number.
        call.style == Style::Method
            && (has(true) || (has(false) && host.named(Form::Function, &call.name).all(is_unseen)))
    }

    /// For the chain whose variable is at an offset.
    pub(crate) fn lending(&self, file: usize, at: usize, host: &Declarations) -> Lending {
        let script = &self.files[file].script;
        let Some(chain) = script.chains.get(&at).filter(|chain| chain.is_captured) else {
            return Lending::InPlace;
        };
        let runs_script = |call: &CallSite| {
            call.name == CALL || self.resolve(file, call, host).is_some() || self.is_member_call(file, call, host)
        };
        let walks = |call: &CallSite| call.arity > 0 && WALKS.contains(&call.name.as_str());
        match &chain.methods[..] {
            calls if !calls.iter().any(|call| runs_script(call) || walks(call)) => Lending::InPlace,
            // Any later method is called on a result, and cannot reach the variable.
            [first, ..] if runs_script(first) || CHANGERS.contains(&first.name.as_str()) => Lending::CopyBack,
            _ => Lending::Copy,
        }
    }
}
