//! Joins a word scenario to its scripts and its words.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plan::{self, WordPlan};
use super::{WordOptions, WordScenario};
use crate::content::node::{FORMAT, Value};
use crate::content::{Content, WORD_LIST};
use crate::diagnostic::{Located, Problems, Result, join_as_stored};
use crate::scenario::{Options, Subject, argument};
use crate::text::plural;
use crate::words::{Contest, Opening, Policies, Side, Spelling, Until, WordList, WordSetup};

/// Checks a word scenario, or the word game's scripts in some packs.
pub(in crate::scenario) fn check_words(
    subject: &mut Subject,
    content: &Content,
    options: &Options,
    problems: &mut Problems,
) -> Result<()> {
    match subject.written.words {
        Some(_) => load(subject, content, options, problems).map(drop),
        None => Policies::load(content, problems).map(drop),
    }
}

/// Takes the plan out of `subject`, which is a word scenario.
pub(super) fn load(
    subject: &mut Subject,
    content: &Content,
    options: &Options,
    problems: &mut Problems,
) -> Result<WordScenario> {
    let mut plan = subject.written.words.take().expect("the subject is a word scenario");
    plan.apply(&options.words)?;
    let policies = Policies::load(content, problems)?;
    let [keeper, guesser] = [(Side::Keeper, &plan.keeper), (Side::Guesser, &plan.guesser)]
        .map(|(side, name)| problems.keep(name.as_ref().map(|name| policies.find(side, name)).transpose()).flatten());
    let words = problems.keep(plan.words(subject.near.as_deref(), content, &options.words));
    problems.check()?;
    let (opening, list, list_file) = words.expect("there is no error");
    list.iter().filter_map(WordList::warning).for_each(|warning| problems.warn(warning));
    let guesses = plan.guesses.iter().flatten();
    for guess in guesses.clone() {
        if let Err(refusal) = Spelling::read_letter(&guess.value) {
            problems.warn(refusal.at(&guess.span).note("it will be refused, and cost nothing"));
        }
    }
    let setup = WordSetup {
        format: FORMAT,
        packs: content.packs.iter().map(|pack| pack.name.clone()).collect(),
        rules_hash: content.fingerprint(),
        seed: options.seed.unwrap_or(subject.written.seed),
        length: opening.length(),
        words: opening.dictionary().map(|dictionary| dictionary.words().len()),
        skipped: list.map_or(0, |list| list.skipped()),
        keeper: keeper.filter(|_| options.words.person != Some(Side::Keeper)),
        guesser: guesser.filter(|_| options.words.person != Some(Side::Guesser)),
        objective: plan.objective,
        max_misses: plan.max_misses,
    };
    let listed = guesses.map(|guess| guess.value.clone()).collect();
    let contest = Arc::new(Contest::new(setup, opening, plan.until, listed, policies));
    Ok(WordScenario { contest, plan: Arc::new(plan), list_file, warnings: Arc::default() })
}

impl WordPlan {
    fn apply(&mut self, options: &WordOptions) -> Result<()> {
        if let Some(secret) = &options.secret {
            (self.secret, self.length) = (Some(plan::word(&argument("--secret", secret))?), None);
        }
        if let Some(value) = options.length {
            self.length = Some(Located { value, span: argument("--length", &value.to_string()).span });
        }
        self.keeper = options.keeper.as_ref().map(|name| argument("--keeper", name)).or(self.keeper.take());
        self.guesser = options.guesser.as_ref().map(|name| argument("--guesser", name)).or(self.guesser.take());
        match (&self.secret, &self.length) {
            (Some(secret), Some(length)) if secret.value.len() != length.value => {
                let message = format!("`{}` does not have {}", secret.value, plural(length.value as u64, "letter"));
                Err(secret.span.error(message).also(&length.span, "the length").help("leave one of them out"))
            }
            _ => Ok(()),
        }
    }

    /// The list that the options or the scenario name, with its file.
    fn own_list(&self, near: Option<&Path>, options: &WordOptions) -> Result<Option<(WordList, Option<PathBuf>)>> {
        Ok(Some(match (&options.dictionary, &self.dictionary) {
            (Some(file), _) => (WordList::load(file)?, Some(file.clone())),
            (None, Some(node)) if let Value::List(entries) = &node.value => {
                let mut list = WordList::empty("the dictionary");
                for entry in entries {
                    list.add(&entry.text()?.value, || entry.span.clone());
                }
                (list, None)
            }
            (None, Some(node)) => {
                let file = join_as_stored(near.unwrap_or(Path::new("")), &node.text()?.value);
                if !file.is_file() {
                    let error = node.span.error(format!("there is no file {}", file.display()));
                    return Err(error.help("give the path of a word list, from the scenario's folder"));
                }
                (WordList::load(&file)?, Some(file))
            }
            (None, None) => return Ok(None),
        }))
    }

    /// How each trial gets its secret, and the list and the file that the words come from.
    fn words(
        &self,
        near: Option<&Path>,
        content: &Content,
        options: &WordOptions,
    ) -> Result<(Opening, Option<WordList>, Option<PathBuf>)> {
        let needs_list =
            self.keeper.is_some() || self.guesser.is_some() || self.until == Until::Determined || options.every_word;
        let gives_hints = options.person == Some(Side::Guesser) && content.words.is_some();
        let (list, file) = match (self.own_list(near, options)?, &content.words, &self.secret) {
            (Some(own), ..) => own,
            (None, _, Some(secret)) if !needs_list && !gives_hints => {
                return Ok((Opening::Fixed(secret.value.clone(), None), None, None));
            }
            (None, Some(source), secret) => {
                // Nobody chose this list, so the secret need not be in it.
                let mut list = WordList::read(source);
                secret.iter().for_each(|secret| list.add(secret.value.as_str(), || secret.span.clone()));
                (list, None)
            }
            (None, None, _) => {
                let error = self.document.span.error("this game needs a dictionary");
                return Err(error.help(format!("add `dictionary: \"FILE\"`, or a pack that has a {WORD_LIST}")));
            }
        };
        let of_secret = self.secret.as_ref().map(|secret| (secret.value.len(), &secret.span));
        let (length, span) = of_secret.or(self.length.as_ref().map(|length| (length.value, &length.span))).unzip();
        let dictionary = list.dictionary_of(length).map_err(|error| error.at(span.unwrap_or(&self.document.span)))?;
        let opening = match &self.secret {
            _ if options.every_word => Opening::EveryWord(dictionary),
            Some(secret) => {
                dictionary.place(&secret.value).map_err(|error| error.at(&secret.span))?;
                Opening::Fixed(secret.value.clone(), Some(dictionary))
            }
            None => Opening::Random(dictionary),
        };
        Ok((opening, Some(list), file))
    }
}
