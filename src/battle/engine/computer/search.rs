//! Chooses by playing each option out many times. It knows no game.
//!
//! The options race: each gets a playout on the same dice, and the worse half drops out at stages of
//! the budget. That counts steps or playouts and never time, and nothing is kept from one choice to
//! the next, so the same situation of the same trial always gives the same choice.

use super::playout::{Playout, Root};
use crate::battle::engine::campaign::PARTY;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Action, Chooser};
use crate::battle::engine::trial::Checkpoint;
use crate::dice::{Dice, scramble};
use crate::script::Flow;

/// The default budget of steps, times the units and the effects in play: each makes a step dearer.
const WORK: u64 = 100_000;
const MAX_OPTIONS: usize = 64;
/// With fewer playouts than this for each option, later choices are left to the formulas: too few to learn from.
const PLAYOUTS_TO_LEARN: f64 = 100.0;
/// A game that is short enough to learn repays more work, and is given so many times the steps, up to a limit.
const LEARNING_FACTOR: u64 = 3;
const MAX_LEARNING_STEPS: u64 = 75_000;
/// HP tells options apart on fewer playouts than winning does, but is not what the team is after.
const HP_WEIGHT_WITH_FEW: f64 = 0.5;
const HP_WEIGHT_WITH_MANY: f64 = 0.2;
/// It falls to a tenth of this as the budget runs out.
const CURIOSITY: f64 = 1.0;
/// Ever fewer playouts explore, and none after this share of the budget.
const EXPLORING: f64 = 0.6;
/// The formulas' choice is their favourite if they make it on so many throws of the dice.
const PROBES: u64 = 4;
/// Their favourite stands unless another option leads it by so many standard errors.
const DOUBT: f64 = 1.0;
/// With more fights to come, one choice is lost in the noise of the rest, and a false lead wastes what they need.
const DOUBT_BEFORE_LAST_FIGHT: f64 = 3.0;

/// One option in the race.
#[derive(Clone, Copy)]
struct Runner {
    action: Action,
    /// Weighted sums of its lead over the first runner, which is never dropped, and of that squared.
    lead: f64,
    squares: f64,
}

#[derive(Clone, Copy)]
enum Budget {
    Steps(u64),
    Playouts(u64),
}

impl Budget {
    /// The share that is spent.
    fn spent(self, steps: u64, playouts: u64) -> f64 {
        match self {
            Self::Steps(most) => steps as f64 / most as f64,
            Self::Playouts(most) => playouts as f64 / most as f64,
        }
    }

    fn for_learning(self) -> Self {
        match self {
            Self::Steps(most) => Self::Steps((most * LEARNING_FACTOR).min(MAX_LEARNING_STEPS).max(most)),
            given => given,
        }
    }
}

impl LiveBattle {
    /// It leaves this battle and its dice as they were.
    pub(super) fn search(&mut self, chooser: Chooser, playouts: Option<u64>) -> Flow<Action> {
        let (dice, fixed, events) = (self.runtime.dice.clone(), self.runtime.fixed_dice_left, self.game.log.len());
        let mut actions = Vec::new();
        self.list_actions(chooser, &mut actions)?;
        (self.runtime.dice, self.runtime.fixed_dice_left) = (dice, fixed);
        self.game.log.truncate(events);
        match actions[..] {
            [] => return Err(self.fickle_rules()),
            [only] => return Ok(only),
            _ => {}
        }
        let (root, clock) = (self.root(chooser), self.game.clock);
        let moment = [clock.round as u64, clock.turns as u64, clock.phase as u64, root.made.len() as u64];
        let seed = moment.into_iter().fold(!self.runtime.dice.key(), |seed, part| scramble(seed).wrapping_add(part));
        let doubt = if self.fights_ahead_of(root.team) > 0 { DOUBT_BEFORE_LAST_FIGHT } else { DOUBT };
        let in_play = self.unit_count() + self.game.prepared.in_play.effects.len();
        let budget = playouts.map_or(
            Budget::Steps(WORK * (1 + self.fights_ahead_of(root.team)) as u64 / in_play as u64),
            Budget::Playouts,
        );

        let mut ahead =
            self.computers().ahead.take().unwrap_or_else(|| Self::create(&self.game.prepared, false).into());
        let learning = ahead.computers().playout.take().map(|last| last.learning).unwrap_or_default();
        (ahead.computers().playout, ahead.computers().start) = (Some(Playout::new(root, learning, seed).into()), None);
        let start = self.computers().start.as_ref().expect("each step of a battle with a search is marked");
        let best = ahead.race(start, actions, budget, doubt, seed).map_err(|stop| ahead.explain(stop));
        self.computers().ahead = Some(ahead);
        best.map_err(|error| {
            self.computers().failure = Some(error.note("this did not happen: `search` met it in looking ahead"));
            self.runtime.fail("")
        })
    }

