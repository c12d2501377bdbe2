//! What a simulation keeps of its battles. Its size does not depend on their number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::breakdown::BreakdownTally;
use super::fights::RunTally;
use crate::battle::Ending;
use crate::battle::engine::event::Outcome;
use crate::battle::engine::ledger::{Ledger, take_dealt};
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::rules::handles::{Record, Unit};
use crate::script::Word;
use crate::stats::{MAX_SAMPLE, ONE, Samples};

/// How often one outcome came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub battles: u64,
    first_trial: u64,
}

impl Count {
    const NONE: Self = Self { battles: 0, first_trial: u64::MAX };

    #[inline]
    fn merge(&mut self, other: Self) {
        self.battles += other.battles;
        self.first_trial = self.first_trial.min(other.first_trial);
    }

    pub fn first_trial(self) -> Option<u64> {
        (self.battles > 0).then_some(self.first_trial)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct UnitTally {
    /// The amount of each of its strikes.
    pub hits: Samples,
    /// For each battle, the HP that it took from others.
    pub dealt: Samples,
    /// For each battle that it survived, its HP.
    pub hp_left: Samples,
    /// For each battle that it did not, the round in which it fell.
    pub fell_in: Samples,
}

/// A signed sum, in two halves that JSON can hold.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Total(i64, u64);

impl Total {
    pub fn get(self) -> i128 {
        i128::from(self.0) << 64 | i128::from(self.1)
    }

    pub fn add(&mut self, more: i128) {
        let sum = self.get().saturating_add(more);
        *self = Self((sum >> 64) as i64, sum as u64);
    }
}

impl UnitTally {
    #[inline(always)]
    fn record_end(&mut self, words: &[u64], unit: Unit, sample_scale: u64) {
        self.record_end_at(Unit::SCALED_HP.get(words, unit), words, unit, sample_scale);
    }

    #[inline(always)]
    fn record_end_at(&mut self, scaled_hp: i64, words: &[u64], unit: Unit, sample_scale: u64) {
        let (samples, sample) = match scaled_hp.cast_unsigned() {
            0 => (&mut self.fell_in, Unit::FELL_IN.get(words, unit) * ONE),
            hp => (&mut self.hp_left, hp * sample_scale),
        };
        samples.record(sample);
    }

    #[inline(always)]
    fn record_dealt(&mut self, dealt: u64, sample_scale: u64) {
        self.dealt.record(dealt.saturating_mul(sample_scale).min(MAX_SAMPLE));
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// For each team.
    pub wins: Vec<Count>,
    pub draws: Count,
    pub timeouts: Count,
    pub rounds: Samples,
    pub turns: Samples,
    /// A row for each of the scenario's units, and then for each team's summons of each kind. Those
    /// have a `dealt` only for the battles that had one of them, and the rest for each that there was.
    pub units: Vec<UnitTally>,
    /// The totals of what scripts have passed to `tally`, in millionths.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub figures: BTreeMap<String, Total>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<BreakdownTally>,
    /// A campaign's fights. Their units have samples only for the runs that met them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunTally>,
}

impl Tally {
    pub fn new(prepared: &PreparedBattle) -> Self {
        Self {
            wins: vec![Count::NONE; prepared.sides.len()],
            draws: Count::NONE,
            timeouts: Count::NONE,
            rounds: Samples::default(),
            turns: Samples::default(),
            units: vec![UnitTally::default(); prepared.rows()],
            figures: BTreeMap::new(),
            breakdown: None,
            run: RunTally::new(prepared),
        }
    }

    pub fn trials(&self) -> u64 {
        self.wins.iter().chain([&self.draws, &self.timeouts]).map(|count| count.battles).sum()
    }

    /// Counts a battle that has ended. Its strikes and figures stay in the ledger, until [`Self::add_the_rest`].
    #[inline(always)]
    pub fn finish(&mut self, trial: u64, (outcome, winner): Ending, live: &mut LiveBattle) {
        let count = match (winner, outcome) {
            (Some(team), _) => &mut self.wins[team],
            (None, Outcome::Draw) => &mut self.draws,
            (None, _) => &mut self.timeouts,
        };
        count.merge(Count { battles: 1, first_trial: trial });
        let (context, words, counts) = (&mut live.game, &live.runtime.memory[..], &mut live.runtime.counts[..]);
        self.rounds.record(context.clock.round.cast_unsigned() * ONE);
        self.turns.record(context.clock.turns.cast_unsigned() * ONE);
        if self.run.is_some() {
            return self.finish_run(trial, live);
        }
        let Some(ledger) = &mut context.ledger else { return };
        for (tally, &unit) in self.units.iter_mut().zip(&context.prepared.units) {
            tally.record_dealt(take_dealt(counts, unit.index()), ledger.sample_scale);
            tally.record_end(words, unit, ledger.sample_scale);
        }
        let mut summon = Unit::from_word(context.clock.last_summon);
        while summon != Unit::NONE {
            let (tally, entry) = (&mut self.units[summon.index()], &mut ledger.units[summon.index()]);
            if std::mem::replace(&mut entry.last_counted, trial) != trial {
                tally.record_dealt(take_dealt(counts, summon.index()), ledger.sample_scale);
            }
            tally.record_end(words, summon, ledger.sample_scale);
            summon = Unit::EARLIER_SUMMON.get(words, summon);
        }
    }

    #[inline(never)]
    fn finish_run(&mut self, trial: u64, live: &mut LiveBattle) {
        let Some(mut ledger) = live.game.ledger.take() else { return };
        self.run.iter_mut().for_each(|run| run.record(live, ledger.sample_scale));
        ledger.met.extend(live.units_met());
        for (unit, hp) in ledger.met.drain(..) {
            let (tally, entry) = (&mut self.units[unit.index()], &mut ledger.units[unit.index()]);
            if std::mem::replace(&mut entry.last_counted, trial) != trial {
                tally.record_dealt(take_dealt(&mut live.runtime.counts, unit.index()), ledger.sample_scale);
            }
            tally.record_end_at(hp, &live.runtime.memory, unit, ledger.sample_scale);
        }
        live.game.ledger = Some(ledger);
    }

    pub fn add_the_rest(&mut self, ledger: &Ledger) {
        self.units.iter_mut().zip(ledger.hits()).for_each(|(own, hits)| own.hits.merge(&hits));
        ledger.figures.iter().for_each(|(name, total)| self.figures.entry(name.clone()).or_default().add(*total));
    }

    pub fn merge(&mut self, other: &Self) {
        self.wins.iter_mut().zip(&other.wins).for_each(|(own, other)| own.merge(*other));
        self.draws.merge(other.draws);
        self.timeouts.merge(other.timeouts);
        self.rounds.merge(&other.rounds);
        self.turns.merge(&other.turns);
        self.run.iter_mut().zip(&other.run).for_each(|(own, other)| own.merge(other));
        other.figures.iter().for_each(|(name, total)| self.figures.entry(name.clone()).or_default().add(total.get()));
        match (&mut self.breakdown, &other.breakdown) {
            (Some(own), Some(other)) => own.merge(other),
            (own @ None, other) => own.clone_from(other),
            (Some(_), None) => {}
        }
        for (own, other) in self.units.iter_mut().zip(&other.units) {
            own.hits.merge(&other.hits);
            own.dealt.merge(&other.dealt);
            own.hp_left.merge(&other.hp_left);
            own.fell_in.merge(&other.fell_in);
        }
    }
}
