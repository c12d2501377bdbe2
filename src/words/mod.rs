//! The word game: a keeper who may change the secret, a guesser, and an exact solver.

mod api;
mod board;
mod contest;
mod event;
mod game;
mod lexicon;
mod list;
mod oracle;
mod policies;
mod position;
mod referee;
mod solver;
mod spelling;
mod tally;

pub(crate) use board::Board;
pub(crate) use contest::{Contest, Opening};
pub use event::{WordEvent, WordOutcome, WordSetup};
pub use game::{Answer, Reply, Until, WordGame};
pub use list::{Dictionary, WordList};
pub(crate) use policies::{Policies, Side};
pub(crate) use referee::Referee;
pub(crate) use solver::Bounds;
pub use solver::{Objective, Solution};
pub(crate) use spelling::{MAX_LETTERS, Spelling};
pub(crate) use tally::{WordTally, WordTrials};
