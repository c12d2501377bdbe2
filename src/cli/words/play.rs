//! `turnwright play`, for a word game.

use std::path::Path;

use super::WordCommand;
use crate::cli::conversation::{Playable, confirm_save, converse, is_person};
use crate::cli::output::{self, Done, Failure, refuse_existing};
use crate::report::{BOLD, DIM, Line, WARY, WordNarrator, bounds, render};
use crate::scenario::watch::Watch;
use crate::text::plural;
use crate::words::{Board, Referee, Side, Spelling};
use crate::{Error, Options, Result, Solution, WordEvent, WordScenario};

/// Enough to prove any opening of an English dictionary, in a few seconds.
const HINT_NODES: u64 = 3_000_000;
const KEEPERS_HELP: &str = "Answer each guess with a word, a pattern such as _a_es, or - for a miss. Enter keeps your word.\nAlso: /hint, /undo, /save FILE, /quit.";
const GUESSERS_HELP: &str = "Type a letter.\nAlso: hint, undo, save FILE, quit.";

enum Standing {
    Guessing,
    Answering(String),
    Over,
    Failed(Error),
}

struct Game<'a> {
    command: &'a WordCommand<'a>,
    options: Options,
    side: Side,
    scenario: WordScenario,
    /// The guesser's letters, or the word that the keeper held at each answer.
    moves: Vec<String>,
    /// How many of them the game has used, which after an edit may not be all.
    used: usize,
    referee: Referee,
    standing: Standing,
    shown: Vec<WordEvent>,
}

impl WordCommand<'_> {
    pub fn play(&self, side: Side, save: Option<&Path>) -> Done {
        let mut options = self.options();
        options.words.person = Some(side);
        let watch =
            (is_person() || self.scenario.watches()).then(|| Watch::new(&[self.scenario.path().into()], &options));
        let scenario = self.load_for_person(&options)?;
        let (referee, standing) = (Referee::new(&scenario.contest, 1, true), Standing::Over);
        let mut game =
            Game { command: self, options, side, scenario, moves: vec![], used: 0, referee, standing, shown: vec![] };
        game.replay();
        converse(&mut game, watch, help(side), save.is_some())?;
        if game.is_waiting() {
            game.referee.finish();
            game.show_log()?;
        }
        save.map_or(Ok(()), |file| game.save(file))?;
        if matches!(game.standing, Standing::Failed(_)) { Err(Failure::Reported) } else { Ok(()) }
    }

    fn load_for_person(&self, options: &Options) -> Result<WordScenario> {
        let scenario = WordScenario::load(self.scenario.path(), options)?;
        output::diagnostics(scenario.warnings());
        if options.words.person == Some(Side::Keeper) {
            scenario.check_has_guesser()?;
        }
        Ok(scenario)
    }
}

fn help(side: Side) -> &'static str {
    if side == Side::Keeper { KEEPERS_HELP } else { GUESSERS_HELP }
}

fn tell(line: Line) {
    output::message(render(&[line], true).trim_end());
}

impl Playable for Game<'_> {
    type Rules = WordScenario;

    fn load(&self) -> Result<WordScenario> {
        self.command.load_for_person(&self.options)
    }

    fn adopt(&mut self, scenario: WordScenario) -> Done {
        self.scenario = scenario;
        self.shown.clear();
        self.replay();
        let made = plural(self.moves.len() as u64, "move");
        output::message(&format!("\n\nThe rules have changed. Replaying {} of your {made}:\n", self.used));
        Ok(())
    }

    fn show(&mut self) -> Done {
        self.show_log()?;
        let game = self.referee.game();
        let board = Line::styled(BOLD, game.pattern());
        match &self.standing {
            Standing::Guessing if is_person() => {
                let missed = game.misses().count() as u64;
                let limit = self.scenario.contest.setup.max_misses;
                let lives = limit.map(|limit| format!("   {} to lose", plural(u64::from(limit) - missed, "miss")));
                tell(board + Line::styled(DIM, lives.unwrap_or_default()));
            }
            Standing::Answering(guess) => {
                let word = Line::styled(DIM, format!("   your word: {}", game.secret()));
                tell(board + "   Is there " + Line::styled(BOLD, guess) + "?" + word);
            }
            Standing::Failed(error) => output::diagnostics(error.diagnostics()),
            Standing::Over if is_person() => output::message("\nEnter ends. Or: undo, save FILE."),
            Standing::Guessing | Standing::Over => {}
        }
        Ok(())
    }

    fn is_waiting(&self) -> bool {
        matches!(self.standing, Standing::Guessing | Standing::Answering(_))
    }

    fn obey(&mut self, line: &str) -> Result<bool> {
        let (name, file) = line.split_once(' ').unwrap_or((line, ""));
        let is_word =
            matches!(self.standing, Standing::Answering(_)) && self.referee.game().clone().change_secret(line).is_ok();
        match (name.trim_start_matches('/').to_lowercase().as_str(), file.trim()) {
            // `hint` and `quit` are also words.
            _ if is_word => self.make_move(line),
            ("hint" | "?", "") => tell(self.hint()),
            ("undo", "") => {
                self.moves.truncate(self.used.saturating_sub(1));
                self.replay();
            }
            ("quit", "") => return Ok(false),
            ("help" | "save", "") => output::message(help(self.side)),
            ("save", file) => self.save(Path::new(file))?,
            _ if self.is_waiting() => self.make_move(line),
            ("" | "q", "") => return Ok(false),
            _ => return Err(Error::new("the game is over").help("type undo, save FILE or quit")),
        }
        Ok(true)
    }
}

