//! Exact odds: probability flows through a battle's states, round by round.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::graph::{Leg, LegId, Stage, StateGraph, StateId, too_large};
use super::optimal::{Policy, best_reply, perfect_team};
use crate::battle::Outcome;
use crate::content::node::FORMAT;
use crate::diagnostic::Result;
use crate::progress::Progress;
use crate::scenario::BattleScenario;

/// Fights that are still going are left unresolved once they are less likely than this.
const TOLERANCE: f64 = 1e-15;
/// So is a state less likely than this, for as long as all such come to less than the tolerance.
const FAINTEST: f64 = 1e-19;
/// How often probability may pass from one state to another: some seconds' worth.
const MAX_FLOWS: u64 = 4_000_000_000;
/// What it costs to take up a state, in flows.
const FLOWS_OF_A_STATE: u64 = 8;

/// The probability of each outcome of a battle. Serialises to the output of `odds --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// The version of this format.
    pub format: u64,
    /// The packs, in load order.
    pub packs: Vec<String>,
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// The kind of player of each team that is not left to its formulas.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub players: IndexMap<String, String>,
    /// Whether the work was stopped early, leaving more unresolved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Each team, in listed order.
    pub teams: Vec<TeamOdds>,
    /// The probability that no team is left.
    pub draw: f64,
    /// The probability of reaching the limit on rounds.
    pub timeout: f64,
    /// The probability of the fights that were not followed to their end.
    pub unresolved: f64,
    /// The distinct states that the battle can be in.
    pub states: u64,
    /// The length of a battle in rounds.
    pub rounds: Chances,
    /// Each unit, in listed order, and then each team's summons under their templates.
    pub units: Vec<UnitOdds>,
}

/// One team's odds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TeamOdds {
    /// Its name.
    pub name: String,
    /// The probability that it wins.
    pub probability: f64,
}

/// One unit's odds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitOdds {
    /// Its name.
    pub name: String,
    /// The name of its team.
    pub team: String,
    /// For a template of summons: how many are expected. Each counts by itself in the other figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summoned: Option<f64>,
    /// The probability that it is alive at the end.
    pub survival: f64,
    /// Its HP at the end, which is 0 if it has fallen.
    pub hp_left: Chances,
    /// The mean amount of its strikes, if it makes any.
    pub damage_mean: Option<f64>,
    /// The variance of that amount.
    pub damage_variance: Option<f64>,
}

/// The exact distribution of a quantity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chances {
    /// Its mean.
    pub mean: f64,
    /// Its variance.
    pub variance: f64,
    /// Each value that it can take, in rising order, with its probability.
    pub outcomes: Vec<(f64, f64)>,
}

impl Chances {
    /// The mean and the variance are those of the outcomes listed.
    pub(crate) fn new(outcomes: Vec<(f64, f64)>) -> Self {
        let total = sum(outcomes.iter().map(|(_, probability)| *probability)).max(f64::MIN_POSITIVE);
        let mean = sum(outcomes.iter().map(|(value, probability)| value * (probability / total)));
        let variance = sum(outcomes.iter().map(|(value, probability)| (value - mean).powi(2) * (probability / total)));
        Self { mean, variance, outcomes }
    }
}

/// The sum of nothing is 0 here, and not -0.
fn sum(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |total, value| total + value)
}

impl BattleScenario {
    /// Works out the probability of each outcome, with no sampling.
    ///
    /// Fails if a script draws from `uniform`, or if the battle has too many states.
    pub fn odds(&self) -> Result<Odds> {
        odds(self, &Progress::default(), &Progress::default())
    }

    /// The same, where `progress` counts thousandths of probability. A stop leaves the rest unresolved.
    pub fn odds_with(&self, progress: &Progress) -> Result<Odds> {
        odds(self, progress, progress)
    }
}

/// `progress` can stop the work, and `shown` follows it in thousandths of probability.
pub(crate) fn odds(scenario: &BattleScenario, progress: &Progress, shown: &Progress) -> Result<Odds> {
    shown.plan(1000);
    perfect_team(&scenario.prepared)?;
    let mut flow = Flow::new(scenario, false);
    let outcome = flow.run(progress, shown);
    if flow.graph.needs_timing() || flow.may_have_timed_out {
        flow = Flow::new(scenario, true);
        flow.run(progress, shown)?;
    } else {
        outcome?;
    }
    if !progress.is_stopped() {
        shown.advance(1000_u64.saturating_sub(shown.done()));
    }
    Ok(flow.into_odds(progress.is_stopped()))
}

