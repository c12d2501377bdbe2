//! What else scripts can change: a team's stats, stats that are no numbers, types and moves.

use std::sync::Arc;

use super::event::{Event, StatValue};
use super::live::LiveBattle;
use super::state::{Field, reads};
use crate::battle::rules::data::NO_TYPE;
use crate::battle::rules::handles::{Key, List, MOVES, Move, Record, TYPES, Team, Unit};
use crate::battle::rules::labels::{LabelKind, LabelStat};
use crate::content::table::Named;
use crate::script::{Flow, NameArg, Word};

/// What has stats.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Unit(Unit),
    Move(Move),
    Team(Team),
}

impl LiveBattle {
    /// The owner's stats that are no numbers, and where the first is.
    pub(crate) fn labels_of(&self, owner: Owner) -> (&Named<LabelStat>, usize) {
        let data = &self.game.rules.data;
        match owner {
            Owner::Unit(unit) => (&data.labels, unit.start() + self.game.layout.labels),
            Owner::Move(used) => (&data.move_labels, used.start() + Move::WORDS + data.move_stats.len()),
            Owner::Team(team) => (&data.team_labels, team.start() + Team::WORDS + data.team_stats.len()),
        }
    }

    pub(crate) fn label_value(&self, kind: LabelKind, word: u64) -> StatValue {
        match kind {
            LabelKind::Flag => StatValue::Flag(word != 0),
            LabelKind::Text => StatValue::Text(self.game.prepared.vocabulary.name(word).to_owned()),
            LabelKind::Unit => StatValue::Unit(self.name_if_any(Unit::from_word(word))),
        }
    }

    /// A move's stats change with no event, and so do a unit's until it is set up.
    fn log_change(&mut self, owner: Owner, change: impl FnOnce(&Self) -> (String, StatValue, StatValue)) {
        let is_logged = match owner {
            Owner::Unit(unit) => !self.is_being_set_up(unit),
            Owner::Team(_) => self.game.clock.round > 0 || !self.is_setting_up(),
            Owner::Move(_) => false,
        };
        if is_logged {
            self.log(|live| {
                let unit = if let Owner::Unit(unit) = owner { Some(live.name(unit)) } else { None };
                let team = if let Owner::Team(team) = owner { Some(live.team_name(team)) } else { None };
                let (stat, before, value) = change(live);
                Event::Change { unit, team, stat, before, value }
            });
        }
    }

    pub(crate) fn assign_team_stat(&mut self, team: Team, stat: usize, value: f64) -> Flow<()> {
        let (value, before) = (self.finite("a team's stat", value)?, self.get(team, Team::stat(stat)));
        self.set(team, Team::stat(stat), value);
        self.forget_results(reads::STATS);
        if value != before && !self.game.rules.data.team_stats[stat].1.is_silent {
            let name = |live: &Self| live.game.rules.data.team_stats[stat].0.value.clone();
            self.log_change(Owner::Team(team), |live| {
                (name(live), StatValue::Number(before), StatValue::Number(value))
            });
        }
        Ok(())
    }

    pub(crate) fn assign_label(&mut self, owner: Owner, label: usize, word: u64) {
        let (labels, first) = self.labels_of(owner);
        let (kind, is_logged) = (labels[label].1.kind, !labels[label].1.is_silent);
        let before = std::mem::replace(&mut self.runtime.memory[first + label], word);
        if before == word {
            return;
        }
        self.forget_results(reads::STATS);
        if is_logged {
            let name = |live: &Self| live.labels_of(owner).0[label].0.value.clone();
            self.log_change(owner, |live| (name(live), live.label_value(kind, before), live.label_value(kind, word)));
        }
    }

    /// The state holds text as a number, which must mean the same in every trial and on every thread.
    pub(crate) fn assign_text(&mut self, owner: Owner, label: usize, text: NameArg) -> Flow<()> {
        let word = self.runtime.known_name(text).ok_or_else(|| {
            let message = format!("a stat cannot hold `{}`, which is written nowhere", self.runtime.name_text(text));
            self.runtime.fail_with(message, "give it a name, or text that a script or a table has in full")
        })?;
        self.assign_label(owner, label, word);
        Ok(())
    }

    fn has_type(&self, unit: Unit, kind: Key<TYPES>) -> bool {
        self.get(unit, Field::at(self.game.layout.has_type + kind.0))
    }

