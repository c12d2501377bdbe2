//! Plays a trial up to a turn or a round, and keeps all that is worked out there.

use std::sync::Arc;

use crate::battle::engine::detail::Detail;
use crate::battle::engine::event::Event;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::Action;
use crate::battle::engine::prepared::PreparedBattle;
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
    /// A campaign's fight, from 1, and a turn of it. [`Self::Turn`] counts through the whole run.
    TurnOfFight(u64, u64),
    /// The same for a round. Round 0 is the rest before the fight, and its set-up.
    RoundOfFight(u64, u64),
}

impl Moment {
    fn fight(self) -> Option<u64> {
        if let Self::TurnOfFight(fight, _) | Self::RoundOfFight(fight, _) = self { Some(fight) } else { None }
    }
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
    /// The event that began its fight, in a campaign.
    pub fight: Option<Event>,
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
        let is_past = |live: &LiveBattle| match moment {
            Moment::Turn(wanted) => live.game.clock.turns.cast_unsigned() > wanted,
            Moment::Round(wanted) => live.game.clock.round.cast_unsigned() > wanted,
            Moment::TurnOfFight(fight, _) | Moment::RoundOfFight(fight, _) => live.fights_won() as u64 >= fight,
        };
        // An error is for the explanation to meet.
        while !is_past(&live) && live.step().unwrap_or(false) {}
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
        if let Some(fight) = moment.fight().filter(|fight| !(1..=self.fights().len() as u64).contains(fight)) {
            return Err(match self.fights().len() {
                0 => Error::new("only a campaign has fights").help("give only a turn or a round"),
                most => Error::new(format!("there is no fight {fight}")).help(format!("choose one from 1 to {most}")),
            });
        }
        let mut explanation = Explanation { start: None, round: 0, fight: None, happenings: Vec::new(), failure: None };
        loop {
            // The rest belongs to the fight that follows it.
            let (turns, fight) = (live.game.clock.turns, live.fights_won() as u64 + 1);
            live.game.details = Some(Vec::new());
            let stepped = live.step();
            let (clock, is_resting) = (live.game.clock, (live.fights_begun() as u64) < fight && live.is_campaign());
            let of_fight = if is_resting { [0; 2] } else { [live.round_of_fight(), live.turn_of_fight()] };
            let [round, turn] =
                if moment.fight().is_some() { of_fight } else { [clock.round, clock.turns] }.map(i64::cast_unsigned);
            let stepped = stepped.map_err(|stop| live.explain(stop));
            explanation.start = explanation.start.or_else(|| live.game.log.first().cloned());
            if explanation.happenings.is_empty() {
                let begun = live.game.log.iter().find(|event| matches!(event, Event::FightStart { .. }));
                explanation.fight = begun.cloned().or(explanation.fight);
            }
            let happenings = live.take_happenings();
            let is_early = moment.fight().is_some_and(|wanted| fight < wanted);
            let is_won = moment.fight().is_some_and(|wanted| live.fights_won() as u64 >= wanted);
            let (is_wanted, is_past) = match moment {
                _ if is_early => (false, false),
                Moment::Turn(wanted) | Moment::TurnOfFight(_, wanted) => {
                    (turn == wanted && clock.turns > turns, turn >= wanted || is_won)
                }
                Moment::Round(wanted) | Moment::RoundOfFight(_, wanted) => (round == wanted, round > wanted || is_won),
            };
            if is_wanted {
                if explanation.happenings.is_empty() {
                    explanation.round = of_fight[0].cast_unsigned();
                }
                explanation.happenings.extend(happenings);
            }
            match stepped {
                Ok(true) if !is_past => {}
                Err(error) if is_wanted => return Ok(Explanation { failure: Some(error), ..explanation }),
                _ if !explanation.happenings.is_empty() => return Ok(explanation),
                Err(error) => return Err(error),
                Ok(_) if is_early => {
                    let error = Error::new(format!("trial {trial} ends at fight {}", live.fights_begun()));
                    return Err(error.help("choose an earlier fight, or another trial"));
                }
                Ok(_) => {
                    let part = moment.fight().map(|fight| format!("fight {fight} of ")).unwrap_or_default();
                    let message =
                        format!("{part}trial {trial} has only {}, in {}", plural(turn, "turn"), plural(round, "round"));
                    return Err(Error::new(message).help("choose an earlier one"));
                }
            }
        }
    }
}
