//! The functions that the interpreter has besides the host's, by the types that they take.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use rhai::Dynamic;

use super::{sandbox, walks};

static SIGNATURES: LazyLock<BTreeMap<String, Vec<Vec<TypeId>>>> = LazyLock::new(|| {
    let signature = |function: rhai::FuncInfo<'_>| {
        Some((function.metadata.name.to_string(), function.metadata.param_types.to_vec()))
    };
    let rhais = sandbox::engine(false, true).collect_fn_metadata(None, signature, true);
    let ours = walks::signatures().into_iter().map(|(name, types)| (name.to_owned(), types));
    let mut signatures = BTreeMap::<_, Vec<_>>::new();
    rhais.into_iter().chain(ours).for_each(|(name, types)| signatures.entry(name).or_default().push(types));
    signatures
});

/// A property goes by `get$` and its name.
pub(in crate::script) fn has(name: &str) -> bool {
    SIGNATURES.contains_key(name)
}

pub(in crate::script) fn names<'a>() -> impl Iterator<Item = &'a str> {
    SIGNATURES.keys().map(String::as_str)
}

/// Whether there is such a function, given whether each argument can be of a type.
pub(in crate::script) fn accepts(name: &str, arguments: usize, can_be: impl Fn(usize, TypeId) -> bool) -> bool {
    let fits = |(place, &wanted): (usize, &TypeId)| wanted == TypeId::of::<Dynamic>() || can_be(place, wanted);
    SIGNATURES
        .get(name)
        .into_iter()
        .flatten()
        .any(|types| types.len() == arguments && types.iter().enumerate().all(fits))
}
