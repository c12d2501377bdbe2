//! A battle that is cheap to copy and to step, for looking ahead.

use std::sync::{Arc, Mutex, PoisonError};

use super::asking::{Position, places_of_teams, players_for};
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Action, Chooser, Decision};
use crate::battle::engine::state::Phase;
use crate::battle::engine::trial::Checkpoint;
use crate::battle::{Outcome, PreparedBattle};
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::scenario::BattleScenario;

/// What the clones of a battle share: room to play in, of which each call borrows one.
struct Machines {
    prepared: Arc<PreparedBattle>,
    teams: Vec<usize>,
    asks_for_replacements: bool,
    #[expect(clippy::vec_box, reason = "each is large, and is moved in and out at every call")]
    idle: Mutex<Vec<Box<LiveBattle>>>,
}

impl Machines {
    fn lend<T>(&self, work: impl FnOnce(&mut LiveBattle) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut live = spare.unwrap_or_else(|| {
            let mut live = LiveBattle::create(&self.prepared, false);
            live.game.players = players_for(&self.prepared, &self.teams, self.asks_for_replacements);
            live.into()
        });
        let result = work(&mut live);
        idle().push(live);
        result
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    StepEnds,
    Choice,
    End,
}

/// A battle in progress with no log, and everything by its place in listed order, from 0.
///
/// It holds only the battle's state, so a clone is small. With compiled rules, `clone_from` and
/// playing allocate nothing once each has been done a few times. With no players, it is the same
/// battle as that trial of a simulation.
///
/// A script's error ends the battle, and every later call that plays gives it again.
pub struct QuietBattle {
    machines: Arc<Machines>,
    /// Where the battle is or, while it waits for a choice, the start of that step.
    start: Checkpoint,
    /// Those made so far in that step.
    decisions: Vec<Decision>,
    actions: Vec<Action>,
    hp: Vec<f64>,
    now: Now,
}

#[derive(Clone, Default)]
struct Now {
    position: Position,
    chooser: Option<Chooser>,
    /// The dice to use from the choice on.
    next_dice: Option<Dice>,
    ending: Option<Result<(Outcome, Option<usize>)>>,
}

impl Clone for QuietBattle {
    fn clone(&self) -> Self {
        let Self { machines, start, decisions, actions, hp, now } = self;
        let (decisions, actions, hp) = (decisions.clone(), actions.clone(), hp.clone());
        Self { machines: Arc::clone(machines), start: start.clone(), decisions, actions, hp, now: now.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.machines, &other.machines) {
            self.machines = Arc::clone(&other.machines);
        }
        self.start.clone_from(&other.start);
        self.decisions.clone_from(&other.decisions);
        self.actions.clone_from(&other.actions);
        self.hp.clone_from(&other.hp);
        self.now.clone_from(&other.now);
    }
}

impl QuietBattle {
    /// A trial, counted from 1, before its first step. `players` names the teams whose units ask
    /// what to do and, under rules of format 2, whom to send in. The rules choose for the others.
    pub fn new(scenario: &BattleScenario, trial: u64, players: &[&str]) -> Result<Self> {
        let prepared = &scenario.prepared;
        let mut live = LiveBattle::create(prepared, false);
        live.game.players =
            players_for(prepared, &places_of_teams(prepared, trial, players)?, prepared.rules.data.format >= 2);
        live.start_from(prepared.clock, &prepared.words, Dice::new(scenario.seed(), trial));
        Ok(Self::from_live(live))
    }

    /// `live` is between two steps, and keeps no log.
    pub(super) fn from_live(mut live: LiveBattle) -> Self {
        let (prepared, players) = (Arc::clone(&live.game.prepared), live.game.players.clone().unwrap_or_default());
        let teams = (0..players.asks.len()).filter(|&team| players.asks[team]).collect();
        let mut quiet = Self {
            start: Checkpoint::at_start(&prepared, live.runtime.dice.clone()),
            machines: Arc::new(Machines {
                prepared,
                teams,
                asks_for_replacements: players.asks_for_replacements,
                idle: Mutex::default(),
            }),
            decisions: Vec::new(),
            actions: Vec::new(),
            hp: Vec::new(),
            now: Now::default(),
        };
        quiet.take_note(&mut live, Ok(None));
        quiet.machines.idle.lock().unwrap_or_else(PoisonError::into_inner).push(live.into());
        quiet
    }

    /// Plays the set-up, a round's start, a turn or a round's end. It stops short for a choice,
    /// and does nothing until that is made.
    pub fn step(&mut self) -> Result<()> {
        self.play(Until::StepEnds)
    }

