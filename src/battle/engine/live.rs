//! A battle in progress: its state, its dice, and where its events go.

use std::ops::Range;
use std::sync::Arc;

use super::computer::Computers;
use super::detail::Detail;
use super::dice::branches::Branches;
use super::event::Event;
use super::ledger::Ledger;
use super::players::Players;
use super::prepared::PreparedBattle;
use super::shape::Shape;
use super::state::{
    Blow, Clock, EFFECT_STARTS, Field, LISTED_ORDER, Layout, MAX_STATE_WORDS, OPEN_PARAMS, Status, reads,
};
use crate::battle::rules::bound::BoundRules;
use crate::battle::rules::handles::{Effect, Hit, Move, Record, Team, Unit, Units};
use crate::battle::rules::hooks::Formula;
use crate::diagnostic::Span;
use crate::script::limits::MAX_DEPTH;
use crate::script::{Flow, Footprint, Game, Machine, Site, Trace, Word};
use crate::text::same_name;

/// The script that is running, so that what it does can be credited.
#[derive(Clone, Copy)]
pub(crate) struct Actor {
    /// The unit that the hook was called for.
    pub unit: Unit,
    /// The effect whose hook it is. With none, it is the script of the move in use.
    pub effect: Effect,
}

impl Actor {
    pub const NOBODY: Self = Self { unit: Unit::NONE, effect: Effect::NONE };
}

/// For a formula whose result can be reused: what would make it stale.
#[derive(Clone, Copy)]
pub(crate) struct Reusable {
    pub order: Option<Footprint>,
    pub moves: Option<Footprint>,
    pub targets: Option<Footprint>,
}

/// All that a battle has besides its words and its dice. Between steps, only the clock and the
/// sinks matter.
pub(crate) struct BattleContext {
    pub(crate) clock: Clock,
    /// Takes over when the fixed dice run out.
    pub(crate) branches: Option<Box<Branches>>,
    /// The scaled HP in a whole point.
    pub(crate) hp_scale: f64,
    /// In listed order. Any change must be followed by [`LiveBattle::publish_units`].
    pub(crate) units: Vec<Unit>,
    pub(crate) shape: Shape,
    pub(crate) layout: Layout,
    pub(crate) rules: Arc<Rules>,
    pub(crate) prepared: Arc<PreparedBattle>,
    pub(crate) keeps_log: bool,
    pub(crate) log: Vec<Event>,
    pub(crate) ledger: Option<Ledger>,
    /// How many of the machine's counts hold strikes that it has yet to take in.
    pub(super) recent_words: usize,
    /// While they are wanted: the details of the working, each after how many events.
    pub(crate) details: Option<Vec<(usize, Site, Detail)>>,
    pub(crate) players: Option<Players>,
    pub(crate) computers: Option<Box<Computers>>,
    pub(crate) reusable: Reusable,
    pub(crate) actor: Actor,
    /// The target of the plain strike that a unit has just chosen.
    pub(crate) aimed_at: Unit,
    /// The move whose script is running.
    pub(crate) move_in_use: Move,
    /// The units of the innermost call that failed, for its error.
    pub(crate) involved: Vec<Unit>,
    /// The place of a failure that is the scenario's doing, and not a script's.
    pub(crate) scenario_fault: Option<Span>,
    /// Effects that are due to run a hook, those of the innermost event last.
    pub(crate) due: Vec<Effect>,
    /// Whether those are effects whose durations are over.
    pub(crate) has_run_out: bool,
    /// At a round's end, the unit whose effects are ticking.
    pub(crate) ticking_unit: Unit,
    /// The size of the state as they began to. A unit past that is new, and does not tick.
    pub(crate) ticking_size: usize,
    /// The effects that have landed too late to tick in their place, each with its unit.
    pub(crate) late_ticks: Vec<(Unit, Effect)>,
    pub(crate) has_late_ticks: bool,
    /// The units that come onto the field together and have yet to run `on_enter`, the next last.
    pub(crate) arriving: Vec<Unit>,
    /// The blows that felled the units whose `on_faint` is still to run.
    pub(crate) falling: Vec<Blow>,
    /// The same for the units at 0 HP that keep their places until the action is over.
    pub(crate) doomed: Vec<Blow>,
    /// The summon whose `setup` is running.
    pub(crate) summoning: Unit,
    /// While this holds, a summon waits to enter with the rest.
    pub(crate) adds_starting_effects: bool,
    /// Whether a script has called `tally`.
    pub(crate) has_tallied: bool,
    /// Above 0 while faints have to wait: during a strike's reactions, and during `on_faint`.
    pub(crate) faints_wait: i64,
    /// The start of the next free record for a hit.
    pub(crate) next_hit: i64,
    /// Lists of units are built from `lists_floor` up to `lists_top`.
    pub(crate) lists_floor: usize,
    pub(crate) lists_top: usize,
    /// Once they pass this, their room is due to be used again.
    pub(crate) lists_ceiling: usize,
    pub(crate) has_many_lists: bool,
    pub(crate) everyone: Units,
    /// Whether a team's list has ever been made.
    pub(crate) uses_team_lists: bool,
    /// Places before which there is no unit on the field, and none but those of the first one's team.
    pub(crate) front: [usize; 2],
    /// Whether `choose_target` is known to give the first enemy.
    pub(crate) aims_at_front: bool,
    /// Answers to `has_tag`, each after its question.
    pub(crate) recent_tags: Box<[(u64, bool); 256]>,
    /// Room to sort the round's order in: a move's priority, the initiative, and the unit.
    pub(crate) ranking: Vec<(f64, f64, Unit)>,
}

