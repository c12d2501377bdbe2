//! The best reply of one team: backward induction over the states, a round at a time.
//!
//! Pass `k` finds what each state is worth with `k` rounds left. A choice changes only for one that is
//! strictly better, so among options that win in the end it keeps the one that gets there, and never
//! waits for ever.

use super::graph::{LegId, Stage, StateGraph, StateId, too_large};
use crate::battle::{Player, PreparedBattle};
use crate::diagnostic::{Error, Result};
use crate::progress::Progress;

/// Less than this is rounding, and no reason to change a choice.
const BETTER: f64 = 1e-14;
/// Values that move by less have settled.
const SETTLED: f64 = 1e-15;
/// How often a value may pass from one state to another: some seconds' worth.
const MAX_FLOWS: u64 = 4_000_000_000;
const STATES_AT_ONCE: usize = 4096;

/// The team that plays perfectly, if one does. Refuses what exact odds cannot follow.
pub(super) fn perfect_team(prepared: &PreparedBattle) -> Result<Option<usize>> {
    let refuse = |team: usize, message: &str, help: &str| {
        Err(prepared.sides[team].player_place.iter().fold(Error::new(message).help(help), Error::at))
    };
    if let Some(team) = prepared.sides.iter().position(|side| side.player.searches()) {
        return refuse(team, "exact odds cannot follow `search`", "use `optimal`, or sample it with `turnwright sim`");
    }
    let mut perfect = (0..prepared.sides.len()).filter(|&team| prepared.sides[team].player == Player::Optimal);
    match (perfect.next(), perfect.next()) {
        (_, Some(second)) => {
            refuse(second, "only one team can be `optimal`", "it is the best reply to `script` or `random` opponents")
        }
        (first, None) => Ok(first),
    }
}

/// For each fork of a graph, its option from so many rounds left on. Before any, it is the first.
#[derive(Default)]
pub(super) struct Policy(Vec<Vec<(u64, u32)>>);

impl Policy {
    pub fn option(&self, fork: u32, rounds_left: u64) -> u32 {
        let changes = self.0.get(fork as usize).map_or(&[][..], Vec::as_slice);
        changes.iter().rfind(|(from, _)| *from <= rounds_left).map_or(0, |(_, option)| *option)
    }
}

struct Induction<'a> {
    graph: &'a StateGraph,
    /// The chance to win from each state, with the rounds left in this pass.
    values: Vec<f64>,
    policy: Policy,
    rounds_left: u64,
    flows: u64,
}

/// Explores every state, unless it is stopped or finds that the graph must be timed.
pub(super) fn best_reply(graph: &mut StateGraph, team: usize, max_rounds: u64, progress: &Progress) -> Result<Policy> {
    let is_open = |graph: &StateGraph, state| matches!(graph.stage(state), Stage::InRound | Stage::BetweenRounds);
    let mut explored = 0;
    while explored < graph.len() {
        let next = explored..graph.len().min(explored + STATES_AT_ONCE);
        let open: Vec<StateId> =
            next.clone().map(|state| state as StateId).filter(|&state| is_open(graph, state)).collect();
        graph.explore(open.into_iter(), || progress.is_stopped())?;
        if graph.needs_timing() {
            return Ok(Policy::default());
        }
        explored = next.end;
        stop_if_asked(progress)?;
    }
    let wins = |state| graph.stage(state) == Stage::Over && graph.standing(state).1 == Some(team);
    let values = (0..explored as StateId).map(wins).map(f64::from).collect();
    let graph = &*graph;
    // A timed state knows its own round, so one pass does for all.
    let starts_round = |state: StateId| !graph.is_timed() && graph.stage(state) == Stage::BetweenRounds;
    let (order, has_cycle) = latest_first(graph, |state| is_open(graph, state) && !starts_round(state));
    let starts: Vec<StateId> = (0..explored as StateId).filter(|&state| starts_round(state)).collect();
    let policy = Policy(vec![Vec::new(); graph.fork_count()]);
    let mut induction = Induction { graph, values, policy, rounds_left: 0, flows: 0 };
    loop {
        induction.rounds_left += 1;
        while induction.pass(&order)? > SETTLED && has_cycle {}
        if induction.rounds_left > max_rounds || graph.is_timed() {
            return Ok(induction.policy);
        }
        // All from the last pass's values, because one round's start may lead straight to the next.
        let new: Vec<f64> = starts.iter().map(|&state| induction.value_of(state)).collect();
        let change = starts.iter().zip(new).map(|(&state, value)| induction.set(state, value)).fold(0.0, f64::max);
        if change <= SETTLED {
            induction.rounds_left += 1;
            return induction.pass(&order).map(|_| induction.policy);
        }
        stop_if_asked(progress)?;
    }
}

fn stop_if_asked(progress: &Progress) -> Result<()> {
    if progress.is_stopped() { Err(Error::new("stopped before the best play was known")) } else { Ok(()) }
}

/// The states that are `wanted`, each after those that it leads to, and whether some lead back to themselves.
fn latest_first(graph: &StateGraph, wanted: impl Fn(StateId) -> bool) -> (Vec<StateId>, bool) {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }
    let (mut marks, mut order, mut has_cycle) = (vec![Mark::New; graph.len()], Vec::new(), false);
    let mut stack: Vec<(StateId, bool)> = (0..graph.len() as StateId).map(|state| (state, false)).collect();
    while let Some((state, is_leaving)) = stack.pop() {
        if is_leaving {
            marks[state as usize] = Mark::Done;
            order.push(state);
        } else if wanted(state) && marks[state as usize] == Mark::New {
            marks[state as usize] = Mark::Open;
            stack.push((state, true));
            for &next in graph.legs_of(state).flat_map(|leg| graph.leg(leg).targets) {
                has_cycle |= marks[next as usize] == Mark::Open;
                stack.extend((marks[next as usize] == Mark::New).then_some((next, false)));
            }
        }
    }
    (order, has_cycle)
}

impl Induction<'_> {
    /// Gives the largest change.
    fn pass(&mut self, order: &[StateId]) -> Result<f64> {
        let mut change = 0.0;
        for &state in order {
            let value = self.value_of(state);
            change = self.set(state, value).max(change);
        }
        self.flows += 1;
        if self.flows > MAX_FLOWS {
            Err(too_large("its best play takes very many rounds to work out"))
        } else {
            Ok(change)
        }
    }

    fn set(&mut self, state: StateId, value: f64) -> f64 {
        (std::mem::replace(&mut self.values[state as usize], value) - value).abs()
    }

    fn value_of(&mut self, state: StateId) -> f64 {
        self.graph.legs_of(state).next().map_or(0.0, |leg| self.value_of_leg(leg))
    }

    fn value_of_leg(&mut self, leg: LegId) -> f64 {
        let leg = self.graph.leg(leg);
        self.flows += 8 + leg.targets.len() as u64;
        let exits = leg.targets.iter().zip(leg.weights);
        let mut total: f64 = exits.map(|(&next, &weight)| f64::from_bits(weight) * self.values[next as usize]).sum();
        for fork in leg.forks {
            let (legs, kept) = (self.graph.options(fork), self.policy.option(fork, self.rounds_left));
            let (mut best, mut taken) = (self.value_of_leg(legs.start + kept), kept);
            for option in (0..legs.len() as u32).filter(|&option| option != kept) {
                let value = self.value_of_leg(legs.start + option);
                if value > best * (1.0 + BETTER) {
                    (best, taken) = (value, option);
                }
            }
            if taken != kept {
                self.policy.0[fork as usize].push((self.rounds_left, taken));
            }
            total += best;
        }
        total
    }
}