    /// Plays on until there is a choice to make, or the battle ends.
    pub fn advance(&mut self) -> Result<()> {
        self.play(Until::Choice)
    }

    /// Makes the choice, and plays on as [`Self::advance`] does.
    ///
    /// An action that cannot be taken is an error that changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<()> {
        let unasked = || Error::new("no one is choosing").help("call `advance` until there is a `chooser`");
        let chooser = self.now.chooser.ok_or_else(unasked)?;
        if !self.actions.contains(&action) && !self.allows(chooser, action) {
            return Err(Error::new("that action cannot be taken").help("take one of `actions`"));
        }
        self.decide(Some(action));
        self.play(Until::Choice)
    }

    /// Plays to the end, with the rules choosing for every team.
    pub fn play_out(&mut self) -> Result<()> {
        if self.now.chooser.is_some() {
            self.decide(None);
        }
        self.play(Until::End)
    }

    /// Replaces the dice to come with those of another seed and trial. What has happened stands.
    pub fn reseed(&mut self, seed: u64, trial: u64) {
        match self.now.chooser {
            Some(_) => self.now.next_dice = Some(Dice::new(seed, trial)),
            None => self.start.dice = Dice::new(seed, trial),
        }
    }

    /// Who the battle is waiting for.
    pub fn chooser(&self) -> Option<Chooser> {
        self.now.chooser
    }

    /// What they may do: never nothing, while the battle waits.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// Each unit's HP, which is 0 before the set-up.
    pub fn hp(&self) -> &[f64] {
        &self.hp
    }

    /// The round, from 1. It is 0 until the first has started. A campaign's count through the whole run.
    pub fn round(&self) -> u64 {
        self.now.position.round
    }

    /// Once the battle has ended: how, and the team that won.
    pub fn outcome(&self) -> Option<(Outcome, Option<usize>)> {
        self.now.ending.as_ref()?.as_ref().ok().copied()
    }

    fn decide(&mut self, action: Option<Action>) {
        self.decisions.push(Decision { action, dice: self.now.next_dice.take() });
        self.now.chooser = None;
    }

    fn load(&self, live: &mut LiveBattle, has_left: bool) {
        live.rewind(&self.start);
        if let Some(players) = &mut live.game.players {
            players.decisions.clone_from(&self.decisions);
            players.has_left = has_left;
        }
    }

    /// Plays up to the choice again, to look at the battle there.
    fn allows(&mut self, chooser: Chooser, action: Action) -> bool {
        Arc::clone(&self.machines).lend(|live| {
            self.load(live, false);
            live.step_or_ask(&mut self.start).is_ok()
                && live.allows(chooser, action).map_err(|stop| live.explain(stop)).unwrap_or(false)
        })
    }

    fn play(&mut self, until: Until) -> Result<()> {
        if self.now.ending.is_none() && self.now.chooser.is_none() {
            Arc::clone(&self.machines).lend(|live| {
                self.load(live, until == Until::End);
                let played = self.play_on(live, until);
                self.take_note(live, played);
            });
        }
        self.now.ending.clone().transpose().map(drop)
    }

    fn play_on(&mut self, live: &mut LiveBattle, until: Until) -> Result<Option<Chooser>> {
        let mut asked = live.step_or_ask(&mut self.start)?;
        while until == Until::Choice && asked.is_none() && live.game.clock.phase != Phase::Over {
            asked = live.step_or_ask(&mut self.start)?;
        }
        if until == Until::End {
            let players = live.game.players.take();
            let played = live.play_out(live.game.prepared.max_rounds, &|_| true);
            live.game.players = players;
            played.map_err(|stop| live.explain(stop))?;
        }
        Ok(asked)
    }

    fn take_note(&mut self, live: &mut LiveBattle, played: Result<Option<Chooser>>) {
        self.hp.clear();
        self.hp.extend(live.game.units.iter().map(|&unit| live.hp(unit)));
        self.actions.clear();
        self.now.position = live.position_in_time();
        live.game.players.iter().for_each(|players| self.decisions.clone_from(&players.decisions));
        let listed = |chooser| {
            live.list_actions(chooser, &mut self.actions).map(|()| chooser).map_err(|stop| live.explain(stop))
        };
        match played.and_then(|asked| asked.map(listed).transpose()) {
            Ok(Some(chooser)) => self.now.chooser = Some(chooser),
            Ok(None) if live.game.clock.phase == Phase::Over => self.now.ending = Some(Ok(live.outcome())),
            Ok(None) => live.save_to(&mut self.start),
            Err(error) => self.now.ending = Some(Err(error)),
        }
    }
}
