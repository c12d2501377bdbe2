//! Teams under a set of rules: everything that stays the same from one trial to the next.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use super::campaign::Campaign;
use super::dice::rolls::FixedDie;
use super::in_play::InPlay;
use super::live::Rules;
use super::state::{Clock, Layout, MAX_STATE_WORDS};
use crate::battle::rules::handles::{Move, Record, Team, Unit};
use crate::battle::rules::plan::{BattlePlan, MAX_UNITS};
use crate::battle::rules::player::Player;
use crate::battle::rules::team_spec::TeamSpec;
use crate::battle::rules::unit_spec::{Play, StartingEffect, UnitSpec, starting_effects};
use crate::content::node::{Name, unknown};
use crate::content::table::Named;
use crate::diagnostic::{Error, Problems, Result, Span};
use crate::script::{Family, Vocabulary};
use crate::text::{count, same_name};

/// Each team has a row in the statistics for each kind of summon.
const MAX_SUMMON_ROWS: usize = 100_000;

pub(crate) struct Side {
    pub name: String,
    pub record: Team,
    /// How many units it starts with on the field, and the most that it may have there.
    pub active: i64,
    pub room: i64,
    /// The places of its own units among the scenario's.
    pub units: Range<usize>,
    pub spec: TeamSpec,
    /// The reserves that the scenario fixes to come in.
    pub replacements: Vec<Name>,
    pub player: Player,
    /// Where that was given.
    pub player_place: Option<Span>,
    /// The place among the rules' moves of one that it may not use.
    pub forbidden: Option<usize>,
}

/// A template that can be summoned, or one of the scenario's units if scripts make copies.
pub(crate) struct SummonKind {
    pub name: String,
    /// A template that lacks a stat is an error only if it is summoned.
    pub spec: Result<UnitSpec>,
    /// The words of its name, and of its name with a number.
    pub names: (u64, Family),
}

/// A line-up that has passed its checks, with the state that each trial starts from.
pub(crate) struct PreparedBattle {
    pub rules: Arc<Rules>,
    pub layout: Layout,
    pub in_play: InPlay,
    pub sides: Vec<Side>,
    pub campaign: Option<Campaign>,
    /// The scenario's units.
    pub specs: Named<UnitSpec>,
    pub units: Vec<Unit>,
    /// The templates in play, and then any copies.
    pub summon_kinds: Vec<SummonKind>,
    /// Where the state counts the names that each kind has used.
    pub summon_counts: usize,
    /// What carries each team's effects, and then the battle's.
    pub groups: Vec<Unit>,
    pub effects: Vec<StartingEffect>,
    pub fixed_dice: Vec<FixedDie>,
    pub max_rounds: i64,
    pub has_random_ties: bool,
    pub vocabulary: Arc<Vocabulary>,
    /// The state before set-up.
    pub words: Vec<u64>,
    pub clock: Clock,
    /// The move of a direct loss.
    pub no_move: Move,
}

impl PreparedBattle {
    pub fn new(rules: &Arc<Rules>, plan: &BattlePlan, problems: &mut Problems) -> Result<Self> {
        if let Some(missing) = &rules.lacks {
            return Err(missing.clone());
        }
        let effects = plan.effects.as_ref().and_then(|list| problems.keep(starting_effects(list, &rules.effects)));
        let mut prepared = Self {
            rules: Arc::clone(rules),
            layout: Layout::new(&rules.data),
            in_play: InPlay::default(),
            sides: Vec::new(),
            campaign: None,
            specs: Named::default(),
            units: Vec::new(),
            summon_kinds: Vec::new(),
            summon_counts: 0,
            groups: Vec::new(),
            effects: effects.unwrap_or_default(),
            fixed_dice: plan.dice.as_ref().and_then(|list| problems.keep(FixedDie::read_all(list))).unwrap_or_default(),
            max_rounds: plan.max_rounds.cast_signed(),
            has_random_ties: plan.has_random_ties.unwrap_or(rules.data.has_random_ties),
            vocabulary: Arc::new(rules.program.vocabulary.clone()),
            words: Vec::new(),
            clock: Clock::default(),
            no_move: Move::NONE,
        };
        prepared.read_teams(plan, problems);
        problems.check()?;
        prepared.seat_players(plan)?;
        prepared.campaign = Campaign::new(&plan.fights, &prepared);
        let (in_play, templates) = InPlay::new(&prepared);
        prepared.in_play = in_play;
        prepared.name_summons(templates)?;
        prepared.check_size()?;
        prepared.check_names()?;
        prepared.lay_out();
        rules.program.prepare(&prepared.in_play.entries).map(|()| prepared)
    }

