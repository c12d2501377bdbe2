//! The lower bound: a keeper that holds to one template, such as `_a_es`, and calls every other
//! letter a miss. A letter rules out the words that differ from the template in it, so the guesser
//! needs a set of letters that hits every word but one.
//!
//! When misses are counted, the template's own letters are free, and so is a last letter that is in
//! every word left. The bound is then one less than the letters that hit them all.

use rustc_hash::FxHashMap;

use super::Objective;
use super::census::Branch;
use super::hitting::{self, LetterSet};
use super::meter::{Halt, Meter};
use super::mining::{Template, hardest_templates, spared};
use crate::words::lexicon::{LetterId, Lexicon, PlacingId, WordId};

const MAX_REMEMBERED: usize = 3_000_000;

/// A template that fits every answer so far.
#[derive(Clone, Copy)]
pub(super) struct Live {
    template: u32,
    /// Letters that are known to be enough, with the guesses so far.
    cover: LetterSet,
}

pub(super) struct Templates<'a> {
    lexicon: &'a Lexicon,
    all: Vec<Template>,
    /// The words that a cover may leave out, and its letters that cost nothing.
    spare: usize,
    free: u32,
    /// By template and guesses: the fewest letters that a cover may have, and the best one found.
    known: FxHashMap<(u32, LetterSet), (u32, LetterSet)>,
    stack: Vec<LetterSet>,
}

impl<'a> Templates<'a> {
    /// Also gives each template as it stands at the root.
    pub fn new(lexicon: &'a Lexicon, words: &[WordId], objective: Objective) -> (Self, Vec<Live>) {
        let all = hardest_templates(lexicon, words, objective);
        let live = (0..).zip(&all).map(|(template, found)| Live { template, cover: found.cover }).collect();
        let (spare, free) = (spared(objective), (objective == Objective::Misses).into());
        (Self { lexicon, all, spare, free, known: FxHashMap::default(), stack: Vec::new() }, live)
    }

    /// The answer that a template gives to a letter.
    #[inline]
    pub fn answer(&self, live: Live, letter: LetterId) -> Option<PlacingId> {
        let placings = &self.all[live.template as usize].placings;
        placings.iter().copied().find(|&placing| self.lexicon.letter_of(placing) == letter)
    }

    /// The most that a template may cost the guesser.
    #[inline]
    pub fn ceiling(&self, live: Live, guessed: LetterSet) -> u32 {
        (live.cover & !guessed).count_ones().saturating_sub(self.free)
    }

    /// The templates that still fit after an answer, but for those too easy to be worth asking.
    pub fn after(&self, live: &[Live], branch: &Branch, guessed: LetterSet) -> Vec<Live> {
        let fits =
            |live: &Live| self.ceiling(*live, guessed) > 2 && self.answer(*live, branch.letter) == branch.placing;
        live.iter().copied().filter(fits).collect()
    }

    /// Whether a template surely costs more than `limit`. If not, its cover shows that.
    pub fn exceeds(
        &mut self,
        live: &mut Live,
        guessed: LetterSet,
        limit: u32,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Halt> {
        if self.ceiling(*live, guessed) <= limit {
            return Ok(false);
        }
        if self.known.len() >= MAX_REMEMBERED {
            self.known.clear();
        }
        let (template, size) = (&self.all[live.template as usize], limit + self.free);
        let (least, cover) =
            self.known.entry((live.template, guessed & template.letters)).or_insert((0, template.letters));
        if *least > size {
            return Ok(true);
        }
        if cover.count_ones() > size {
            self.stack.clear();
            self.stack.extend(template.words.iter().filter(|&word| word & guessed == 0));
            match hitting::within(&mut self.stack, 0, size, self.spare, meter)? {
                Some(smaller) => *cover = smaller,
                None => {
                    *least = size + 1;
                    return Ok(true);
                }
            }
        }
        // Its parent's guesses are fewer, so the cover must say which of these it counts on.
        live.cover = *cover | guessed & template.letters;
        Ok(false)
    }
}
