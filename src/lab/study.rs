//! Turns a saved or typed question into an answer.

use std::path::Path;

use serde::Serialize;

use super::{Balance, Basis, Builds, Lab, Matchups, MoveWeights, Picks, Sweep, Tuning, Weights};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::progress::Progress;
use crate::scenario::{
    Axis, BuildsQuestion, MatchupsQuestion, MovesQuestion, Study, StudyPlan, SweepQuestion, TuneQuestion,
    WeightsQuestion,
};

pub(super) const SAME_KIND: &str = "a plan and an answer are of their question's kind";

/// The answer to a [`Study`] of the same kind. It serialises as what it holds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum StudyAnswer {
    /// A battle over ranges or lists of values.
    Sweep(Sweep),
    /// Who beats whom.
    Matchups(Matchups),
    /// Every way to spend some points.
    Builds(Builds),
    /// What a point of each stat is worth.
    Weights(Weights),
    /// What each move is worth.
    Moves(MoveWeights),
    /// The value that gives a target.
    Tune(Tuning),
    /// The ways to pick a party, moves or effects.
    Picks(Picks),
    /// The least change to several values that meets several targets.
    Balance(Box<Balance>),
}

impl StudyAnswer {
    fn basis_mut(&mut self) -> &mut Basis {
        match self {
            Self::Sweep(sweep) => &mut sweep.outline.basis,
            Self::Matchups(Matchups { basis, .. })
            | Self::Builds(Builds { basis, .. })
            | Self::Weights(Weights { basis, .. })
            | Self::Moves(MoveWeights { basis, .. })
            | Self::Picks(Picks { basis, .. })
            | Self::Tune(Tuning { basis, .. }) => basis,
            Self::Balance(balance) => &mut balance.basis,
        }
    }
}

/// A warning for each range whose steps miss its upper end.
pub(super) fn short_ranges(axes: &[Axis]) -> Vec<Diagnostic> {
    axes.iter().filter_map(Axis::shortfall).flat_map(Error::into_warnings).collect()
}

impl Lab {
    /// The question in the scenario's `study`.
    pub fn saved_study(&self) -> Result<Study> {
        let none =
            || Error::new(format!("{} has no `study`", self.name)).help("save one with a lab command's `--save`");
        self.variants.saved_study().cloned().ok_or_else(none)
    }

    /// Answers any kind of study. What the question leaves unset comes from the scenario's own study, if that is of
    /// the same kind. `progress` counts battles or, for exact odds, cells.
    pub fn ask(&self, study: &Study, progress: &Progress) -> Result<StudyAnswer> {
        self.answer(&self.plan(study)?, progress)
    }

