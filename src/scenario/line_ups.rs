//! The battles that `builds --pick` plays: a team, or one unit's moves or effects, made up anew.

use super::{Pickable, PicksPlan, Scenarios, Variant, Variants};
use crate::battle::{BattlePlan, TeamPlan};
use crate::content::node::{Name, Node, Value};
use crate::content::table::{Field, Named, Row};
use crate::content::{Content, Override, Setting};
use crate::diagnostic::{Located, Result};
use crate::text::{plural, same_name};

/// One scenario, with one kind of enemy.
pub(crate) struct Fight {
    pub scenario: usize,
    /// The place of the team that picks.
    pub team: usize,
    pub changes: Vec<Override>,
    pub values: Vec<Setting>,
}

pub(crate) struct LineUps<'a> {
    pub scenarios: Scenarios<'a>,
    pub kind: Pickable,
    /// What there is to pick, as the rules spell it.
    pub pool: Vec<Name>,
    kept: Vec<Name>,
    /// Whose moves or effects are picked.
    pub unit: Option<Name>,
    pub fights: Vec<Fight>,
    plan: &'a PicksPlan,
}

impl Pickable {
    /// The name as the rules spell it.
    fn find(self, variants: &Variants, name: &Name) -> Result<Name> {
        fn spelt<T>(known: &Named<T>, noun: &str, name: &Name) -> Result<Name> {
            known.find(noun, name).map(|place| Located { value: known[place].0.value.clone(), span: name.span.clone() })
        }
        match self {
            Self::Units => spelt(&variants.loaded.content.units, "template", name),
            Self::Moves => spelt(&variants.loaded.rules.data.moves, "move", name),
            Self::Effects => spelt(&variants.loaded.rules.effects, "effect", name),
        }
    }

    fn all(self, variants: &Variants) -> Vec<&str> {
        match self {
            Self::Units => variants.loaded.content.templates().map(|name| name.value.as_str()).collect(),
            Self::Moves => variants.loaded.rules.data.moves.names().filter(|name| !name.is_empty()).collect(),
            Self::Effects => variants.loaded.rules.effects.names().collect(),
        }
    }

    /// The kind that most of the names are of.
    fn of(variants: &Variants, plan: &PicksPlan) -> Result<Self> {
        let known = |kind: Self| plan.from.iter().filter(|name| kind.find(variants, name).is_ok()).count();
        let [units, moves, effects] = [Self::Units, Self::Moves, Self::Effects].map(known);
        match plan.of {
            Some(kind) => Ok(kind),
            None if plan.unit.is_none() && units >= moves.max(effects) => Ok(Self::Units),
            None if moves != effects => Ok(if moves > effects { Self::Moves } else { Self::Effects }),
            None => {
                let error = plan.from[0].span.error("these names do not show whether moves or effects are picked");
                Err(error.help("add `--of moves` or `--of effects`, or leave out `--unit` to pick a party"))
            }
        }
    }
}

impl<'a> LineUps<'a> {
    pub fn new(variants: &'a Variants, plan: &'a PicksPlan) -> Result<Self> {
        let (scenarios, kind) = (variants.and(&plan.scenarios, None)?, Pickable::of(variants, plan)?);
        let find = |names: &[Name]| names.iter().map(|name| kind.find(variants, name)).collect::<Result<Vec<_>>>();
        let kept = find(&plan.keep)?;
        let mut pool = match plan.from.iter().find(|name| name.value == "*") {
            Some(all) => {
                kind.all(variants).into_iter().map(|name| Located { value: name.into(), ..all.clone() }).collect()
            }
            None => find(&plan.from)?,
        };
        for names in [&kept, &pool] {
            let mut seen = Named::default();
            names.iter().try_for_each(|name| seen.add(name, ()))?;
        }
        pool.retain(|name| kept.iter().all(|kept| kept.value != name.value));
        if !(1..=pool.len() as u64).contains(&plan.count.value) {
            let message = format!("cannot pick {} from {}", plan.count.value, plural(pool.len() as u64, "name"));
            return Err(plan.count.span.error(message).help("pick at least one, and no more than `--from` lists"));
        }
        let unit = match (kind, &plan.unit) {
            (Pickable::Units, Some(unit)) => {
                return Err(unit.span.error("a party is picked for a team").help("name it with `--team`"));
            }
            (Pickable::Units, None) => None,
            (_, Some(unit)) => Some(variants.unit(Some(unit))?.0.clone()),
            (_, None) => Some(variants.battle().teams[variants.team(plan.team.as_ref())?].units[0].0.clone()),
        };
        let mut fights = Vec::new();
        for (scenario, each) in scenarios.iter().enumerate() {
            let team = unit.as_ref().map_or_else(|| each.team(plan.team.as_ref()), |unit| Ok(each.unit(Some(unit))?.1));
            let team = team.map_err(|error| error.note(format!("in the scenario {}", scenarios.names[scenario])))?;
            let enemies = each.enemies(&plan.against, &plan.axes, team)?;
            let fight = |cell| Fight { scenario, team, changes: enemies.changes(cell), values: enemies.cell(cell) };
            fights.extend((0..enemies.len()).map(fight));
        }
        Ok(Self { scenarios, kind, pool, kept, unit, fights, plan })
    }

