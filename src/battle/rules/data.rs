//! The data of a battle's rules, read out of the merged packs and checked.

use std::sync::Arc;

use super::effect_rows::EffectRow;
use super::handles::{Key, TYPES};
use super::labels::{Label, LabelStat, read_labels};
use super::lookup::{Cell, LookupTable};
use super::own_hooks::check_hook_name;
use super::plan::{MAX_UNITS, TIES};
use super::stats::{Declarations, Stat};
use crate::content::node::{Name, Node};
use crate::content::table::{Named, Row};
use crate::content::{Content, ExclusiveStats};
use crate::diagnostic::{Located, Problems, Result, Source};
use crate::script::read_params;
use crate::text::same_name;

/// The fields of a unit that are not stats, and its properties in scripts that no stat may hide.
const UNIT_WORDS: [&str; 10] =
    ["name", "from", "type", "moves", "effects", "start_hp", "plays", "max_hp", "allies", "enemies"];
const MOVE_WORDS: [&str; 2] = ["name", "type"];
const TEAM_WORDS: [&str; 7] = ["name", "active", "units", "reserves", "effects", "replacements", "plays"];
const FORMAT_2_UNIT_WORDS: [&str; 4] = ["tags", "team", "position", "usable_moves"];
const FORMAT_2_MOVE_WORDS: [&str; 2] = ["tags", "target"];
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

/// Whom a move is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Enemy,
    Ally,
    User,
    Fallen,
    Reserve,
}

const AIMS: [(&str, Aim); 5] = [
    ("Enemy", Aim::Enemy),
    ("Ally", Aim::Ally),
    ("User", Aim::User),
    ("Fallen", Aim::Fallen),
    ("Reserve", Aim::Reserve),
];

/// When reserves fill an empty place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Replace {
    RoundStart,
    AtOnce,
    RoundEnd,
}

const REPLACE_TIMES: [(&str, Replace); 3] =
    [("RoundStart", Replace::RoundStart), ("AtOnce", Replace::AtOnce), ("RoundEnd", Replace::RoundEnd)];

#[derive(Clone)]
pub(crate) struct MoveData {
    /// With none, a unit's copy takes the unit's first type.
    pub kind: Option<Key<TYPES>>,
    pub stats: Vec<f64>,
    pub labels: Vec<Label>,
    pub tags: Vec<String>,
    /// Its `target`, if it gives one.
    pub aim: Option<Aim>,
    /// Whether it comes from a format 1 pack, and no later one has given it a `target`.
    pub is_format_1: bool,
}

#[derive(Clone)]
pub(crate) struct Data {
    /// The highest of the packs' formats.
    pub format: u64,
    /// In load order.
    pub pack_formats: Vec<u64>,
    pub params: Named<f64>,
    pub stats: Named<Stat>,
    pub exclusive: ExclusiveStats,
    pub move_stats: Named<Stat>,
    pub team_stats: Named<Stat>,
    pub labels: Named<LabelStat>,
    pub move_labels: Named<LabelStat>,
    pub team_labels: Named<LabelStat>,
    pub effect_rows: Named<EffectRow>,
    pub tables: Named<LookupTable>,
    /// Those of all the tables, each with the tables that have it and its place there.
    pub columns: Named<Vec<(usize, usize)>>,
    /// Whether any script has the word. Footprints miss the lines of the log, and say too much
    /// of a hook that is interpreted.
    pub can_summon: bool,
    pub can_learn: bool,
    pub reads_last_move: bool,
    pub reads_position: bool,
    /// For each attacking type, the defending types that it does not do ×1 against.
    pub chart: Named<Vec<(Key<TYPES>, f64)>>,
    pub moves: Named<MoveData>,
    /// The scaled HP in a whole point.
    pub hp_scale: f64,
    pub chooses_at_round_start: bool,
    pub has_random_ties: bool,
    pub replace: Replace,
    pub faints_after_action: bool,
    /// How many units a team fields, unless the scenario says.
    pub active: Option<usize>,
}

fn built_in(name: &str) -> Name {
    let source: Arc<Source> = Source::new("built-in", name);
    Located { value: name.to_owned(), span: source.whole() }
}

