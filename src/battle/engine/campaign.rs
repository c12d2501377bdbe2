//! A run of fights as one battle: where its record lies among the words, and what that says.
//!
//! The party is the first side, and each fight, or each option of a drawn one, is a further side.
//! Only the party and one other side are ever in the listed order. The clock counts the rounds and
//! the turns of the whole run, and the record says where the present fight began.

use std::ops::Range;

use super::live::LiveBattle;
use super::prepared::PreparedBattle;
use super::state::{Field, Status};
use crate::battle::rules::handles::{Record, Team, Unit};
use crate::battle::rules::plan::FightPlan;

/// The party's place among the sides.
pub(crate) const PARTY: usize = 0;

/// The first words of a campaign's record. An [`Arrival`] for each fight follows them.
#[derive(Clone, Copy)]
pub(super) enum Note {
    FightsBegun,
    FightsWon,
    /// The side that the party faces. Between fights, its own.
    Foe,
    EarlierRounds,
    EarlierTurns,
}

const NOTES: usize = Note::EarlierTurns as usize + 1;
/// A unit's HP and its maximum come before its stats.
const HEALTH_WORDS: usize = 2;

/// A unit that has left reads as having no HP, so that no script can hurt or heal it. What it had
/// takes the place of its plays, which it no longer needs.
pub(super) const SCALED_HP_AT_EXIT: Field<Unit, i64> = Unit::PLAYS_LEFT;

pub(crate) struct Campaign {
    pub fights: Vec<FightPlan>,
    /// Where its record starts.
    pub(super) start: usize,
    team_stats: usize,
    unit_words: usize,
    arrival_words: usize,
}

/// The party as it entered one fight.
pub(crate) struct Arrival<'a> {
    campaign: &'a Campaign,
    words: &'a [u64],
}

impl Arrival<'_> {
    /// The side that it met.
    pub fn foe(&self) -> usize {
        self.words[0] as usize
    }

    pub fn team_stats(&self) -> impl Iterator<Item = f64> {
        self.words[1..][..self.campaign.team_stats].iter().copied().map(f64::from_bits)
    }

    /// For each of its units: its scaled HP and maximum, and its stats.
    pub fn units(&self) -> impl Iterator<Item = ([u64; 2], impl Iterator<Item = f64>)> {
        let units = self.words[1 + self.campaign.team_stats..].chunks(self.campaign.unit_words);
        units.map(|unit| ([unit[0], unit[1]], unit[HEALTH_WORDS..].iter().copied().map(f64::from_bits)))
    }
}

impl Campaign {
    /// `None` for a plain battle, which has no `fights`.
    pub(super) fn new(fights: &[FightPlan], prepared: &PreparedBattle) -> Option<Self> {
        let (data, party) = (&prepared.rules.data, prepared.sides.first().filter(|_| !fights.is_empty())?);
        let (team_stats, unit_words) = (data.team_stats.len(), HEALTH_WORDS + data.stats.len());
        let arrival_words = 1 + team_stats + party.units.len() * unit_words;
        Some(Self { fights: fights.to_vec(), start: 0, team_stats, unit_words, arrival_words })
    }

    /// The size of its record.
    pub(super) fn words(&self) -> usize {
        NOTES + self.fights.len() * self.arrival_words
    }

    fn arrival(&self, fight: usize) -> Range<usize> {
        let start = self.start + NOTES + fight * self.arrival_words;
        start..start + self.arrival_words
    }

    /// Clears what the record keeps only for the statistics.
    pub fn forget_the_past(&self, words: &mut [u64], is_timed: bool) {
        let first = if is_timed { NOTES } else { Note::EarlierRounds as usize };
        words[self.start..][first..self.words()].fill(0);
    }
}

impl PreparedBattle {
    /// The units that the scenario lists for some sides.
    pub(crate) fn units_of(&self, sides: Range<usize>) -> &[Unit] {
        match &self.sides[sides] {
            [] => &[],
            sides => &self.units[sides[0].units.start..sides[sides.len() - 1].units.end],
        }
    }

    pub(crate) fn party_units(&self) -> &[Unit] {
        self.units_of(PARTY..PARTY + 1)
    }

    /// Takes every side but the party out of the starting state, until its fight begins.
    pub(super) fn hold_back_fights(&mut self) {
        for side in &self.sides[PARTY + 1..] {
            empty_team(&mut self.words, side.record);
            for &unit in &self.units[side.units.clone()] {
                Unit::STATUS.set(&mut self.words, unit, Status::WAITING);
            }
        }
        (self.clock.teams_left, self.clock.fielded) = (1, self.sides[PARTY].active);
    }
}

pub(super) fn empty_team(words: &mut [u64], team: Team) {
    [Team::LIVING, Team::FIELDED].iter().for_each(|count| count.set(words, team, 0));
    [Team::FIRST, Team::END].iter().for_each(|place| place.set(words, team, 0));
}

