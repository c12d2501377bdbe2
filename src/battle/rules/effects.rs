//! What an effect's file says: its hooks, its constants and its own numbers.

use super::data::{Data, HP};
use super::handles::Effect;
use super::hooks::{COUNTS_TURNS, EFFECT_HOOKS, EffectHook};
use crate::content::node::unknown;
use crate::diagnostic::{Located, Problems, Result};
use crate::script::{EntryId, Game, Kind, Program};
use crate::text::nearest;

const MAX_STACKS: f64 = 1e9;
/// The constants of an effect that the host reads, each with its line in the reference.
pub(crate) const EFFECT_CONSTANTS: [(&str, &str); 4] = [
    ("PRIORITY", "effects with a higher one run first. 0 by default."),
    ("MAX_STACKS", "how many stacks adding it again can build up. 1 by default."),
    ("ADD_STATS", "a map such as `#{ luck: 2 }`. Each stack adds that to the stat."),
    ("MULTIPLY_STATS", "the same, but each stack multiplies the stat, after all that is added."),
];

/// Those that only a pack of format 2 has.
pub(crate) const LATER_CONSTANTS: [(&str, &str); 4] = [
    ("DURATION_IN", "`\"turns\"` counts its duration down after each of its bearer's turns. `\"rounds\"` by default."),
    ("PER_SOURCE", "`true` gives each unit that adds it a copy of its own, with its own stacks, duration and numbers."),
    ("PERSISTS", "`true` keeps it on a campaign's party, or on the battle, from one fight to the next."),
    ("TAGS", "a list of names, for `has_tag`."),
];

/// What an effect's file and its row say.
#[derive(Clone, Default)]
pub(crate) struct EffectRules {
    pub hooks: [Option<EntryId>; EFFECT_HOOKS.len()],
    /// The set of the hooks that it has.
    pub hook_set: u64,
    pub priority: f64,
    pub max_stacks: i64,
    pub is_per_source: bool,
    pub persists: bool,
    pub tags: Vec<String>,
    /// What each number of its own starts at.
    pub numbers: Vec<f64>,
    /// By the place of a stat: what each stack adds to it, and what each multiplies it by.
    /// The place of `hp` stands for `max_hp`.
    pub adds: Vec<(usize, f64)>,
    pub multiplies: Vec<(usize, f64)>,
}

impl EffectRules {
    #[inline]
    pub fn hook(&self, hook: EffectHook) -> Option<EntryId> {
        self.hooks[hook as usize]
    }

    #[inline]
    pub fn adjusts_stats(&self) -> bool {
        !self.adds.is_empty() || !self.multiplies.is_empty()
    }

    /// Goes through the stats that it adjusts.
    pub fn adjusted_stat(&self, place: usize) -> Option<usize> {
        self.adds.iter().chain(&self.multiplies).nth(place).map(|(stat, _)| *stat)
    }
}

/// An effect's file, before its constants have been worked out.
#[derive(Clone, Default)]
pub(crate) struct EffectFile {
    /// `None` for one that is only a row of a table.
    pub file: Option<usize>,
    /// The names of its own numbers.
    pub numbers: Vec<String>,
}

/// The kind of the `this` of one effect, which has that effect's own numbers.
pub(crate) fn effect_kind(index: usize) -> Kind {
    Kind { variant: index as u32 + 1, ..Effect::KIND }
}

pub(crate) fn read_constants<G: Game>(
    effect: &mut EffectRules,
    program: &Program<G>,
    file: usize,
    data: &Data,
    problems: &mut Problems,
) -> Result<()> {
    let is_format_2 = program.library().files[file].format >= 2;
    let later = LATER_CONSTANTS.iter().filter(|_| is_format_2);
    let known: Vec<&str> = EFFECT_CONSTANTS.iter().chain(later).map(|(name, _)| *name).collect();
    for declared in program.declared(file) {
        let by_stat = || -> Result<Vec<(usize, f64)>> {
            let stat = |(name, amount): (String, f64)| match data.stats.place(&name).filter(|&place| place != HP) {
                Some(place) => Ok((place, amount)),
                None if is_format_2 && name == "max_hp" => Ok((HP, amount)),
                None if name.ends_with("hp") && data.stats.place(name.trim_start_matches("max_")) == Some(HP) => {
                    Err(declared.span.error(format!("`{name}` cannot be adjusted here")).help(if is_format_2 {
                        "write `max_hp`"
                    } else {
                        "change `unit.max_hp` in `on_added` and `on_removed`, or write `format: 2` in pack.ron"
                    }))
                }
                None => Err(unknown(
                    "stat",
                    &Located { value: name, span: declared.span.clone() },
                    data.stats.names().skip(HP + 1),
                )),
            };
            declared.numbers()?.into_iter().map(stat).collect()
        };
        match declared.name {
            _ if !declared.is_const => effect.numbers.push(declared.number()?),
            "PRIORITY" => effect.priority = declared.number()? + 0.0,
            "MAX_STACKS" => {
                let stacks = declared.number()?;
                if stacks.fract() != 0.0 || !(1.0..=MAX_STACKS).contains(&stacks) {
                    return Err(declared
                        .span
                        .error("`MAX_STACKS` must be a whole number, at least 1")
                        .help("leave it out for 1"));
                }
                effect.max_stacks = stacks as i64;
            }
            "ADD_STATS" => effect.adds.extend(by_stat()?),
            "DURATION_IN" if is_format_2 => match declared.text()?.as_str() {
                "turns" => effect.hook_set |= COUNTS_TURNS,
                "rounds" => {}
                _ => return Err(declared.span.error("`DURATION_IN` must be \"turns\" or \"rounds\"")),
            },
            "PER_SOURCE" if is_format_2 => effect.is_per_source = declared.flag()?,
            "PERSISTS" if is_format_2 => effect.persists = declared.flag()?,
            "TAGS" if is_format_2 => effect.tags.extend(declared.texts()?),
            "MULTIPLY_STATS" => effect.multiplies = by_stat()?,
            _ => {}
        }
        let mentions = declared.span.source.text.matches(declared.name).count();
        let near = nearest(declared.name, known.iter().copied())
            .filter(|near| mentions == 1 && (*near != declared.name || !declared.is_const));
        if let Some(near) = near {
            problems.error(
                declared
                    .span
                    .error(format!("nothing reads `{}`", declared.name))
                    .help(format!("did you mean `const {near}`?")),
            );
        } else if mentions == 1 && declared.is_const && !known.contains(&declared.name) {
            let help = match LATER_CONSTANTS.iter().any(|(name, _)| *name == declared.name) {
                true => "the host reads it in a pack that has `format: 2` in pack.ron".to_owned(),
                false => format!("the host reads only {}", known.join(", ")),
            };
            problems.warn(declared.span.error(format!("nothing reads `{}`", declared.name)).help(help));
        }
    }
    Ok(())
}
