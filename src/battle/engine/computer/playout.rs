//! One look ahead: the step in hand is played again up to the choice, and the battle then goes its own way.
//!
//! From that point on it has nothing that the chooser could not know: the dice are new, and other
//! teams have yet to make the choices that they have not played.

use super::learning::Learning;
use crate::battle::engine::campaign::PARTY;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Action, Chooser, Decision};
use crate::battle::engine::state::Phase;
use crate::battle::engine::trial::Checkpoint;
use crate::battle::rules::handles::{Move, Record, Team, Unit};
use crate::battle::rules::player::Player;
use crate::dice::Dice;
use crate::script::Flow;

/// A playout that lasts longer is judged by HP alone.
const MAX_STEPS: u64 = 500;
/// A playout that has met so many new situations will meet no known one, and is left to the formulas.
const MAX_NOVELTIES: u32 = 4;
/// In a playout that explores, how often a unit starts to repeat its last choice, and for how many more at most.
/// Some moves pay only after several in a row, which choosing one at a time seldom finds.
const STREAK_CHANCE: f64 = 0.2;
const MAX_STREAK: u64 = 3;
/// What a step takes from a win, so that a team that cannot lose gets on with it.
const HASTE: f64 = 2e-5;

/// The choice that is being searched.
pub(super) struct Root {
    pub chooser: Chooser,
    pub team: usize,
    /// Whether it is among those that a round starts with.
    pub is_early: bool,
    /// The choices before it in its step that the dice do not give.
    pub made: Vec<(Chooser, Decision)>,
    /// For each team, whether it is expected to choose well, and not by its formulas or at random.
    pub thinks: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// With the real dice, and so many of the real choices taken.
    Retracing(usize),
    /// Among the choices that a round starts with, but before the root.
    Nearing,
    Beyond,
}

pub(super) struct Playout {
    pub root: Root,
    stage: Stage,
    /// What to take at the root. With none, the formulas' choice is put here, and the playout stops.
    action: Option<Action>,
    seed: u64,
    /// For each place, the choices that its unit has made.
    choices: Vec<u64>,
    pub learning: Learning,
    pub learns: bool,
    novelties: u32,
    /// The share of playouts that explore, whether this one does, and the dice for that.
    pub restlessness: f64,
    explores: bool,
    whims: Dice,
    /// The last choice of the root's team, and how many more times it is to be made.
    last: (Chooser, Option<Action>),
    streak: u64,
    /// Whether the round or the turn has been seen to matter.
    pub has_clock: bool,
    /// The share of a score that is for HP, and not for winning.
    pub hp_weight: f64,
    scores: Vec<f64>,
}

impl Playout {
    pub fn new(root: Root, mut learning: Learning, seed: u64) -> Self {
        learning.clear();
        Self {
            last: (root.chooser, None),
            root,
            stage: Stage::Beyond,
            action: None,
            seed: 0,
            choices: Vec::new(),
            learning,
            learns: false,
            novelties: 0,
            restlessness: 0.0,
            explores: false,
            whims: Dice::new(seed, 1),
            streak: 0,
            has_clock: false,
            hp_weight: 0.0,
            scores: Vec::new(),
        }
    }

    /// The option that repeats the chooser's last, if it is on a streak.
    fn repetition(&mut self, chooser: Chooser, actions: &[Action]) -> Option<usize> {
        if !self.explores || self.last.0 != chooser {
            return None;
        }
        if self.streak == 0 && self.whims.chance(STREAK_CHANCE) {
            self.streak = 1 + self.whims.roll(MAX_STREAK);
        }
        self.streak = self.streak.checked_sub(1)?;
        self.last.1.map_or(Some(0), |last| Some(1 + actions.iter().position(|&action| action == last)?))
    }
}

impl LiveBattle {
    pub(super) fn playout(&mut self) -> &mut Playout {
        self.computers().playout.as_mut().expect("only a battle that looks ahead is asked")
    }

    pub(crate) fn note_clock_read(&mut self) {
        if let Some(playout) = self.game.computers.as_mut().and_then(|computers| computers.playout.as_mut()) {
            playout.has_clock = true;
        }
    }

    fn begin_playout(&mut self, start: &Checkpoint, action: Option<Action>, seed: u64) {
        self.restore(start);
        let playout = self.playout();
        (playout.stage, playout.action, playout.seed, playout.novelties) = (Stage::Retracing(0), action, seed, 0);
        playout.choices.clear();
        (playout.last, playout.streak) = ((playout.root.chooser, action), 0);
        playout.explores = playout.whims.chance(playout.restlessness);
    }