    /// Its first, and then any others in the order of the chart.
    pub(crate) fn type_names(&self, unit: Unit) -> Vec<String> {
        let (chart, first) = (&self.game.rules.data.chart, self.get(unit, Unit::FIRST_TYPE));
        let others = (0..chart.len()).map(Key).filter(|&kind| kind != first && self.has_type(unit, kind));
        [first]
            .into_iter()
            .chain(others)
            .filter(|&kind| kind != NO_TYPE)
            .map(|kind| chart[kind.0].0.value.clone())
            .collect()
    }

    /// Gives the unit this type, `beside` those that it has or in their place.
    pub(crate) fn change_type(&mut self, unit: Unit, kind: Key<TYPES>, beside: bool) {
        let (prepared, layout) = (Arc::clone(&self.game.prepared), self.game.layout);
        let before = self.game.keeps_log.then(|| self.type_names(unit));
        if !beside || self.get(unit, Unit::FIRST_TYPE) == NO_TYPE {
            prepared.write_types(&mut self.runtime.memory, unit, &[kind][..usize::from(kind != NO_TYPE)]);
        } else if kind != NO_TYPE && !self.has_type(unit, kind) {
            self.set(unit, Field::at(layout.has_type + kind.0), true);
            for attack in (0..prepared.rules.data.chart.len()).map(Key) {
                let field = Field::<Unit, f64>::at(layout.effectiveness + attack.0);
                self.set(unit, field, self.get(unit, field) * prepared.rules.data.effectiveness(attack, &[kind]));
            }
        }
        self.forget_results(reads::STATS);
        self.log_names(unit, "type", before, Self::type_names);
    }

    fn log_names(
        &mut self,
        unit: Unit,
        stat: &str,
        before: Option<Vec<String>>,
        names: fn(&Self, Unit) -> Vec<String>,
    ) {
        if let Some(before) = before.filter(|before| *before != names(self, unit)) {
            self.log_change(Owner::Unit(unit), |live| {
                (stat.into(), StatValue::Names(before), StatValue::Names(names(live, unit)))
            });
        }
    }

    fn move_names(&self, unit: Unit) -> Vec<String> {
        self.own_moves(unit).map(|used| self.move_name(used)).collect()
    }

    /// No move, if the unit has none of that name.
    pub(crate) fn own_move(&self, unit: Unit, key: Key<MOVES>) -> Move {
        self.own_moves(unit).find(|own| own.index() == key.0).unwrap_or(Move::NONE)
    }

    /// Gives the unit's copy of the move, which is new unless it had one.
    pub(crate) fn learn(&mut self, unit: Unit, key: Key<MOVES>) -> Flow<Move> {
        let (prepared, known) = (Arc::clone(&self.game.prepared), self.own_move(unit, key));
        if known != Move::NONE {
            return Ok(known);
        }
        if !prepared.in_play.moves.contains(&key.0) {
            return Err(self.runtime.fail_with("the battle has no room for this move", "write its name out in full"));
        }
        let (used, kind) = (Move::at(self.allocate(prepared.move_words())?, key.0), self.get(unit, Unit::FIRST_TYPE));
        prepared.write_move(&mut self.runtime.memory, used, Some(kind));
        self.replace_moves(unit, Move::NONE, used).map(|()| used)
    }

    /// Gives whether the unit had the move.
    pub(crate) fn forget(&mut self, unit: Unit, key: Key<MOVES>) -> Flow<bool> {
        let known = self.own_move(unit, key);
        if known != Move::NONE && self.own_moves(unit).all(|own| own == known) {
            let message = format!("{} cannot forget its only move", self.name(unit));
            return Err(self
                .runtime
                .fail_with(message, "have it learn another first, or forbid this one in `can_use`"));
        }
        if known != Move::NONE {
            self.replace_moves(unit, known, Move::NONE)?;
        }
        Ok(known != Move::NONE)
    }

    /// The list is a new one, so that any which a script holds stays as it was.
    fn replace_moves(&mut self, unit: Unit, dropped: Move, added: Move) -> Flow<()> {
        let (old, before) = (self.get(unit, Unit::MOVES), self.game.keeps_log.then(|| self.move_names(unit)));
        let mut list = List::new(self.allocate(old.len() + 1)?, 0);
        for slot in 0..=old.len() {
            let used = if slot < old.len() { old.get(&self.runtime.memory, slot) } else { added };
            if used != dropped && used != Move::NONE {
                self.push_to(&mut list, used);
            }
        }
        self.set(unit, Unit::MOVES, list);
        self.forget_results(reads::STATS);
        if self.game.shape.is_observed && !self.is_being_set_up(unit) {
            self.count_moves(unit);
        }
        self.log_names(unit, "moves", before, Self::move_names);
        Ok(())
    }
}
