//! Everything that keepers and guessers may read and call, each declared once.

use std::sync::Arc;

use super::contest::Contest;
use super::event::WordEvent;
use super::game::WordGame;
use super::lexicon::{Family, LetterId};
use super::solver::Solution;
use super::solver::census::{Census, by_letter};
use super::spelling::Spelling;
use crate::content::table::Named;
use crate::script::Form::{Function, Getter};
use crate::script::limits::MAX_ARRAY_ITEMS;
use crate::script::{self, Flow, Footprint, Hook, Kind, Machine, Site, Text, Trace, Type, Word, bind, list_word, word};
use crate::text::count;

/// The nodes that one move may search in all. Each search also counts `WORD_COST` for each word.
const MAX_NODES: u64 = 200_000_000;
const WORD_COST: u64 = 16;

pub(super) type World = Machine<Seat>;
type Api = script::Api<Seat>;

/// Declares handles, each of which is a place in one of the [`Seat`]'s lists.
macro_rules! handles {
    ($($name:ident $noun:literal;)*) => {$(
        #[derive(Clone, Copy)]
        struct $name(usize);
        word!($name, Type::Handle(Kind::new($noun)), |word| $name(word as usize), |handle: $name| handle.0 as u64);
    )*};
}

// The two sides' games are of different kinds, so that no guesser can reach the secret.
handles! {
    KeepersGame "keeper's game";
    GuessersGame "guesser's game";
    FamilyId "family";
    ChoiceId "choice";
    SolutionId "solution";
}

#[derive(Clone, Copy)]
struct Choices(u64);
word!(Choices, Type::List(Kind::new("choice")), Choices, |list: Choices| list.0);

pub(super) const PICK: &[Hook] = &[Hook {
    name: "pick",
    params: &[("families", Type::List(Kind::new("family"))), ("game", KeepersGame::TYPE)],
    returns: FamilyId::TYPE,
    since: 1,
    doc: "",
}];
pub(super) const GUESS: &[Hook] =
    &[Hook { name: "guess", params: &[("game", GuessersGame::TYPE)], returns: Type::Text, since: 1, doc: "" }];

/// A letter that is worth guessing, and how it would split the words.
struct Choice {
    letter: LetterId,
    hits: u32,
    /// Of its families, from the smallest, so that equal splits sum to equal floats.
    sizes: Vec<u32>,
}

/// The game as a script finds it when its move comes.
pub(crate) struct Seat {
    pub(super) contest: Arc<Contest>,
    pub(super) game: WordGame,
    pub(super) log: Vec<WordEvent>,
    /// The guess that the keeper is answering, and the answers that it can give.
    pub(super) letter: String,
    pub(super) families: Vec<Family>,
    choices: Vec<Choice>,
    solutions: Vec<Solution>,
    nodes_left: u64,
    /// The budget that a search of this move ran out of.
    pub(super) ran_out: Option<u64>,
    pub(super) has_read_secret: bool,
}

impl Seat {
    pub(super) fn new(contest: Arc<Contest>, game: WordGame) -> Self {
        Self {
            contest,
            game,
            log: Vec::new(),
            letter: String::new(),
            families: Vec::new(),
            choices: Vec::new(),
            solutions: Vec::new(),
            nodes_left: MAX_NODES,
            ran_out: None,
            has_read_secret: false,
        }
    }

    pub(super) fn begin_move(&mut self) {
        self.choices.clear();
        self.solutions.clear();
        (self.nodes_left, self.ran_out) = (MAX_NODES, None);
    }

    /// The letters that split the words or, once one word is left, its hidden letters.
    fn count_choices(&self) -> Vec<Choice> {
        let (Some(dictionary), words) = (&self.game.dictionary, &self.game.candidates) else { return Vec::new() };
        let branches = Census::new(&dictionary.0).count(words);
        let choices = by_letter(&branches).filter_map(|families| {
            let letter = families[0].letter;
            let is_hidden = || self.game.board.places(&dictionary.0.alphabet[letter as usize]).is_none();
            let mut sizes: Vec<u32> = families.iter().map(|family| family.size).collect();
            sizes.sort_unstable();
            let hits = families.iter().filter(|family| family.placing.is_some()).map(|family| family.size).sum();
            (families.len() > 1 || (words.len() == 1 && is_hidden())).then_some(Choice { letter, hits, sizes })
        });
        choices.collect()
    }
}

impl script::Game for Seat {
    fn say(&mut self, text: String) {
        self.log.push(WordEvent::Say { text });
    }

