//! A `Words(…)` file becomes a word game that is ready to play.

mod load;
pub(super) mod plan;
mod save;

pub(super) use load::check_words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Options, Subject, locate, scenarios_under};
use crate::diagnostic::{Diagnostic, Error, Problems, Result, Source};
use crate::words::{Contest, Dictionary, Referee, Side, WordEvent};

/// What to use in place of a word scenario's own fields. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WordOptions {
    /// A word list.
    pub dictionary: Option<PathBuf>,
    /// The letters in the word.
    pub length: Option<usize>,
    /// The word that the keeper starts with.
    pub secret: Option<String>,
    /// Starts trial K with the K-th word of the dictionary, in place of a random one.
    pub every_word: bool,
    /// The keeper's script.
    pub keeper: Option<String>,
    /// The guesser's script.
    pub guesser: Option<String>,
    /// The side that a person takes, in place of its script.
    pub(crate) person: Option<Side>,
}

/// A word game with its dictionary and its scripts loaded and checked. Cheap to clone and to share.
#[derive(Clone)]
pub struct WordScenario {
    pub(crate) contest: Arc<Contest>,
    plan: Arc<plan::WordPlan>,
    /// The file that its words came from, unless they are its own or a pack's.
    list_file: Option<PathBuf>,
    warnings: Arc<[Diagnostic]>,
}

impl WordScenario {
    /// Loads a scenario from a file, or one of the shipped ones by its name. Packs are looked up as
    /// for a [`BattleScenario`](super::BattleScenario).
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (source, near) = locate::read(path.as_ref())?;
        Self::read(&source, Some(near), options)
    }

    /// Reads a scenario from its text. Errors call it `name`.
    pub fn parse(name: &str, text: &str, options: &Options) -> Result<Self> {
        Self::read(&Source::decode(name.to_owned(), text.as_bytes())?, None, options)
    }

    fn read(source: &Arc<Source>, near: Option<PathBuf>, options: &Options) -> Result<Self> {
        let (mut subject, mut problems) = (Subject::scenario(source, near)?, Problems::default());
        if subject.written.words.is_none() {
            let error = source.token_at(0).error("this is a battle, not a word game");
            return Err(error.help("give a scenario that is written as `Words(…)`"));
        }
        let content = subject.merge(options, &mut problems)?;
        let scenario = load::load(&mut subject, &content, options, &mut problems)?;
        Ok(Self { warnings: problems.into_warnings().into(), ..scenario })
    }

    /// Plays one trial, counted from 1. It is the same game as that trial of a simulation. After an
    /// error there are no more events.
    pub fn replay(&self, trial: u64) -> impl Iterator<Item = Result<WordEvent>> + use<> {
        let mut referee = Referee::new(&self.contest, trial, true);
        let failure = self.check_has_guesser().and_then(|()| referee.play_out()).err();
        Vec::from(referee.events()).into_iter().map(Ok).chain(failure.map(Err))
    }

    /// The words that the secret may be, if the scenario has any.
    pub fn dictionary(&self) -> Option<&Dictionary> {
        self.contest.opening.dictionary()
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// A scenario with nobody to guess is only for a person to play.
    pub(crate) fn check_has_guesser(&self) -> Result<()> {
        if self.plan.guesses.is_some() || self.contest.setup.guesser.is_some() {
            return Ok(());
        }
        let names = self.contest.policy_names(Side::Guesser).join(", ");
        let error = self.plan.document.span.error("nobody guesses in this game");
        Err(error.help(format!("add `guesses: [\"e\", …]` or a `guesser` ({names}), or guess with `turnwright play`")))
    }

    pub(crate) fn failed_expectations(&self, end: &WordEvent) -> Vec<Error> {
        self.plan.expected.failures(end)
    }
}

/// Whether a scenario is a word game, if there is such a scenario.
pub(crate) fn is_word_game(path: &Path) -> Result<bool> {
    locate::read(path).map(|(source, _)| plan::looks_like_words(&source))
}

/// The word lists that the scenarios among some paths name.
pub(crate) fn word_lists_under(paths: &[PathBuf]) -> Vec<PathBuf> {
    let list_of = |path: PathBuf| {
        let (source, near) = locate::read(&path).ok().filter(|(source, _)| plan::looks_like_words(source))?;
        let plan = Subject::scenario(&source, None).ok()?.written.words?;
        Some(near.join(plan.dictionary?.text().ok()?.value))
    };
    scenarios_under(paths).into_iter().filter_map(list_of).collect()
}
