//! How units come onto the field and leave it alive: replacements, swaps and revivals.

use std::sync::Arc;

use super::event::Event;
use super::live::{Actor, LiveBattle};
use super::players::{Action, Chooser};
use super::state::Status;
use super::triggers;
use crate::battle::rules::handles::{Record, Team, Unit, Units};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::script::{Flow, Word};

impl LiveBattle {
    pub(super) fn return_to_life(&mut self, unit: Unit) -> Flow<()> {
        let has_room = self.has_room(self.get(unit, Unit::TEAM));
        self.change_status(unit, if has_room { Status::FIELD } else { Status::RESERVE });
        if has_room { self.enter_alone(unit) } else { Ok(()) }
    }

    pub(super) fn has_room(&self, team: Team) -> bool {
        self.get(team, Team::FIELDED) < self.game.prepared.sides[team.index()].room
    }

    fn has_reserve(&self, team: Team) -> bool {
        self.get(team, Team::LIVING) > self.get(team, Team::FIELDED)
    }

    /// Fills each team's empty places. They all come in before any `on_enter` runs, and the places
    /// that those empty are filled in turn.
    #[inline(never)]
    pub(super) fn send_in_reserves(&mut self) -> Flow<()> {
        // Only units that revive each other as they fall can need more waves. They wait a round.
        for _ in 0..self.unit_count() {
            for team in 0..self.game.prepared.sides.len() {
                let team = self.game.prepared.sides[team].record;
                while self.has_room(team) && self.has_reserve(team) {
                    self.begin_action();
                    let unit = self.choose_replacement(team)?;
                    self.change_status(unit, Status::FIELD);
                    self.log(|live| Event::Enter { unit: live.name(unit), leaves: None });
                    self.game.arriving.push(unit);
                }
            }
            self.game.clock.has_vacancy = false;
            self.enter_together()?;
            self.settle_faints()?;
            if !self.game.clock.has_vacancy || self.is_decided() {
                break;
            }
        }
        Ok(())
    }

    /// The team must have a reserve.
    fn choose_replacement(&mut self, team: Team) -> Flow<Unit> {
        let chooser = Chooser::Team(team.index());
        if self.game.computers.is_some() {
            self.approach(chooser);
        }
        if self.get(team, Team::REPLACEMENTS_LEFT) > 0 {
            return self.fixed_replacement(team);
        }
        match self.take_decision(chooser)? {
            Some(Action::SendIn(place)) => Ok(self.unit(place)),
            _ => self.replacement_by_formula(team),
        }
    }

    pub(super) fn replacement_by_formula(&mut self, team: Team) -> Flow<Unit> {
        if !self.game.rules.is_defined(Formula::ChooseReplacement) {
            let mut own = self.game.units[self.team_places(team)].iter().copied();
            return Ok(own.find(|&unit| self.is_reserve_of(unit, team.index())).expect("the team has a reserve"));
        }
        let entry = Formula::ChooseReplacement.entry();
        let unit: Unit = self.call_for(entry, [Unit::NONE; 2], [team.word(), 0, 0])?;
        if self.is_reserve_of(unit, team.index()) {
            return Ok(unit);
        }
        let (name, team) = (self.name(unit), self.team_name(team));
        let message = format!("`choose_replacement` returned {name}, who is not among the reserves of {team}");
        self.runtime.fail_with(message, "choose from `team.reserves`");
        Err(self.failed_in(entry, [unit, Unit::NONE]))
    }

    #[cold]
    fn fixed_replacement(&mut self, team: Team) -> Flow<Unit> {
        let prepared = Arc::clone(&self.game.prepared);
        let fixed = &prepared.sides[team.index()].replacements;
        let name = &fixed[fixed.len() - 1 - self.add(team, Team::REPLACEMENTS_LEFT, -1) as usize];
        self.unit_named(&name.value).filter(|&unit| self.is_reserve_of(unit, team.index())).ok_or_else(|| {
            self.game.scenario_fault = Some(name.span.clone());
            let help = "the fight has gone another way: change the replacements or the dice";
            self.runtime.fail_with(format!("{} is not in reserve", name.value), help)
        })
    }

