//! Word lists as people have them, and the words of one length from such a list.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::board::Board;
use super::lexicon::{Lexicon, WordId};
use super::solver::{self, Bounds, Objective, Solution};
use super::spelling::Spelling;
use crate::diagnostic::{Error, Result, Source, Span};
use crate::progress::Progress;
use crate::text::{count, plural};

const MAX_LIST_BYTES: u64 = 128 << 20;
/// How many lines show the format of a list.
const SAMPLED_LINES: usize = 1000;

/// What a list has beside each word. It is one for the whole list, so that `and/or` among plain words is no word.
#[derive(Clone, Copy)]
enum Format {
    Plain,
    /// The number of entries, and then lines such as `cat/SM`.
    Hunspell,
    /// `cat 912`, `cat,912` or `1 cat 912`.
    Counted,
}

impl Format {
    fn of(source: &Source) -> Self {
        let lines: Vec<&str> = source.text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLED_LINES).collect();
        let plain = lines.iter().filter(|line| Spelling::new(line).is_ok()).count();
        let most = |has: fn(&str) -> bool| lines.iter().filter(|line| has(line)).count() > plain;
        if most(|line| counted_word(line).is_some()) {
            Self::Counted
        } else if lines.first().is_some_and(|line| is_number(line.trim())) || most(|line| line.contains('/')) {
            Self::Hunspell
        } else {
            Self::Plain
        }
    }

    /// The part of a line that should be a word.
    fn word_in(self, line: &str) -> &str {
        match self {
            Self::Plain => line,
            Self::Hunspell if is_number(line.trim()) => "",
            Self::Hunspell => {
                // Flags come after a slash, and fields such as `po:noun` after a tab or a space.
                let entry = line.trim_end().split('/').next().unwrap_or(line);
                let word = entry.split_once(':').and_then(|(start, _)| start.trim().rsplit_once([' ', '\t']));
                word.map_or(entry, |(word, _)| word)
            }
            Self::Counted => counted_word(line).unwrap_or(line),
        }
    }
}

fn is_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.trim_end_matches('%').parse::<f64>().is_ok()
}

/// The one part of a line that is not a number, if the line has others.
fn counted_word(line: &str) -> Option<&str> {
    let parts = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|part| !part.is_empty());
    let mut words = parts.clone().filter(|part| !is_number(part));
    words.next().filter(|_| words.next().is_none() && parts.count() > 1)
}

/// Words of any lengths, in small letters and without repeats.
#[derive(Clone, Debug)]
pub struct WordList {
    name: String,
    by_length: BTreeMap<usize, Vec<Spelling>>,
    skipped: u64,
    /// The first entry that was skipped, and why.
    first_skipped: Option<(Span, String)>,
}

impl WordList {
    /// Reads a file of one word a line, in UTF-8 or UTF-16 and with any line ends.
    ///
    /// It may be a Hunspell `.dic`, or give a count with each word.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::read(&Source::read_up_to(path.as_ref(), MAX_LIST_BYTES, "keep only the lengths that you need")?))
    }

    /// Takes words from memory.
    pub fn new(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lines: Vec<String> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
        Self::read_as(&Source::new("the list", lines.join("\n")), Format::Plain)
    }

    pub(crate) fn read(source: &Arc<Source>) -> Self {
        Self::read_as(source, Format::of(source))
    }

    fn read_as(source: &Arc<Source>, format: Format) -> Self {
        let mut list = Self::empty(&source.name);
        for line in source.text.lines() {
            let start = line.as_ptr().addr() - source.text.as_ptr().addr();
            list.add(format.word_in(line), || source.span(start..start + line.len()));
        }
        list
    }

    pub(crate) fn empty(name: &str) -> Self {
        Self { name: name.to_owned(), by_length: BTreeMap::new(), skipped: 0, first_skipped: None }
    }

    pub(crate) fn add(&mut self, entry: &str, span: impl FnOnce() -> Span) {
        match Spelling::new(entry) {
            Ok(word) => self.by_length.entry(word.len()).or_default().push(word),
            Err(_) if entry.trim().is_empty() => {}
            Err(reason) => {
                self.skipped += 1;
                self.first_skipped.get_or_insert_with(|| (span(), reason));
            }
        }
    }

    /// How many entries were left out, because they have something other than letters.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    pub(crate) fn warning(&self) -> Option<Error> {
        let (span, reason) = self.first_skipped.as_ref()?;
        let message = match self.skipped {
            1 => format!("skipped 1 entry, because {reason}"),
            many => format!("skipped {} entries; this is the first, because {reason}", count(many)),
        };
        Some(span.error(message).help("a list has one word a line, of letters alone"))
    }

    /// The lengths that its words have, from the shortest.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.by_length.keys().copied()
    }

    /// Its words of one length. It is an error if there are none.
    pub fn dictionary(&self, length: usize) -> Result<Dictionary> {
        let words = self.by_length.get(&length).ok_or_else(|| {
            self.with_lengths(Error::new(format!("{} has no word of {}", self.name, plural(length as u64, "letter"))))
        })?;
        Ok(Dictionary(Arc::new(Lexicon::new(length, words.clone()))))
    }

    /// The same, where the length may be left out if the list has only one.
    pub(crate) fn dictionary_of(&self, length: Option<usize>) -> Result<Dictionary> {
        match (length, &self.lengths().collect::<Vec<_>>()[..]) {
            (Some(length), _) | (None, &[length]) => self.dictionary(length),
            (None, []) => Err(self.with_lengths(Error::new(format!("{} has no words", self.name)))),
            (None, _) => Err(self.with_lengths(Error::new("the length of the word is not given"))),
        }
    }

    fn with_lengths(&self, error: Error) -> Error {
        let lengths: Vec<String> = self.lengths().map(|length| length.to_string()).collect();
        match &self.first_skipped {
            _ if !lengths.is_empty() => error.help(format!("choose a length that it has: {}", lengths.join(", "))),
            Some((span, reason)) => {
                error.also(span, &format!("skipped, because {reason}")).help("write one word a line, of letters alone")
            }
            None => error.help("write one word a line"),
        }
    }
}

