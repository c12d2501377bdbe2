//! Who is on the field, in reserve or fainted, and the lists of them that scripts read.

use std::ops::Range;

use super::event::Event;
use super::live::{LiveBattle, reads};
use super::state::{Phase, Status};
use crate::battle::rules::handles::{Move, Record, Team, Unit, Units};
use crate::battle::rules::hooks::EffectHook;
use crate::script::{Flow, Memory, Word, list_word};

/// The words of lists that may pile up before the room is used again.
const RECLAIM_AFTER: usize = 1 << 18;

impl LiveBattle {
    #[inline]
    pub(crate) fn has_enemy(&self, unit: Unit) -> bool {
        self.game.clock.fielded > self.get(self.get(unit, Unit::TEAM), Team::FIELDED)
    }

    pub(crate) fn change_status(&mut self, unit: Unit, status: Status) {
        let team = self.get(unit, Unit::TEAM);
        let (was_fielded, was_alive) = (self.is_on_field(unit), self.is_alive(unit));
        self.set(unit, Unit::STATUS, status);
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
                self.set(unit, Unit::LATE_IN, self.game.clock.round);
            }
        }
        match fielded {
            0 => {}
            1.. => self.forget_lists(),
            _ => self.drop_from_lists(unit),
        }
        self.forget_results(reads::ROSTER);
    }

    pub(crate) fn return_to_life(&mut self, unit: Unit) -> Flow<()> {
        let has_room = self.has_room(self.get(unit, Unit::TEAM));
        self.change_status(unit, if has_room { Status::FIELD } else { Status::RESERVE });
        if has_room { self.enter_alone(unit) } else { Ok(()) }
    }

    fn has_room(&self, team: Team) -> bool {
        self.get(team, Team::FIELDED) < self.game.prepared.sides[team.index()].active
    }

    /// Fills each team's empty places, in listed order. They all come in before any `on_enter`
    /// runs, and the places that those empty are filled in turn.
    #[inline(never)]
    pub(crate) fn send_in_reserves(&mut self) -> Flow<()> {
        // Only units that revive each other as they fall can need more waves. They wait a round.
        for _ in 0..self.unit_count() {
            for index in 0..self.unit_count() {
                let unit = self.unit(index);
                if self.get(unit, Unit::STATUS) == Status::RESERVE && self.has_room(self.get(unit, Unit::TEAM)) {
                    self.change_status(unit, Status::FIELD);
                    self.log(|live| Event::Enter { unit: live.name(unit), leaves: None });
                    self.game.arriving.push(unit);
                }
            }
            self.game.clock.has_vacancy = false;
            self.enter_together()?;
            if !self.game.clock.has_vacancy || self.game.clock.teams_left <= 1 {
                break;
            }
        }
        Ok(())
    }

    /// Runs `on_enter` for the units that are arriving, in listed order.
    pub(crate) fn enter_together(&mut self) -> Flow<()> {
        self.game.arriving.reverse();
        while let Some(unit) = self.game.arriving.pop() {
            self.trigger_on_field(unit, EffectHook::Enter)?;
        }
        Ok(())
    }

    /// Runs `on_enter` for a unit that a script has brought on, unless that is about to happen.
    fn enter_alone(&mut self, unit: Unit) -> Flow<()> {
        self.nested(
            |live| {
                if live.game.arriving.contains(&unit) { Ok(()) } else { live.trigger(unit, EffectHook::Enter) }
            },
        )
    }

    /// Gives whether the swap happened. It needs one unit on the field and a living reserve.
    pub(crate) fn swap(&mut self, unit: Unit, reserve: Unit) -> Flow<bool> {
        self.after_setup("swap")?;
        if self.get(unit, Unit::TEAM) != self.get(reserve, Unit::TEAM) {
            let message = format!("{} and {} are on different teams", self.name(unit), self.name(reserve));
            return Err(self.runtime.fail_with(message, "swap with one of `unit.reserves`"));
        }
        if !self.is_on_field(unit) || self.get(reserve, Unit::STATUS) != Status::RESERVE {
            return Ok(false);
        }
        self.change_status(unit, Status::RESERVE);
        self.change_status(reserve, Status::FIELD);
        self.log(|live| Event::Enter { unit: live.name(reserve), leaves: Some(live.name(unit)) });
        self.enter_alone(reserve).map(|()| true)
    }

    #[inline]
    pub(crate) fn enemies(&mut self, unit: Unit) -> Flow<Units> {
        let team = self.get(unit, Unit::TEAM);
        if self.get(team, Team::ENEMIES) == Units::STALE {
            let own = self.team_places(unit);
            let list = self.list([0..own.start, own.end..self.unit_count()], Status::FIELD)?;
            self.set(team, Team::ENEMIES, list);
        }
        Ok(self.get(team, Team::ENEMIES))
    }

    #[inline]
    pub(crate) fn party(&mut self, unit: Unit) -> Flow<Units> {
        let team = self.get(unit, Unit::TEAM);
        if self.get(team, Team::PARTY) == Units::STALE {
            let list = self.teammates(unit, Status::FIELD)?;
            self.set(team, Team::PARTY, list);
        }
        Ok(self.get(team, Team::PARTY))
    }

    #[inline]
    pub(crate) fn allies(&mut self, unit: Unit) -> Flow<Units> {
        if self.get(unit, Unit::ALLIES) == Units::STALE {
            let own = self.team_places(unit);
            let list = self.list([own.start..unit.index(), unit.index() + 1..own.end], Status::FIELD)?;
            self.set(unit, Unit::ALLIES, list);
            self.game.clock.has_ally_lists = true;
        }
        Ok(self.get(unit, Unit::ALLIES))
    }

    pub(crate) fn teammates(&mut self, unit: Unit, status: Status) -> Flow<Units> {
        self.list([self.team_places(unit), 0..0], status)
    }

    pub(crate) fn everyone(&mut self) -> Flow<Units> {
        self.list([0..self.unit_count(), 0..0], Status::FIELD)
    }

    fn team_places(&self, unit: Unit) -> Range<usize> {
        self.game.prepared.sides[self.get(unit, Unit::TEAM).index()].units.clone()
    }

    /// Builds a list above all the others, so that one a script is still reading stays as it was.
    fn list(&mut self, places: [Range<usize>; 2], status: Status) -> Flow<Units> {
        let start = self.game.lists_top;
        if start + self.unit_count() >= super::state::EFFECT_STARTS {
            return Err(self
                .runtime
                .fail_with("the script asked for too many lists of units", "ask once, and keep the list with `let`"));
        }
        let (words, mut end) = (&mut self.runtime.memory[..], start);
        for &unit in places.into_iter().flat_map(|places| &self.game.units[places]) {
            words[end] = unit.word();
            end += usize::from(Unit::STATUS.get(words, unit) == status);
        }
        self.game.lists_top = end;
        Ok(Units(list_word(start, end - start)))
    }

    pub(crate) fn forget_lists(&mut self) {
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
        let (team, words) = (self.get(unit, Unit::TEAM), &mut self.runtime.memory[..]);
        for side in &self.game.prepared.sides {
            let field = if side.record == team { Team::PARTY } else { Team::ENEMIES };
            let Units(list) = field.get(words, side.record);
            let (start, length) = (Memory::start(list), (list >> 32) as usize);
            let led = length > 0 && words[start] == unit.word();
            field.set(words, side.record, if led { Units(list_word(start + 1, length - 1)) } else { Units::STALE });
        }
        self.forget_allies();
    }

    #[inline]
    fn forget_allies(&mut self) {
        let words = &mut self.runtime.memory[..];
        if std::mem::take(&mut self.game.clock.has_ally_lists) {
            self.game.units.iter().for_each(|&unit| Unit::ALLIES.set(words, unit, Units::STALE));
        }
    }

    /// Uses the room of old lists again. No script may be running.
    #[inline(always)]
    pub(crate) fn reclaim_lists(&mut self) {
        #[cold]
        fn reclaim(live: &mut LiveBattle) {
            live.forget_lists();
            live.game.lists_top = live.game.lists_floor;
        }
        if self.game.lists_top > self.game.lists_floor + RECLAIM_AFTER {
            reclaim(self);
        }
    }
}
