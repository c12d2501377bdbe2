//! Turns a thread's breakdown on, and collects it.

use super::BreakdownTally;
use crate::battle::engine::credit::BreakdownLedger;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::trial::State;
use crate::dice::Dice;

/// What was counted in the opening that all trials share. It is played once, and counts for each of them.
pub(crate) struct CountedOpening(Box<BreakdownLedger>);

/// Gives the battle's ledger an empty breakdown, and takes out the one that it had.
fn renew(live: &mut LiveBattle) -> Option<Box<BreakdownLedger>> {
    live.game.ledger.as_mut()?.breakdown.replace(BreakdownLedger::new(&live.game.prepared))
}

impl CountedOpening {
    /// Plays up to the `opening` again, and leaves the battle counting what follows. It must have a ledger.
    pub fn count(live: &mut LiveBattle, opening: &State) -> Option<Self> {
        let prepared = live.game.prepared.clone();
        live.game.shape.is_observed = true;
        live.forget_specialised();
        renew(live);
        live.start_from(prepared.clock, &prepared.words, Dice::new(0, 0));
        while (live.game.clock.phase, live.game.clock.round) != (opening.clock.phase, opening.clock.round) {
            assert!(live.step().is_ok_and(|goes_on| goes_on), "the opening has been played once, and rolls no dice");
        }
        renew(live).map(Self)
    }

    /// The whole breakdown of the `trials` that the battle has played since.
    pub fn with_the_rest(&self, live: &LiveBattle, trials: u64) -> BreakdownTally {
        let prepared = &live.game.prepared;
        let mut tally = BreakdownTally::new(prepared);
        tally.add(prepared, &self.0, trials);
        live.game.ledger.iter().flat_map(|ledger| &ledger.breakdown).for_each(|rest| tally.add(prepared, rest, 1));
        tally
    }
}