    /// Finds a member that no battle could have.
    pub fn check(&self) -> Result<()> {
        let members: Vec<usize> = (0..self.pool.len()).collect();
        let mut groups = members.chunks(self.plan.count.value as usize);
        groups.try_for_each(|picked| self.variant(picked, 0).map(drop))?;
        (1..self.fights.len()).try_for_each(|fight| self.variant(&[0], fight).map(drop))
    }

    pub fn names(&self, picked: &[usize]) -> Vec<String> {
        picked.iter().map(|&place| self.pool[place].value.clone()).collect()
    }

    /// What every candidate has beside its picks, in the first scenario.
    pub fn staying(&self) -> Vec<String> {
        let own = self.scenarios.get(0);
        match self.row_in(&mut own.battle().clone()) {
            Some(row) => self.list(&own.loaded.content, row, &[]).iter().filter_map(name_in).collect(),
            None => self.kept.iter().map(|name| name.value.clone()).collect(),
        }
    }

    fn row_in<'b>(&self, battle: &'b mut BattlePlan) -> Option<&'b mut Row> {
        let (unit, mut units) = (self.unit.as_ref()?, battle.teams.iter_mut().flat_map(|team| &mut team.units));
        units.find(|(name, _)| same_name(&name.value, &unit.value)).map(|(_, row)| row)
    }

    /// The `places` in the pool are in order.
    pub fn variant(&self, places: &[usize], fight: usize) -> Result<Variant> {
        let Fight { scenario, team, changes, .. } = &self.fights[fight];
        let variants = self.scenarios.get(*scenario);
        let mut battle = variants.battle().clone();
        let picked: Vec<&Name> = places.iter().map(|&place| &self.pool[place]).collect();
        let changed: Vec<Name> = match self.row_in(&mut battle) {
            Some(row) => {
                let list = Value::List(self.list(&variants.loaded.content, row, &picked));
                let key = Located { value: self.kind.to_string(), span: self.plan.count.span.clone() };
                // Its fixed plays may be of moves that it no longer has.
                row.retain(|field| self.kind != Pickable::Moves || !same_name(field, "plays"));
                row.insert(
                    &key,
                    Field { node: Node { span: key.span.clone(), value: list }, key: key.clone(), layer: None },
                );
                self.unit.iter().cloned().collect()
            }
            None => {
                let members = self.kept.iter().chain(picked).map(|template| member(&battle.teams, *team, template));
                (battle.teams[*team].units, battle.teams[*team].replacements) = (members.collect(), Vec::new());
                battle.teams[*team].units.iter().map(|(name, _)| name.clone()).collect()
            }
        };
        let given = changed.iter().flat_map(|unit| self.plan.with.iter().map(|value| value.for_unit(unit)));
        let names: Vec<&str> = places.iter().map(|&place| self.pool[place].value.as_str()).collect();
        let note = format!("with {} picked, in the scenario {}", names.join(", "), self.scenarios.names[*scenario]);
        let variant = variants.of(battle, given.chain(changes.iter().cloned()).collect());
        variant.map_err(|error| error.note(&note)).map(|variant| Variant { note: Some(note), ..variant })
    }

    /// What is new to the unit, and then what it has and does not give up, in its own order.
    fn list(&self, content: &Content, row: &Row, picked: &[&Name]) -> Vec<Node> {
        let own = content.inherited(row, &self.kind.to_string()).map_or(&[][..], |field| field.node.one_or_many());
        let is = |item: &Node, name: &Name| name_in(item).is_some_and(|own| same_name(&own, &name.value));
        let wanted = picked.iter().copied().chain(&self.kept);
        let new = wanted.filter(|name| !own.iter().any(|item| is(item, name)));
        let stays =
            |item: &&Node| picked.iter().any(|name| is(item, name)) || !self.pool.iter().any(|name| is(item, name));
        let new = new.map(|name| Node { span: name.span.clone(), value: Value::Text(name.value.clone()) });
        new.chain(own.iter().filter(stays).cloned()).collect()
    }
}

/// The name of a move or of a starting effect.
fn name_in(item: &Node) -> Option<String> {
    let named = item.entries().ok().and_then(|mut fields| fields.find(|(key, _)| same_name(&key.value, "name")));
    named.map_or(item, |(_, name)| name).name().ok().map(|name| name.value)
}

/// A template as the team lists it or, if it does not, with the fields that all its units have alike, such as a level.
fn member(teams: &[TeamPlan], team: usize, template: &Name) -> (Name, Row) {
    let listed = &teams[team].units;
    let from = |row: &Row| row.get("from").and_then(|from| from.node.name().ok());
    if let Some(own) = listed.iter().find(|(_, row)| from(row).is_some_and(|it| same_name(&it.value, &template.value)))
    {
        return own.clone();
    }
    let mut row = Row::from_template(template);
    let is_shared = |field: &&Field| {
        let Value::Number(number) = field.node.value else { return false };
        let has_it =
            |row: &Row| row.get(&field.key.value).is_some_and(|it| it.node.number().is_ok_and(|it| it.value == number));
        listed.iter().all(|(_, row)| from(row).is_some() && has_it(row))
    };
    listed[0].1.fields().filter(is_shared).for_each(|field| drop(row.insert(&field.key, field.clone())));
    let is_taken = teams.iter().flat_map(|team| &team.units).any(|(name, _)| same_name(&name.value, &template.value));
    let value =
        if is_taken { format!("{} of {}", template.value, teams[team].name.value) } else { template.value.clone() };
    (Located { value, span: template.span.clone() }, row)
}
