//! Who is on the field, in reserve or fainted, and the lists that scripts read.

use std::ops::Range;

use super::live::LiveBattle;
use super::state::{LIST_HEAD, Phase, Status, reads};
use crate::battle::rules::handles::{List, Move, Record, Team, Unit, Units};
use crate::script::{Flow, Word};

/// The words of lists that may pile up before the room is used again.
pub(super) const RECLAIM_AFTER: usize = 1 << 18;

impl LiveBattle {
    #[inline]
    pub(crate) fn has_enemy(&self, unit: Unit) -> bool {
        self.game.clock.fielded > self.get(self.get(unit, Unit::TEAM), Team::FIELDED)
    }

    pub(crate) fn change_status(&mut self, unit: Unit, status: Status) {
        let team = self.get(unit, Unit::TEAM);
        let (was_fielded, was_alive) = (self.is_on_field(unit), self.is_alive(unit));
        self.set(unit, Unit::STATUS, status);
        self.game.clock.has_news = true;
        let fielded = i64::from(self.is_on_field(unit)) - i64::from(was_fielded);
        let living = i64::from(self.is_alive(unit)) - i64::from(was_alive);
        self.game.clock.fielded += fielded;
        let (team_fielded, team_living) =
            (self.add(team, Team::FIELDED, fielded), self.add(team, Team::LIVING, living));
        self.game.clock.teams_left += i64::from(team_living > 0) - i64::from(team_living - living > 0);
        if team_living > team_fielded {
            self.game.clock.has_vacancy = true;
        }
        if fielded > 0 {
            self.game.clock.order_holds = false;
            self.set(unit, Unit::INTENDED_MOVE, Move::NONE);
            if self.game.clock.phase == Phase::Turn {
                self.take_out_of_order(unit);
            }
        }
        match fielded {
            0 => {}
            1.. => self.forget_lists(),
            _ => self.drop_from_lists(unit),
        }
        self.forget_results(reads::ROSTER);
    }

    #[inline]
    pub(crate) fn enemies(&mut self, unit: Unit) -> Flow<Units> {
        let team = self.get(unit, Unit::TEAM);
        if self.get(team, Team::ENEMIES) == Units::STALE {
            let own = self.team_places(team);
            let list = self.list([0..own.start, own.end..self.unit_count()], Status::FIELD)?;
            self.set(team, Team::ENEMIES, list);
            self.game.uses_team_lists = true;
        }
        Ok(self.get(team, Team::ENEMIES))
    }

    /// A list that starts as [`Self::enemies`] does.
    #[inline]
    pub(crate) fn head_of_enemies(&mut self, unit: Unit) -> Flow<Units> {
        let Some(first) = self.first_enemy(unit) else { return self.enemies(unit) };
        self.runtime.memory[LIST_HEAD] = first.word();
        Ok(List::new(LIST_HEAD, 1))
    }

    /// For a unit on the field, the first of [`Self::enemies`]. A list for each of many teams would cost their square.
    #[inline]
    pub(super) fn first_enemy(&mut self, unit: Unit) -> Option<Unit> {
        if !self.is_on_field(unit) {
            return None;
        }
        let team = self.get(unit, Unit::TEAM);
        let first = self.advance_front(0, 0)?;
        if self.get(first, Unit::TEAM) == team {
            self.advance_front(1, self.team_places(team).end)
        } else {
            Some(first)
        }
    }

    #[inline(always)]
    fn advance_front(&mut self, mark: usize, least: usize) -> Option<Unit> {
        let mut places = self.game.front[mark].max(least)..self.unit_count();
        self.game.front[mark] = places.find(|&place| self.is_on_field(self.unit(place)))?;
        Some(self.unit(self.game.front[mark]))
    }

    #[inline]
    pub(crate) fn party(&mut self, team: Team) -> Flow<Units> {
        if self.get(team, Team::PARTY) == Units::STALE {
            let list = self.teammates(team, Status::FIELD)?;
            self.set(team, Team::PARTY, list);
            self.game.uses_team_lists = true;
        }
        Ok(self.get(team, Team::PARTY))
    }

    #[inline]
    pub(crate) fn allies(&mut self, unit: Unit) -> Flow<Units> {
        if self.get(unit, Unit::ALLIES) == Units::STALE {
            if !self.is_on_stage(unit) {
                return self.party(self.get(unit, Unit::TEAM));
            }
            let (own, place) = (self.team_places(self.get(unit, Unit::TEAM)), self.place(unit));
            let list = self.list([own.start..place, place + 1..own.end], Status::FIELD)?;
            self.set(unit, Unit::ALLIES, list);
            self.game.clock.has_ally_lists = true;
        }
        Ok(self.get(unit, Unit::ALLIES))
    }

