//! Plays many trials of a battle into a tally, on one thread.

use std::sync::Arc;

use super::breakdown::CountedOpening;
use super::tally::Tally;
use crate::battle::engine::event::Event;
use crate::battle::engine::ledger::Ledger;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::state::Phase;
use crate::battle::engine::trial::{Ending, State};
use crate::diagnostic::Result;
use crate::dice::Dice;
use crate::stats::Sums;

/// A long battle asks whether to go on after about this many turns. Most end before they first ask.
const TURNS_AT_ONCE: usize = 1024;

/// Plays trials into a tally, on one thread.
pub(crate) struct Trials {
    live: LiveBattle,
    tally: Tally,
    /// As far as every trial gets before the first die is rolled or the first blow lands.
    opening: State,
    /// Only for a breakdown.
    counted_opening: Option<CountedOpening>,
    seed: u64,
    rounds_at_once: i64,
}

impl Trials {
    pub fn new(prepared: &Arc<PreparedBattle>, seed: u64) -> Self {
        let mut live = LiveBattle::create(prepared, false);
        let opening = common_opening(&mut live, prepared);
        live.keep_ledger();
        let rounds_at_once = prepared.max_rounds.min((TURNS_AT_ONCE / prepared.units.len().max(1)) as i64);
        Self { live, tally: Tally::new(prepared), opening, counted_opening: None, seed, rounds_at_once }
    }

    /// Keeps a breakdown of the trials. None may have been played.
    pub fn keep_breakdown(&mut self) {
        self.counted_opening = CountedOpening::count(&mut self.live, &self.opening);
    }

    /// A long battle asks now and then whether it `goes_on` from some round, and if not has no ending.
    #[inline(always)]
    pub fn play(&mut self, trial: u64, goes_on: &dyn Fn(u64) -> bool) -> Result<Option<Ending>> {
        let live = &mut self.live;
        live.start_from(self.opening.clock, &self.opening.words, Dice::new(self.seed, trial));
        if !live.play_out(self.rounds_at_once, goes_on).map_err(|stop| live.explain(stop))? {
            return Ok(None);
        }
        let outcome = live.outcome();
        self.tally.finish(trial, outcome, live);
        Ok(Some(outcome))
    }

    /// The length of the trial last played.
    pub fn rounds(&self) -> u64 {
        self.live.game.clock.round.cast_unsigned()
    }

    /// For each unit, the sums of its strikes so far.
    pub fn hit_sums(&mut self) -> impl Iterator<Item = Sums> {
        self.live.settle_ledger();
        self.live.game.ledger.iter().flat_map(Ledger::hit_sums)
    }

    pub fn into_tally(mut self) -> Tally {
        self.live.settle_ledger();
        self.live.game.ledger.iter().for_each(|ledger| self.tally.add_the_rest(ledger));
        let trials = self.tally.trials();
        self.tally.breakdown = self.counted_opening.map(|opening| opening.with_the_rest(&self.live, trials));
        self.tally
    }
}

/// Plays the steps before the first turn for as long as they are the same in every trial.
fn common_opening(live: &mut LiveBattle, prepared: &PreparedBattle) -> State {
    let untouched = Dice::new(0, 0);
    let mut opening = State { clock: prepared.clock, words: prepared.words.clone() };
    live.start_from(opening.clock, &opening.words, untouched.clone());
    (live.game.keeps_log, live.game.shape.is_observed) = (true, true);
    // A search has dice of its own, which differ in each trial.
    while matches!(live.game.clock.phase, Phase::Setup | Phase::RoundStart) && !prepared.has_search() {
        let stepped = live.step().map_err(|stop| live.explain(stop));
        let drew = live.runtime.dice != untouched || live.runtime.fixed_dice_left < prepared.fixed_dice.len();
        if stepped.is_err()
            || drew
            || live.game.has_tallied
            || live.game.log.iter().any(|event| matches!(event, Event::Damage { .. }))
        {
            break;
        }
        live.choose_ahead();
        opening = live.save();
    }
    (live.game.keeps_log, live.game.shape.is_observed) = (false, false);
    opening
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::Event;
    use crate::{BattleScenario, Options};

    fn events(live: &mut LiveBattle) -> Vec<Event> {
        live.play_out(0, &|_| true).unwrap();
        std::mem::take(&mut live.game.log)
    }

    /// All the shipped ones, if more cases are asked for.
    fn some_battles() -> impl Iterator<Item = (&'static str, Arc<PreparedBattle>)> {
        let battles = crate::scenario::shipped().filter(|(_, text)| text.contains("Battle("));
        let some = battles.step_by(if std::env::var_os("TURNWRIGHT_CASES").is_some() { 1 } else { 5 });
        some.map(|(name, _)| (name, BattleScenario::load(name, &Options::default()).unwrap().prepared))
    }

    #[test]
    fn a_battle_is_the_same_however_often_it_asks_to_go_on() {
        for (name, prepared) in some_battles() {
            let logs = [0, 1, 2, prepared.max_rounds].map(|rounds| {
                let mut live = LiveBattle::logging(&prepared, 1, 1);
                assert!(live.play_out(rounds.min(prepared.max_rounds), &|_| true).unwrap());
                live.game.log
            });
            assert!(logs.iter().all(|log| *log == logs[0]), "{name}");
        }
    }

    #[test]
    #[cfg(feature = "native")]
    fn the_turn_loop_is_compiled_once_for_a_long_run_and_for_no_change_of_a_number() {
        use crate::scenario::{Loaded, Subject, Variants};
        let load = |options: &Options| BattleScenario::load("poison", options).unwrap().prepared;
        let play = |prepared: &Arc<PreparedBattle>, trials: u64| {
            let mut worker = Trials::new(prepared, 1);
            assert!((1..=trials).all(|trial| worker.play(trial, &|_| true).unwrap().is_some()));
            prepared.rules.program.times_specialised()
        };
        let prepared = load(&Options::default());
        assert_eq!([100, 12_000, 100].map(|trials| play(&prepared, trials)), [0, 1, 1]);

        let options = Options { engine: crate::Engine::Native, ..Options::default() };
        let subject = Subject::read("poison".as_ref()).unwrap();
        let variants = Variants::new(Loaded::new(subject, &options).unwrap(), &options);
        for change in ["units.Nettlefang.hp=41", "units.Cindercub.spd=99", "types.Fire.Grass=3"] {
            let variant = variants.with(vec![change.parse().unwrap()]).unwrap();
            assert_eq!(play(&variant.scenario.prepared, 1), 1, "{change}");
        }
    }

    #[test]
    fn a_battle_saved_after_any_step_goes_on_as_it_would_have() {
        for (name, prepared) in some_battles() {
            let mut live = LiveBattle::create(&prepared, true);
            live.start_from(prepared.clock, &prepared.words, Dice::new(1, 1));
            let whole = events(&mut live);
            live.start_from(prepared.clock, &prepared.words, Dice::new(1, 1));
            while live.step().unwrap() {
                let State { clock, words } =
                    serde_json::from_str(&serde_json::to_string(&live.save()).unwrap()).unwrap();
                let mut resumed = LiveBattle::create(&prepared, true);
                resumed.start_from(clock, &words, live.runtime.dice.clone());
                resumed.runtime.fixed_dice_left = live.runtime.fixed_dice_left;
                assert_eq!([live.game.log.clone(), events(&mut resumed)].concat(), whole, "{name}");
            }
        }
    }
}
