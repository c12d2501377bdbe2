//! A tuning of several numbers: the battles that it plays, the numbers that bear on each, and the figures it aims at.

use std::collections::BTreeSet;

use super::{Aims, BalancePlan, Goal, Knob, RoundRobin, Scenarios, Variant, Variants};
use crate::battle::BattlePlan;
use crate::content::node::{Name, unknown};
use crate::content::table::Row;
use crate::content::{Override, Section, Target};
use crate::diagnostic::{Located, Result};
use crate::text::{name_key, same_name};

/// One battle.
pub(crate) struct Contest {
    pub scenario: usize,
    battle: BattlePlan,
    given: Vec<Override>,
    /// The knobs that bear on it, each with those of its paths that do.
    pub knobs: Vec<(usize, Override)>,
    /// Says which it is, in a note on an error.
    note: String,
}

/// A figure, and where it should lie.
pub(crate) struct Gauge {
    pub name: String,
    /// It is the mean, over these contests, of a team's win rate or else of the length.
    pub terms: Vec<(usize, Option<usize>)>,
    pub band: [f64; 2],
}

impl Gauge {
    pub fn is_rate(&self) -> bool {
        self.terms[0].1.is_some()
    }

    pub fn tolerance(&self) -> f64 {
        (self.band[1] - self.band[0]) / 2.0
    }
}

pub(crate) struct Joint<'a> {
    pub scenarios: Scenarios<'a>,
    pub knobs: Vec<Knob>,
    /// In a round robin, each of [`RoundRobin::pairs`] in one order and then in the other.
    pub contests: Vec<Contest>,
    pub gauges: Vec<Gauge>,
    pub is_round_robin: bool,
}

impl<'a> Joint<'a> {
    pub fn new(variants: &'a Variants, plan: &BalancePlan) -> Result<Self> {
        let scenarios = variants.and(&plan.scenarios, plan.called.as_ref())?;
        let (knobs, contests, gauges) = Default::default();
        let mut joint =
            Self { scenarios, knobs, contests, gauges, is_round_robin: matches!(plan.aims, Aims::Even(..)) };
        match &plan.aims {
            Aims::Targets(targets) => targets.iter().try_for_each(|(goal, band)| joint.aim_at(goal, *band))?,
            Aims::Even(reach, entrants) => {
                let mut targets = plan.ranges.iter().flat_map(|(axis, _)| &axis.paths.targets);
                let wants_templates = targets.any(|it| it.section == Section::Templates && it.row.value == "*");
                joint.even_out(&RoundRobin::new(variants, entrants, wants_templates)?, *reach);
            }
        }
        for range in &plan.ranges {
            for knob in Knob::all_of(range, &joint.scenarios, &|section| joint.names_in(section))? {
                if joint.knobs.iter().any(|other| other.shares_a_path_with(&knob)) {
                    return Err(range.0.span.error("this path is varied twice").help("give each path once"));
                }
                joint.knobs.push(knob);
            }
        }
        joint.link_knobs();
        Ok(joint)
    }

    /// Finds values out of bounds at the ends of the ranges.
    pub fn check(&self) -> Result<()> {
        let ends = [|knob: &Knob| knob.range.low, |knob: &Knob| knob.range.high];
        let ends = ends.map(|end| Vec::from_iter(self.knobs.iter().map(|knob| knob.snapped(end(knob)))));
        // In a round robin, the first entrant's battles have every other.
        let contests = if self.is_round_robin { 2 * (self.gauges.len() - 1) } else { self.contests.len() };
        (0..contests).try_for_each(|contest| ends.iter().try_for_each(|values| self.variant(contest, values).map(drop)))
    }

    /// A target that names no scenario is for each that has its team.
    fn aim_at(&mut self, goal: &Goal, band: [f64; 2]) -> Result<()> {
        let (scope, team) = self.split(goal)?;
        let places = scope.map_or(0..self.scenarios.names.len(), |scope| scope..scope + 1);
        let side = |place: usize| team.as_ref().map(|team| self.scenarios.get(place).team(Some(team))).transpose();
        let sides: Vec<_> = places.clone().filter_map(|place| Some((place, side(place).ok()?))).collect();
        if let (Some(team), []) = (&team, &sides[..]) {
            let teams = places.flat_map(|place| &self.scenarios.get(place).battle().teams);
            return Err(unknown("team", team, teams.map(|team| team.name.value.as_str())));
        }
        for (scenario, side) in sides {
            let (battle, called) = (self.scenarios.get(scenario).battle(), &self.scenarios.names[scenario]);
            let contest = self.contests.iter().position(|it| it.scenario == scenario).unwrap_or_else(|| {
                let (given, knobs, note) = (Vec::new(), Vec::new(), format!("in the scenario {called}"));
                self.contests.push(Contest { scenario, battle: battle.clone(), given, knobs, note });
                self.contests.len() - 1
            });
            let what = side.map_or("rounds", |side| &battle.teams[side].name.value);
            let name = if self.scenarios.are_several() { format!("{called}:{what}") } else { what.to_owned() };
            self.gauges.push(Gauge { name, terms: vec![(contest, side)], band });
        }
        Ok(())
    }