    #[inline]
    pub(crate) fn teammates(&mut self, team: Team, status: Status) -> Flow<Units> {
        self.list([self.team_places(team), 0..0], status)
    }

    #[inline]
    pub(crate) fn everyone(&mut self) -> Flow<Units> {
        if self.game.everyone == Units::STALE {
            self.game.everyone = self.list([0..self.unit_count(), 0..0], Status::FIELD)?;
        }
        Ok(self.game.everyone)
    }

    #[inline]
    pub(crate) fn team_places(&self, team: Team) -> Range<usize> {
        self.get(team, Team::FIRST) as usize..self.get(team, Team::END) as usize
    }

    pub(crate) fn is_reserve_of(&self, unit: Unit, team: usize) -> bool {
        self.get(unit, Unit::STATUS) == Status::RESERVE && self.get(unit, Unit::TEAM).index() == team
    }

    /// Its place among its team's units on the field, or where it fell. -1 in reserve.
    pub(crate) fn position(&self, unit: Unit) -> i64 {
        let before = || &self.game.units[self.team_places(self.get(unit, Unit::TEAM)).start..self.place(unit)];
        match self.get(unit, Unit::STATUS) {
            Status::FIELD => before().iter().filter(|&&other| self.is_on_field(other)).count() as i64,
            Status::RESERVE => -1,
            _ => self.get(unit, Unit::POSITION_AT_FAINT),
        }
    }

    /// An empty list with room for so many, above all the others, so that one a script is still
    /// reading stays as it was.
    #[inline]
    pub(crate) fn reserve_list<R: Record>(&mut self, room: usize) -> Flow<List<R>> {
        let start = self.game.lists_top;
        if start + room > self.game.lists_ceiling {
            self.note_many_lists(start + room)?;
        }
        self.game.lists_top += room;
        Ok(List::new(start, 0))
    }

    #[cold]
    fn note_many_lists(&mut self, end: usize) -> Flow<()> {
        self.game.has_many_lists = true;
        if end < LIST_HEAD {
            return Ok(());
        }
        let help = "ask once, and keep the list with `let`";
        Err(self.runtime.fail_with("the script asked for too many lists of units", help))
    }

    #[inline]
    pub(crate) fn push_to<R: Record>(&mut self, list: &mut List<R>, item: R) {
        self.runtime.memory[list.start() + list.len()] = item.word();
        *list = List::new(list.start(), list.len() + 1);
    }

    pub(crate) fn list_of(&mut self, only: Unit) -> Flow<Units> {
        let mut list = self.reserve_list(1)?;
        self.push_to(&mut list, only);
        Ok(list)
    }

    fn list(&mut self, places: [Range<usize>; 2], status: Status) -> Flow<Units> {
        let start = self.reserve_list::<Unit>(self.unit_count())?.start();
        let (words, mut end) = (&mut self.runtime.memory[..], start);
        for places in places {
            for &unit in &self.game.units[places] {
                words[end] = unit.word();
                end += usize::from(Unit::STATUS.get(words, unit) == status);
            }
        }
        self.game.lists_top = end;
        Ok(List::new(start, end - start))
    }

    pub(crate) fn forget_lists(&mut self) {
        (self.game.front, self.game.everyone) = ([0; 2], Units::STALE);
        let words = &mut self.runtime.memory[..];
        for side in &self.game.prepared.sides {
            Team::ENEMIES.set(words, side.record, Units::STALE);
            Team::PARTY.set(words, side.record, Units::STALE);
        }
        self.forget_allies();
    }

    /// Keeps the lists that a unit leaving the field was not in, and the rest of those that it led.
    /// Building each again would make a battle's cost grow with the square of its units.
    fn drop_from_lists(&mut self, unit: Unit) {
        self.forget_allies();
        self.game.everyone = Units::STALE;
        if !self.game.uses_team_lists {
            return;
        }
        let (team, words) = (self.get(unit, Unit::TEAM), &mut self.runtime.memory[..]);
        for side in &self.game.prepared.sides {
            let field = if side.record == team { Team::PARTY } else { Team::ENEMIES };
            let list = field.get(words, side.record);
            let (start, length) = (list.start(), list.len());
            let led = length > 0 && words[start] == unit.word();
            field.set(words, side.record, if led { List::new(start + 1, length - 1) } else { Units::STALE });
        }
    }

    #[inline]
    fn forget_allies(&mut self) {
        let words = &mut self.runtime.memory[..];
        if std::mem::take(&mut self.game.clock.has_ally_lists) {
            self.game.units.iter().for_each(|&unit| Unit::ALLIES.set(words, unit, Units::STALE));
        }
    }

    /// Uses the room of old lists again. No script may be running.
    #[cold]
    pub(super) fn reclaim_lists(&mut self) {
        self.forget_lists();
        (self.game.lists_top, self.game.has_many_lists) = (self.game.lists_floor, false);
    }
}
