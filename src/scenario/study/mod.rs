//! A question that a scenario can save: given by a program, by flags, by a file, or by one over another.

mod fields;
mod plans;
mod questions;
mod saved;
mod values;

use fields::Fields;
pub(crate) use plans::{
    BuildsPlan, MatchupsPlan, MovesPlan, SEARCH_TRIALS, StudyPlan, SweepPlan, TunePlan, WeightsPlan,
};
pub use questions::{BuildsQuestion, MatchupsQuestion, MovesQuestion, SweepQuestion, TuneQuestion, WeightsQuestion};
pub(crate) use values::parse_share;
pub use values::{Goal, Rate, Tolerance, UnitValue};

use crate::diagnostic::Result;

/// Any of the questions that a scenario's `study` can hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Study {
    /// How the battle goes over ranges or lists of values.
    Sweep(SweepQuestion),
    /// Who beats whom.
    Matchups(MatchupsQuestion),
    /// How best to spend some points.
    Builds(BuildsQuestion),
    /// What a point of each stat is worth.
    Weights(WeightsQuestion),
    /// What each move is worth.
    Moves(MovesQuestion),
    /// Which value gives a target.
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
            Some((saved_kind, saved)) if saved_kind == kind => fields.clone().over(saved),
            _ => fields.clone(),
        }
    }

    /// Lays it over a `saved` study, fills in the defaults, and checks all that needs no rules.
    pub(crate) fn plan(&self, saved: Option<&Self>, has_search: bool) -> Result<StudyPlan> {
        let mut fields = self.fields_over(saved);
        if fields.exact == Some(true) {
            fields.vary.iter_mut().chain(&mut fields.along).for_each(super::Axis::suit_exact_odds);
        }
        fields.has_search = has_search || fields.vary.iter().chain(&fields.along).any(super::Axis::has_search);
        match self {
            Self::Sweep(_) => fields.sweep().map(StudyPlan::Sweep),
            Self::Matchups(_) => fields.matchups().map(StudyPlan::Matchups),
            Self::Builds(_) => fields.builds().map(StudyPlan::Builds),
            Self::Weights(_) => fields.weights().map(StudyPlan::Weights),
            Self::Moves(_) => fields.moves().map(StudyPlan::Moves),
            Self::Tune(_) => fields.tune().map(StudyPlan::Tune),
        }
    }

    /// As a scenario file has it, laid over a `saved` study.
    pub(super) fn to_ron(&self, saved: Option<&Self>) -> String {
        format!("{}(\n{}    )", self.parts().0, self.fields_over(saved).to_ron())
    }
}