    /// The fights of a campaign that the team has to think of after this one.
    fn fights_ahead_of(&self, team: usize) -> usize {
        if team == PARTY { self.game.prepared.fights().len() - self.fights_begun() } else { 0 }
    }

    fn root(&mut self, chooser: Chooser) -> Root {
        let (prepared, team) = (&self.game.prepared, self.team_of(chooser));
        // A person's choices are saved as `plays`, and must meet the same opponent when they are replayed.
        let thinks = prepared.sides.iter().enumerate().map(|(place, side)| {
            let has_plays = prepared.specs[side.units.clone()].iter().any(|(_, spec)| !spec.plays.is_empty());
            let is_persons = self.game.players.as_ref().is_some_and(|players| players.asks[place]);
            place == team || side.player.searches() || is_persons || has_plays
        });
        let (thinks, is_early) = (thinks.collect(), self.is_early(chooser));
        Root { chooser, team, is_early, thinks, made: self.computers().made.clone() }
    }

    fn race(
        &mut self,
        start: &Checkpoint,
        mut actions: Vec<Action>,
        mut budget: Budget,
        doubt: f64,
        seed: u64,
    ) -> Flow<Action> {
        let has_favourite = self.shortlist(start, &mut actions, budget, seed);
        let mut runners: Vec<Runner> =
            actions.iter().map(|&action| Runner { action, lead: 0.0, squares: 0.0 }).collect();
        let stages = f64::from(runners.len().next_power_of_two().ilog2());
        let (mut steps, mut playouts, mut laps, mut weights) = (0, 0, 0, 0.0);
        self.playout().hp_weight = HP_WEIGHT_WITH_FEW;
        while runners.len() > 1 && budget.spent(steps, playouts + runners.len() as u64 - 1) < 1.0 {
            let playout = self.playout();
            if laps == 1 && budget.spent(steps, playouts) * PLAYOUTS_TO_LEARN <= 1.0 {
                budget = budget.for_learning();
                (playout.learns, playout.hp_weight) = (true, HP_WEIGHT_WITH_MANY);
                runners.iter_mut().for_each(|runner| (runner.lead, runner.squares) = (0.0, 0.0));
                weights = 0.0;
            }
            let progress = budget.spent(steps, playouts);
            playout.restlessness = 1.0 - progress / EXPLORING;
            playout.learning.curiosity = CURIOSITY * (1.0 - 0.9 * progress);
            // While it learns, early playouts undersell whatever needs following up.
            let (weight, thinning) =
                if playout.learns { (progress * progress, (2.0 * progress - 1.0).max(0.0)) } else { (1.0, progress) };
            runners[1..].sort_by(|a, b| b.lead.total_cmp(&a.lead));
            runners.truncate(1 + ((actions.len() - 1) >> (thinning * stages) as u32).max(2));
            let mut first = None;
            for runner in &mut runners {
                let (score, taken) = self.play_ahead(start, runner.action, seed.wrapping_add(laps))?;
                let lead = score - *first.get_or_insert(score);
                runner.lead += weight * lead;
                runner.squares += (weight * lead).powi(2);
                (steps, playouts) = (steps + taken, playouts + 1);
            }
            (laps, weights) = (laps + 1, weights + weight);
        }
        let doubt = if has_favourite && !self.playout().learns { doubt } else { 0.0 };
        let merit = |runner: &Runner| {
            let scatter = runner.squares - runner.lead * runner.lead / f64::max(weights, 1.0);
            runner.lead - doubt * (scatter.max(0.0) * weights / f64::max(weights - 1.0, 1.0)).sqrt()
        };
        Ok(runners.iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b))).map_or(actions[0], |best| best.action))
    }

    /// Keeps as many options as the budget can try, with the formulas' choice first. Gives whether that is their
    /// favourite, and not just a draw of the dice.
    fn shortlist(&mut self, start: &Checkpoint, actions: &mut Vec<Action>, budget: Budget, seed: u64) -> bool {
        let mut dice = Dice::new(seed, 0);
        (1..actions.len()).for_each(|place| actions.swap(place, dice.roll(place as u64 + 1) as usize));
        let suggested = self.formulas_choice(start, !seed);
        let place = actions.iter().position(|&action| Some(action) == suggested);
        place.into_iter().for_each(|place| actions.swap(0, place));
        actions.truncate(match budget {
            Budget::Playouts(most) => most as usize,
            Budget::Steps(_) => MAX_OPTIONS,
        });
        place.is_some() && (1..PROBES).all(|probe| self.formulas_choice(start, !seed ^ probe) == suggested)
    }
}
