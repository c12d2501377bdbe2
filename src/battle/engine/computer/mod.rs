//! The teams that the computer plays by other means than their formulas.
//!
//! They choose inside the turn loop, so a simulation, a replay and a game all get the same battle.

mod learning;
mod playout;
mod search;
mod situation;

use std::collections::VecDeque;

use playout::Playout;

use super::live::LiveBattle;
use super::players::{Action, Chooser, Decision};
use super::prepared::PreparedBattle;
use super::state::{Phase, Status};
use super::trial::Checkpoint;
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::battle::rules::player::Player;
use crate::diagnostic::Error;
use crate::script::Flow;

/// What a battle has only if some team is not left to its formulas.
#[derive(Default)]
pub(crate) struct Computers {
    /// The start of the step in hand, if anyone may look ahead from inside it.
    start: Option<Checkpoint>,
    /// The choices in that step that its dice do not give.
    made: Vec<(Chooser, Decision)>,
    /// The battle that looks ahead for this one.
    ahead: Option<Box<LiveBattle>>,
    /// If this is that battle.
    playout: Option<Box<Playout>>,
    /// While they are wanted: what each search chose.
    pub searched: Option<Vec<Action>>,
    /// What the next searches are known to choose.
    pub known: VecDeque<Action>,
    /// For exact odds: the choices of the perfect player on this way.
    pub forks: Vec<Fork>,
    /// For it too: the battle before the first choice of the round.
    pub before_choices: Option<u64>,
    /// An error that was met in looking ahead.
    pub failure: Option<Error>,
    /// Room to work in.
    actions: Vec<Action>,
}

/// One of the perfect player's choices.
#[derive(Clone, Copy)]
pub(crate) struct Fork {
    /// The same whenever the player cannot tell two choices apart.
    pub situation: u64,
    pub options: usize,
    pub taken: usize,
}

impl Computers {
    pub fn if_needed(prepared: &PreparedBattle) -> Option<Box<Self>> {
        let is_needed = prepared.sides.iter().any(|side| side.player != Player::Script || side.forbidden.is_some());
        let start = prepared.has_search().then(|| Checkpoint::at_start(prepared, crate::dice::Dice::new(0, 0)));
        is_needed.then(|| Self { start, ..Self::default() }.into())
    }
}

impl LiveBattle {
    pub(crate) fn computers(&mut self) -> &mut Computers {
        self.game.computers.get_or_insert_default()
    }

    /// Whether each step must start by [`Self::mark_step`].
    #[inline]
    pub(super) fn looks_ahead(&self) -> bool {
        self.game.computers.as_ref().is_some_and(|computers| computers.start.is_some())
    }

    #[cold]
    pub(super) fn mark_step(&mut self) {
        let Some(mut start) = self.computers().start.take() else { return };
        self.save_to(&mut start);
        self.computers().start = Some(start);
        self.computers().made.clear();
    }

    /// Readies a battle to give [`Self::advice`] in its next step.
    pub(crate) fn prepare_to_advise(&mut self) {
        let start = Checkpoint::at_start(&self.game.prepared, self.runtime.dice.clone());
        self.computers().start = Some(start);
    }

    /// What search would choose, for someone whom the step has stopped to ask.
    pub(crate) fn advice(&mut self, chooser: Chooser) -> Flow<Action> {
        self.search(chooser, None)
    }

    pub(super) fn team_of(&self, chooser: Chooser) -> usize {
        match chooser {
            Chooser::Unit(place) => self.get(self.unit(place), Unit::TEAM).index(),
            Chooser::Team(team) => team,
        }
    }

    /// Whether it is one of the choices that a round starts with, which no other team sees.
    fn is_early(&self, chooser: Chooser) -> bool {
        self.game.clock.phase == Phase::RoundStart && matches!(chooser, Chooser::Unit(_))
    }

    /// Comes before every choice, even one that the scenario fixes.
    #[cold]
    pub(super) fn approach(&mut self, chooser: Chooser) {
        if self.computers().playout.is_some() {
            self.approach_in_playout(chooser);
        } else if self.game.branches.is_some() && self.is_early(chooser) && self.computers().before_choices.is_none() {
            self.computers().before_choices = Some(self.exact_situation(None));
        }
    }

    /// Keeps a person's choice, for a search that plays the step again.
    pub(super) fn note_decision(&mut self, chooser: Chooser, decision: &Decision) {
        if self.looks_ahead() {
            self.computers().made.push((chooser, decision.clone()));
        }
    }

