//! The balance lab: every question that the command line can ask, as a typed call with a typed answer.
//!
//! A [`Lab`] answers questions about one scenario or pack. [`DiffQuestion`], [`TestSuite`] and [`check`] take many,
//! and [`merge`] puts shards together. Each answer serialises to its command's JSON, and
//! [`Report`](crate::report::Report) writes it for people.
//!
//! A call that may take long is given a new [`Progress`](crate::Progress), by which another thread can follow it and
//! stop it. A stopped call gives what it has, marked as partial, or an error if it has nothing.

mod balance;
mod batches;
mod breakpoints;
mod builds;
mod built_in;
#[cfg(all(test, feature = "native"))]
mod coverage;
mod diff;
mod equilibrium;
mod files;
mod inspect;
mod knobs;
mod matchups;
mod measure;
mod move_weights;
mod open;
mod paired;
mod picks;
mod plot;
mod race;
mod shards;
mod spendings;
mod stats_of;
mod study;
mod sweep;
mod testing;
mod text_file;
mod tune;
mod units;
mod variations;
mod weights;
mod workers;
mod write;

pub use balance::{Balance, Conflict, TargetResult};
pub use breakpoints::{Break, Breakpoint};
pub use builds::{Build, Builds, Points};
pub use built_in::{built_in_file, built_in_pack, built_in_scenarios, script_reference};
pub use diff::{
    Diff, DiffQuestion, Impact, LeftOut, Objection, ScriptChange, ValueChange, Verdict, Versions, clean_up_and_exit,
};
pub use equilibrium::PickRate;
#[cfg(feature = "cli")]
pub(crate) use files::write_atomically;
pub use inspect::{EvalQuestion, Evaluated, Explained, Listing, RuleValue, RuleValues, Step, StepKind};
pub use knobs::{Knob, KnobKind, KnobSource, Knobs};
pub use matchups::{Matchup, Matchups, Standing};
pub use measure::{Estimate, Histogram, Measure, Spread, TeamRate, UnitMeasure};
pub use move_weights::{MoveWeight, MoveWeights};
pub use open::Lab;
pub use paired::{Comparison, Shift, TeamShift};
pub use picks::{Candidate, Member, Opposition, Pairing, Picked, Picks, Presence};
pub use plot::{Plot, PlotQuestion, Point};
pub(crate) use race::PODIUM;
pub use shards::{Merged, MergedAnswer, Shard, ShardFile, merge};
pub use study::StudyAnswer;
pub(crate) use sweep::Strand;
pub use sweep::{Cell, Outline, Sweep, SweptAxis};
pub use testing::{DiffLine, Snapshot, TestResults, TestSuite, Tested};
pub(crate) use testing::{Narration, Recording};
pub use text_file::TextFile;
pub use tune::{Aim, Fit, Miss, Reading, Tuning};
pub use units::{UnitStats, Units};
pub use weights::{Weight, Weights};
pub use workers::{Basis, Settings};
use workers::{Workers, settings};
pub use write::{Destinations, Replaced};

pub use crate::battle::{Evaluation, FormulaValue, HitsToWin, Moment, Possibility};
pub use crate::content::Setting;
pub use crate::scenario::amend::{ScenarioKind, amend_scenario, files_named_by, packs_of_scenario};
pub use crate::scenario::{
    Axis, BuildsQuestion, Checked, Goal, MatchupsQuestion, MovesQuestion, Pickable, Rate, Study, SweepQuestion,
    Tolerance, TuneQuestion, UnitValue, WeightsQuestion, check,
};