/// The words of one length that a secret may be. Cheap to clone and to share.
#[derive(Clone, Debug)]
pub struct Dictionary(pub(super) Arc<Lexicon>);

impl Dictionary {
    /// The number of letters in each word.
    pub fn length(&self) -> usize {
        self.0.length
    }

    /// Its words, in order of their code points. There is at least one.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.0.len() as WordId).map(|word| self.0.word(word).as_str())
    }

    /// The least cost at which any of its words can be determined, searching at most `nodes` nodes.
    pub fn solve(&self, objective: Objective, nodes: u64) -> Solution {
        self.solve_observed(objective, nodes, &mut |_| true)
    }

    /// The same, where `progress` counts nodes. A stop gives the bounds that are proven by then.
    pub fn solve_with(&self, objective: Objective, nodes: u64, progress: &Progress) -> Solution {
        let mut counted = 0;
        let mut count_up_to = |nodes: u64| progress.advance(nodes - std::mem::replace(&mut counted, nodes));
        progress.plan(nodes);
        let solution = self.solve_observed(objective, nodes, &mut |known| {
            count_up_to(known.nodes);
            !progress.is_stopped()
        });
        count_up_to(solution.nodes);
        if solution.proven {
            progress.plan(solution.nodes);
        }
        solution
    }

    /// The words that fit a `pattern` such as `_a_es`, and have none of the letters in `misses`.
    pub fn narrowed(&self, pattern: Option<&str>, misses: Option<&str>) -> Result<Self> {
        self.narrowed_to(&Board::of_position(pattern, misses, self.length())?)
    }

    pub(crate) fn narrowed_to(&self, board: &Board) -> Result<Self> {
        let help = "a letter that is shown cannot also be in a blank";
        self.fitting(board).ok_or_else(|| Error::new(format!("no word fits {}", board.position())).help(help))
    }

    /// Solves for as long as `observer` gives true.
    pub(crate) fn solve_observed(
        &self,
        objective: Objective,
        nodes: u64,
        observer: &mut dyn FnMut(&Bounds) -> bool,
    ) -> Solution {
        solver::solve(&self.0, &self.0.all(), objective, nodes, observer)
    }

    /// The words that fit every answer on a board, if any does.
    pub(crate) fn fitting(&self, board: &Board) -> Option<Self> {
        let words = (0..self.0.len() as WordId).map(|word| self.0.word(word));
        let words: Vec<Spelling> = words.filter(|word| board.contradiction(word).is_none()).cloned().collect();
        (!words.is_empty()).then(|| Self(Arc::new(Lexicon::new(self.length(), words))))
    }

    /// The place of a word that must be in it.
    pub(crate) fn place(&self, word: &Spelling) -> Result<WordId> {
        self.0.find(word).ok_or_else(|| {
            let help = match word.len() == self.length() {
                true => "add it to the list, or choose another word".to_owned(),
                false => format!("its words have {}", plural(self.length() as u64, "letter")),
            };
            Error::new(format!("`{word}` is not in the dictionary")).help(help)
        })
    }
}