fn named<T: Clone>(items: impl IntoIterator<Item = (&'static str, T)>) -> Named<T> {
    let mut named = Named::default();
    items.into_iter().for_each(|(name, item)| drop(named.insert(&built_in(name), item)));
    named
}

impl Data {
    pub fn read(content: &Content, problems: &mut Problems) -> Self {
        let decimals = content.settings.optional("hp_decimals", |node| node.whole("hp_decimals", 0..=MAX_HP_DECIMALS));
        let early =
            content.settings.optional("choose_at", |node| node.choice(&[("Turn", false), ("RoundStart", true)]));
        let active = content.settings.optional("active", |node| node.whole("active", 1..=MAX_UNITS as u64));
        // A pack that does not declare `hp` derives it in `setup`.
        let hp = if content.stats.get("hp").is_some() { Stat::default() } else { Stat::with_default(0.0) };
        let move_stats = named([("power", Stat::with_default(0.0)), ("priority", Stat::with_default(0.0))]);
        let mut declared = |section, table, built_in, reserved, reserved_in_format_2| {
            Declarations { section, table, built_in, reserved, reserved_in_format_2 }.read(content, problems)
        };
        let (stats, labels) = declared("stats", &content.stats, named([("hp", hp)]), &UNIT_WORDS, &FORMAT_2_UNIT_WORDS);
        let (move_stats, move_labels) =
            declared("move_stats", &content.move_stats, move_stats, &MOVE_WORDS, &FORMAT_2_MOVE_WORDS);
        let (team_stats, team_labels) = declared("team_stats", &content.team_stats, Named::default(), &TEAM_WORDS, &[]);
        let ties = content.settings.optional("ties", |node| node.choice(&TIES));
        let replace = content.settings.optional("replace", |node| node.choice(&REPLACE_TIMES));
        let faints =
            content.settings.optional("faints", |node| node.choice(&[("AtOnce", false), ("AfterAction", true)]));
        problems.keep(Problems::all(content.hooks.iter().map(check_hook_name)));
        let mentions =
            |word| content.format() >= 2 && content.scripts.iter().any(|script| script.source.text.contains(word));
        let mut data = Self {
            columns: Named::default(),
            can_summon: mentions("summon"),
            can_learn: mentions("learn"),
            reads_last_move: mentions("last_move"),
            reads_position: mentions("position"),
            format: content.format(),
            pack_formats: content.packs.iter().map(|pack| pack.format).collect(),
            params: read_params(&content.params, problems),
            stats,
            exclusive: problems.keep(ExclusiveStats::read(&content.stats)).unwrap_or_default(),
            move_stats,
            team_stats,
            labels,
            move_labels,
            team_labels,
            effect_rows: Named::default(),
            tables: Named::default(),
            has_random_ties: problems.keep(ties).flatten().unwrap_or_default(),
            replace: problems.keep(replace).flatten().unwrap_or(Replace::RoundStart),
            faints_after_action: problems.keep(faints).flatten().unwrap_or_default(),
            chart: Named::default(),
            moves: Named::default(),
            hp_scale: 10u64.pow(problems.keep(decimals).flatten().unwrap_or(DEFAULT_HP_DECIMALS) as u32) as f64,
            active: problems.keep(active).flatten().map(|active| active as usize),
            chooses_at_round_start: problems.keep(early).flatten().unwrap_or_default(),
        };
        data.read_chart(content, problems);
        data.read_moves(content, problems);
        for (name, row) in content.effects.iter() {
            let read = problems.keep(EffectRow::read(row, &data));
            data.effect_rows.insert(name, read.unwrap_or_default());
        }
        for ((name, table), (_, columns)) in content.lookups.iter().zip(content.lookup_columns.iter()) {
            data.tables.insert(name, LookupTable::new(table, columns));
        }
        for (table, (_, own)) in data.tables.iter().enumerate() {
            own.columns
                .iter()
                .enumerate()
                .for_each(|(place, (name, ()))| data.columns.entry(name).push((table, place)));
        }
        data
    }

    fn read_moves(&mut self, content: &Content, problems: &mut Problems) {
        let plain = MoveData {
            kind: None,
            stats: self.move_stats.iter().map(|(_, stat)| stat.default.unwrap_or_default()).collect(),
            labels: self.move_labels.iter().map(|(_, stat)| stat.default.clone()).collect(),
            tags: Vec::new(),
            aim: None,
            is_format_1: self.pack_formats.first().is_none_or(|&format| format < 2),
        };
        self.moves = named([("", plain.clone()), (PLAIN_ATTACK, plain.clone())]);
        for (name, row) in content.moves.iter() {
            let read = problems.keep(self.read_move(name, row, content));
            self.moves.insert(name, read.unwrap_or_else(|| plain.clone()));
        }
        self.moves.note_removals(&content.moves);
        if let Some((name, _)) = self.moves.removed().iter().find(|(name, _)| same_name(&name.value, PLAIN_ATTACK)) {
            let error = name.span.error(format!("`{PLAIN_ATTACK}` cannot be removed: a unit with no moves has it"));
            problems.error(error.help("change its fields instead"));
        }
    }

    /// The place in a table of one of all the columns.
    #[inline]
    pub fn column_in(&self, table: usize, column: usize) -> Option<usize> {
        self.columns[column].1.iter().find(|(own, _)| *own == table).map(|&(_, place)| place)
    }

    pub fn table_texts(&self) -> impl Iterator<Item = &str> {
        let cells = self.tables.iter().flat_map(|(_, table)| &table.cells);
        cells.filter_map(|cell| if let Some(Cell::Text(text)) = cell { Some(text.as_str()) } else { None })
    }

    pub(super) fn read_chart(&mut self, content: &Content, problems: &mut Problems) {
        self.chart = named([("", Vec::new())]);
        for (name, _) in content.types.iter() {
            self.chart.entry(name);
        }
        self.chart.note_removals(&content.types);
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

    pub(super) fn read_move(&self, name: &Name, row: &Row, content: &Content) -> Result<MoveData> {
        let is_from_format_1 = match same_name(&name.value, PLAIN_ATTACK) {
            true => self.moves[NO_MOVE].1.is_format_1,
            false => !content.is_from_format_2("moves", &name.value),
        };
        let mut problems = Problems::default();
        let known = self.move_stats.names().chain(self.move_labels.names()).chain(["type"]);
        let owner = problems.keep(self.check_fields(row, known, &FORMAT_2_MOVE_WORDS)).map(|()| name);
        let kind = problems.keep(row.optional("type", |node| self.kind(&node.name()?))).flatten();
        let stats = problems.keep(read_numbers(&self.move_stats, row, owner)).unwrap_or_default();
        let labels = problems.keep(read_labels(&self.move_labels, row)).unwrap_or_default();
        let tags = problems.keep(self.tags(row, &self.move_stats)).unwrap_or_default();
        let aim = problems.keep(self.newer_field(row, "target", &self.move_stats, |node| node.choice(&AIMS))).flatten();
        let is_format_1 = is_from_format_1 && aim.is_none();
        problems.check().map(|()| MoveData { kind, stats, labels, tags, aim, is_format_1 })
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
