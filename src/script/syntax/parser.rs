//! Rhai's parser, with the words and the sizes that rules are held to.

use rhai::{Engine, OptimizationLevel};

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
