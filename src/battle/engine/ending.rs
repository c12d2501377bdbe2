//! When a battle is over, and how it ended.

use super::event::{Event, Outcome};
use super::live::LiveBattle;
use super::staging::{BattleStage, slot};
use super::state::Phase;
use crate::battle::rules::data::Replace;
use crate::battle::rules::handles::{Record, Team};
use crate::script::{Flow, Val, plain};

/// Lets the units at 0 HP leave, and ends the battle if that or anything else has decided it.
#[inline(always)]
pub(super) fn ends_here<S: BattleStage>(stage: &mut S) -> Flow<Val<S, bool>> {
    let has_news = stage.read(slot::HasNews);
    stage.only_if(has_news, |stage| plain!(stage, |live: LiveBattle| -> Flow<bool> { live.take_stock() }))
}

/// The same, and then fills empty places if the rules do so at this `moment` or sooner.
#[inline(always)]
pub(super) fn ends_or_replaces<S: BattleStage>(stage: &mut S, moment: Replace) -> Flow<Val<S, bool>> {
    ends_or_replaces_if(stage, stage.read(slot::HasNews) | stage.read(slot::HasVacancy), moment)
}

#[inline(always)]
pub(super) fn ends_or_replaces_if<S: BattleStage>(
    stage: &mut S,
    is_due: Val<S, bool>,
    moment: Replace,
) -> Flow<Val<S, bool>> {
    let at_round_end = moment == Replace::RoundEnd;
    stage.only_if(is_due, |stage| {
        stage.seldom();
        plain!(stage, |live: LiveBattle, at_round_end: bool| -> Flow<bool> { live.ends_or_replaces(at_round_end) })
    })
}

impl LiveBattle {
    #[cold]
    pub(super) fn stop_after_round(&mut self) {
        self.game.clock.phase = Phase::RoundEnd;
        if self.game.clock.round >= self.last_round() {
            self.end();
        }
    }

    fn ends_or_replaces(&mut self, at_round_end: bool) -> Flow<bool> {
        if self.ends_here()? {
            return Ok(true);
        }
        let moment = if at_round_end { Replace::RoundEnd } else { Replace::AtOnce };
        if !self.game.clock.has_vacancy || ![Replace::AtOnce, moment].contains(&self.game.rules.data.replace) {
            return Ok(false);
        }
        self.send_in_reserves()?;
        self.ends_here()
    }

    #[inline(always)]
    pub(crate) fn ends_here(&mut self) -> Flow<bool> {
        ends_here(self).map(Val::now)
    }

    #[inline(never)]
    fn take_stock(&mut self) -> Flow<bool> {
        self.resolve_faints()?;
        self.settle_faints()?;
        self.game.clock.has_news = false;
        if self.is_decided() {
            self.end();
        }
        Ok(self.is_decided())
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.game.clock.teams_left <= 1 || self.game.clock.winner.is_some()
    }

    /// `battle.win(team)`. The first call stands.
    pub(crate) fn declare_winner(&mut self, team: Team) {
        self.game.clock.winner.get_or_insert(team.index() as u32);
        self.game.clock.has_news = true;
    }

    #[inline]
    fn end(&mut self) {
        self.game.clock.end();
        if self.is_campaign() && self.end_fight() {
            return;
        }
        let count = |live: &mut Self| live.count_hp(live.game.clock.round, true);
        self.count_and_log(count, |live| {
            let (outcome, winner) = live.outcome();
            Event::End {
                outcome,
                winner: winner.map(|team| live.game.prepared.sides[team].name.clone()),
                rounds: live.game.clock.round.cast_unsigned(),
                turns: live.game.clock.turns.cast_unsigned(),
            }
        });
    }

    /// How a battle that is over ended, and the place of the team that won.
    #[inline]
    pub(crate) fn outcome(&self) -> (Outcome, Option<usize>) {
        match self.game.clock.teams_left {
            _ if let Some(team) = self.game.clock.winner => (Outcome::Win, Some(team as usize)),
            0 => (Outcome::Draw, None),
            1 => {
                (Outcome::Win, self.game.prepared.sides.iter().position(|side| self.get(side.record, Team::LIVING) > 0))
            }
            _ => (Outcome::Timeout, None),
        }
    }
}