impl Game for BattleContext {
    fn say(&mut self, text: String) {
        self.log.push(Event::Say { text });
    }

    fn is_tracing(&self) -> bool {
        self.details.is_some()
    }

    fn trace(&mut self, site: Site, step: Trace) {
        self.note(site, Detail::Script(step));
    }
}

impl BattleContext {
    pub(crate) fn note(&mut self, site: Site, detail: Detail) {
        if let Some(details) = &mut self.details {
            details.push((self.log.len(), site, detail));
        }
    }
}

pub(crate) type Rules = BoundRules<BattleContext>;

/// A battle in progress, joined to its scripts.
pub(crate) type LiveBattle = Machine<BattleContext>;

/// Where scratch space starts. Only under rules of format 2 can the state grow.
fn first_hit(prepared: &PreparedBattle) -> usize {
    if prepared.rules.data.format >= 2 { MAX_STATE_WORDS } else { prepared.words.len() }
}

impl LiveBattle {
    pub(crate) fn create(prepared: &Arc<PreparedBattle>, keeps_log: bool) -> Self {
        let rules = &prepared.rules;
        let reusable = |formula: Formula| {
            let footprint = rules.program.footprint(formula.entry());
            let must_run = keeps_log && rules.program.narrates(formula.entry());
            (!must_run && !footprint.overlaps(reads::PROGRESS.with(Footprint::ACTS))).then_some(footprint)
        };
        let order = reusable(Formula::Initiative).filter(|_| !rules.data.chooses_at_round_start);
        let choice = |formula: Formula, default_reads: Footprint| match () {
            () if prepared.in_play.restricts_moves => None,
            // With nothing to restrict them, the defaults of format 2 are those of format 1.
            () if rules.data.format >= 2 && rules.is_compiled() && !rules.is_defined(formula) => Some(default_reads),
            () => reusable(formula),
        };
        let reusable = Reusable {
            order,
            moves: choice(Formula::ChooseMove, reads::STATS),
            targets: choice(Formula::ChooseTarget, reads::ROSTER),
        };
        // Each level of nesting can have a strike and a faint under way.
        let lists = first_hit(prepared) + Hit::WORDS * 2 * (MAX_DEPTH as usize + 2);
        let context = BattleContext {
            clock: prepared.clock,
            branches: None,
            hp_scale: rules.data.hp_scale,
            units: prepared.units.clone(),
            shape: Shape::new(prepared, reusable, keeps_log),
            layout: prepared.layout,
            rules: Arc::clone(rules),
            prepared: Arc::clone(prepared),
            keeps_log,
            log: Vec::new(),
            ledger: None,
            recent_words: 0,
            details: None,
            players: None,
            computers: Computers::if_needed(prepared),
            reusable,
            aimed_at: Unit::NONE,
            has_run_out: false,
            has_late_ticks: false,
            has_many_lists: false,
            actor: Actor::NOBODY,
            move_in_use: Move::NONE,
            involved: Vec::new(),
            scenario_fault: None,
            due: Vec::new(),
            ticking_unit: Unit::NONE,
            late_ticks: Vec::new(),
            arriving: Vec::new(),
            falling: Vec::new(),
            doomed: Vec::new(),
            summoning: Unit::NONE,
            adds_starting_effects: false,
            has_tallied: false,
            ticking_size: 0,
            faints_wait: 0,
            next_hit: first_hit(prepared) as i64,
            lists_floor: lists,
            lists_top: lists,
            lists_ceiling: lists + super::roster::RECLAIM_AFTER,
            everyone: Units::STALE,
            recent_tags: Box::new([(0, false); _]),
            uses_team_lists: false,
            front: [0; 2],
            aims_at_front: rules.is_compiled()
                && !rules.is_defined(Formula::ChooseTarget)
                && !prepared.in_play.restricts_moves,
            ranking: Vec::new(),
        };
        let (mut live, starts) =
            (Self::new(&rules.program, &prepared.vocabulary, context, keeps_log), &prepared.in_play.effect_starts);
        live.runtime.memory[EFFECT_STARTS..][..starts.len()].copy_from_slice(starts);
        for (word, &place) in live.runtime.memory[OPEN_PARAMS..].iter_mut().zip(&rules.open_params) {
            *word = rules.data.params[place].1.word();
        }
        live.publish_units(0);
        live
    }

