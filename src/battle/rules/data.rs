//! The data of a battle's rules, read out of the merged packs and checked.

use std::sync::Arc;

use super::handles::{Key, TYPES};
use super::stats::{Stat, read_stats};
use crate::content::node::{Name, Node};
use crate::content::table::{Named, Row};
use crate::content::{Content, ExclusiveStats};
use crate::diagnostic::{Located, Problems, Result, Source};
use crate::script::read_params;

/// The fields of a unit that are not stats, and its properties in scripts that no stat may hide.
const UNIT_WORDS: [&str; 10] =
    ["name", "from", "type", "moves", "effects", "start_hp", "plays", "max_hp", "allies", "enemies"];
const MOVE_WORDS: [&str; 2] = ["name", "type"];
const DEFAULT_HP_DECIMALS: u64 = 2;
/// HP must be a whole number of the millionths that statistics count in.
const MAX_HP_DECIMALS: u64 = 6;

/// The type of a move that has none. Every pairing with it is ×1.
pub(crate) const NO_TYPE: Key<TYPES> = Key(0);
/// The place of the move that a direct loss has, and of the attack of a unit without moves.
pub(crate) const NO_MOVE: usize = 0;
pub(crate) const PLAIN_ATTACK: &str = "attack";
/// The place of `hp` among the stats that data gives, and of `priority` among a move's.
pub(crate) const HP: usize = 0;
pub(crate) const PRIORITY: usize = 1;

#[derive(Clone)]
pub(crate) struct MoveData {
    /// With none, a unit's copy takes the unit's first type.
    pub kind: Option<Key<TYPES>>,
    pub stats: Vec<f64>,
}

pub(crate) struct Data {
    pub params: Named<f64>,
    pub stats: Named<Stat>,
    pub exclusive: ExclusiveStats,
    pub move_stats: Named<Stat>,
    /// For each attacking type, the defending types that it does not do ×1 against.
    pub chart: Named<Vec<(Key<TYPES>, f64)>>,
    pub moves: Named<MoveData>,
    /// The scaled HP in a whole point.
    pub hp_scale: f64,
    pub chooses_at_round_start: bool,
    /// How many units a team fields, unless the scenario says.
    pub active: Option<usize>,
}

fn built_in(name: &str) -> Name {
    let source: Arc<Source> = Source::new("built-in", name);
    Located { value: name.to_owned(), span: source.whole() }
}

fn named<T>(items: impl IntoIterator<Item = (&'static str, T)>) -> Named<T> {
    let mut named = Named::default();
    items.into_iter().for_each(|(name, item)| drop(named.insert(&built_in(name), item)));
    named
}

impl Data {
    pub fn read(content: &Content, problems: &mut Problems) -> Self {
        let decimals = content.settings.optional("hp_decimals", |node| node.whole("hp_decimals", 0..=MAX_HP_DECIMALS));
        let early =
            content.settings.optional("choose_at", |node| node.choice(&[("Turn", false), ("RoundStart", true)]));
        let active =
            content.settings.optional("active", |node| node.whole("active", 1..=crate::battle::MAX_UNITS as u64));
        // A pack that does not declare `hp` derives it in `setup`.
        let hp = if content.stats.get("hp").is_some() { Stat::default() } else { Stat::with_default(0.0) };
        let move_stats = named([("power", Stat::with_default(0.0)), ("priority", Stat::with_default(0.0))]);
        let mut data = Self {
            params: read_params(&content.params, problems),
            stats: read_stats(&content.stats, named([("hp", hp)]), &UNIT_WORDS, problems),
            exclusive: problems.keep(ExclusiveStats::read(&content.stats)).unwrap_or_default(),
            move_stats: read_stats(&content.move_stats, move_stats, &MOVE_WORDS, problems),
            chart: named([("", Vec::new())]),
            moves: Named::default(),
            hp_scale: 10u64.pow(problems.keep(decimals).flatten().unwrap_or(DEFAULT_HP_DECIMALS) as u32) as f64,
            active: problems.keep(active).flatten().map(|active| active as usize),
            chooses_at_round_start: problems.keep(early).flatten().unwrap_or_default(),
        };
        data.read_chart(content, problems);
        let defaults = data.move_stats.iter().map(|(_, stat)| stat.default.unwrap_or_default()).collect();
        let plain = MoveData { kind: None, stats: defaults };
        data.moves = named([("", plain.clone()), (PLAIN_ATTACK, plain.clone())]);
        for (name, row) in content.moves.iter() {
            let read = problems.keep(data.read_move(name, row));
            data.moves.insert(name, read.unwrap_or_else(|| plain.clone()));
        }
        data
    }

    fn read_chart(&mut self, content: &Content, problems: &mut Problems) {
        for (name, _) in content.types.iter() {
            self.chart.entry(name);
        }
        for (attacker, row) in content.types.iter() {
            for (defender, field) in row.iter() {
                let entry = self.kind(defender).and_then(|defender| {
                    let multiplier = field.node.number()?;
                    let negative =
                        || multiplier.span.error("a multiplier cannot be negative").help("0 makes the defender immune");
                    if multiplier.value < 0.0 { Err(negative()) } else { Ok((defender, multiplier.value)) }
                });
                self.chart.entry(attacker).extend(problems.keep(entry));
            }
        }
    }

    pub fn kind(&self, name: &Name) -> Result<Key<TYPES>> {
        self.chart.find("type", name).map(Key)
    }

    fn read_move(&self, name: &Name, row: &Row) -> Result<MoveData> {
        let mut problems = Problems::default();
        let owner = problems.keep(row.allow_only("field", self.move_stats.names().chain(["type"]))).map(|()| name);
        let kind = problems.keep(row.optional("type", |node| self.kind(&node.name()?))).flatten();
        let stats = problems.keep(read_numbers(&self.move_stats, row, owner)).unwrap_or_default();
        problems.check().map(|()| MoveData { kind, stats })
    }

    /// The product of the chart's entries for each of the defender's types.
    pub fn effectiveness(&self, attacker: Key<TYPES>, defender: &[Key<TYPES>]) -> f64 {
        let entry = |kind: &Key<TYPES>| self.chart[attacker.0].1.iter().find(|(defender, _)| defender == kind);
        defender.iter().filter_map(entry).map(|(_, multiplier)| multiplier).product()
    }
}

/// The value of each stat in a row. With an `owner`, it is an error to leave out one with no default.
pub(crate) fn read_numbers(stats: &Named<Stat>, row: &Row, owner: Option<&Name>) -> Result<Vec<f64>> {
    let value = |(name, stat): &(Name, Stat)| match (row.optional(&name.value, Node::number)?, stat.default, owner) {
        (Some(given), ..) => stat.check(&name.value, &given),
        (None, None, Some(owner)) => {
            let error = owner.span.error(format!("`{}` has no `{}`", owner.value, name.value));
            Err(error.help(format!("give it one, as in `{}: 10`", name.value)))
        }
        (None, default, _) => Ok(default.unwrap_or_default()),
    };
    Problems::all(stats.iter().map(value))
}
