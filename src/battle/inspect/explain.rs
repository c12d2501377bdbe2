//! Plays a trial up to a turn or a round, and keeps all that is worked out there.

use std::sync::Arc;

use crate::battle::engine::detail::Detail;
use crate::battle::engine::event::Event;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::Action;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::state::Clock;
use crate::diagnostic::{Error, Result, Span};
use crate::script::Site;
use crate::text::plural;

/// A part of a battle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Moment {
    /// Counted across rounds.
    Turn(u64),
    /// With its start and its end. Round 0 is the set-up.
    Round(u64),
}

pub(crate) enum Happening {
    Event(Event),
    /// With its place, and the pack that this is in.
    Detail(Detail, Span, Option<String>),
}

pub(crate) struct Explanation {
    /// The trial's first event, and the round that the moment is in.
    pub start: Option<Event>,
    pub round: u64,
    pub happenings: Vec<Happening>,
    /// The error that cut the moment short, if one did.
    pub failure: Option<Error>,
}

impl LiveBattle {
    /// The events and the details of the last step, in the order that they came.
    fn take_happenings(&mut self) -> Vec<Happening> {
        let (rules, details) = (&self.game.rules, self.game.details.take().unwrap_or_default());
        let mut details = details.into_iter().peekable();
        let mut happenings = Vec::new();
        let detail = |(_, site, detail): (usize, Site, Detail)| {
            let library = rules.program.library();
            let pack = library.files[site.file()].pack.checked_sub(1).map(|pack| rules.packs[pack].clone());
            Happening::Detail(detail, library.span(site), pack)
        };
        for (place, event) in self.game.log.drain(..).enumerate() {
            happenings.extend(
                std::iter::from_fn(|| details.next_if(|(events_before, ..)| *events_before <= place)).map(detail),
            );
            happenings.push(Happening::Event(event));
        }
        happenings.extend(details.map(detail));
        happenings
    }
}

impl PreparedBattle {
    /// What each search chooses in a trial, until a moment is past.
    pub(crate) fn searched(self: &Arc<Self>, seed: u64, trial: u64, moment: Moment) -> Vec<Action> {
        let mut live = LiveBattle::logging(self, seed, trial);
        live.computers().searched = Some(Vec::new());
        let is_past = |clock: &Clock| match moment {
            Moment::Turn(wanted) => clock.turns.cast_unsigned() > wanted,
            Moment::Round(wanted) => clock.round.cast_unsigned() > wanted,
        };
        // An error is for the explanation to meet.
        while !is_past(&live.game.clock) && live.step().unwrap_or(false) {}
        live.computers().searched.take().unwrap_or_default()
    }

    /// The rules must have been loaded to trace, which is too slow to search with: `searched` saves that.
    pub(crate) fn explain(
        self: &Arc<Self>,
        seed: u64,
        trial: u64,
        moment: Moment,
        searched: Vec<Action>,
    ) -> Result<Explanation> {
        let mut live = LiveBattle::logging(self, seed, trial);
        live.game.computers.iter_mut().for_each(|computers| computers.known = searched.iter().copied().collect());
        let mut explanation = Explanation { start: None, round: 0, happenings: Vec::new(), failure: None };
        loop {
            let turns = live.game.clock.turns;
            live.game.details = Some(Vec::new());
            let stepped = live.step();
            let (round, turn) = (live.game.clock.round.cast_unsigned(), live.game.clock.turns.cast_unsigned());
            let stepped = stepped.map_err(|stop| live.explain(stop));
            explanation.start = explanation.start.or_else(|| live.game.log.first().cloned());
            let happenings = live.take_happenings();
            let (is_wanted, is_past) = match moment {
                Moment::Turn(wanted) => (turn == wanted && turn > turns.cast_unsigned(), turn >= wanted),
                Moment::Round(wanted) => (round == wanted, round > wanted),
            };
            if is_wanted {
                explanation.round = round;
                explanation.happenings.extend(happenings);
            }
            match stepped {
                Ok(true) if !is_past => {}
                Err(error) if is_wanted => return Ok(Explanation { failure: Some(error), ..explanation }),
                _ if !explanation.happenings.is_empty() => return Ok(explanation),
                Err(error) => return Err(error),
                Ok(_) => {
                    let message =
                        format!("trial {trial} has only {}, in {}", plural(turn, "turn"), plural(round, "round"));
                    return Err(Error::new(message).help("choose an earlier one"));
                }
            }
        }
    }
}
