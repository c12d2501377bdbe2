//! The data that scripts of format 2 read: more kinds of stat, tags and tables.

use super::declarations::{Api, field};
use crate::battle::engine::changes::Owner;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::reads::{HEALTH, PROGRESS, SETS_TEXT, STATS};
use crate::battle::engine::state::{Field, Layout};
use crate::battle::engine::stats::assign_stat;
use crate::battle::rules::data::{Data, HP};
use crate::battle::rules::handles::{self, COLUMNS, Effect, Key, Move, Record, TABLES, TYPES, Team, Unit};
use crate::battle::rules::labels::LabelKind;
use crate::battle::rules::lookup::Cell;
use crate::script::Form::{Function, Setter};
use crate::script::{Datum, Flow, Footprint, Maybe, NameArg, Type, Word, bind};
use crate::text::{same_name, suggest};

/// Declares the stats that are no numbers for one kind of record, from the offset `$first` on.
macro_rules! labels {
    ($api:ident, $record:ident, $labels:expr, $first:expr) => {
        for (label, (name, stat)) in $labels.iter().enumerate() {
            let (returns, assign) = match stat.kind {
                LabelKind::Flag => (
                    Type::Bool,
                    bind!(|live: LiveBattle, owner: $record, value: bool, label: i64| -> () {
                        live.assign_label(Owner::$record(owner), label as usize, value.word())
                    }),
                ),
                LabelKind::Text => (
                    Type::Name,
                    bind!(|live: LiveBattle, owner: $record, value: NameArg, label: i64| -> Flow<()> {
                        live.assign_text(Owner::$record(owner), label as usize, value)
                    }),
                ),
                LabelKind::Unit => (
                    Maybe::<Unit>::TYPE,
                    bind!(|live: LiveBattle, owner: $record, value: Maybe<Unit>, label: i64| -> () {
                        live.assign_label(Owner::$record(owner), label as usize, value.word())
                    }),
                ),
            };
            $api.field($record::KIND, &name.value, returns, $first + label).touches(STATS);
            let setter = $api.code(Setter, &name.value, assign).bind_last(label as u64);
            if stat.kind == LabelKind::Text {
                setter.touches(setter.footprint.with(SETS_TEXT));
                $api.interns_literals();
            }
        }
    };
}

pub(super) fn declared_by_packs(api: &mut Api, data: &Data, layout: &Layout) {
    labels!(api, Unit, data.labels, layout.labels);
    labels!(api, Move, data.move_labels, Move::WORDS + data.move_stats.len());
    labels!(api, Team, data.team_labels, Team::WORDS + data.team_stats.len());
    for (stat, name) in data.team_stats.names().enumerate() {
        field(api, name, Team::stat(stat)).touches(STATS);
        let assign = bind!(|live: LiveBattle, team: Team, value: f64, stat: i64| -> Flow<()> {
            live.assign_team_stat(team, stat as usize, value)
        });
        api.code(Setter, name, assign).bind_last(stat as u64);
    }
}

pub(super) fn declare(api: &mut Api, data: &Data) {
    stats_by_name(api);
    tags(api);
    for text in data.table_texts() {
        api.intern(text);
    }
    let by_number = bind!(|live: LiveBattle, table: Key<TABLES>, row: f64, column: Key<COLUMNS>| -> Flow<Datum> {
        let found = live.game.rules.data.tables[table.0].1.row_of_number(row);
        live.cell(table, found, column, |_| row.to_string())
    });
    api.code(Function, "lookup", by_number)
        .touches(Footprint::NONE)
        .doc("The cell of `tables/TABLE.csv` in that column, and in the row whose first cell is that number or name.");
    let by_name = bind!(|live: LiveBattle, table: Key<TABLES>, row: NameArg, column: Key<COLUMNS>| -> Flow<Datum> {
        let found = live.game.rules.data.tables[table.0].1.row_of_name(live.runtime.name_text(row));
        live.cell(table, found, column, |live| live.runtime.name_text(row).to_owned())
    });
    api.code(Function, "lookup", by_name).touches(Footprint::NONE);
    api.code(
        Function,
        "tally",
        bind!(|live: LiveBattle, name: NameArg, amount: f64| -> Flow<()> { live.tally(name, amount) }),
    )
    .doc("Adds to a figure of that name, whose mean for a battle `sim` reports.");
}