impl LiveBattle {
    #[inline(always)]
    pub(crate) fn is_campaign(&self) -> bool {
        self.game.prepared.campaign.is_some()
    }

    /// 0 in a plain battle.
    #[inline(always)]
    pub(super) fn noted(&self, note: Note) -> usize {
        let campaign = self.game.prepared.campaign.as_ref();
        campaign.map_or(0, |campaign| self.runtime.memory[campaign.start + note as usize] as usize)
    }

    pub(super) fn note(&mut self, note: Note, value: usize) {
        if let Some(campaign) = &self.game.prepared.campaign {
            self.runtime.memory[campaign.start + note as usize] = value as u64;
        }
    }

    /// How many of a campaign's fights the party has won so far. 0 in a plain battle.
    pub(crate) fn fights_won(&self) -> usize {
        self.noted(Note::FightsWon)
    }

    /// The number of the present fight or, between two, of the last. 0 in a plain battle.
    pub(crate) fn fights_begun(&self) -> usize {
        self.noted(Note::FightsBegun)
    }

    /// The round as scripts and the log count it.
    #[inline]
    pub(crate) fn round_of_fight(&self) -> i64 {
        self.game.clock.round - self.noted(Note::EarlierRounds) as i64
    }

    #[inline]
    pub(crate) fn turn_of_fight(&self) -> i64 {
        self.game.clock.turns - self.noted(Note::EarlierTurns) as i64
    }

    /// The round, by the clock, after which the present fight times out.
    #[inline]
    pub(crate) fn last_round(&self) -> i64 {
        self.game.prepared.max_rounds + self.noted(Note::EarlierRounds) as i64
    }

    /// The sides that scripts can see.
    #[inline]
    pub(crate) fn sides_on_stage(&self) -> [Range<usize>; 2] {
        match self.noted(Note::Foe) {
            _ if !self.is_campaign() => [0..self.game.prepared.sides.len(), 0..0],
            PARTY => [PARTY..PARTY + 1, 0..0],
            foe => [PARTY..PARTY + 1, foe..foe + 1],
        }
    }

    /// Those of them that have yet to be set up as a fight begins.
    #[inline]
    pub(super) fn new_sides(&self) -> [Range<usize>; 2] {
        let [first, second] = self.sides_on_stage();
        [if self.fights_won() == 0 { first } else { 0..0 }, second]
    }

    /// Whether it belongs to a fight after the first, and so finds the party and the battle set up already.
    #[cold]
    pub(super) fn is_latecomer(&self, unit: Unit) -> bool {
        self.fights_won() > 0 && !self.is_veteran(unit)
    }

    /// Whether it is of a party that has been through a fight.
    #[cold]
    pub(super) fn is_veteran(&self, unit: Unit) -> bool {
        self.fights_won() > 0 && self.get(unit, Unit::TEAM).index() == PARTY
    }

    /// Whether it is in the listed order.
    pub(crate) fn is_on_stage(&self, unit: Unit) -> bool {
        !matches!(self.get(unit, Unit::STATUS), Status::WAITING | Status::DEPARTED)
    }

    /// Each unit that has taken part, with its scaled HP now or as it left.
    pub(crate) fn units_met(&self) -> impl Iterator<Item = (Unit, i64)> {
        let units = self.game.prepared.units.iter().copied().chain(self.summons());
        units.filter_map(|unit| match self.get(unit, Unit::STATUS) {
            Status::WAITING => None,
            Status::DEPARTED => Some((unit, self.get(unit, SCALED_HP_AT_EXIT))),
            _ => Some((unit, self.get(unit, Unit::SCALED_HP))),
        })
    }

    /// One for each fight that has begun.
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = Arrival<'_>> {
        self.game.prepared.campaign.iter().flat_map(move |campaign| {
            let arrival = move |fight| Arrival { campaign, words: &self.runtime.memory[campaign.arrival(fight)] };
            (0..self.fights_begun()).map(arrival)
        })
    }

    pub(super) fn note_arrival(&mut self) {
        let (foe, fight, prepared) = (self.noted(Note::Foe), self.fights_won(), &self.game.prepared);
        let Some(campaign) = &prepared.campaign else { return };
        let (words, mut end) = (&mut self.runtime.memory[..], campaign.arrival(fight).start + 1);
        words[end - 1] = foe as u64;
        let mut copy = |start: usize, length: usize| {
            words.copy_within(start..start + length, end);
            end += length;
        };
        copy(prepared.sides[PARTY].record.start() + Team::WORDS, campaign.team_stats);
        for unit in prepared.party_units() {
            copy(unit.start() + Unit::SCALED_HP.offset, 1);
            copy(unit.start() + Unit::SCALED_MAX_HP.offset, 1);
            copy(unit.start() + prepared.layout.stats, campaign.unit_words - HEALTH_WORDS);
        }
    }
}
