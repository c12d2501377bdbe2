//! The questions that the page asks. Each answer has the command that gives the same figures.

mod editing;
mod fight;
mod figures;
mod outline;
mod saving;

use serde::Deserialize;

use super::jobs::Job;
use super::problem::Result;
use super::session::{Roster, Session, Setup};

/// Where there is a number of `trials`, none means as many as can be played in a few seconds.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Question {
    Project {},
    Outline { scenario: String },
    Sim { setup: Setup, trials: Option<u64> },
    Curve { setup: Setup, range: figures::Range, team: String, trials: Option<u64> },
    Tune { setup: Setup, range: figures::Range, target: String, tolerance: String },
    Matchups { setup: Setup, roster: Roster, trials: Option<u64> },
    Study { setup: Setup },
    Fight { setup: Setup, trial: u64 },
    NextAlike { setup: Setup, trial: u64 },
    Explain { setup: Setup, trial: u64, moment: fight::When },
    WordSim { scenario: String, trials: Option<u64> },
    WordLog { scenario: String, trial: u64 },
    Check { scenario: String },
    Reference {},
    Read { file: String },
    Write(editing::Edit),
    Save(saving::Draft),
    CopyOut { scenario: String },
}

impl Question {
    pub fn answer(&self, session: &Session, job: &Job) -> Result<()> {
        let answer = match self {
            Self::Sim { setup, trials } => return figures::sim(session, setup, *trials, job),
            Self::Curve { setup, range, team, trials } => {
                return figures::curve(session, setup, range, team, *trials, job);
            }
            Self::Matchups { setup, roster, trials } => return figures::matchups(session, setup, roster, *trials, job),
            Self::WordSim { scenario, trials } => return figures::word_sim(session, scenario, *trials, job),
            Self::Tune { setup, range, target, tolerance } => {
                figures::tune(session, setup, range, target, tolerance, job)
            }
            Self::Study { setup } => figures::study(session, setup, job),
            Self::Project {} => Ok(outline::project(&session.project)),
            Self::Outline { scenario } => outline::scenario(session, scenario),
            Self::Fight { setup, trial } => fight::replay(session, setup, *trial, job),
            Self::NextAlike { setup, trial } => fight::next_alike(session, setup, *trial, job),
            Self::Explain { setup, trial, moment } => fight::explain(session, setup, *trial, moment),
            Self::WordLog { scenario, trial } => fight::word_log(session, scenario, *trial),
            Self::Check { scenario } => editing::check(&session.project, scenario, job),
            Self::Reference {} => Ok(crate::lab::script_reference().into()),
            Self::Read { file } => editing::read(&session.project, file),
            Self::Write(edit) => editing::write(session, edit),
            Self::Save(draft) => saving::save(session, draft),
            Self::CopyOut { scenario } => saving::copy_out(session, scenario),
        };
        answer.map(|answer| job.show(answer))
    }
}