impl Game<'_> {
    /// Plays the moves from the start, as far as they go.
    fn replay(&mut self) {
        (self.referee, self.used) = (Referee::new(&self.scenario.contest, 1, true), 0);
        self.standing = self.advance().unwrap_or_else(Standing::Failed);
        if matches!(self.standing, Standing::Over) {
            self.referee.finish();
        }
    }

    fn advance(&mut self) -> Result<Standing> {
        let referee = &mut self.referee;
        while referee.game().outcome().is_none() {
            let next = self.moves.get(self.used);
            if self.side == Side::Guesser {
                let Some(letter) = next else { return Ok(Standing::Guessing) };
                referee.answer(letter, None)?;
            } else {
                let Some(guess) = referee.next_guess()? else { break };
                if !referee.is_new(&guess) {
                    referee.answer(&guess, None)?;
                    continue;
                }
                // After an edit, the guesses may be others, which a word no longer fits.
                if next.is_none_or(|word| referee.answer(&guess, Some(word)).is_err()) {
                    return Ok(Standing::Answering(guess));
                }
            }
            self.used += 1;
        }
        Ok(Standing::Over)
    }

    /// A move that the rules refuse costs nothing, so even from a pipe the game goes on.
    fn make_move(&mut self, line: &str) {
        let chosen = match &self.standing {
            Standing::Answering(guess) => self.word_for(guess, line),
            _ if line.is_empty() => return,
            _ => Spelling::read_letter(line),
        };
        match chosen {
            Ok(chosen) => {
                self.moves.truncate(self.used);
                self.moves.push(chosen);
                self.replay();
            }
            Err(refusal) => refusal.diagnostics().iter().for_each(|refusal| {
                let fix = refusal.help().map(|help| format!(" ({help})")).unwrap_or_default();
                tell(Line::styled(WARY, "Refused: ") + refusal.message() + Line::styled(DIM, fix));
            }),
        }
    }

    /// The word that the keeper's line stands for.
    fn word_for(&self, guess: &str, line: &str) -> Result<String> {
        let mut game = self.referee.game().clone();
        match Board::from_pattern(line) {
            _ if line.is_empty() => Ok(game.secret().to_owned()),
            _ if line == "-" => self.referee.word_leaving(guess, &game.board),
            Ok(pattern) if Spelling::new(line).is_err() => self.referee.word_leaving(guess, &pattern),
            _ => game.change_secret(line).map(|()| game.secret().to_owned()),
        }
    }

    fn hint(&self) -> Line {
        let outlook = |solution: &Solution, when: &str| {
            let cost = bounds(solution.at_least, solution.value, self.scenario.contest.setup.objective);
            let proven = if solution.proven { "" } else { ", not proven" };
            Line::styled(DIM, format!("  (best play determines the word in {cost} {when}{proven})"))
        };
        let hint = match &self.standing {
            Standing::Guessing => self.referee.best_guess(HINT_NODES).and_then(|solution| {
                let advice = Line::from("Hint: guess ") + Line::styled(BOLD, solution.first_guess.as_ref()?);
                Some(if self.referee.game().words_left() == Some(1) {
                    advice
                } else {
                    advice + outlook(&solution, "from here")
                })
            }),
            Standing::Answering(guess) => (self.referee.best_answer(guess, HINT_NODES)).map(|(word, solution)| {
                Line::from("Hint: answer from ") + Line::styled(BOLD, word) + outlook(&solution, "after that")
            }),
            _ => Some("The game is over.".into()),
        };
        hint.unwrap_or_else(|| "A hint needs a dictionary.".into())
    }

    /// Prints what has not been printed, or the whole log if the past has changed.
    fn show_log(&mut self) -> Done {
        let mut narrator = WordNarrator::default();
        let json = self.command.scenario.json;
        output::catch_up(self.referee.events(), &mut self.shown, json, |event| narrator.tell(event))
    }

    /// Writes the scenario, and then proves that it replays the game.
    fn save(&self, file: &Path) -> Result<()> {
        refuse_existing(file)?;
        output::write_atomically(file, &self.scenario.with_moves(self.referee.game(), file))?;
        let plain = Options { rules: self.options.rules.clone(), ..Options::default() };
        let last_pattern = WordScenario::load(file, &plain).map(|saved| {
            let answers = saved.replay(1).filter_map(|event| match event {
                Ok(WordEvent::Guess(answer)) => Some(answer.pattern),
                _ => None,
            });
            answers.last()
        });
        confirm_save(file, last_pattern.is_ok_and(|last| last.is_none_or(|last| last == self.referee.game().pattern())))
    }
}
