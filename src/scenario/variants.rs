//! One scenario, many times over with some values changed.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Axis, BattleScenario, Grid, Joint, LineUps, Loaded, Options, Study, StudyPlan, Values};
use crate::battle::{BattlePlan, PreparedBattle, Rules};
use crate::content::node::{Name, place_among, unknown};
use crate::content::{Content, ExclusiveStats, Override, Section, Setting, Target};
use crate::diagnostic::{Error, Located, Problems, Result};
use crate::text::same_name;

/// How many compiled rule sets are kept for the next variant that needs them.
const KEPT_RULES: usize = 64;

pub(super) fn apply_all(changes: &[Override], battle: &mut BattlePlan, content: &mut Cow<'_, Content>) -> Result<()> {
    changes.iter().flat_map(|change| &change.targets).try_for_each(|target| apply(target, battle, content))
}

/// Changes one of the battle's units or, failing that, the packs' data.
fn apply(target: &Target, battle: &mut BattlePlan, content: &mut Cow<'_, Content>) -> Result<()> {
    if super::team_paths::names_player(target, content) {
        return super::team_paths::seat_player(target, battle);
    }
    // A fight's units are named together under packs of any format.
    let is_of_a_fight = !battle.fights.is_empty() && target.team_of_units().is_some();
    let field = if is_of_a_fight { content.field_in_any_format(target) } else { content.field_for(target) }?;
    if target.section == Section::Teams {
        return super::team_paths::apply(target, &field, battle, content);
    }
    let mut units: Vec<_> = battle.teams.iter_mut().flat_map(|team| &mut team.units).collect();
    match units.iter_mut().find(|(name, _)| same_name(&name.value, &target.row.value)) {
        Some((_, row)) if target.section == Section::Units => {
            ExclusiveStats::read(&content.stats).map(|exclusive| exclusive.lay(row, &field))
        }
        None if target.section == Section::Units && content.units.get(&target.row.value).is_none() => {
            let known = units.iter().map(|(name, _)| name.value.as_str()).chain(content.units.names());
            Err(content.units.removal("template", &target.row).unwrap_or_else(|| unknown("unit", &target.row, known)))
        }
        _ => content.to_mut().set(target.section, &target.row, &field),
    }
}

/// A loaded scenario, from which variants are made. They share its machine code where they can.
pub(crate) struct Variants {
    pub loaded: Loaded,
    pub(super) options: Options,
    /// The other scenarios that its studies have played.
    pub(super) further: Mutex<HashMap<String, Arc<Self>>>,
    /// For each set of params that has been varied, rules that read them as data, if there can be such.
    open: Mutex<HashMap<Vec<usize>, Option<Arc<Rules>>>>,
    /// The variants that needed code of their own, by the hash of the rules.
    compiled: Mutex<HashMap<String, Arc<Rules>>>,
}

/// A scenario, and what was changed to make it.
pub(crate) struct Variant {
    pub scenario: BattleScenario,
    pub changes: Vec<Override>,
    /// Says which battle it is, if no command could play it again.
    pub note: Option<String>,
}

impl Variants {
    pub fn new(loaded: Loaded, options: &Options) -> Self {
        let (further, open, compiled) = Default::default();
        Self { loaded, options: options.clone(), further, open, compiled }
    }

    pub fn battle(&self) -> &BattlePlan {
        self.loaded.subject.battle()
    }

    pub fn saved_study(&self) -> Option<&Study> {
        self.loaded.subject.study()
    }

    /// Lays a question over the scenario's own, with the defaults that suit its players.
    pub fn plan(&self, study: &Study) -> Result<StudyPlan> {
        let all = self.and(&study.further(self.saved_study()), None)?;
        let has_search = all.iter().flat_map(|each| &each.battle().players).any(|given| given.player.searches());
        study.plan(self.saved_study(), has_search, &self.battle().teams)
    }

    /// This scenario as a file in `folder`, with a study laid over its own.
    pub fn text_with(&self, study: &Study, folder: &Path) -> Result<String> {
        let called = self.and(&study.further(self.saved_study()), None)?.names.swap_remove(0);
        Ok(self.loaded.with_study(&study.to_ron(self, &called, folder), &self.options))
    }

    /// The kinds of enemy for a team: its first made from each template that it is `against`, in each cell of `axes`.
    pub fn enemies(&self, against: &[Name], axes: &[Axis], own_team: usize) -> Result<Grid> {
        let (enemy, _) = &self.battle().teams[usize::from(own_team == 0)].units[0];
        let templates = against.first().map(|first| Axis {
            paths: Override::of_unit(&Located { value: enemy.value.clone(), ..first.clone() }, "from", &0.0.into()),
            values: match first.value.as_str() {
                "*" => Values::All,
                _ => Values::List(against.iter().map(|name| Setting::Name(name.value.clone())).collect()),
            },
            span: first.span.clone(),
            scenario: None,
        });
        Grid::new(&templates.into_iter().chain(axes.iter().cloned()).collect::<Vec<_>>(), &self.loaded.content)
    }

    /// The same packs, compiled again for another battle or with other options.
    pub fn recompiled(&self, battle: BattlePlan, options: &Options) -> Result<Self> {
        let mut loaded = self.loaded.clone();
        loaded.rules = Arc::new(Rules::load(&loaded.content, &battle, options.mode(), &mut loaded.problems)?);
        *loaded.subject.battle_mut() = battle;
        Ok(Self::new(loaded, options))
    }

    /// A battle under these rules, with the scenario's expectations and every warning.
    pub fn scenario(&self, battle: &BattlePlan) -> Result<BattleScenario> {
        let Loaded { subject, rules, problems, .. } = &self.loaded;
        subject.refuse_words()?;
        let (mut problems, expectations) = (problems.clone(), Arc::new(subject.written.expectations.clone()));
        let prepared = Arc::new(PreparedBattle::new(rules, battle, &mut problems)?);
        Ok(BattleScenario {
            prepared,
            expectations,
            seed: self.loaded.seed(),
            warnings: problems.into_warnings().into(),
        })
    }