    fn read_teams(&mut self, plan: &BattlePlan, problems: &mut Problems) {
        let rules = &self.rules;
        for team in &plan.teams {
            let first = self.specs.len();
            for (name, row) in &team.units {
                let spec = problems.keep(UnitSpec::read(name, row, rules.templates(), &rules.data, &rules.effects));
                problems.keep(spec.map(|spec| self.specs.add(name, spec)).transpose());
            }
            let room = team.active.or(rules.data.active).unwrap_or(MAX_UNITS + 1);
            self.sides.extend(problems.keep(TeamSpec::read(team, &rules.data, &rules.effects)).map(|spec| Side {
                name: team.name.value.clone(),
                record: Team::at(0, 0),
                active: room.min(team.units.len()) as i64,
                room: room as i64,
                units: first..self.specs.len(),
                spec,
                replacements: team.replacements.clone(),
                player: Player::Script,
                player_place: None,
                forbidden: None,
            }));
        }
    }

    fn seat_players(&mut self, plan: &BattlePlan) -> Result<()> {
        for given in &plan.players {
            given.check(self.team_names())?;
            for side in self.sides.iter_mut().filter(|side| given.is_for(&side.name)) {
                (side.player, side.player_place) = (given.player, Some(given.team.span.clone()));
            }
        }
        plan.forbidden.into_iter().for_each(|(team, used)| self.sides[team].forbidden = Some(used));
        Ok(())
    }

    /// The effects that the teams start with, and then the battle's.
    pub fn shared_effects(&self) -> impl Iterator<Item = &StartingEffect> {
        self.sides.iter().flat_map(|side| &side.spec.effects).chain(&self.effects)
    }

    pub fn has_search(&self) -> bool {
        self.sides.iter().any(|side| side.player.searches())
    }

    /// The teams that are not left to their formulas, each with its kind of player.
    pub fn players(&self) -> IndexMap<String, String> {
        let others = self.sides.iter().filter(|side| side.player != Player::Script);
        others.map(|side| (side.name.clone(), side.player.to_string())).collect()
    }

    fn name_summons(&mut self, templates: Vec<Result<UnitSpec>>) -> Result<()> {
        let names = self.in_play.templates.iter().map(|&template| &self.rules.templates()[template].0);
        let copies =
            self.specs.iter().filter(|_| self.in_play.makes_copies).map(|(name, spec)| (name, Ok(spec.clone())));
        let vocabulary = Arc::make_mut(&mut self.vocabulary);
        for (name, spec) in names.zip(templates).chain(copies) {
            // Each number that the scenario's units have taken is passed over.
            let names = (vocabulary.intern(&name.value), vocabulary.add_numbered(&name.value, 2 * MAX_UNITS));
            self.summon_kinds.push(SummonKind { name: name.value.clone(), spec, names });
        }
        if self.summon_kinds.len() * self.sides.len() <= MAX_SUMMON_ROWS {
            return Ok(());
        }
        let message =
            format!("the teams times what they could summon may be at most {}", count(MAX_SUMMON_ROWS as u64));
        Err(Error::new(message).help("use fewer teams, or write out the name of each template that is summoned"))
    }

