//! The one game loop: asks each side for its move, and keeps the log.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::api::{Seat, World};
use super::board::Board;
use super::contest::Contest;
use super::event::{WordEvent, WordOutcome};
use super::game::WordGame;
use super::policies::Side;
use super::solver::Solution;
use super::spelling::Spelling;
use crate::diagnostic::{Error, Result};
use crate::script::{EntryId, Flow, Machine, Stop, Text, Word};
use crate::text::count;

/// How many letters that no word has a script may guess. Unicode would let it go on for ever.
const MAX_FOREIGN_LETTERS: usize = 1000;
const MAX_KNOWN_GUESSES: usize = 50_000;

pub(crate) struct Referee {
    pub(super) world: World,
    contest: Arc<Contest>,
    keeps_log: bool,
    /// How many of the listed guesses have been made.
    listed: usize,
    /// Whether any move of this game is unproven.
    pub(super) ran_out: bool,
    /// A guess that rolled no dice follows from the board alone. Each is kept with whether it is unproven.
    known_guesses: FxHashMap<Board, (String, bool)>,
}

impl Referee {
    /// A trial at its start.
    pub fn new(contest: &Arc<Contest>, trial: u64, keeps_log: bool) -> Self {
        let program = &contest.policies.program;
        let seat = Seat::new(Arc::clone(contest), contest.new_game(contest.deal(trial).0));
        let world = Machine::new(program, &Arc::new(program.vocabulary.clone()), seat, keeps_log);
        let (contest, known_guesses) = (Arc::clone(contest), FxHashMap::default());
        let mut referee = Self { world, contest, keeps_log, listed: 0, ran_out: false, known_guesses };
        referee.restart(trial);
        referee
    }

    pub(super) fn restart(&mut self, trial: u64) {
        let (secret, dice) = self.contest.deal(trial);
        self.world.game = Seat::new(Arc::clone(&self.contest), self.contest.new_game(secret));
        (self.world.runtime.dice, self.listed, self.ran_out) = (dice, 0, false);
        self.log(|referee| WordEvent::Start { setup: referee.contest.setup.clone(), trial });
    }

    pub fn game(&self) -> &WordGame {
        &self.world.game.game
    }

    pub fn events(&self) -> &[WordEvent] {
        &self.world.game.log
    }

    fn log(&mut self, event: impl FnOnce(&Self) -> WordEvent) {
        if self.keeps_log {
            let event = event(self);
            self.world.game.log.push(event);
        }
    }

    pub fn play_out(&mut self) -> Result<()> {
        while let Some(guess) = self.next_guess()? {
            self.answer(&guess, None)?;
        }
        self.finish();
        Ok(())
    }

    pub(super) fn outcome(&self) -> WordOutcome {
        self.game().outcome().unwrap_or(WordOutcome::Unfinished)
    }

    /// The guesses and the misses so far.
    pub(super) fn costs(&self) -> [u32; 2] {
        [self.game().board.guesses().count() as u32, self.game().misses().count() as u32]
    }

    pub fn finish(&mut self) {
        let (outcome, [guesses, misses]) = (self.outcome(), self.costs());
        self.log(|referee| WordEvent::End { outcome, word: referee.game().secret().to_owned(), guesses, misses });
    }

    /// The next listed guess, or else the guesser's. There is none once the game is over.
    pub fn next_guess(&mut self) -> Result<Option<String>> {
        match (self.contest.listed.get(self.listed), self.contest.guesser) {
            _ if self.game().outcome().is_some() => Ok(None),
            (Some(guess), _) => {
                self.listed += 1;
                Ok(Some(guess.clone()))
            }
            (None, Some(guesser)) => {
                self.recall_or_ask(guesser).map(Some).map_err(|stop| self.explain(stop, Side::Guesser, guesser))
            }
            (None, None) => Ok(None),
        }
    }

    fn recall_or_ask(&mut self, guesser: EntryId) -> Flow<String> {
        if let Some((letter, ran_out)) = self.known_guesses.get(&self.world.game.game.board) {
            self.ran_out |= ran_out;
            return Ok(letter.clone());
        }
        let dice = self.world.runtime.dice.clone();
        let letter = self.ask_guesser(guesser)?;
        if self.world.runtime.dice == dice && self.known_guesses.len() < MAX_KNOWN_GUESSES {
            self.known_guesses.insert(self.game().board.clone(), (letter.clone(), self.world.game.ran_out.is_some()));
        }
        Ok(letter)
    }