    pub fn with(&self, changes: Vec<Override>) -> Result<Variant> {
        self.of(self.battle().clone(), changes)
    }

    /// Another battle under the same rules.
    pub fn of(&self, mut battle: BattlePlan, changes: Vec<Override>) -> Result<Variant> {
        let (mut content, mut problems) = (Cow::Borrowed(&*self.loaded.content), Problems::default());
        apply_all(&changes, &mut battle, &mut content)?;
        let rules = match content {
            Cow::Borrowed(_) => Arc::clone(&self.loaded.rules),
            Cow::Owned(content) => self.rules_for(&content, &battle, &changes)?,
        };
        let prepared = Arc::new(PreparedBattle::new(&rules, &battle, &mut problems)?);
        let (expectations, warnings) = (Arc::default(), Arc::default());
        Ok(Variant {
            scenario: BattleScenario { prepared, expectations, seed: self.loaded.seed(), warnings },
            changes,
            note: None,
        })
    }

    /// Finds what is wrong with some changes, also to a pack, which has no battle.
    pub fn allow(&self, changes: Vec<Override>) -> Result<()> {
        if !self.battle().teams.is_empty() {
            return self.with(changes).map(drop);
        }
        let (mut battle, mut content) = (self.battle().clone(), Cow::Borrowed(&*self.loaded.content));
        apply_all(&changes, &mut battle, &mut content)?;
        self.rules_for(&content, &battle, &changes).map(drop)
    }

    fn rules_for(&self, content: &Content, battle: &BattlePlan, changes: &[Override]) -> Result<Arc<Rules>> {
        let targets = changes.iter().flat_map(|change| &change.targets);
        let params = targets.filter(|target| target.section == Section::Params);
        let places: BTreeSet<usize> = params.filter_map(|target| content.params.place(&target.row.value)).collect();
        match self.open_to(places.into_iter().collect()).with_values(content)? {
            Some(rules) => Ok(Arc::new(rules)),
            None => self.compile(content, battle),
        }
    }

    /// Rules that read these params as data or, failing that, the scenario's own.
    fn open_to(&self, params: Vec<usize>) -> Arc<Rules> {
        let Loaded { content, rules, .. } = &self.loaded;
        if params.is_empty() {
            return Arc::clone(rules);
        }
        let load = |params: &Vec<usize>| {
            let open = Rules::load_open(content, self.battle(), self.options.mode(), params);
            open.filter(|open| open.fallbacks().len() <= rules.fallbacks().len()).map(Arc::new)
        };
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(open.entry(params).or_insert_with_key(load).as_ref().unwrap_or(rules))
    }

    fn compile(&self, content: &Content, battle: &BattlePlan) -> Result<Arc<Rules>> {
        let kept = || self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = content.fingerprint();
        if let Some(rules) = kept().get(&hash) {
            return Ok(Arc::clone(rules));
        }
        let rules = Arc::new(Rules::load(content, battle, self.options.mode(), &mut Problems::default())?);
        let mut kept = kept();
        if kept.len() >= KEPT_RULES {
            kept.clear();
        }
        kept.insert(hash, Arc::clone(&rules));
        Ok(rules)
    }

    /// Finds what a plan names that the scenario lacks, and values out of bounds at its ends.
    pub fn check(&self, plan: &StudyPlan) -> Result<()> {
        let (axes, team, unit): (Vec<Axis>, _, _) = match plan {
            StudyPlan::Sweep(plan) => (plan.axes.clone(), &plan.team, &None),
            StudyPlan::Builds(plan) => (plan.axes.clone(), &None, &plan.unit),
            StudyPlan::Weights(plan) => (Vec::new(), &None, &plan.unit),
            StudyPlan::Moves(plan) => (Vec::new(), &plan.team, &None),
            StudyPlan::Tune(plan) => ([&[plan.ends()], &plan.along[..]].concat(), &plan.target.team, &None),
            StudyPlan::Picks(plan) => return LineUps::new(self, plan)?.check(),
            StudyPlan::Balance(plan) => return Joint::new(self, plan)?.check(),
            StudyPlan::Matchups(plan) => {
                let mut named = plan.templates.iter().filter(|name| name.value != "*");
                return named.try_for_each(|name| self.loaded.content.units.find("template", name).map(drop));
            }
        };
        self.team(team.as_ref()).and(self.unit(unit.as_ref()))?;
        let grid = Grid::new(&axes, &self.loaded.content)?;
        [0, grid.len() - 1].into_iter().try_for_each(|cell| self.with(grid.changes(cell)).map(drop))
    }

    /// The place of a team, or else of the first.
    pub fn team(&self, name: Option<&Name>) -> Result<usize> {
        let names = self.battle().teams.iter().map(|team| team.name.value.as_str());
        name.map_or(Ok(0), |name| place_among("team", name, names))
    }

    /// A unit, or else the first, and the place of its team.
    pub fn unit(&self, name: Option<&Name>) -> Result<(&Name, usize)> {
        let teams = self.battle().teams.iter().enumerate();
        let units = teams.flat_map(|(place, team)| team.units.iter().map(move |(unit, _)| (unit, place)));
        let found = units.clone().find(|(unit, _)| name.is_none_or(|name| same_name(&unit.value, &name.value)));
        found.ok_or_else(|| match name {
            Some(name) => unknown("unit", name, units.map(|(unit, _)| unit.value.as_str())),
            None => Error::new("there is no unit").help("name a scenario"),
        })
    }
}
