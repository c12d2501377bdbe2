//! A question that a scenario can save: given by a program, by flags, by a file, or by one over another.

mod fields;
mod further;
mod plans;
mod questions;
mod roster_plans;
mod saved;
mod values;

use std::path::Path;

use fields::Fields;
pub(crate) use further::Further;
pub(crate) use plans::{
    BuildsPlan, MatchupsPlan, MovesPlan, SEARCH_TRIALS, StudyPlan, SweepPlan, TunePlan, WeightsPlan,
};
pub use questions::{BuildsQuestion, MatchupsQuestion, MovesQuestion, SweepQuestion, TuneQuestion, WeightsQuestion};
pub(crate) use roster_plans::{Aims, BalancePlan, DEFAULT_LIMIT, MOST_TUNING_TRIALS, PicksPlan};
pub(crate) use values::parse_share;
pub use values::{Goal, Pickable, Rate, Tolerance, UnitValue};

use super::{Variants, argument};
use crate::battle::TeamPlan;
use crate::diagnostic::Result;

/// Any of the questions that a scenario's `study` can hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Study {
    /// How the battle goes over ranges or lists of values.
    Sweep(SweepQuestion),
    /// Who beats whom.
    Matchups(MatchupsQuestion),
    /// How best to spend some points, or whom to pick.
    Builds(BuildsQuestion),
    /// What a point of each stat is worth.
    Weights(WeightsQuestion),
    /// What each move is worth.
    Moves(MovesQuestion),
    /// Which values give some targets.
    Tune(TuneQuestion),
}

impl Study {
    /// Its label in a file, and its fields.
    fn parts(&self) -> (&'static str, &Fields) {
        match self {
            Self::Sweep(SweepQuestion(fields)) => ("Sweep", fields),
            Self::Matchups(MatchupsQuestion(fields)) => ("Matchups", fields),
            Self::Builds(BuildsQuestion(fields)) => ("Builds", fields),
            Self::Weights(WeightsQuestion(fields)) => ("Weights", fields),
            Self::Moves(MovesQuestion(fields)) => ("Moves", fields),
            Self::Tune(TuneQuestion(fields)) => ("Tune", fields),
        }
    }

    /// Its fields, and those that it lacks from a saved study of the same kind.
    fn fields_over(&self, saved: Option<&Self>) -> Fields {
        let (kind, fields) = self.parts();
        match saved.map(Self::parts) {
            Some((saved_kind, saved)) if saved_kind == kind && !fields.asks_otherwise(saved) => {
                fields.clone().over(saved)
            }
            _ => fields.clone(),
        }
    }

    /// The scenarios that it plays beside its own.
    pub(crate) fn further(&self, saved: Option<&Self>) -> Vec<Further> {
        self.fields_over(saved).scenarios
    }

    /// Lays it over a `saved` study, fills in the defaults, and checks all that needs no rules.
    pub(crate) fn plan(&self, saved: Option<&Self>, has_search: bool, teams: &[TeamPlan]) -> Result<StudyPlan> {
        let mut fields = self.fields_over(saved);
        if fields.exact == Some(true) {
            fields.vary.iter_mut().chain(&mut fields.along).for_each(super::Axis::suit_exact_odds);
        }
        fields.has_search = has_search || fields.vary.iter().chain(&fields.along).any(super::Axis::has_search);
        match self {
            Self::Sweep(_) => fields.sweep().map(StudyPlan::Sweep),
            Self::Matchups(_) => fields.matchups().map(StudyPlan::Matchups),
            Self::Builds(_) if fields.is_of_picks() => fields.picks().map(StudyPlan::Picks),
            Self::Builds(_) => fields.builds().map(StudyPlan::Builds),
            Self::Weights(_) => fields.weights().map(StudyPlan::Weights),
            Self::Moves(_) => fields.moves().map(StudyPlan::Moves),
            Self::Tune(_) if fields.is_joint(teams) => fields.balance().map(StudyPlan::Balance),
            Self::Tune(_) => fields.tune().map(StudyPlan::Tune),
        }
    }

    /// As a file in `folder` has it, laid over the study of a scenario that is now `called` so.
    pub(super) fn to_ron(&self, variants: &Variants, called: &str, folder: &Path) -> String {
        let mut fields = self.fields_over(variants.saved_study());
        let moved = fields.scenarios.iter().map(|further| further.moved(folder, &variants.options)).collect();
        fields.changing("scenarios").scenarios = moved;
        if matches!(self, Self::Tune(_)) && fields.even.is_none() && fields.is_joint(&variants.battle().teams) {
            fields.called.get_or_insert_with(|| argument("called", called));
        }
        format!("{}(\n{}    )", self.parts().0, fields.to_ron())
    }
}