    fn ask_guesser(&mut self, guesser: EntryId) -> Flow<String> {
        let guess = Text::from_word(self.call(Side::Guesser, guesser, 0)?);
        let guess = self.world.runtime.read_text(guess);
        let alphabet = self.game().dictionary.as_ref().map_or(0, |words| words.0.alphabet.len());
        let message = match Spelling::read_letter(guess) {
            Err(_) => format!("`guess` must return one letter, but returned `{guess}`"),
            Ok(letter) if self.game().board.places(&letter).is_some() => {
                format!("`{letter}` has been guessed already, so the game would never end")
            }
            Ok(_) if self.game().board.answers.len() >= alphabet + MAX_FOREIGN_LETTERS => {
                format!("the guesser has tried {} letters that no word has", count(MAX_FOREIGN_LETTERS as u64))
            }
            Ok(letter) => return Ok(letter),
        };
        let help = "return the `letter` of one of `game.choices`, or test a letter with `game.has_guessed(letter)`";
        Err(self.world.runtime.fail_with(message, help))
    }

    /// Whether a guess is a new letter, which the keeper must answer.
    pub fn is_new(&self, guess: &str) -> bool {
        self.game().read_guess(guess).is_ok_and(|letter| self.game().board.places(&letter).is_none())
    }

    /// Answers a guess from `word` if a person keeps one, and otherwise as the keeper decides.
    pub fn answer(&mut self, guess: &str, word: Option<&str>) -> Result<()> {
        let letter = match self.game().read_guess(guess) {
            Ok(letter) => letter,
            Err(error) => {
                let message = error.diagnostics()[0].message().to_owned();
                self.log(|_| WordEvent::Refused { guess: guess.to_owned(), message });
                return Ok(());
            }
        };
        let is_repeat = self.game().board.places(&letter).is_some();
        if !is_repeat {
            match (word, self.contest.keeper) {
                (Some(word), _) => self.world.game.game.change_secret(word)?,
                (None, Some(keeper)) => {
                    self.ask_keeper(keeper, &letter).map_err(|stop| self.explain(stop, Side::Keeper, keeper))?;
                }
                (None, None) => self.world.game.has_read_secret = true,
            }
            self.world.game.game.record(&letter);
        }
        self.log(|referee| WordEvent::Guess(referee.game().answer(letter, is_repeat)));
        Ok(())
    }

    fn ask_keeper(&mut self, keeper: EntryId, letter: &str) -> Flow<()> {
        (self.world.game.families, self.world.game.letter) = (self.game().families(letter), letter.to_owned());
        let families = self.world.list(self.world.game.families.len())?;
        let picked = self.call(Side::Keeper, keeper, families)?;
        let Seat { game, families, .. } = &mut self.world.game;
        game.move_secret_into(&families[picked as usize]);
        Ok(())
    }

    fn call(&mut self, side: Side, entry: EntryId, first: u64) -> Flow<u64> {
        self.world.game.begin_move();
        self.world.runtime.refill();
        let result = self.world.call(entry, [first, 0, 0, 0])?;
        if let Some(nodes) = self.world.game.ran_out {
            self.ran_out = true;
            self.log(|_| WordEvent::Unproven { side: side.noun(), nodes });
        }
        Ok(result)
    }

    fn explain(&mut self, stop: Stop, side: Side, entry: EntryId) -> Error {
        let (number, pattern) = (self.costs()[0] + 1, self.game().pattern());
        self.world.blame(entry);
        self.world.error(stop).note(format!("in the {}'s move at guess {number}, with `{pattern}`", side.noun()))
    }

    /// The solver's advice to the guesser. It needs a dictionary.
    pub fn best_guess(&self, nodes: u64) -> Option<Solution> {
        self.contest.solve(self.game(), &self.game().candidates, nodes)
    }

    /// The solver's advice to the keeper: a word to answer from, and what it costs after the answer.
    pub fn best_answer(&self, guess: &str, nodes: u64) -> Option<(String, Solution)> {
        let (game, objective) = (self.game(), self.contest.setup.objective);
        let families = game.families(&game.read_guess(guess).ok()?);
        let solved =
            families.iter().filter_map(|family| Some((family, self.contest.solve(game, &family.words, nodes)?)));
        let (family, solution) = solved.max_by_key(|(family, solution)| {
            (solution.at_least + objective.cost(family.places != 0), family.words.len())
        })?;
        Some((game.secret_within(family).to_string(), solution))
    }

    /// A word that answers a guess so as to leave this pattern.
    pub fn word_leaving(&self, guess: &str, pattern: &Board) -> Result<String> {
        let (game, pattern) = (self.game(), pattern.pattern());
        let letter = game.read_guess(guess)?;
        let families = game.families(&letter);
        if families.is_empty() {
            return Err(Error::new("this game has no dictionary to find a word in").help("name the word"));
        }
        let patterns: Vec<String> =
            families.iter().map(|family| game.board.pattern_after(&letter, family.places)).collect();
        let found = patterns.iter().position(|left| *left == pattern).ok_or_else(|| {
            Error::new(format!("no word of the dictionary answers `{letter}` with `{pattern}`"))
                .help(format!("it can leave `{}`", patterns[..patterns.len().min(12)].join("`, `")))
        })?;
        Ok(game.secret_within(&families[found]).to_string())
    }
}
