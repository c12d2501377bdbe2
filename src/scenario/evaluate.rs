//! Readies the units that `eval` names.

use super::{Loaded, Options, Subject};
use crate::battle::{Evaluation, TeamPlan};
use crate::content::node::{Name, Node, Value, unknown};
use crate::content::table::{Field, Row};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Located;
use crate::text::same_name;

fn set(row: &mut Row, key: &str, name: &Name) {
    let key = Located { value: key.to_owned(), span: name.span.clone() };
    let node = Node { span: name.span.clone(), value: Value::Text(name.value.clone()) };
    row.insert(&key.clone(), Field { key, node, layer: None });
}

/// A name that is not one of the scenario's units is a template, which joins as a team of its own.
pub(crate) fn evaluate(
    subject: Subject,
    formula: &Name,
    units: &[Name],
    used: Option<&Name>,
    options: &Options,
) -> Result<(Evaluation, Vec<Diagnostic>)> {
    let mut loaded = Loaded::new(subject, options)?;
    let (battle, templates) = (&mut loaded.subject.written.battle, &loaded.content.units);
    battle.dice = None;
    for name in units {
        let present = || battle.teams.iter().flat_map(|team| &team.units).map(|(name, _)| name.value.as_str());
        if !present().any(|unit| same_name(unit, &name.value)) {
            let place = templates
                .place(&name.value)
                .ok_or_else(|| unknown("unit", name, present().chain(templates.names())))?;
            let (name, mut row) = (templates[place].0.clone(), Row::default());
            set(&mut row, "from", &name);
            battle.teams.push(TeamPlan { name: name.clone(), active: None, units: vec![(name, row)] });
        }
    }
    let mut rows = battle.teams.iter_mut().flat_map(|team| &mut team.units);
    if let Some(used) = used
        && let Some((_, row)) =
            rows.find(|(name, _)| units.first().is_some_and(|user| same_name(&user.value, &name.value)))
    {
        set(row, "moves", used);
        if let Some(plays) = row.get_mut("plays") {
            plays.node.value = Value::List(Vec::new());
        }
    }
    let scenario = loaded.into_scenario()?;
    Ok((scenario.encounter.evaluate(formula, units, scenario.seed)?, scenario.warnings().to_vec()))
}