    /// Answers a [`SweepQuestion`], as [`Self::ask`] does.
    pub fn sweep(&self, question: &SweepQuestion, progress: &Progress) -> Result<Sweep> {
        match self.ask(&Study::Sweep(question.clone()), progress)? {
            StudyAnswer::Sweep(answer) => Ok(answer),
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    /// Answers a [`MatchupsQuestion`], as [`Self::ask`] does.
    pub fn matchups(&self, question: &MatchupsQuestion, progress: &Progress) -> Result<Matchups> {
        match self.ask(&Study::Matchups(question.clone()), progress)? {
            StudyAnswer::Matchups(answer) => Ok(answer),
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    /// Answers a [`BuildsQuestion`] that spends points, as [`Self::ask`] does.
    pub fn builds(&self, question: &BuildsQuestion, progress: &Progress) -> Result<Builds> {
        match self.plan(&Study::Builds(question.clone()))? {
            StudyPlan::Builds(plan) => self.workers(progress).builds(&self.variants, &plan),
            _ => Err(Error::new("this question picks, and spends no points").help("ask it with `Lab::picks`")),
        }
    }

    /// Answers a [`BuildsQuestion`] that has a [`pick`](BuildsQuestion::pick), as [`Self::ask`] does.
    pub fn picks(&self, question: &BuildsQuestion, progress: &Progress) -> Result<Picks> {
        match self.plan(&Study::Builds(question.clone()))? {
            StudyPlan::Picks(plan) => self.workers(progress).picks(&self.variants, &plan),
            _ => Err(Error::new("this question picks nothing").help("give it a `pick`, or ask it with `Lab::builds`")),
        }
    }

    /// Answers a [`WeightsQuestion`], as [`Self::ask`] does.
    pub fn weights(&self, question: &WeightsQuestion, progress: &Progress) -> Result<Weights> {
        match self.ask(&Study::Weights(question.clone()), progress)? {
            StudyAnswer::Weights(answer) => Ok(answer),
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    /// Answers a [`MovesQuestion`], as [`Self::ask`] does. `progress` counts trials, each with a battle for every move.
    pub fn moves(&self, question: &MovesQuestion, progress: &Progress) -> Result<MoveWeights> {
        match self.ask(&Study::Moves(question.clone()), progress)? {
            StudyAnswer::Moves(answer) => Ok(answer),
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    /// Answers a [`TuneQuestion`] of one number and one target, as [`Self::ask`] does.
    pub fn tune(&self, question: &TuneQuestion, progress: &Progress) -> Result<Tuning> {
        match self.plan(&Study::Tune(question.clone()))? {
            StudyPlan::Tune(plan) => self.workers(progress).tune(&self.variants, &plan),
            _ => Err(Error::new("this question has several numbers or targets").help("ask it with `Lab::balance`")),
        }
    }

    /// Answers a [`TuneQuestion`] of any number of values and targets, or for an even roster, with the least change.
    pub fn balance(&self, question: &TuneQuestion, progress: &Progress) -> Result<Balance> {
        match self.ask(&Study::Tune(question.clone().jointly()), progress)? {
            StudyAnswer::Balance(answer) => Ok(*answer),
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    /// A quick answer from so many `trials`, marked as partial. There is none if the study plays no more than that,
    /// or cannot be cut short.
    pub fn first_look(&self, study: &Study, trials: u64, progress: &Progress) -> Result<Option<StudyAnswer>> {
        let Some(rough) = self.plan(study)?.roughly(trials.max(1)) else { return Ok(None) };
        let mut answer = self.answer(&rough, progress)?;
        answer.basis_mut().partial = true;
        Ok(Some(answer))
    }

    /// Finds a study's mistakes without playing it, and gives its warnings.
    pub fn vet(&self, study: &Study) -> Result<Vec<Diagnostic>> {
        Ok(short_ranges(self.plan(study)?.axes()))
    }

    /// Whether a study uses exact odds, so that its progress counts cells.
    pub fn is_exact(&self, study: &Study) -> bool {
        self.variants.plan(study).is_ok_and(|plan| plan.is_exact())
    }

    /// Whether a study is a round robin, in which each entrant goes first as often as its opponent.
    #[cfg(feature = "cli")]
    pub(crate) fn is_round_robin(&self, study: &Study) -> bool {
        self.variants.plan(study).is_ok_and(|plan| plan.is_round_robin())
    }

    /// The text of a scenario that has this study in it, and the seed, mods and overrides of this lab.
    pub fn scenario_text(&self, study: &Study) -> Result<String> {
        self.scenario_text_in(study, Path::new(""))
    }

    /// The same for a file in `folder`, from which the study's further scenarios are then found.
    pub fn scenario_text_in(&self, study: &Study, folder: &Path) -> Result<String> {
        if self.variants.battle().teams.is_empty() {
            let error = Error::new("a study is saved in a scenario, and this is a pack");
            return Err(error.help("name a scenario that has the pack, and keep `--templates`"));
        }
        self.variants.plan(study)?;
        self.variants.text_with(study, folder)
    }

    pub(super) fn plan(&self, study: &Study) -> Result<StudyPlan> {
        let plan = self.variants.plan(study)?;
        self.variants.check(&plan).map(|()| plan)
    }

    fn answer(&self, plan: &StudyPlan, progress: &Progress) -> Result<StudyAnswer> {
        let (workers, variants) = (self.workers(progress), &self.variants);
        match plan {
            StudyPlan::Sweep(plan) => workers.sweep(variants, plan).map(StudyAnswer::Sweep),
            StudyPlan::Matchups(plan) => workers.matchups(variants, plan).map(StudyAnswer::Matchups),
            StudyPlan::Builds(plan) => workers.builds(variants, plan).map(StudyAnswer::Builds),
            StudyPlan::Weights(plan) => workers.weights(variants, plan).map(StudyAnswer::Weights),
            StudyPlan::Moves(plan) => workers.move_weights(variants, plan).map(StudyAnswer::Moves),
            StudyPlan::Tune(plan) => workers.tune(variants, plan).map(StudyAnswer::Tune),
            StudyPlan::Picks(plan) => workers.picks(variants, plan).map(StudyAnswer::Picks),
            StudyPlan::Balance(plan) => workers.balance(variants, plan).map(Box::new).map(StudyAnswer::Balance),
        }
    }
}
