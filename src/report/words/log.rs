//! A word game's events as a log.

use crate::diagnostic::Result;
use crate::lab::Recording;
use crate::report::{BAD, BOLD, DIM, GOOD, Line, WARY, render};
use crate::scenario::WordScenario;
use crate::text::{count, plural};
use crate::words::{Answer, Reply, WordEvent, WordOutcome};

impl WordScenario {
    /// The log of one trial, as `turnwright run` prints it.
    pub fn log(&self, trial: u64) -> Result<String> {
        let mut narrator = WordNarrator::default();
        self.replay(trial).map(|event| Ok(render(&narrator.tell(&event?), false))).collect()
    }
}

/// Turns a word game's events, in order, into lines.
#[derive(Default)]
pub(crate) struct WordNarrator {
    guesses: u64,
    /// The digits in the number of words at the start.
    count_width: usize,
}

impl WordNarrator {
    pub fn tell(&mut self, event: &WordEvent) -> Vec<Line> {
        let aside = |style, text: &str| vec![Line::from("     ") + Line::styled(style, text)];
        match event {
            WordEvent::Start { setup, trial } => {
                self.count_width = setup.words.map_or(0, |words| count(words as u64).len());
                let origin = format!("  {}, seed {}, trial {trial}", setup.packs.join(" + "), setup.seed);
                let heading = Line::styled(BOLD, "Words") + Line::styled(DIM, origin);
                vec![heading, Line::from("  ") + super::sides(setup), Line::default()]
            }
            WordEvent::Guess(answer) => vec![self.answer(answer)],
            WordEvent::Refused { message, .. } => aside(WARY, &format!("Refused: {message}")),
            WordEvent::Unproven { side, nodes } => {
                aside(WARY, &format!("The {side}'s {} ran out, so its move is not proven", plural(*nodes, "node")))
            }
            WordEvent::Say { text } => aside(DIM, text),
            WordEvent::End { outcome, word, guesses, misses } => {
                let (style, verdict) = match outcome {
                    WordOutcome::Revealed => (GOOD, "Revealed"),
                    WordOutcome::Determined => (GOOD, "Determined"),
                    WordOutcome::Lost => (BAD, "Lost"),
                    WordOutcome::Unfinished => (WARY, "Unfinished"),
                };
                let [guesses, misses] = [plural((*guesses).into(), "guess"), plural((*misses).into(), "miss")];
                let line = Line::styled(style.bold(), verdict) + format!(" after {guesses} and {misses}: the word is ");
                vec![Line::default(), line + Line::styled(BOLD, word) + "."]
            }
        }
    }

    fn answer(&mut self, Answer { letter, result, pattern, misses, repeat, words_left }: &Answer) -> Line {
        self.guesses += u64::from(!repeat);
        let number = if *repeat { String::new() } else { self.guesses.to_string() };
        let result = if *result == Reply::Hit { Line::styled(GOOD, "hit ") } else { Line::styled(BAD, "miss") };
        let line = Line::styled(DIM, format!("{number:>3}  ")) + Line::styled(BOLD, letter) + "  " + result;
        let line = line + "  " + Line::styled(BOLD, pattern);
        if *repeat {
            return line + Line::styled(WARY, "  a repeat, not counted");
        }
        let left = words_left.map(|words| format!("  {:>1$} left", count(words as u64), self.count_width));
        let misses = if misses.is_empty() { String::new() } else { format!("  missed {}", misses.join(" ")) };
        line + Line::styled(DIM, left.unwrap_or_default() + misses.as_str())
    }
}

pub(crate) fn recording(events: &[WordEvent]) -> Recording {
    let (mut narrator, mut recording) = (WordNarrator::default(), Recording::default());
    for event in events {
        let lines = narrator.tell(event);
        let moment = if narrator.guesses == 0 { "the set-up".into() } else { format!("guess {}", narrator.guesses) };
        recording.add(&render(&lines, false), &moment);
    }
    recording
}
