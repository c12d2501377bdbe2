//! The numbers that packs declare for units, moves and teams.

use super::labels::{LabelKind, LabelStat};
use crate::content::node::{Node, field_of_format_2};
use crate::content::table::{Named, Row, Table};
use crate::content::{Content, StatKind};
use crate::diagnostic::{Located, Problems, Result};
use crate::script::check_property_name;
use crate::text::{number, same_name};

/// What a stat may be in data files. Scripts are free to take it further.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stat {
    /// With none, the stat must be given.
    pub default: Option<f64>,
    min: Option<Located<f64>>,
    above: Option<Located<f64>>,
    max: Option<Located<f64>>,
    /// Whether `setup` works it out, so that data may not give it.
    pub is_derived: bool,
    /// The stats that are shares of the same whole must add up to 1.
    pub share_of: Option<String>,
    /// Whether its changes are left out of the log.
    pub is_silent: bool,
}

impl Stat {
    pub fn with_default(default: f64) -> Self {
        Self { default: Some(default), ..Self::default() }
    }

    fn read(name: &str, row: &Row, is_from_format_2: bool) -> Result<Self> {
        const LIMITS: [&str; 4] = ["default", "min", "above", "max"];
        let kind = (is_from_format_2 || row.get("kind").is_some()).then_some("kind");
        let logged = is_from_format_2.then_some("logged");
        row.allow_only(
            "field",
            LIMITS.into_iter().chain(["optional", "derived", "instead_of", "share_of"]).chain(kind).chain(logged),
        )?;
        let [default, min, above, max] = LIMITS.map(|key| row.optional(key, Node::number));
        let is = |key| row.optional(key, Node::truth);
        let (is_optional, is_derived) = (is("optional")?.unwrap_or_default(), is("derived")?.unwrap_or_default());
        let share_of = row.optional("share_of", Node::name)?.map(|whole| whole.value);
        let stat = Self {
            default: None,
            min: min?,
            above: above?,
            max: max?,
            is_derived,
            share_of,
            is_silent: is("logged")? == Some(false),
        };
        let default = default?.map(|default| stat.check(name, &default)).transpose()?;
        Ok(Self { default: default.or((is_optional || is_derived).then_some(0.0)), ..stat })
    }

    /// The least and the most that data may give.
    pub fn limits(&self) -> [f64; 2] {
        let or = |limit: &Option<Located<f64>>, none: f64| limit.as_ref().map_or(none, |limit| limit.value);
        [or(&self.min, f64::MIN).max(or(&self.above, f64::MIN).next_up()), or(&self.max, f64::MAX)]
    }

    pub fn check(&self, name: &str, given: &Located<f64>) -> Result<f64> {
        if self.is_derived {
            let error = given.span.error(format!("`{name}` cannot be given, because `setup` works it out"));
            return Err(error.help("change what it is derived from: `turnwright units` shows a unit's values"));
        }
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

/// The stats of units, of moves or of teams.
pub(super) struct Declarations<'a> {
    /// What pack.ron calls them.
    pub section: &'static str,
    pub table: &'a Table,
    pub built_in: Named<Stat>,
    /// The names that no stat may take.
    pub reserved: &'a [&'a str],
    /// Those that only a format 1 pack may bring in.
    pub reserved_in_format_2: &'a [&'a str],
}

impl Declarations<'_> {
    /// The numbers, over the built-in ones, and the stats of other kinds.
    pub fn read(self, content: &Content, problems: &mut Problems) -> (Named<Stat>, Named<LabelStat>) {
        let (mut numbers, mut labels) = (self.built_in, Named::default());
        for (name, row) in self.table.iter() {
            let is_among = |words: &[&str]| words.iter().any(|word| same_name(word, &name.value));
            let is_newer_word = is_among(self.reserved_in_format_2);
            let is_new = content.is_from_format_2(self.section, &name.value);
            if is_among(self.reserved) || (is_newer_word && is_new) {
                let error = name.span.error(format!("a stat cannot be called `{}`", name.value));
                problems.error(error.help("the host uses that name: choose another"));
            }
            problems.keep(check_property_name(name));
            match problems.keep(label_kind(row, content)) {
                Some(Some(_)) if numbers.get(&name.value).is_some() || (is_newer_word && !is_new) => {
                    let place = row.get("kind").map_or(&name.span, |kind| &kind.node.span);
                    problems.error(place.error(format!("`{}` must be a number", name.value)).help("remove its `kind`"));
                }
                Some(Some(kind)) => {
                    if let Some(stat) = problems.keep(LabelStat::read(name, kind, row)) {
                        labels.insert(name, stat);
                    }
                }
                Some(None) => {
                    if let Some(mut stat) = problems.keep(Stat::read(&name.value, row, is_new)) {
                        stat.default = stat.default.or(numbers.get(&name.value).and_then(|own| own.default));
                        numbers.insert(name, stat);
                    }
                }
                None => {}
            }
        }
        (numbers, labels)
    }
}

/// A number has none.
fn label_kind(declaration: &Row, content: &Content) -> Result<Option<LabelKind>> {
    if let Some(kind) =
        declaration.get("kind").filter(|kind| kind.layer.is_some_and(|pack| content.packs[pack].format < 2))
    {
        return Err(field_of_format_2(&kind.key));
    }
    Ok(match StatKind::read(declaration)? {
        StatKind::Number => None,
        StatKind::Flag => Some(LabelKind::Flag),
        StatKind::Text => Some(LabelKind::Text),
        StatKind::Unit => Some(LabelKind::Unit),
    })
}

/// Refuses a row whose shares of some whole, if it gives any, do not add up to 1.
pub(crate) fn check_shares(stats: &Named<Stat>, row: &Row, values: &[f64]) -> Result<()> {
    const ROUNDING: f64 = 1e-6;
    for (name, stat) in stats.iter() {
        let (Some(whole), Some(given)) = (&stat.share_of, row.get(&name.value)) else { continue };
        let shares = || stats.iter().zip(values).filter(|((_, other), _)| other.share_of == stat.share_of);
        let total: f64 = shares().map(|(_, value)| value).sum();
        if !values.is_empty() && (total - 1.0).abs() > ROUNDING {
            let parts: Vec<String> = shares().map(|((name, _), value)| format!("{} {value}", name.value)).collect();
            let message = format!("the shares of `{whole}` must add up to 1, but add up to {}", number(total, 6));
            return Err(given.node.span.error(message).help(format!("change one of: {}", parts.join(", "))));
        }
    }
    Ok(())
}
