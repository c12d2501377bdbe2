//! The part of the rules that a line-up can reach. Only that takes room in its state, or is compiled.

use std::collections::BTreeSet;

use super::hooks::{EffectHook, FORMULAS};
use super::rules::Rules;
use super::sheet::{Sheet, StartingEffect};
use super::state::{EFFECTS, Effect, Key, Record, Unit};
use crate::content::table::Named;
use crate::script::EntryId;

#[derive(Default)]
pub(super) struct Cast {
    /// The effects that can come into play.
    pub effects: Vec<Key<EFFECTS>>,
    /// For each of the rules' effects, where its record starts in its holder's. Those that cannot
    /// come into play share one, which stays empty.
    pub effect_starts: Vec<u64>,
    /// The size of a unit's record, and of the battle's.
    pub holder_words: usize,
    /// The scripts that can run.
    pub entries: Vec<EntryId>,
    /// The set of the hooks that any of the effects has.
    hook_set: u64,
    pub adjusts_stats: bool,
}

impl Cast {
    /// `on_battle` are the effects that the whole battle starts with.
    pub fn new(rules: &Rules, sheets: &Named<Sheet>, on_battle: &[StartingEffect]) -> Self {
        let sheets = || sheets.iter().map(|(_, sheet)| sheet);
        let moves: BTreeSet<usize> = sheets().flat_map(|sheet| &sheet.moves).map(|used| used.0).collect();
        let formulas = (0..FORMULAS.len() as u32).map(EntryId).chain(rules.curve);
        let mut entries: Vec<EntryId> =
            formulas.chain(moves.iter().filter_map(|&used| rules.move_scripts[used])).collect();
        let move_names = moves.iter().map(|&used| rules.data.moves[used].0.value.as_str());
        let names: Vec<&str> =
            sheets().map(|sheet| sheet.name.value.as_str()).chain(rules.data.chart.names()).chain(move_names).collect();

        let starting = sheets().flat_map(|sheet| &sheet.effects).chain(on_battle);
        let (mut found, mut reached): (Vec<usize>, _) = (starting.map(|own| own.effect.0).collect(), BTreeSet::new());
        let mut followed = 0;
        while reached.len() < rules.effects.len() && (followed < entries.len() || !found.is_empty()) {
            for effect in found.drain(..).filter(|&effect| reached.insert(effect)) {
                entries.extend(rules.effects[effect].1.hooks.iter().flatten());
            }
            if let Some(&entry) = entries.get(followed) {
                found = rules.program.reach(entry).within(&rules.program.vocabulary.domains[EFFECTS], &names);
                followed += 1;
            }
        }
        Self::lay_out(rules, &reached, entries)
    }

    fn lay_out(rules: &Rules, reached: &BTreeSet<usize>, entries: Vec<EntryId>) -> Self {
        let mut cast = Self { entries, holder_words: rules.layout.effects, ..Self::default() };
        cast.effect_starts = vec![cast.holder_words as u64; rules.effects.len()];
        if reached.len() < rules.effects.len() {
            cast.holder_words += Effect::WORDS;
        }
        for &place in reached {
            let effect = &rules.effects[place].1;
            cast.effects.push(Key(place));
            cast.effect_starts[place] = cast.holder_words as u64;
            cast.holder_words += Effect::WORDS + effect.numbers.len();
            cast.hook_set |= effect.hook_set;
            cast.adjusts_stats |= effect.adjusts_stats();
        }
        cast
    }

    #[inline]
    pub fn has_hook(&self, hook: EffectHook) -> bool {
        self.hook_set & hook.bit() != 0
    }

    #[inline]
    pub fn effect(&self, holder: Unit, effect: Key<EFFECTS>) -> Effect {
        Effect::at(holder.start() + self.effect_starts[effect.0] as usize, effect.0)
    }
}
