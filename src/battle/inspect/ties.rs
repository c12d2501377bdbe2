//! Finds out whether the order of the list, and not the rules, decides who acts first.

use std::sync::Arc;

use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::state::Phase;
use crate::battle::rules::handles::Unit;
use crate::battle::rules::hooks::Formula;
use crate::diagnostic::Error;
use crate::dice::Dice;

/// The first trials are looked at, for as long as they fit in so many steps.
const TRIALS: u64 = 8;
const STEPS: usize = 2000;
/// With dice in `initiative`, a tie in fewer rounds than one in this many is mere chance.
const RARE: u64 = 4;

impl LiveBattle {
    /// Two enemies that the round's order has tied, the one that acts first before the other.
    fn tied_enemies(&self) -> Option<[Unit; 2]> {
        let mut ties = self.game.ranking.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1));
        let tie = ties.find(|pair| self.get(pair[0].2, Unit::TEAM) != self.get(pair[1].2, Unit::TEAM))?;
        Some([tie[0].2, tie[1].2])
    }
}

impl PreparedBattle {
    /// A warning, if enemies tie in initiative as every battle opens, or in many rounds. Rules with
    /// no `initiative` mean units to act in listed order.
    pub(crate) fn tie_in_initiative(self: &Arc<Self>, seed: u64, most_trials: u64) -> Option<Error> {
        let program = &self.rules.program;
        if self.has_random_ties || program.library().files[program.site(Formula::Initiative.entry()).file()].pack == 0 {
            return None;
        }
        let mut live = LiveBattle::create(self, false);
        // Who chooses has little bearing on it, and a search is slow.
        live.game.computers = None;
        let (mut first, mut rounds, mut tied_rounds, mut always_opens_tied) = (None, 0, 0, true);
        let trials = TRIALS.min((STEPS / self.units.len().max(1)).max(1) as u64);
        for trial in 1..=trials.min(most_trials) {
            live.start_from(self.clock, &self.words, Dice::new(seed, trial));
            // A crowd has its first round's order looked at, and no more.
            for _ in 0..if trials < TRIALS { 2 } else { STEPS / TRIALS as usize } {
                let was = live.game.clock.phase;
                // An error is for the run itself to report.
                if !live.step().ok()? {
                    break;
                }
                if (was, live.game.clock.phase) == (Phase::RoundStart, Phase::Turn) {
                    let tie = live.tied_enemies();
                    (first, rounds, tied_rounds) = (first.or(tie), rounds + 1, tied_rounds + u64::from(tie.is_some()));
                    always_opens_tied &= tie.is_some() || live.round_of_fight() > 1;
                }
            }
        }
        let [ahead, behind] =
            first.filter(|_| always_opens_tied || tied_rounds * RARE >= rounds)?.map(|unit| live.name(unit));
        let message =
            format!("{ahead} and {behind} tie in initiative, and the tie goes to {ahead}, who is listed first");
        Some(
            Error::new(message)
                .help("acting first can decide a fight: `matchups` lists each side first in half of its trials"),
        )
    }
}
