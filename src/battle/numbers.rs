//! The numbers that packs declare for units and moves.

use crate::content::node::{Name, Node};
use crate::content::table::{Named, Row, Table};
use crate::diagnostic::{Problems, Result};
use crate::script::is_property_name;
use crate::source::Located;
use crate::text::same_name;

/// What a stat may be in data files. Scripts are free to take it further.
#[derive(Clone, Debug, Default)]
pub(super) struct Stat {
    /// With none, the stat must be given.
    pub default: Option<f64>,
    min: Option<Located<f64>>,
    above: Option<Located<f64>>,
    max: Option<Located<f64>>,
}

impl Stat {
    pub fn with_default(default: f64) -> Self {
        Self { default: Some(default), ..Self::default() }
    }

    fn read(name: &str, row: &Row) -> Result<Self> {
        const KEYS: [&str; 4] = ["default", "min", "above", "max"];
        row.allow_only("field", KEYS.into_iter())?;
        let [default, min, above, max] = KEYS.map(|key| row.optional(key, Node::number));
        let stat = Self { default: None, min: min?, above: above?, max: max? };
        Ok(Self { default: default?.map(|default| stat.check(name, &default)).transpose()?, ..stat })
    }

    pub fn check(&self, name: &str, given: &Located<f64>) -> Result<f64> {
        type Test = fn(&f64, &f64) -> bool;
        let limits: [(_, _, Test); 3] =
            [(&self.min, "at least", f64::ge), (&self.above, "above", f64::gt), (&self.max, "at most", f64::le)];
        for (limit, relation, holds) in limits {
            if let Some(limit) = limit.as_ref().filter(|limit| !holds(&given.value, &limit.value)) {
                let error =
                    given.span.error(format!("`{name}` must be {relation} {}, but is {}", limit.value, given.value));
                return Err(error.help(format!("change the value, or the limit at {}", limit.span)));
            }
        }
        Ok(given.value)
    }
}

/// Reads declarations over the `built_in` ones. No stat may take a `reserved` name.
pub(super) fn read_stats(
    table: &Table,
    mut built_in: Named<Stat>,
    reserved: &[&str],
    problems: &mut Problems,
) -> Named<Stat> {
    for (name, row) in table.iter() {
        if reserved.iter().any(|word| same_name(word, &name.value)) {
            problems.error(
                name.span
                    .error(format!("a stat cannot be called `{}`", name.value))
                    .help("the host uses that name: choose another"),
            );
        }
        problems.keep(check_property_name(name));
        if let Some(mut stat) = problems.keep(Stat::read(&name.value, row)) {
            stat.default = stat.default.or(built_in.get(&name.value).and_then(|own| own.default));
            built_in.insert(name, stat);
        }
    }
    built_in
}

pub(super) fn check_property_name(name: &Name) -> Result<()> {
    if is_property_name(&name.value) {
        return Ok(());
    }
    let error = name.span.error(format!("scripts could not write `{}` after a dot", name.value));
    Err(error
        .help("use plain letters, digits and _, and none of the words that Rhai keeps, such as `new` or `default`"))
}
