//! The packs' params, which the scripts of every game read as `params.NAME`.

use super::api::Api;
use crate::content::node::Name;
use crate::content::table::{Named, Row};
use crate::diagnostic::{Problems, Result};
use crate::script::syntax::parse::is_property_name;
use crate::script::types::{Kind, Type};

const PARAMS: Kind = Kind::new("set of params");

pub(crate) fn check_property_name(name: &Name) -> Result<()> {
    if is_property_name(&name.value) {
        return Ok(());
    }
    let error = name.span.error(format!("scripts could not write `{}` after a dot", name.value));
    Err(error
        .help("use plain letters, digits and _, and none of the words that Rhai keeps, such as `new` or `default`"))
}

pub(crate) fn read_params(row: &Row, problems: &mut Problems) -> Named<f64> {
    let mut params = Named::default();
    for (name, field) in row.iter() {
        problems.keep(check_property_name(name));
        params.insert(name, problems.keep(field.node.number()).map_or(0.0, |number| number.value));
    }
    params
}

impl<G> Api<G> {
    /// Each is a constant, unless the game gives for its place the `address` in memory where it will be.
    pub fn params(&mut self, params: &Named<f64>, address: impl Fn(usize) -> Option<usize>) {
        self.global("params", PARAMS, 0);
        for (place, (name, value)) in params.iter().enumerate() {
            match address(place) {
                Some(address) => self.field(PARAMS, &name.value, Type::Float, address),
                None => self.constant(PARAMS, &name.value, *value),
            };
        }
    }
}
