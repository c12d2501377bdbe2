//! What a simulation keeps of its battles. Its size does not depend on their number.

use serde::{Deserialize, Serialize};

use crate::battle::Ending;
use crate::battle::engine::event::Outcome;
use crate::battle::engine::ledger::Ledger;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::rules::handles::Unit;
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// For each team.
    pub wins: Vec<Count>,
    pub draws: Count,
    pub timeouts: Count,
    pub rounds: Samples,
    pub turns: Samples,
    pub units: Vec<UnitTally>,
}

impl Tally {
    pub fn new(prepared: &PreparedBattle) -> Self {
        Self {
            wins: vec![Count::NONE; prepared.sides.len()],
            draws: Count::NONE,
            timeouts: Count::NONE,
            rounds: Samples::default(),
            turns: Samples::default(),
            units: vec![UnitTally::default(); prepared.units.len()],
        }
    }

    pub fn trials(&self) -> u64 {
        self.wins.iter().chain([&self.draws, &self.timeouts]).map(|count| count.battles).sum()
    }

    /// Counts a battle that has ended. Its strikes stay in the ledger, until [`Self::add_hits`].
    #[inline]
    pub fn finish(&mut self, trial: u64, (outcome, winner): Ending, live: &mut LiveBattle) {
        let count = match (winner, outcome) {
            (Some(team), _) => &mut self.wins[team],
            (None, Outcome::Draw) => &mut self.draws,
            (None, _) => &mut self.timeouts,
        };
        count.merge(Count { battles: 1, first_trial: trial });
        let (context, words) = (&mut live.game, &live.runtime.memory[..]);
        self.rounds.record(context.clock.round.cast_unsigned() * ONE);
        self.turns.record(context.clock.turns.cast_unsigned() * ONE);
        let Some(ledger) = &mut context.ledger else { return };
        for ((tally, entry), &unit) in self.units.iter_mut().zip(&mut ledger.units).zip(&context.units) {
            tally.dealt.record(std::mem::take(&mut entry.dealt).saturating_mul(ledger.sample_scale).min(MAX_SAMPLE));
            let (samples, sample) = match Unit::SCALED_HP.get(words, unit).cast_unsigned() {
                0 => (&mut tally.fell_in, entry.last_faint * ONE),
                hp => (&mut tally.hp_left, hp * ledger.sample_scale),
            };
            samples.record(sample);
        }
    }

    pub fn add_hits(&mut self, ledger: &Ledger) {
        self.units.iter_mut().zip(ledger.hits()).for_each(|(own, hits)| own.hits.merge(&hits));
    }

    pub fn merge(&mut self, other: &Self) {
        self.wins.iter_mut().zip(&other.wins).for_each(|(own, other)| own.merge(*other));
        self.draws.merge(other.draws);
        self.timeouts.merge(other.timeouts);
        self.rounds.merge(&other.rounds);
        self.turns.merge(&other.turns);
        for (own, other) in self.units.iter_mut().zip(&other.units) {
            own.hits.merge(&other.hits);
            own.dealt.merge(&other.dealt);
            own.hp_left.merge(&other.hp_left);
            own.fell_in.merge(&other.fell_in);
        }
    }
}