    /// Lets staged code see the listed order, from a place on.
    pub(super) fn publish_units(&mut self, from: usize) {
        self.game.everyone = Units::STALE;
        let units = self.game.units[from..].iter().chain([&Unit::NONE]);
        self.runtime.memory[LISTED_ORDER + from..].iter_mut().zip(units).for_each(|(word, unit)| *word = unit.word());
    }

    /// Drops what a step that failed, or that stopped to ask, left half done.
    #[cold]
    pub(crate) fn drop_half_step(&mut self) {
        let context = &mut self.game;
        context.involved.clear();
        context.due.clear();
        context.arriving.clear();
        context.falling.clear();
        context.doomed.clear();
        context.late_ticks.clear();
        (context.summoning, context.adds_starting_effects) = (Unit::NONE, false);
        (context.move_in_use, context.has_run_out, context.has_late_ticks) = (Move::NONE, false, false);
        (context.actor, context.ticking_unit, context.faints_wait) = (Actor::NOBODY, Unit::NONE, 0);
        context.next_hit = first_hit(&context.prepared) as i64;
    }

    #[cold]
    pub(crate) fn abandon_step(&mut self) {
        self.drop_half_step();
        self.game.clock.end();
    }

    /// Adds so many words of 0 to the state, and gives where they start.
    pub(crate) fn allocate(&mut self, words: usize) -> Flow<usize> {
        let start = self.game.clock.size;
        if start + words > MAX_STATE_WORDS {
            let message = format!("the battle's state would pass the limit of {} MB", MAX_STATE_WORDS >> 17);
            return Err(self.runtime.fail_with(message, "look for a script that summons, or teaches moves, for ever"));
        }
        self.game.clock.size += words;
        self.runtime.memory[start..][..words].fill(0);
        Ok(start)
    }

    #[inline(always)]
    pub(crate) fn get<R: Record, T: Word>(&self, record: R, field: Field<R, T>) -> T {
        field.get(&self.runtime.memory, record)
    }

    #[inline(always)]
    pub(crate) fn set<R: Record, T: Word>(&mut self, record: R, field: Field<R, T>, value: T) {
        field.set(&mut self.runtime.memory, record, value);
    }

    /// Adds to a count, and returns its new value.
    #[inline(always)]
    pub(crate) fn add<R: Record>(&mut self, record: R, field: Field<R, i64>, change: i64) -> i64 {
        let count = field.get(&self.runtime.memory, record) + change;
        self.set(record, field, count);
        count
    }

    #[inline(always)]
    pub(crate) fn is_on_field(&self, unit: Unit) -> bool {
        self.get(unit, Unit::STATUS) == Status::FIELD
    }

