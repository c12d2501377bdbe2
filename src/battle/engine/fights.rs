//! How each fight of a campaign begins and ends.

use std::sync::Arc;

use super::campaign::{Note, PARTY};
use super::event::Event;
use super::live::LiveBattle;
use super::prepared::PreparedBattle;
use super::state::{Phase, Status, reads};
use crate::battle::rules::handles::{Move, Record, Team, Unit};
use crate::battle::rules::plan::FightPlan;
use crate::dice::Dice;
use crate::script::Flow;

impl PreparedBattle {
    /// None, for a plain battle.
    pub(crate) fn fights(&self) -> &[FightPlan] {
        self.campaign.as_ref().map_or(&[], |campaign| &campaign.fights)
    }
}

impl LiveBattle {
    /// A campaign's first trial before its set-up, as if it opened with the fight against that side.
    pub(crate) fn facing(prepared: &Arc<PreparedBattle>, seed: u64, side: usize) -> Self {
        let mut live = Self::create(prepared, false);
        live.start_from(prepared.clock, &prepared.words, Dice::new(seed, 1));
        // The fixed dice were written for the run as it really goes.
        if prepared.fights()[0].sides != (side..side + 1) {
            live.runtime.fixed_dice_left = 0;
        }
        live.bring_on(side);
        live
    }

    /// Draws the next fight if it has options, and puts both its sides in their places.
    #[cold]
    pub(super) fn begin_fight(&mut self) -> Flow<()> {
        if self.noted(Note::Foe) != PARTY {
            return Ok(());
        }
        let (prepared, number) = (Arc::clone(&self.game.prepared), self.fights_won() + 1);
        let fight = &prepared.fights()[number - 1];
        self.note(Note::FightsBegun, number);
        self.note(Note::EarlierRounds, self.game.clock.round as usize);
        self.note(Note::EarlierTurns, self.game.clock.turns as usize);
        let side = fight.sides.start + if fight.sides.len() > 1 { self.draw_fight(fight)? } else { 0 };
        self.bring_on(side);
        self.log(|_| Event::FightStart {
            fight: number as u64,
            name: fight.name.value.clone(),
            team: prepared.sides[side].name.clone(),
            units: Vec::new(),
        });
        Ok(())
    }

    fn bring_on(&mut self, side: usize) {
        let prepared = Arc::clone(&self.game.prepared);
        self.note(Note::Foe, side);
        self.game.units.clear();
        self.publish_units(0);
        let clock = &mut self.game.clock;
        (clock.teams_left, clock.fielded, clock.winner, clock.turns_in_round) = (0, 0, None, 0);
        (clock.has_vacancy, clock.order_holds) = (false, false);
        self.line_up(PARTY, prepared.party_units());
        self.line_up(side, prepared.units_of(side..side + 1));
        self.forget_lists();
        self.forget_results(reads::ROSTER);
    }

    /// Adds a side's units to the listed order. The first that live take the field, as in any battle.
    pub(super) fn line_up(&mut self, side: usize, units: &[Unit]) {
        let (team, room) = (self.game.prepared.sides[side].record, self.game.prepared.sides[side].room);
        self.set(team, Team::FIRST, self.unit_count() as u64);
        let mut living = 0;
        for &unit in units {
            if self.get(unit, Unit::STATUS) != Status::FAINTED {
                self.set(unit, Unit::STATUS, if living < room { Status::FIELD } else { Status::RESERVE });
                living += 1;
            }
            self.set(unit, Unit::PLACE, self.unit_count() as u64);
            self.game.units.push(unit);
            self.publish_units(self.unit_count() - 1);
            // Nothing that it chose for an earlier fight holds in this one.
            for choice in [Unit::INTENDED_MOVE, Unit::KNOWN_MOVE, Unit::LAST_MOVE] {
                self.set(unit, choice, Move::NONE);
            }
            self.set(unit, Unit::INTENDED_TARGET, Unit::NONE);
            self.set(unit, Unit::IS_ROUTINE, false);
        }
        self.set(team, Team::END, self.unit_count() as u64);
        self.set(team, Team::LIVING, living);
        self.set(team, Team::FIELDED, living.min(room));
        self.game.clock.teams_left += i64::from(living > 0);
        self.game.clock.fielded += living.min(room);
    }

    /// The fight is over. Gives whether the run goes on.
    #[cold]
    pub(super) fn end_fight(&mut self) -> bool {
        let ((outcome, winner), number) = (self.outcome(), self.fights_won() + 1);
        self.log(|live| Event::FightEnd {
            fight: number as u64,
            name: live.game.prepared.fights()[number - 1].name.value.clone(),
            outcome,
            winner: winner.map(|team| live.game.prepared.sides[team].name.clone()),
            rounds: live.round_of_fight().cast_unsigned(),
            turns: live.turn_of_fight().cast_unsigned(),
        });
        // Those who are there for one fight fall in a round of that fight.
        let (earlier, party) = (self.noted(Note::EarlierRounds) as u64, self.game.prepared.party_units().len());
        for &unit in self.game.units.iter().filter(|unit| unit.index() >= party) {
            let words = &mut self.runtime.memory[..];
            Unit::FELL_IN.set(words, unit, Unit::FELL_IN.get(words, unit).saturating_sub(earlier));
        }
        if winner != Some(PARTY) {
            return false;
        }
        self.note(Note::FightsWon, number);
        let goes_on = self.fights_won() < self.game.prepared.fights().len();
        if goes_on {
            self.game.clock.phase = Phase::Rest;
        }
        goes_on
    }

    /// Which fight it is, for an error.
    pub(super) fn fight_in_words(&self) -> Option<String> {
        let fight = self.game.prepared.fights().get(self.fights_begun().wrapping_sub(1));
        match (self.noted(Note::Foe), fight) {
            (PARTY, fight) => fight.map(|fight| format!("the fight `{}`", fight.name.value)),
            (foe, _) => Some(format!("the fight `{}`", self.game.prepared.sides[foe].name)),
        }
    }
}