    /// What the formulas would choose at the root. They need not be able to: they are not in charge.
    pub(super) fn formulas_choice(&mut self, start: &Checkpoint, seed: u64) -> Option<Action> {
        self.begin_playout(start, None, seed);
        if let Err(stop) = self.step() {
            self.dismiss(stop);
            self.drop_half_step();
        }
        self.playout().action
    }

    /// Gives the score of the root's team, from 0 to about 1, and the steps that it took.
    pub(super) fn play_ahead(&mut self, start: &Checkpoint, action: Action, seed: u64) -> Flow<(f64, u64)> {
        self.begin_playout(start, Some(action), seed);
        // A campaign's foe has only its own fight to think of.
        let fights = if self.playout().root.team == PARTY { usize::MAX } else { self.fights_won() + 1 };
        let mut steps = 0;
        while steps < MAX_STEPS && self.game.clock.phase != Phase::Over && self.fights_won() < fights {
            self.step()?;
            self.playout().stage = Stage::Beyond;
            steps += 1;
        }
        let mut scores = std::mem::take(&mut self.playout().scores);
        self.score(&mut scores, steps);
        let playout = self.playout();
        playout.learning.finish(&mut scores);
        let score = scores[playout.root.team];
        playout.scores = scores;
        Ok((score, steps))
    }

    fn score(&mut self, scores: &mut Vec<f64>, steps: u64) {
        let is_foe_beaten = self.game.clock.phase == Phase::Rest && self.playout().root.team != PARTY;
        let (is_over, (_, winner)) = (self.game.clock.phase == Phase::Over || is_foe_beaten, self.outcome());
        if is_over && !self.is_decided() {
            self.note_clock_read();
        }
        let hp_weight = if is_over { self.playout().hp_weight } else { 1.0 };
        let prepared = &self.game.prepared;
        let hp_of = |units: &[Unit]| {
            let sum = |field| units.iter().map(|&unit| self.get(unit, field) as f64).sum::<f64>();
            (sum(Unit::SCALED_HP), sum(Unit::SCALED_MAX_HP))
        };
        let on_stage = self.sides_on_stage().map(|sides| hp_of(prepared.units_of(sides)));
        let (all_hp, all_max) = (on_stage[0].0 + on_stage[1].0, on_stage[0].1 + on_stage[1].1);
        // A campaign's fights that have yet to begin are so much more of the party's enemy.
        let (fights, to_come) = (prepared.fights().len().max(1), prepared.fights().len() - self.fights_begun());
        scores.clear();
        for (team, side) in prepared.sides.iter().enumerate() {
            let (hp, max) = hp_of(&prepared.units[side.units.clone()]);
            let enemy = (all_hp - hp) / (all_max - max).max(1.0);
            let enemy = if team == PARTY { (enemy + to_come as f64) / fights as f64 } else { enemy };
            let lead = hp / max.max(1.0) - enemy.clamp(0.0, 1.0);
            let win = if winner == Some(team) { 1.0 - HASTE * steps as f64 } else { 0.0 };
            scores.push((1.0 - hp_weight) * win + hp_weight * (1.0 + lead) / 2.0);
        }
    }

    pub(super) fn approach_in_playout(&mut self, chooser: Chooser) {
        let (is_early, is_fixed) = (self.is_early(chooser), self.is_fixed(chooser));
        let Playout { root, stage, .. } = self.playout();
        let own_team = root.team;
        if let Stage::Retracing(taken) = *stage {
            let is_root = chooser == root.chooser && taken == root.made.len() && !is_fixed;
            if !(is_root || (is_early && root.is_early)) {
                return;
            }
            *stage = Stage::Nearing;
            self.forget_secrets(own_team);
        }
        // Each unit's n-th choice has the same dice after it whatever was taken at the root, so that the
        // options are compared on like luck.
        let place = if let Chooser::Unit(place) = chooser { place + 1 } else { 0 };
        let Playout { choices, seed, .. } = self.playout();
        choices.resize(choices.len().max(place + 1), 0);
        choices[place] += 1;
        self.runtime.dice = Dice::new(*seed, (place as u64) << 32 | choices[place]);
        match chooser {
            _ if !is_fixed || self.team_of(chooser) == own_team => {}
            Chooser::Unit(place) => self.set(self.unit(place), Unit::PLAYS_LEFT, 0),
            Chooser::Team(team) => self.set(self.game.prepared.sides[team].record, Team::REPLACEMENTS_LEFT, 0),
        }
    }

