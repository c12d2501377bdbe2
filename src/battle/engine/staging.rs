//! A battle's state as staged code sees it. See [`crate::script::Stage`].

use super::live::{BattleContext, LiveBattle};
use super::shape::{Member, Shape};
use super::state::{Field, LISTED_ORDER, Phase, Status};
use crate::battle::rules::handles::{Effect, Record, Unit};
use crate::script::{Flow, Shaped, Space, Stage, Val, Word, slots};

/// The fields of the battle's context that staged code uses.
pub(super) mod slot {
    use super::{BattleContext, Effect, Phase, Unit, slots};

    slots! { BattleContext;
        CurrentPhase: Phase = game.clock.phase;
        Round: i64 = game.clock.round;
        Turns: i64 = game.clock.turns;
        Size: usize = game.clock.size;
        Order: usize = game.clock.order;
        Cursor: usize = game.clock.cursor;
        OrderEnd: usize = game.clock.order_end;
        OrderHolds: bool = game.clock.order_holds;
        Fielded: i64 = game.clock.fielded;
        HasNews: bool = game.clock.has_news;
        HasVacancy: bool = game.clock.has_vacancy;
        TimedEffects: i64 = game.clock.timed_effects;
        ActingUnit: Unit = game.actor.unit;
        ActingEffect: Effect = game.actor.effect;
        AimedAt: Unit = game.aimed_at;
        TickingUnit: Unit = game.ticking_unit;
        TickingSize: usize = game.ticking_size;
        HasLateTicks: bool = game.has_late_ticks;
        HasRunOut: bool = game.has_run_out;
        Summoning: Unit = game.summoning;
        FaintsWait: i64 = game.faints_wait;
        NextHit: i64 = game.next_hit;
        RecentWords: usize = game.recent_words;
        HasManyLists: bool = game.has_many_lists;
    }
}

impl Shaped for BattleContext {
    type Shape = Shape;

    #[inline(always)]
    fn shape(&self) -> &Shape {
        &self.shape
    }
}

pub(crate) trait BattleStage: Stage<Game = BattleContext> {
    #[inline(always)]
    fn get<R: Record, T: Word>(&self, record: Val<Self, R>, field: Field<R, T>) -> Val<Self, T> {
        self.load(Space::Memory, record.cast(), field.offset)
    }

    #[inline(always)]
    fn set<R: Record, T: Word>(&mut self, record: Val<Self, R>, field: Field<R, T>, value: impl Into<Val<Self, T>>) {
        self.store(Space::Memory, record.cast(), field.offset, value.into());
    }

    #[inline(always)]
    fn is_on_field(&self, unit: Val<Self, Unit>) -> Val<Self, bool> {
        self.get(unit, Unit::STATUS).is(Status::FIELD)
    }

    /// Whether a holder's effects have any of a set of hooks.
    #[inline(always)]
    fn has_any_hook(&self, holder: Val<Self, Unit>, hooks: u64) -> Val<Self, bool> {
        let hooks = if Self::SPECIALISES { self.shape().among_those_of(holder.known(), hooks) } else { hooks };
        self.get(holder, Unit::HOOKS).cast::<u64>().has_any(hooks)
    }

    /// The battle, if it keeps a log. Such a battle is never specialised.
    #[inline(always)]
    fn logged(&mut self) -> Option<&mut LiveBattle> {
        self.live().filter(|live| live.game.keeps_log)
    }

    /// The units that are worth a copy each of some code: all that the battle can have if those are no more than
    /// `most`, and else none.
    #[inline(always)]
    fn members(&self, most: usize) -> Vec<Unit> {
        let members = &self.shape().members;
        if Self::SPECIALISES && members.len() <= most { members.iter().map(Member::unit).collect() } else { Vec::new() }
    }

    /// Runs `body` for a unit. If there are any to be `among`, each gets its own copy, and no other is run for.
    #[inline(always)]
    fn for_one_of(
        &mut self,
        among: &[Unit],
        unit: Val<Self, Unit>,
        body: impl Copy + Fn(&mut Self, Val<Self, Unit>) -> Flow<()>,
    ) -> Flow<()> {
        if Self::SPECIALISES && !among.is_empty() { tell_apart(self, among, unit, body) } else { body(self, unit) }
    }

    /// Visits each unit in listed order, but none that is summoned meanwhile.
    #[inline(always)]
    fn each_unit(&mut self, visit: impl Fn(&mut Self, Val<Self, Unit>) -> Flow<()>) -> Flow<()> {
        if let members @ [_, ..] = &self.members(usize::MAX)[..] {
            return members.iter().try_for_each(|&unit| visit(self, unit.into()));
        }
        let (size, first) = (self.read(slot::Size).cast::<u64>(), self.load(Space::Memory, 0.into(), LISTED_ORDER));
        let is_unit = |_: &mut Self, unit: Val<Self, Unit>| Ok(unit.is_not(Unit::NONE));
        self.repeat(
            first,
            is_unit,
            #[inline(always)]
            |stage, unit| {
                let is_old = (unit.cast::<u64>() & u64::from(u32::MAX)).is_below(size) | !stage.shape().can_summon;
                stage.when(
                    is_old,
                    #[inline(always)]
                    |stage| visit(stage, unit),
                )?;
                // A summon may have moved it.
                let place = stage.get(unit, Unit::PLACE);
                Ok(stage.load(Space::Memory, place, LISTED_ORDER + 1))
            },
        )
        .map(drop)
    }
}

impl<S: Stage<Game = BattleContext>> BattleStage for S {}

fn tell_apart<S: Stage>(
    stage: &mut S,
    among: &[Unit],
    unit: Val<S, Unit>,
    body: impl Copy + Fn(&mut S, Val<S, Unit>) -> Flow<()>,
) -> Flow<()> {
    let [first, others @ ..] = among else { return Ok(()) };
    let for_first = |stage: &mut S| body(stage, (*first).into()).map(Val::from);
    stage.either(unit.is(*first), for_first, |stage| tell_apart(stage, others, unit, body).map(Val::from)).map(drop)
}

/// A handle's place among others of its kind.
#[inline(always)]
pub(super) fn index<S: Stage, R: Record>(record: Val<S, R>) -> Val<S, u64> {
    record.cast::<u64>() >> 32
}
