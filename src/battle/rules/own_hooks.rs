//! The names of the hooks that packs declare for themselves.

use super::hooks::{EFFECT_HOOKS, FORMULAS, ON_USE};
use crate::content::node::Name;
use crate::diagnostic::Result;
use crate::script::check_property_name;

pub(super) fn check_hook_name(name: &Name) -> Result<()> {
    let mut taken = FORMULAS.iter().chain(EFFECT_HOOKS).chain(ON_USE).map(|hook| hook.name);
    if taken.any(|own| own == name.value) {
        let error = name.span.error(format!("`{}` is already one of the host's hooks or formulas", name.value));
        return Err(error.help("choose another name: the host's own need no declaring"));
    }
    check_property_name(name).map_err(|_| {
        let error = name.span.error(format!("`{}` cannot be the name of a function", name.value));
        error.help("use plain letters, digits and _, and none of the words that Rhai keeps, such as `new` or `default`")
    })
}
