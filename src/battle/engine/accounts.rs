//! What each unit has done through each move and effect, as one thread counts it for a breakdown.

use super::prepared::PreparedBattle;
use crate::battle::rules::data::NO_MOVE;
use crate::battle::rules::handles::{Effect, Move, Record, Unit};

/// What HP is lost or gained through, with its place in the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Move(usize),
    Effect(usize),
    /// A formula such as `round_end`, with no move or effect under way.
    Formula,
}

/// A cause's place among those in play.
#[derive(Clone, Copy)]
pub(super) struct Column(u32);

impl Column {
    pub const FORMULA: Self = Self(0);
}

/// One unit's counts for one cause. Amounts are in scaled HP.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    /// For a move, the turns spent on it. Otherwise, the times that it struck, hurt or healed.
    pub uses: u64,
    pub damage: u128,
    pub friendly_damage: u128,
    pub healing: u128,
    pub overhealing: u128,
    /// For an effect, the turns that the unit began under it.
    pub turns_under: u64,
    /// The last of those, so that two copies of the effect count once.
    last_turn_under: u64,
}

/// A unit's, or that of a team's summons of one kind.
#[derive(Clone, Default)]
struct Account {
    turns: u64,
    /// For each column, the place of its entry, or 0. Empty until the first entry is opened.
    places: Box<[u32]>,
}

pub(crate) struct Accounts {
    /// By column.
    causes: Vec<Cause>,
    /// By place in the rules.
    move_columns: Vec<Column>,
    effect_columns: Vec<Column>,
    /// One for each row of the statistics, and a last for what no unit is credited with.
    accounts: Vec<Account>,
    /// Only those that have come up. The first is a blank, so that no entry has the place 0.
    entries: Vec<Entry>,
}

impl Accounts {
    pub fn new(prepared: &PreparedBattle) -> Self {
        let mut causes = vec![Cause::Formula];
        let mut add = |cause| {
            causes.push(cause);
            Column(causes.len() as u32 - 1)
        };
        let mut move_columns = vec![Column::FORMULA; prepared.rules.data.moves.len()];
        for &used in prepared.in_play.moves.iter().filter(|&&used| used != NO_MOVE) {
            move_columns[used] = add(Cause::Move(used));
        }
        let mut effect_columns = vec![Column::FORMULA; prepared.rules.effects.len()];
        for effect in &prepared.in_play.effects {
            effect_columns[effect.0] = add(Cause::Effect(effect.0));
        }
        let accounts = vec![Account::default(); prepared.rows() + 1];
        Self { causes, move_columns, effect_columns, accounts, entries: vec![Entry::default()] }
    }

    #[inline(always)]
    pub(super) fn move_column(&self, used: Move) -> Column {
        self.move_columns[used.index()]
    }

    #[inline(always)]
    pub(super) fn effect_column(&self, effect: Effect) -> Column {
        self.effect_columns[effect.index()]
    }

    /// Opens it if need be. [`Unit::NONE`] has entries too.
    #[inline(always)]
    pub(super) fn entry(&mut self, unit: Unit, column: Column) -> &mut Entry {
        let row = if unit == Unit::NONE { self.accounts.len() - 1 } else { unit.index() };
        let place = match self.accounts[row].places.get(column.0 as usize) {
            Some(&place) if place != 0 => place,
            _ => self.open(row, column),
        };
        &mut self.entries[place as usize]
    }

    #[cold]
    fn open(&mut self, row: usize, column: Column) -> u32 {
        let (places, place) = (&mut self.accounts[row].places, self.entries.len() as u32);
        if places.is_empty() {
            *places = vec![0; self.causes.len()].into();
        }
        places[column.0 as usize] = place;
        self.entries.push(Entry::default());
        place
    }

    #[inline(always)]
    pub(super) fn begin_turn(&mut self, unit: Unit) {
        self.accounts[unit.index()].turns += 1;
    }

    /// The turn that the unit has just begun is one under the effect.
    #[inline(always)]
    pub(super) fn note_effect(&mut self, unit: Unit, effect: Effect) {
        let turn = self.accounts[unit.index()].turns;
        let entry = self.entry(unit, self.effect_column(effect));
        entry.turns_under += u64::from(std::mem::replace(&mut entry.last_turn_under, turn) != turn);
    }

    /// Each account with anything in it: its row, its turns and its entries.
    pub fn opened(&self) -> impl Iterator<Item = (usize, u64, impl Iterator<Item = (Cause, &Entry)>)> {
        self.accounts.iter().enumerate().filter(|(_, account)| account.turns > 0 || !account.places.is_empty()).map(
            |(row, account)| {
                let opened = self.causes.iter().zip(&account.places).filter(|(_, place)| **place != 0);
                (row, account.turns, opened.map(|(&cause, &place)| (cause, &self.entries[place as usize])))
            },
        )
    }
}