struct Flow<'a> {
    scenario: &'a BattleScenario,
    graph: StateGraph,
    is_timed: bool,
    policy: Policy,
    /// The most rounds that a battle, or a whole campaign, can last.
    horizon: u64,
    /// Whether a campaign has outlasted `max_rounds`, so that its states must know each fight's round.
    may_have_timed_out: bool,
    /// The states that the next round starts from, with their probabilities.
    live: Vec<(StateId, f64)>,
    /// For each state, the probability that has reached it and has not yet gone on.
    waiting: Vec<f64>,
    flows: u64,
    /// The states that the graph has forgotten.
    past_states: u64,
    wins: Vec<f64>,
    draw: f64,
    timeout: f64,
    unresolved: f64,
    lengths: BTreeMap<u64, f64>,
    /// For each unit, by the bits of its HP, whose order is that of the numbers.
    hp_left: Vec<BTreeMap<u64, f64>>,
    strikes: Vec<[f64; 3]>,
}

impl<'a> Flow<'a> {
    fn new(scenario: &'a BattleScenario, is_timed: bool) -> Self {
        let (graph, start) = StateGraph::new(&scenario.prepared, is_timed);
        let units = scenario.prepared.rows();
        Self {
            scenario,
            graph,
            is_timed,
            policy: Policy::default(),
            horizon: scenario.prepared.max_rounds() * scenario.prepared.fights().len().max(1) as u64,
            may_have_timed_out: false,
            live: vec![(start, 1.0)],
            waiting: Vec::new(),
            flows: 0,
            past_states: 0,
            wins: vec![0.0; scenario.prepared.team_names().count()],
            draw: 0.0,
            timeout: 0.0,
            unresolved: 0.0,
            lengths: BTreeMap::new(),
            hp_left: vec![BTreeMap::new(); units],
            strikes: vec![[0.0; 3]; units],
        }
    }

    /// Round 0 is the set-up.
    fn run(&mut self, progress: &Progress, shown: &Progress) -> Result<()> {
        let fights = self.scenario.prepared.fights().len() as u64;
        let last_round = if self.is_timed { self.horizon } else { self.scenario.prepared.max_rounds() };
        let perfect = perfect_team(&self.scenario.prepared)?;
        if let Some(team) = perfect {
            self.policy = best_reply(&mut self.graph, team, self.horizon, progress)?;
        }
        for round in 0..=last_round {
            self.play_round(round, progress)?;
            let live = sum(self.live.iter().map(|(_, probability)| *probability));
            shown.advance((((1.0 - live) * 1000.0) as u64).saturating_sub(shown.done()));
            if self.graph.needs_timing() {
                break;
            } else if round == last_round && fights > 0 {
                self.may_have_timed_out = !self.live.is_empty();
            } else if round == last_round {
                std::mem::take(&mut self.live).into_iter().for_each(|(state, rest)| self.settle(state, rest, round));
            } else if live < TOLERANCE || progress.is_stopped() {
                self.unresolved += live;
                break;
            } else if self.is_timed && perfect.is_none() {
                self.past_states += (self.graph.len() - self.live.len()) as u64;
                self.graph.keep_only(self.live.iter_mut().map(|(state, _)| state));
            }
        }
        Ok(())
    }

