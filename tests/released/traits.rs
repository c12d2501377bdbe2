//! The traits of every type. Compiling is the test.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use turnwright::{
    Answer, Bar, Battle, BattleScenario, Chances, Diagnostic, Dictionary, Distribution, Effect, Engine, Entrant, Error,
    Event, HardWord, Lineup, Monster, MoveView, Objective, Odds, Options, Outcome, Override, Percentiles, Progress,
    Prompt, Reloader, Replay, Reply, Rulebook, SavedBattle, Simulation, Solution, Summary, Survival, Team, TeamOdds,
    TeamSummary, Unit, UnitOdds, UnitSummary, UnitView, Until, Verdict, WordEvent, WordGame, WordList, WordOptions,
    WordOutcome, WordScenario, WordSetup, WordSummary,
};

macro_rules! implement {
    ([$($bounds:tt)+] $($ty:ty),+) => {{
        fn holds<T: $($bounds)+>() {}
        $(holds::<$ty>();)+
    }};
}

trait Shared: Send + Sync + Unpin + 'static {}
impl<T: Send + Sync + Unpin + 'static> Shared for T {}

trait Data: Shared + Clone + Debug + UnwindSafe + RefUnwindSafe {}
impl<T: Shared + Clone + Debug + UnwindSafe + RefUnwindSafe> Data for T {}

#[test]
fn results_are_plain_data() {
    implement!([Data + PartialEq + Serialize] Summary, TeamSummary, UnitSummary, Survival, Distribution);
    implement!([Data + PartialEq + Serialize] Odds, TeamOdds, UnitOdds, Chances);
    implement!([Data + PartialEq + Serialize] Event, Entrant, WordSummary, HardWord);
    implement!([Data + PartialEq + Serialize + Copy] Percentiles, Bar);
    implement!([Data + Eq + Serialize] Answer, Solution, WordEvent);
    implement!([Data + Eq + Serialize + Copy] Outcome, WordOutcome, Reply);
    implement!([Data + Eq + Serialize + DeserializeOwned] SavedBattle, WordSetup);
    implement!([Data + PartialEq] Prompt, UnitView, MoveView);
    implement!([Data + Eq] Verdict, Effect);
    implement!([Display] Summary, Effect);
}

#[test]
fn inputs_are_plain_data() {
    implement!([Data] Unit, Team, Lineup, WordList, Dictionary, WordGame);
    implement!([Data + PartialEq] Monster);
    implement!([Data + Default] Options, WordOptions, Simulation);
    implement!([Data + Default + Copy + Eq] Engine, Until, Objective);
    implement!([Hash + Serialize + DeserializeOwned] Objective);
    implement!([Data + FromStr<Err = Error>] Override);
    implement!([for<'a> From<&'a str>] Effect);
}

#[test]
fn errors_are_standard() {
    implement!([Data + std::error::Error] Error);
    implement!([Data + Display] Diagnostic);
}

#[test]
fn rules_and_battles_cross_threads() {
    implement!([Shared + Clone] BattleScenario, WordScenario);
    implement!([Shared] Rulebook, Reloader, Battle, Replay);
    implement!([Shared + Debug + Default + UnwindSafe + RefUnwindSafe] Progress);
    implement!([Iterator<Item = Result<Event, Error>>] Replay);
}