    #[inline(always)]
    pub(crate) fn is_alive(&self, unit: Unit) -> bool {
        matches!(self.get(unit, Unit::STATUS), Status::FIELD | Status::RESERVE)
    }

    #[inline(always)]
    pub(crate) fn unit_count(&self) -> usize {
        self.game.units.len()
    }

    /// The unit at a place in the listed order.
    #[inline(always)]
    pub(crate) fn unit(&self, index: usize) -> Unit {
        self.game.units[index]
    }

    #[inline(always)]
    pub(crate) fn place(&self, unit: Unit) -> usize {
        self.get(unit, Unit::PLACE) as usize
    }

    #[inline]
    pub(crate) fn is_group(&self, holder: Unit) -> bool {
        self.get(holder, Unit::STATUS) == Status::GROUP
    }

    /// The places of the units that a holder's effects run for.
    pub(crate) fn members(&self, holder: Unit) -> Range<usize> {
        match holder {
            Unit::NONE => 0..self.unit_count(),
            _ if self.is_group(holder) => self.team_places(self.get(holder, Unit::TEAM)),
            _ => self.place(holder)..self.place(holder) + 1,
        }
    }

    /// Adds an event to the log. If none is kept, the event is not even built.
    #[inline(always)]
    pub(crate) fn log(&mut self, event: impl FnOnce(&Self) -> Event) {
        #[cold]
        #[inline(never)]
        fn push(live: &mut LiveBattle, event: impl FnOnce(&LiveBattle) -> Event) {
            let event = event(live);
            live.game.log.push(event);
        }
        if self.game.keeps_log {
            push(self, event);
        }
    }

    /// The same for an event that a breakdown must `count` too, at no further cost if there is neither.
    #[inline(always)]
    pub(super) fn count_and_log(&mut self, count: impl FnOnce(&mut Self), event: impl FnOnce(&Self) -> Event) {
        #[cold]
        #[inline(never)]
        fn note(live: &mut LiveBattle, count: impl FnOnce(&mut LiveBattle), event: impl FnOnce(&LiveBattle) -> Event) {
            count(live);
            live.log(event);
        }
        if self.game.shape.is_observed {
            note(self, count, event);
        }
    }

    pub(crate) fn name(&self, unit: Unit) -> String {
        self.game.prepared.vocabulary.name(self.get(unit, Unit::NAME).cast_unsigned()).to_owned()
    }

    pub(crate) fn team_name(&self, team: Team) -> String {
        self.game.prepared.sides[team.index()].name.clone()
    }

    /// The name of the team, if that is what a holder is.
    pub(crate) fn team_name_if_any(&self, holder: Unit) -> Option<String> {
        (holder != Unit::NONE && self.is_group(holder)).then(|| self.team_name(self.get(holder, Unit::TEAM)))
    }

    pub(crate) fn unit_named(&self, name: &str) -> Option<Unit> {
        let prepared = &self.game.prepared;
        let has_name =
            |unit: &Unit| same_name(prepared.vocabulary.name(self.get(*unit, Unit::NAME).cast_unsigned()), name);
        let listed = prepared.specs.place(name).map(|place| prepared.units[place]);
        listed.or_else(|| self.summons().find(has_name)).filter(|&unit| self.is_on_stage(unit))
    }

    pub(crate) fn name_if_any(&self, unit: Unit) -> Option<String> {
        (!self.is_group(unit)).then(|| self.name(unit))
    }

    pub(crate) fn effect_name(&self, effect: Effect) -> String {
        self.game.rules.effects[effect.index()].0.value.clone()
    }

    pub(crate) fn move_name(&self, used: Move) -> String {
        self.game.rules.data.moves[used.index()].0.value.clone()
    }

    /// The name of the effect or the move whose script is running.
    pub(crate) fn cause(&self) -> Option<String> {
        let (effect, used) = (self.game.actor.effect, self.game.move_in_use);
        (effect != Effect::NONE)
            .then(|| self.effect_name(effect))
            .or_else(|| (used != Move::NONE).then(|| self.move_name(used)))
    }

    #[inline(always)]
    pub(crate) fn responsible(&self, target: Unit) -> Unit {
        super::strike::responsible(self, target.into()).now()
    }
}
