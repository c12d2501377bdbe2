//! What can be known of a battle without fighting it: derived values, curves, and the hits to win.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::evaluate::{FormulaValue, MAX_WAYS, Possibility, Question};
use crate::battle::engine::health::hits_needed;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::state::Field;
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::{Record, Unit};
use crate::battle::rules::hooks::Formula;
use crate::diagnostic::{Error, Problems, Result};
use crate::dice::Dice;
use crate::script::{Flow, Word};
use crate::stats::around;

/// Few enough to cost little beside a sweep's cell.
const WAYS_FOR_HITS: u64 = 2000;
const Z_FOR_HITS: f64 = 3.5;
const TEAMS_FOR_HITS: usize = 8;

/// One stat of one unit.
pub(crate) struct UnitStat {
    pub name: String,
    /// After `setup`.
    pub value: f64,
    /// Before `setup`.
    pub written: f64,
    /// Whether the unit or its template gives it.
    pub is_given: bool,
    /// Whether data may change it without changing another.
    pub is_free: bool,
    /// The least and the most that data may give.
    pub limits: [f64; 2],
}

/// A unit as `setup` leaves it.
pub(crate) struct Profile {
    pub name: String,
    pub team: String,
    pub stats: Vec<UnitStat>,
}

/// How many strikes of its mean damage one team's first unit needs to fell another's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitsToWin {
    /// The unit that strikes.
    pub attacker: String,
    /// The unit that is struck.
    pub defender: String,
    /// `None` if it does no damage.
    pub hits: Option<u64>,
    /// The least and the most that it can be, which differ only if the damage had to be sampled.
    pub bounds: Option<[u64; 2]>,
}

impl LiveBattle {
    fn stat(&self, unit: Unit, place: usize) -> f64 {
        self.get(unit, if place == HP { Unit::MAX_HP } else { Field::at(self.game.layout.stats + place) })
    }
}

impl PreparedBattle {
    /// Each unit, with any dice in `setup` rolled as in the first trial.
    pub(crate) fn profiles(self: &Arc<Self>, seed: u64) -> Result<Vec<Profile>> {
        self.look_at_each_unit(seed, LiveBattle::derive_units, |live, unit| {
            let spec = &self.specs[unit.index()].1;
            let stats = self.rules.data.stats.iter().enumerate().map(|(place, (name, stat))| UnitStat {
                name: name.value.clone(),
                value: live.stat(unit, place),
                written: spec.stats[place],
                is_given: spec.is_given[place],
                is_free: !stat.is_derived && stat.share_of.is_none(),
                limits: stat.limits(),
            });
            Profile { name: live.name(unit), team: live.team_name(live.get(unit, Unit::TEAM)), stats: stats.collect() }
        })
    }

    /// After the first trial has played its `opening`. Each fight of a campaign opens as if it were the first.
    fn look_at_each_unit<T>(
        self: &Arc<Self>,
        seed: u64,
        opening: fn(&mut LiveBattle) -> Flow<()>,
        look: impl Fn(&LiveBattle, Unit) -> T,
    ) -> Result<Vec<T>> {
        let open = |mut live: LiveBattle, sides| {
            opening(&mut live).map_err(|stop| live.explain(stop))?;
            Ok(self.units_of(sides).iter().map(|&unit| look(&live, unit)).collect::<Vec<T>>())
        };
        if self.campaign.is_some() {
            let with_party = |side| if side == 1 { 0..2 } else { side..side + 1 };
            let fights = (1..self.sides.len()).map(|side| open(LiveBattle::facing(self, seed, side), with_party(side)));
            return Ok(Problems::all(fights)?.into_iter().flatten().collect());
        }
        let mut live = LiveBattle::create(self, false);
        live.start_from(self.clock, &self.words, Dice::new(seed, 1));
        open(live, 0..self.sides.len())
    }

    /// Each unit's stats as the first trial opens, when its starting effects have done their work.
    pub(crate) fn opening_stats(self: &Arc<Self>, seed: u64) -> Result<Vec<Vec<f64>>> {
        let stats =
            |live: &LiveBattle, unit| (0..self.rules.data.stats.len()).map(|place| live.stat(unit, place)).collect();
        self.look_at_each_unit(seed, |live| live.step().map(drop), stats)
    }

    /// What the plan's curve can give for these arguments.
    pub(crate) fn curve(self: &Arc<Self>, arguments: &[f64], seed: u64) -> Result<Vec<Possibility>> {
        let entry = self.rules.curve.ok_or_else(|| Error::new("no curve was named"))?;
        let words = std::array::from_fn(|place| arguments.get(place).map_or(0, |number| number.word()));
        let mut live = LiveBattle::create(self, false);
        live.start_from(self.clock, &self.words, Dice::new(seed, 1));
        let state = live.save();
        let call = |live: &mut LiveBattle| {
            live.begin_action();
            let value = live.call(entry, words).and_then(|word| live.finite("a curve", f64::from_word(word)));
            value.map(FormulaValue::Number).map_err(|_| live.blame(entry))
        };
        live.answers(&state, seed, MAX_WAYS, call).map(|(outcomes, _)| outcomes)
    }

    /// By the `damage` formula alone, for the first move, as the battle opens. No such count decides a campaign.
    pub(crate) fn hits_to_win(self: &Arc<Self>, seed: u64) -> Vec<HitsToWin> {
        let Ok(mut live) = LiveBattle::after_setup_of(self, seed) else { return Vec::new() };
        let (state, lead) = (live.save(), |team: usize| self.units[self.sides[team].units.start]);
        let teams =
            if self.sides.len() > 1 && self.campaign.is_none() { self.sides.len().min(TEAMS_FOR_HITS) } else { 0 };
        let pairs = (0..teams).map(|team| [lead(team), lead(usize::from(team == 0))]);
        let hits = |units: [Unit; 2]| {
            let question = Question { formula: Formula::Damage, units, used: live.move_of(units[0], 0) };
            // A strike that the battle never makes may fail without harm.
            let (outcomes, samples) = live.answers(&state, seed, WAYS_FOR_HITS, |live| live.answer(&question)).ok()?;
            let scaled =
                |outcome: &Possibility| Some((live.scaled_loss(outcome.number()?) as f64, outcome.probability));
            let moment = |power| {
                outcomes.iter().filter_map(scaled).map(|(scaled, share)| scaled.powi(power) * share).sum::<f64>()
            };
            let (mean, variance) = (moment(1), (moment(2) - moment(1).powi(2)).max(0.0));
            let [least, most] = samples.map_or([mean; 2], |samples| around(Z_FOR_HITS, mean, variance, samples));
            let hp = Unit::SCALED_HP.get(&state.words, units[1]);
            let needed =
                |damage: f64| (hp as f64 / damage.max(f64::MIN_POSITIVE) * (1.0 - 1e-9)).ceil().min(1e15) as u64;
            let ends = [outcomes.first()?, outcomes.last()?].map(|end| end.number().map(|blow| live.scaled_loss(blow)));
            let (hits, bounds) = match ends {
                // Every blow takes the same, so there is nothing to estimate.
                [Some(lost), last] if last == Some(lost) => hits_needed(hp, lost).map(|hits| (hits, [hits; 2])),
                _ => (mean > 0.0).then(|| (needed(mean), [most, least].map(needed))),
            }
            .unzip();
            Some(HitsToWin { attacker: live.name(units[0]), defender: live.name(units[1]), hits, bounds })
        };
        pairs.filter_map(hits).collect()
    }
}