    fn is_tracing(&self) -> bool {
        false
    }

    fn trace(&mut self, _: Site, _: Trace) {}
}

impl World {
    /// The list of the handles `0..length`.
    pub(super) fn list(&mut self, length: usize) -> Flow<u64> {
        if length > MAX_ARRAY_ITEMS {
            let message = format!("there are more than {} letters or families", count(MAX_ARRAY_ITEMS as u64));
            return Err(self.runtime.fail_with(message, "use a smaller dictionary"));
        }
        (0..length).for_each(|handle| self.runtime.memory[handle] = handle as u64);
        Ok(list_word(0, length))
    }

    fn choices(&mut self) -> Flow<Choices> {
        if self.game.choices.is_empty() {
            self.game.choices = self.game.count_choices();
        }
        self.list(self.game.choices.len()).map(Choices)
    }

    /// Solves a family, with the cost of its answer, or else the game as it stands.
    fn solve(&mut self, family: Option<FamilyId>, nodes: f64) -> Flow<SolutionId> {
        if !(0.0..=MAX_NODES as f64 / 2.0).contains(&nodes) {
            let help = format!("give it from 0 to {} nodes", count(MAX_NODES / 2));
            return Err(self.runtime.fail_with(format!("`solve` cannot search {nodes} nodes"), help));
        }
        let (seat, nodes) = (&mut self.game, nodes as u64);
        let family = family.map(|family| &seat.families[family.0]);
        let words = family.map_or(&seat.game.candidates, |family| &family.words);
        let solution = seat.contest.solve(&seat.game, words, nodes);
        let cost = solution.as_ref().map_or(0, |solution| solution.nodes) + WORD_COST * words.len() as u64;
        let (Some(mut solution), Some(left)) = (solution, seat.nodes_left.checked_sub(cost)) else {
            let message = format!("one move searched more than {} nodes", count(MAX_NODES));
            return Err(self.runtime.fail_with(message, "give `solve` a smaller budget, or call it less often"));
        };
        let answer = family.map_or(0, |family| seat.contest.setup.objective.cost(family.places != 0));
        (solution.value, solution.at_least) = (solution.value + answer, solution.at_least + answer);
        (seat.nodes_left, seat.ran_out) = (left, seat.ran_out.or((!solution.proven).then_some(nodes)));
        seat.solutions.push(solution);
        Ok(SolutionId(seat.solutions.len() - 1))
    }

    fn roll(&mut self, lo: f64, hi: f64, times: Option<f64>) -> Flow<i64> {
        let (lo, hi) = (self.runtime.roll_bound(lo)?, self.runtime.roll_bound(hi)?);
        self.runtime.check_roll(lo, hi, times).map(|()| self.runtime.draw_roll(lo, hi, times))
    }
}

/// Declares functions and properties that roll no dice, so that `say` may use them.
macro_rules! readers {
    ($api:ident, $world:ident: $($form:ident $name:literal ($($param:ident: $type:ty),*) -> $returns:ty $body:block)*) => {
        $($api.code($form, $name, bind!(|$world: World $(, $param: $type)*| -> $returns $body)).touches(Footprint::NONE);)*
    };
}

/// Declares what both sides can see, for one side's kind of game.
macro_rules! board {
    ($api:ident, $game:ty) => {
        readers! { $api, world:
            Getter "length" (_game: $game) -> i64 { world.game.game.board.length as i64 }
            Getter "pattern" (_game: $game) -> Text { world.runtime.new_text(world.game.game.pattern()) }
            Getter "size" (_game: $game) -> i64 { world.game.game.candidates.len() as i64 }
            Getter "guesses" (_game: $game) -> i64 { world.game.game.board.guesses().count() as i64 }
            Getter "misses" (_game: $game) -> i64 { world.game.game.misses().count() as i64 }
            Getter "max_misses" (_game: $game) -> i64 { world.game.contest.setup.max_misses.unwrap_or(0).into() }
            Function "has_guessed" (_game: $game, letter: Text) -> bool {
                let letter = Spelling::read_letter(world.runtime.read_text(letter));
                letter.is_ok_and(|letter| world.game.game.board.places(&letter).is_some())
            }
            Function "solve" (_game: $game, nodes: f64) -> Flow<SolutionId> { world.solve(None, nodes) }
        }
    };
}