    /// The scenario that a target names, and its team. A team's own name may have a colon in it.
    fn split(&self, goal: &Goal) -> Result<(Option<usize>, Option<Name>)> {
        let scope = goal.scenario.as_ref().map(|name| self.scenarios.find(name)).transpose()?;
        let is_team = |name: &&Name| self.scenarios.iter().any(|each| each.team(Some(name)).is_ok());
        let Some(whole) = goal.team.as_ref().filter(|team| scope.is_none() && !is_team(team)) else {
            return Ok((scope, goal.team.clone()));
        };
        let part = |text: &str| Located { value: text.trim().to_owned(), span: whole.span.clone() };
        match whole.value.split_once(':') {
            Some((scenario, team)) => Ok((Some(self.scenarios.find(&part(scenario))?), Some(part(team)))),
            None => Ok((None, Some(whole.clone()))),
        }
    }

    fn even_out(&mut self, round_robin: &RoundRobin, reach: f64) {
        let gauge = |name| Gauge { name, terms: Vec::new(), band: [0.5 - reach, 0.5 + reach] };
        self.gauges = round_robin.names().into_iter().map(gauge).collect();
        for listed in RoundRobin::pairs(self.gauges.len()).into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
            for (side, entrant) in listed.into_iter().enumerate() {
                self.gauges[entrant].terms.push((self.contests.len(), Some(side)));
            }
            let (battle, given) = round_robin.battle(self.scenarios.get(0), listed);
            self.contests.push(Contest {
                scenario: 0,
                battle,
                given,
                knobs: Vec::new(),
                note: round_robin.describe(listed),
            });
        }
    }

    /// What `*` stands for.
    fn names_in(&self, section: Section) -> Vec<String> {
        let units = self.contests.iter().flat_map(|contest| &contest.battle.teams).flat_map(|team| &team.units);
        let content = &self.scenarios.get(0).loaded.content;
        let from = |row: &Row| row.get("from").and_then(|from| from.node.name().ok()).map(|from| from.value);
        let mut names: Vec<String> = match section {
            Section::Templates => units.filter_map(|(_, row)| from(row)).collect(),
            Section::Units => units.map(|(name, _)| name.value.clone()).collect(),
            Section::Moves => content.moves.names().map(str::to_owned).collect(),
            _ => Vec::new(),
        };
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name_key(name)));
        names
    }

    /// Most templates are in few battles of a round robin, so a change to one leaves the others' results standing.
    fn link_knobs(&mut self) {
        let places = 0..self.scenarios.names.len();
        let paths_in = |place| self.knobs.iter().map(|knob| knob.paths_in(&self.scenarios, place)).collect::<Vec<_>>();
        let paths: Vec<_> = places.map(paths_in).collect();
        for contest in &mut self.contests {
            let (templates, teams) = (contest.templates(self.scenarios.get(contest.scenario)), &contest.battle.teams);
            let bears = |target: &Target| match target.section {
                Section::Teams => target.is_of_one_of(teams),
                Section::Units if target.is_of_one_of(teams) => true,
                Section::Units | Section::Templates => templates.iter().any(|name| same_name(name, &target.row.value)),
                _ => true,
            };
            let knobs = paths[contest.scenario].iter().enumerate();
            contest.knobs = knobs.filter_map(|(knob, paths)| Some((knob, paths.as_ref()?.only(bears)?))).collect();
        }
    }

    pub fn has_steps(&self) -> bool {
        self.knobs.iter().any(|knob| knob.range.step.is_some())
    }

    /// The share of a gauge's contests that a knob bears on.
    pub fn bearing(&self, knob: usize, gauge: &Gauge) -> f64 {
        let bears = |(contest, _): &&(usize, _)| self.contests[*contest].knobs.iter().any(|(own, _)| *own == knob);
        gauge.terms.iter().filter(bears).count() as f64 / gauge.terms.len() as f64
    }

    /// Each of a knob's paths, as an answer gives it.
    pub fn paths_of(&self, knob: usize) -> impl Iterator<Item = (String, &Target)> {
        let knob = &self.knobs[knob];
        knob.paths.each_path().iter().map(|path| knob.label(path, &self.scenarios)).zip(&knob.paths.targets)
    }

    /// A contest with a value for each knob or, with none, as it stands.
    pub fn variant(&self, contest: usize, values: &[f64]) -> Result<Variant> {
        let Contest { scenario, battle, given, knobs, note } = &self.contests[contest];
        let changes = knobs.iter().filter_map(|(knob, paths)| Some(Knob::set(paths, *values.get(*knob)?)));
        let variant = self.scenarios.get(*scenario).of(battle.clone(), given.iter().cloned().chain(changes).collect());
        // A command that replays a trial knows only the first scenario.
        let is_replayable = *scenario == 0 && !self.is_round_robin;
        Ok(Variant { note: (!is_replayable).then(|| note.clone()), ..variant.map_err(|error| error.note(note))? })
    }
}

impl Contest {
    /// Those that its units, and any that they may summon, are made from.
    fn templates(&self, variants: &Variants) -> Vec<String> {
        let content = &variants.loaded.content;
        let mut rows: Vec<Row> =
            self.battle.teams.iter().flat_map(|team| &team.units).map(|(_, row)| row.clone()).collect();
        if variants.loaded.rules.data.can_summon || !self.given.is_empty() {
            // It may be whole only with the values that are tuned.
            let Ok(variant) = variants.of(self.battle.clone(), self.given.clone()) else {
                return content.units.names().map(str::to_owned).collect();
            };
            let prepared = &variant.scenario.prepared;
            let summons = prepared.summon_names().map(|(name, _)| name);
            let names = prepared.specs.iter().filter_map(|(_, spec)| spec.template.as_deref()).chain(summons);
            rows.extend(
                names.filter_map(|name| content.units.place(name)).map(|at| Row::from_template(&content.units[at].0)),
            );
        }
        rows.iter().flat_map(|row| content.lineage(row)).map(|(name, _)| name.value.clone()).collect()
    }
}