fn stats_by_name(api: &mut Api) {
    let stat = bind!(|live: LiveBattle, unit: Unit, name: Key<{ handles::STATS }>| -> f64 {
        if name.0 == HP { live.hp(unit) } else { live.get(unit, Field::at(live.game.layout.stats + name.0)) }
    });
    api.code(Function, "stat", stat).touches(STATS.with(PROGRESS).with(HEALTH)).doc("The number stat of that name.");
    let base = bind!(|live: LiveBattle, unit: Unit, name: Key<{ handles::STATS }>| -> f64 {
        live.get(unit, live.base(name.0))
    });
    api.code(Function, "base_stat", base)
        .touches(PROGRESS)
        .doc("The same before effects adjust it. That of `hp` is the maximum.");
    let assign = bind!(|live: LiveBattle, unit: Unit, name: Key<{ handles::STATS }>, value: f64| -> Flow<()> {
        if name.0 == HP { live.assign_hp(unit, value) } else { assign_stat(live, unit.into(), name.0, value.into()) }
    });
    api.code(Function, "set_stat", assign).doc("Assigns to the number stat of that name.");
    api.code(
        Setter,
        "type",
        bind!(|live: LiveBattle, unit: Unit, r#type: Key<TYPES>| -> () { live.change_type(unit, r#type, false) }),
    );
    api.code(
        Function,
        "add_type",
        bind!(|live: LiveBattle, unit: Unit, r#type: Key<TYPES>| -> () { live.change_type(unit, r#type, true) }),
    )
    .doc("Gives it one more type. Assigning to `unit.type` replaces them all.");
}

fn tags(api: &mut Api) {
    let tests = [
        bind!(|live: LiveBattle, unit: Unit, name: NameArg| -> bool {
            live.has_tag(1, unit, name, |live| &live.game.prepared.spec(unit).tags)
        }),
        bind!(|live: LiveBattle, r#move: Move, name: NameArg| -> bool {
            live.has_tag(2, r#move, name, |live| &live.move_data(r#move).tags)
        }),
        bind!(|live: LiveBattle, effect: Effect, name: NameArg| -> bool {
            live.has_tag(3, effect, name, |live| &live.effect_rules(effect).tags)
        }),
    ];
    for test in tests {
        api.code(Function, "has_tag", test).touches(Footprint::NONE).doc("Whether that is one of its `tags`.");
    }
}

impl LiveBattle {
    /// `kind`, from 1 to 3, tells the records of units, moves and effects apart.
    #[inline(always)]
    fn has_tag(&mut self, kind: u64, record: impl Record, name: NameArg, tags: impl Fn(&Self) -> &[String]) -> bool {
        let answer = |live: &Self| tags(live).iter().any(|tag| same_name(tag, live.runtime.name_text(name)));
        let Some(number) = self.runtime.known_name(name) else { return answer(self) };
        let question = number << 32 | (record.index() as u64) << 2 | kind;
        let place = usize::from((question.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8);
        if self.game.recent_tags[place].0 != question {
            self.game.recent_tags[place] = (question, answer(self));
        }
        self.game.recent_tags[place].1
    }

    /// `asked` spells the row that the script gave.
    #[inline]
    fn cell(
        &mut self,
        table: Key<TABLES>,
        row: Option<usize>,
        column: Key<COLUMNS>,
        asked: impl Fn(&Self) -> String,
    ) -> Flow<Datum> {
        let data = &self.game.rules.data;
        let ((name, own), own_column) = (&data.tables[table.0], data.column_in(table.0, column.0));
        let (name, column) = (&name.value, &data.columns[column.0].0.value);
        let (message, help) = match (row, own_column) {
            (Some(row), Some(own_column)) => match &own.cells[row * own.columns.len() + own_column] {
                Some(Cell::Number(number)) => return Ok(Datum::number(*number)),
                Some(Cell::Flag(flag)) => return Ok(Datum::flag(*flag)),
                Some(Cell::Text(text)) => return Ok(Datum::name(self.game.prepared.name_word(text))),
                None => (
                    format!("the table `{name}` has no `{column}` in row `{}`", asked(self)),
                    "fill the cell in".into(),
                ),
            },
            (_, None) => (format!("the table `{name}` has no column `{column}`"), suggest(column, own.columns.names())),
            (None, _) => {
                (format!("the table `{name}` has no row `{}`", asked(self)), suggest(&asked(self), own.row_names()))
            }
        };
        Err(self.runtime.fail_with(message, help))
    }
}