pub(super) fn declare(params: &Named<f64>) -> Api {
    let mut api = Api::new(Vec::new());
    api.params(params, |_| None);
    board!(api, KeepersGame);
    board!(api, GuessersGame);
    keepers(&mut api);
    guessers(&mut api);
    readers! { api, world:
        Getter "value" (solution: SolutionId) -> i64 { world.game.solutions[solution.0].value.into() }
        Getter "at_least" (solution: SolutionId) -> i64 { world.game.solutions[solution.0].at_least.into() }
        Getter "proven" (solution: SolutionId) -> bool { world.game.solutions[solution.0].proven }
        Getter "letter" (solution: SolutionId) -> Text {
            world.runtime.new_text(world.game.solutions[solution.0].first_guess.clone().unwrap_or_default())
        }
    }
    dice(&mut api);
    api
}

fn keepers(api: &mut Api) {
    readers! { api, world:
        Getter "letter" (_game: KeepersGame) -> Text { world.runtime.new_text(world.game.letter.clone()) }
        Getter "secret" (_game: KeepersGame) -> Text {
            world.game.has_read_secret = true;
            world.runtime.new_text(world.game.game.secret().to_owned())
        }
        Getter "size" (family: FamilyId) -> i64 { world.game.families[family.0].words.len() as i64 }
        Getter "hit" (family: FamilyId) -> bool { world.game.families[family.0].places != 0 }
        Getter "pattern" (family: FamilyId) -> Text {
            let Seat { game, letter, families, .. } = &world.game;
            world.runtime.new_text(game.board.pattern_after(letter, families[family.0].places))
        }
        Function "contains" (family: FamilyId, word: Text) -> bool {
            let word = Spelling::new(world.runtime.read_text(word)).ok();
            let word = word.and_then(|word| world.game.game.dictionary.as_ref()?.0.find(&word));
            word.is_some_and(|word| world.game.families[family.0].words.binary_search(&word).is_ok())
        }
        Function "solve" (family: FamilyId, nodes: f64) -> Flow<SolutionId> { world.solve(Some(family), nodes) }
    }
}

fn guessers(api: &mut Api) {
    readers! { api, world:
        Getter "choices" (_game: GuessersGame) -> Flow<Choices> { world.choices() }
        Getter "letter" (choice: ChoiceId) -> Text {
            let Seat { game, choices, .. } = &world.game;
            let letter = game.dictionary.as_ref().map(|words| &words.0.alphabet[choices[choice.0].letter as usize]);
            world.runtime.new_text(letter.cloned().unwrap_or_default())
        }
        Getter "hits" (choice: ChoiceId) -> i64 { world.game.choices[choice.0].hits.into() }
        Getter "families" (choice: ChoiceId) -> i64 { world.game.choices[choice.0].sizes.len() as i64 }
        Getter "largest" (choice: ChoiceId) -> i64 {
            world.game.choices[choice.0].sizes.last().map_or(0, |&size| size.into())
        }
        Getter "entropy" (choice: ChoiceId) -> f64 {
            let words = world.game.game.candidates.len() as f64;
            let bits = |&size: &u32| f64::from(size) / words * libm::log2(words / f64::from(size));
            world.game.choices[choice.0].sizes.iter().map(bits).sum()
        }
    }
}

fn dice(api: &mut Api) {
    let chance = bind!(|world: World, p: f64| -> Flow<bool> {
        world.runtime.check_chance(p).map(|()| world.runtime.dice.chance(p))
    });
    api.code(Function, "chance", chance);
    api.code(Function, "roll", bind!(|world: World, lo: f64, hi: f64| -> Flow<i64> { world.roll(lo, hi, None) }));
    let best = bind!(|world: World, lo: f64, hi: f64, times: f64| -> Flow<i64> { world.roll(lo, hi, Some(times)) });
    api.code(Function, "roll_best", best);
    let uniform = bind!(|world: World, lo: f64, hi: f64| -> Flow<f64> {
        world.runtime.check_uniform(lo, hi).map(|()| world.runtime.dice.uniform(lo, hi))
    });
    api.code(Function, "uniform", uniform);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_property_and_method_is_on_the_games_page() {
        let page = include_str!("../../docs/words.md");
        for function in &declare(&Named::default()).declarations.functions {
            if let Some((_, Type::Handle(owner))) = function.params.first() {
                let name = format!("`{}.{}", owner.noun.rsplit(' ').next().unwrap(), function.name);
                assert!(page.contains(&name), "{name}` is not in docs/words.md");
            }
        }
    }
}