    /// `None` leaves the choice to the formulas.
    #[cold]
    pub(super) fn computers_choice(&mut self, chooser: Chooser) -> Flow<Option<Action>> {
        if self.computers().playout.is_some() {
            return self.choice_in_playout(chooser);
        }
        let playouts = match self.game.prepared.sides[self.team_of(chooser)].player {
            Player::Script => return Ok(None),
            Player::Random => return self.at_random(chooser).map(Some),
            Player::Optimal => return self.each_in_turn(chooser).map(Some),
            Player::Search => None,
            Player::SearchWith(playouts) => Some(playouts),
        };
        let known = self.computers().known.pop_front();
        let action = known.map_or_else(|| self.search(chooser, playouts), Ok)?;
        self.computers().searched.iter_mut().for_each(|searched| searched.push(action));
        self.note_decision(chooser, &Decision { action: Some(action), dice: None });
        Ok(Some(action))
    }

    /// One of `0..count`. What is certain draws no dice.
    fn any_of(&mut self, count: usize) -> Flow<usize> {
        Ok(if count > 1 { self.roll(0, count as i64 - 1, None)? as usize } else { 0 })
    }

    fn at_random(&mut self, chooser: Chooser) -> Flow<Action> {
        let unit = match chooser {
            Chooser::Unit(place) => self.unit(place),
            Chooser::Team(team) => {
                let reserves = self.teammates(self.game.prepared.sides[team].record, Status::RESERVE)?;
                let drawn = self.any_of(reserves.len())?;
                return Ok(Action::SendIn(self.place(reserves.get(&self.runtime.memory, drawn))));
            }
        };
        let usable = self.usable_moves(unit, usize::MAX)?;
        if usable.len() == 0 {
            return Err(self.fickle_rules());
        }
        let drawn = self.any_of(usable.len())?;
        let used: Move = usable.get(&self.runtime.memory, drawn);
        if self.move_data(used).is_format_1 {
            return Ok(self.action_for(unit, used, Unit::NONE));
        }
        let targets = self.legal_targets(unit, used)?;
        if targets.len() == 0 {
            return Err(self.fickle_rules());
        }
        let drawn = self.any_of(targets.len())?;
        Ok(self.action_for(unit, used, targets.get(&self.runtime.memory, drawn)))
    }

    fn action_for(&self, unit: Unit, used: Move, target: Unit) -> Action {
        let slot = self.own_moves(unit).position(|own| own == used).unwrap_or(usize::MAX);
        Action::Use { r#move: slot, target: (!self.move_data(used).is_format_1).then(|| self.place(target)) }
    }

    #[cold]
    fn fickle_rules(&mut self) -> crate::script::Stop {
        let help = "`can_use` and `targets` must roll no dice and change nothing: do that in `can_act` or `use_move`";
        self.runtime.fail_with("a move was usable, and then was not", help)
    }

    /// A perfect player can only be followed down every way at once.
    #[cold]
    pub(super) fn check_players(&mut self) -> Flow<()> {
        let perfect = self.game.prepared.sides.iter().find(|side| side.player == Player::Optimal);
        let Some(side) = perfect.filter(|_| self.game.branches.is_none()) else { return Ok(()) };
        self.game.scenario_fault = side.player_place.clone();
        let help = "use `odds`, or `--exact` with `sweep` and `tune`; to play battles, use `search`";
        Err(self.runtime.fail_with("only exact odds can work out `optimal` play", help))
    }

    /// Takes every option, one on each way of exact odds.
    fn each_in_turn(&mut self, chooser: Chooser) -> Flow<Action> {
        let team = self.team_of(chooser);
        let mut actions = std::mem::take(&mut self.computers().actions);
        actions.clear();
        self.list_actions(chooser, &mut actions)?;
        let options = actions.len();
        let taken = if options > 1 { self.branch(options as u64, |option| (option + 1) as f64)? as usize } else { 0 };
        if options > 1 {
            let early = self.computers().before_choices.filter(|_| self.is_early(chooser));
            let situation = early.unwrap_or_else(|| self.exact_situation(Some(team)));
            let situation = situation::of_choice(situation, chooser, &actions);
            self.computers().forks.push(Fork { situation, options, taken });
        }
        let action = actions.get(taken).copied();
        self.computers().actions = actions;
        action.ok_or_else(|| self.fickle_rules())
    }

    #[inline]
    pub(super) fn is_forbidden(&self, unit: Unit, used: Move) -> bool {
        self.game.computers.is_some()
            && self.game.prepared.sides[self.get(unit, Unit::TEAM).index()].forbidden == Some(used.index())
    }
}