    /// Whether the scenario has made this choice.
    fn is_fixed(&self, chooser: Chooser) -> bool {
        match chooser {
            Chooser::Unit(place) => self.get(self.unit(place), Unit::PLAYS_LEFT) > 0,
            Chooser::Team(team) => self.get(self.game.prepared.sides[team].record, Team::REPLACEMENTS_LEFT) > 0,
        }
    }

    fn forget_secrets(&mut self, own_team: usize) {
        self.runtime.fixed_dice_left = 0;
        for place in 0..self.unit_count() {
            let unit = self.unit(place);
            if self.get(unit, Unit::TEAM).index() != own_team {
                self.set(unit, Unit::INTENDED_MOVE, Move::NONE);
            }
        }
    }

    pub(super) fn choice_in_playout(&mut self, chooser: Chooser) -> Flow<Option<Action>> {
        let team = self.team_of(chooser);
        let Playout { root, stage, action, learns, novelties, .. } = self.playout();
        match *stage {
            Stage::Retracing(taken) if let Some((_, made)) = root.made.get(taken).filter(|made| made.0 == chooser) => {
                let Decision { action, dice } = made.clone();
                *stage = Stage::Retracing(taken + 1);
                dice.into_iter().for_each(|dice| self.runtime.dice = dice);
                return Ok(action);
            }
            Stage::Retracing(_) => {}
            Stage::Nearing if chooser == root.chooser => {
                *stage = Stage::Beyond;
                let action = *action;
                return self.take_at_root(chooser, action);
            }
            Stage::Nearing if team == root.team => {
                let action = root.made.iter().rfind(|made| made.0 == chooser).and_then(|made| made.1.action);
                return Ok(action.filter(|&action| self.is_in_range(chooser, action)));
            }
            _ if root.thinks[team] && *learns && *novelties < MAX_NOVELTIES => return self.learnt_choice(chooser),
            _ => {}
        }
        match self.game.prepared.sides[team].player {
            Player::Random => self.at_random(chooser).map(Some),
            _ => Ok(None),
        }
    }

    /// New dice may have led another team's `choose_move` to change the battle in another way.
    fn is_in_range(&self, chooser: Chooser, action: Action) -> bool {
        match (chooser, action) {
            (Chooser::Unit(place), Action::Use { r#move, target }) => {
                r#move < self.get(self.unit(place), Unit::MOVES).len() && target.is_none_or(|at| at < self.unit_count())
            }
            (Chooser::Team(team), Action::SendIn(place)) => {
                self.game.units.get(place).is_some_and(|&unit| self.is_reserve_of(unit, team))
            }
            _ => false,
        }
    }

    fn take_at_root(&mut self, chooser: Chooser, action: Option<Action>) -> Flow<Option<Action>> {
        if let Some(action) = action {
            return Ok(self.is_in_range(chooser, action).then_some(action));
        }
        self.playout().action = match chooser {
            Chooser::Unit(place) => {
                let unit = self.unit(place);
                let (used, target) = self.choose_by_formulas(unit)?;
                (used != Move::NONE).then(|| self.action_for(unit, used, target))
            }
            Chooser::Team(team) => {
                let reserve = self.replacement_by_formula(self.game.prepared.sides[team].record)?;
                Some(Action::SendIn(self.place(reserve)))
            }
        };
        Err(self.runtime.fail(""))
    }

    fn learnt_choice(&mut self, chooser: Chooser) -> Flow<Option<Action>> {
        let mut actions = std::mem::take(&mut self.computers().actions);
        actions.clear();
        self.list_actions(chooser, &mut actions)?;
        let mut action = actions.first().copied();
        if actions.len() > 1 {
            let (team, has_clock) = (self.team_of(chooser), self.playout().has_clock);
            let situations = self.rough_situations(chooser, &actions, has_clock);
            let playout = self.playout();
            let forced = playout.repetition(chooser, &actions);
            let (option, is_new) = playout.learning.choose(team, situations, actions.len() + 1, forced);
            playout.novelties += u32::from(is_new);
            action = option.checked_sub(1).map(|option| actions[option]);
            if team == playout.root.team {
                playout.last = (chooser, action);
            }
        }
        self.computers().actions = actions;
        Ok(action)
    }
}