    fn play_round(&mut self, round: u64, progress: &Progress) -> Result<()> {
        let (mut wave, mut resting) = (std::mem::take(&mut self.live), Vec::new());
        while !wave.is_empty() {
            self.graph.explore(wave.iter().map(|(state, _)| *state), || progress.is_stopped())?;
            self.waiting.resize(self.graph.len(), 0.0);
            let mut reached = Vec::new();
            let rounds_left = (self.horizon + 1).saturating_sub(round).max(1);
            for (state, probability) in wave.drain(..) {
                match self.graph.legs_of(state).next() {
                    Some(leg) => self.pass_on(leg, probability, rounds_left, &mut reached),
                    None => self.unresolved += probability,
                }
            }
            if self.flows > MAX_FLOWS {
                return Err(too_large("it has many states, and can last for very many rounds"));
            }
            for state in reached {
                match self.graph.stage(state) {
                    Stage::InRound => {
                        let probability = std::mem::take(&mut self.waiting[state as usize]);
                        wave.extend(self.follows(probability).then_some((state, probability)));
                    }
                    _ => resting.push(state),
                }
            }
        }
        for state in resting {
            let probability = std::mem::take(&mut self.waiting[state as usize]);
            match self.graph.stage(state) {
                Stage::Over => self.settle(state, probability, round),
                Stage::Dropped => self.unresolved += probability,
                _ if self.follows(probability) => self.live.push((state, probability)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Leaves unresolved what is too faint to be worth following.
    fn follows(&mut self, probability: f64) -> bool {
        let is_faint = probability < FAINTEST && self.unresolved < TOLERANCE;
        self.unresolved += if is_faint { probability } else { 0.0 };
        !is_faint
    }

    /// Shares a state's probability among the next, and lists those that had none yet.
    fn pass_on(&mut self, leg: LegId, probability: f64, rounds_left: u64, reached: &mut Vec<StateId>) {
        let Leg { targets, weights, strikes, forks } = self.graph.leg(leg);
        self.flows += FLOWS_OF_A_STATE + targets.len() as u64;
        for (&target, &weight) in targets.iter().zip(weights) {
            let (waiting, share) = (&mut self.waiting[target as usize], probability * f64::from_bits(weight));
            if *waiting == 0.0 && share > 0.0 {
                reached.push(target);
            }
            *waiting += share;
        }
        for (unit, moments) in strikes {
            self.strikes[*unit].iter_mut().zip(moments).for_each(|(sum, moment)| *sum += probability * moment);
        }
        for fork in forks {
            let taken = self.graph.options(fork).start + self.policy.option(fork, rounds_left);
            self.pass_on(taken, probability, rounds_left, reached);
        }
    }

    /// Counts a state in which the battle ends.
    fn settle(&mut self, state: StateId, probability: f64, round: u64) {
        let (outcome, winner, hp) = self.graph.standing(state);
        *match (winner, outcome) {
            (Some(team), _) => &mut self.wins[team],
            (None, Outcome::Draw) => &mut self.draw,
            (None, _) => &mut self.timeout,
        } += probability;
        *self.lengths.entry(round).or_default() += probability;
        hp.for_each(|(row, hp)| *self.hp_left[row].entry(hp.to_bits()).or_default() += probability);
    }

    fn into_odds(self, partial: bool) -> Odds {
        let prepared = &self.scenario.prepared;
        let teams = prepared.team_names().zip(self.wins);
        // A fight's units count only in the runs that meet them.
        let fights = prepared.sides.iter().skip(1).filter(|_| prepared.campaign.is_some());
        let met: BTreeMap<&str, f64> =
            fights.map(|side| (side.name.as_str(), sum(self.hp_left[side.units.start].values().copied()))).collect();
        let rows = prepared.unit_names().chain(prepared.summon_names()).zip(self.hp_left).zip(self.strikes).enumerate();
        let units = rows.filter(|(row, ((_, hp_left), _))| *row < prepared.units.len() || !hp_left.is_empty());
        let units = units.map(|(row, (((name, team), mut hp_left), [strikes, amounts, squares]))| {
            let (lives, meetings) = (sum(hp_left.values().copied()), met.get(team).copied().unwrap_or(1.0));
            let summoned = (row >= prepared.units.len()).then(|| lives / meetings);
            hp_left.values_mut().for_each(|probability| *probability /= summoned.map_or(meetings, |_| lives));
            let damage_mean = (strikes > 0.0).then(|| amounts / strikes);
            UnitOdds {
                name: name.to_owned(),
                team: team.to_owned(),
                summoned,
                survival: sum(hp_left.range(1..).map(|(_, probability)| *probability)).min(1.0),
                hp_left: Chances::new(hp_left.into_iter().map(|(bits, share)| (f64::from_bits(bits), share)).collect()),
                damage_mean,
                damage_variance: damage_mean.map(|mean| (squares / strikes - mean * mean).max(0.0)),
            }
        });
        Odds {
            format: FORMAT,
            packs: prepared.rules.packs.clone(),
            rules_hash: prepared.rules.hash().to_owned(),
            players: prepared.players(),
            partial,
            teams: teams.map(|(name, wins)| TeamOdds { name: name.to_owned(), probability: wins.min(1.0) }).collect(),
            draw: self.draw.min(1.0),
            timeout: self.timeout.min(1.0),
            unresolved: self.unresolved,
            states: self.past_states + self.graph.len() as u64,
            rounds: Chances::new(self.lengths.into_iter().map(|(round, share)| (round as f64, share)).collect()),
            units: units.collect(),
        }
    }
}
