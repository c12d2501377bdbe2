//! Does one shard's share of the work.

use super::{Shard, ShardFile, Work};
use crate::diagnostic::{Error, Result};
use crate::lab::Lab;
use crate::lab::study::SAME_KIND;
use crate::progress::Progress;
use crate::scenario::{Study, StudyPlan, SweepQuestion, WordScenario};
use crate::sim::{Simulation, SummaryHeader, play_words};

impl Shard {
    /// Measures its share of a sweep's cells.
    pub fn sweep(self, lab: &Lab, question: &SweepQuestion, progress: &Progress) -> Result<ShardFile> {
        let StudyPlan::Sweep(plan) = lab.plan(&Study::Sweep(question.clone()))? else { unreachable!("{SAME_KIND}") };
        let (outline, cells) = lab.workers(progress).sweep_some(&lab.variants, &plan, &|&cell| self.has_cell(cell))?;
        let partial = outline.basis.partial;
        Ok(ShardFile::new(self, lab.variants.loaded.fingerprint(), Work::Sweep { outline, cells }, partial))
    }

    /// Plays its share of a simulation's trials.
    pub fn simulate(self, lab: &Lab, simulation: &Simulation, progress: &Progress) -> Result<ShardFile> {
        if simulation.margin.is_some() {
            return Err(Error::new("a run to a margin cannot be shared out").help("give a number of trials instead"));
        }
        let scenario = lab.scenario()?;
        let trials = simulation.most_trials_of(&scenario)?;
        let own = self.trials(trials);
        progress.plan(own.end - own.start);
        let tally = simulation.play(&scenario, own, progress)?.into();
        let work = Work::Sim { cast: SummaryHeader::of(&scenario), trials, tally };
        Ok(ShardFile::new(self, lab.variants.loaded.fingerprint(), work, progress.is_stopped()))
    }

    /// The same for a word game.
    pub fn simulate_words(
        self,
        scenario: &WordScenario,
        simulation: &Simulation,
        progress: &Progress,
    ) -> Result<ShardFile> {
        let trials = simulation.word_trials(scenario)?;
        let own = self.trials(trials);
        progress.plan(own.end - own.start);
        let tally = play_words(scenario, own, simulation.thread_count(), progress)?;
        let work = Work::Words { setup: scenario.contest.setup.clone(), trials, tally };
        Ok(ShardFile::new(self, scenario.contest.fingerprint(), work, progress.is_stopped()))
    }
}