    /// Runs `on_enter` for the units that are arriving, in the order in which they came.
    pub(super) fn enter_together(&mut self) -> Flow<()> {
        if self.game.rules.is_defined(Formula::EnterWave) && !self.game.arriving.is_empty() {
            self.begin_action();
            let mut wave = self.reserve_list(self.game.arriving.len())?;
            (0..self.game.arriving.len()).for_each(|place| self.push_to(&mut wave, self.game.arriving[place]));
            self.call_for_wave(Formula::EnterWave, wave)?;
            self.game.arriving.clear();
        }
        self.game.arriving.reverse();
        while let Some(unit) = self.game.arriving.pop() {
            triggers::trigger_on_field(self, unit.into(), EffectHook::Enter)?;
        }
        Ok(())
    }

    pub(super) fn call_for_wave(&mut self, formula: Formula, wave: Units) -> Flow<()> {
        self.acting(Actor::NOBODY, |live| live.call_for(formula.entry(), [Unit::NONE; 2], [wave.word(), 0, 0]))
    }

    /// What `enter_wave` does for each unit by default.
    pub(crate) fn run_on_enter(&mut self, unit: Unit) -> Flow<()> {
        self.game.arriving.retain(|&other| other != unit);
        self.nested(|live| {
            if live.is_on_field(unit) { triggers::trigger(live, unit.into(), EffectHook::Enter) } else { Ok(()) }
        })
    }

    /// Runs `on_enter` for a unit that a script has brought on, unless that is about to happen.
    pub(super) fn enter_alone(&mut self, unit: Unit) -> Flow<()> {
        self.nested(|live| match () {
            () if live.game.arriving.contains(&unit) => Ok(()),
            () if live.game.rules.is_defined(Formula::EnterWave) => {
                live.list_of(unit).and_then(|wave| live.call_for_wave(Formula::EnterWave, wave))
            }
            () => triggers::trigger(live, unit.into(), EffectHook::Enter),
        })
    }

    fn can_leave(&self, unit: Unit) -> bool {
        self.is_on_field(unit) && self.get(unit, Unit::SCALED_HP) > 0
    }

    /// Gives whether the swap happened. It needs one unit on the field and a living reserve.
    pub(crate) fn swap(&mut self, unit: Unit, reserve: Unit) -> Flow<bool> {
        self.after_setup("swap")?;
        let team = self.get(unit, Unit::TEAM);
        if team != self.get(reserve, Unit::TEAM) {
            let message = format!("{} and {} are on different teams", self.name(unit), self.name(reserve));
            return Err(self.runtime.fail_with(message, "swap with one of `unit.reserves`"));
        }
        let can_swap = |live: &Self| live.can_leave(unit) && live.is_reserve_of(reserve, team.index());
        if can_swap(self) && self.has_hook(unit, EffectHook::Exit) {
            self.nested(|live| triggers::trigger(live, unit.into(), EffectHook::Exit))?;
        }
        if !can_swap(self) {
            return Ok(false);
        }
        self.change_status(unit, Status::RESERVE);
        self.change_status(reserve, Status::FIELD);
        self.log(|live| Event::Enter { unit: live.name(reserve), leaves: Some(live.name(unit)) });
        self.enter_alone(reserve).map(|()| true)
    }

    /// The same, for the reserve that its team chooses.
    pub(crate) fn swap_out(&mut self, unit: Unit) -> Flow<bool> {
        self.after_setup("swap_out")?;
        let team = self.get(unit, Unit::TEAM);
        if !self.can_leave(unit) || !self.has_reserve(team) {
            return Ok(false);
        }
        let reserve = self.nested(|live| live.choose_replacement(team))?;
        self.swap(unit, reserve)
    }
}