    fn check_size(&self) -> Result<()> {
        let team_words = self.team_words() + if self.rules.data.format >= 2 { self.in_play.holder_words } else { 0 };
        let mut words = self.in_play.holder_words + self.move_words() + self.summon_kinds.len();
        words += self.campaign.as_ref().map_or(0, Campaign::words);
        for (name, spec) in self.specs.iter() {
            // A unit also takes a word in the order, and may have a team to itself.
            words += self.unit_words(spec) + 1 + team_words;
            if words > MAX_STATE_WORDS {
                let message = format!("the battle's state would pass the limit of {} MB", MAX_STATE_WORDS >> 17);
                return Err(name.span.error(message).help("use fewer units, or packs with fewer effects and types"));
            }
        }
        Ok(())
    }

    /// Those that fixed plays and replacements give.
    fn check_names(&self) -> Result<()> {
        let is_summon = |name: &&Name| {
            let unnumbered = name.value.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
            self.summon_kinds.iter().any(|kind| same_name(&kind.name, &name.value) || same_name(&kind.name, unnumbered))
        };
        let targets = self.specs.iter().flat_map(|(_, spec)| &spec.plays).filter_map(|play| play.target.as_ref());
        targets.filter(|name| !is_summon(name)).try_for_each(|name| self.specs.find("unit", name).map(drop))?;
        for side in &self.sides {
            let own = self.specs[side.units.clone()].iter().map(|(name, _)| name.value.as_str());
            let is_stranger = |name: &&Name| !is_summon(name) && !own.clone().any(|own| same_name(own, &name.value));
            if let Some((name, _)) = side.spec.summon_plays.iter().find(|(name, _)| !is_summon(&name)) {
                let error = unknown("summon", name, self.summon_kinds.iter().map(|kind| kind.name.as_str()));
                return Err(error.note("a unit that the scenario lists has `plays` of its own"));
            }
            if let Some(name) = side.replacements.iter().find(is_stranger) {
                return Err(unknown("unit of this team", name, own));
            }
        }
        Ok(())
    }

    /// The row that a team's summons of one kind are counted in.
    pub fn summon_row(&self, team: usize, kind: usize) -> usize {
        self.specs.len() + team * self.summon_kinds.len() + kind
    }

    pub fn rows(&self) -> usize {
        self.summon_row(self.sides.len(), 0)
    }

    /// `None` for one of the scenario's units.
    pub fn summon_kind(&self, unit: Unit) -> Option<usize> {
        Some(unit.index().checked_sub(self.specs.len())? % self.summon_kinds.len())
    }

    pub fn spec(&self, unit: Unit) -> &UnitSpec {
        match self.summon_kind(unit) {
            Some(kind) => self.summon_kinds[kind].spec.as_ref().expect("it was checked as it was summoned"),
            None => &self.specs[unit.index()].1,
        }
    }

    /// The choices that the scenario fixes for a unit, which is on that team and has that name.
    pub fn plays(&self, unit: Unit, team: Team, name: u64) -> &[Play] {
        let of_summons = &self.sides[team.index()].spec.summon_plays;
        match self.summon_kind(unit) {
            None => &self.spec(unit).plays,
            Some(_) if of_summons.is_empty() => &[],
            Some(_) => of_summons.get(self.vocabulary.name(name)).map_or(&[], Vec::as_slice),
        }
    }

    pub fn max_rounds(&self) -> u64 {
        self.max_rounds.cast_unsigned()
    }

    pub fn team_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.sides.iter().map(|side| side.name.as_str())
    }

    /// The name of each of the scenario's units, and that of its team.
    pub fn unit_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sides.iter().flat_map(|side| {
            self.specs[side.units.clone()].iter().map(|(name, _)| (name.value.as_str(), side.name.as_str()))
        })
    }

    /// The same for the rows of the summons, which follow theirs.
    pub fn summon_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.team_names().flat_map(|team| self.summon_kinds.iter().map(move |kind| (kind.name.as_str(), team)))
    }
}
