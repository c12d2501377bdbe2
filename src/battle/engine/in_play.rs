//! The part of the rules that a line-up can reach. Only that takes room in its state, or is compiled.

use std::collections::BTreeSet;

use super::live::Rules;
use super::state::Layout;
use crate::battle::rules::handles::{EFFECTS, Effect, Key, Record, Unit};
use crate::battle::rules::hooks::{EffectHook, FORMULAS};
use crate::battle::rules::unit_spec::{StartingEffect, UnitSpec};
use crate::content::table::Named;
use crate::script::EntryId;

#[derive(Default)]
pub(crate) struct InPlay {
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

impl InPlay {
    /// `on_battle` are the effects that the whole battle starts with.
    pub fn new(rules: &Rules, specs: &Named<UnitSpec>, on_battle: &[StartingEffect]) -> Self {
        let specs = || specs.iter().map(|(_, spec)| spec);
        let moves: BTreeSet<usize> = specs().flat_map(|spec| &spec.moves).map(|used| used.0).collect();
        let formulas = (0..FORMULAS.len() as u32).map(EntryId).chain(rules.curve);
        let mut entries: Vec<EntryId> =
            formulas.chain(moves.iter().filter_map(|&used| rules.move_scripts[used])).collect();
        let move_names = moves.iter().map(|&used| rules.data.moves[used].0.value.as_str());
        let names: Vec<&str> =
            specs().map(|spec| spec.name.value.as_str()).chain(rules.data.chart.names()).chain(move_names).collect();

        let starting = specs().flat_map(|spec| &spec.effects).chain(on_battle);
        let (mut found, mut reached): (Vec<usize>, _) = (starting.map(|own| own.effect.0).collect(), BTreeSet::new());
        let mut followed = 0;
        while reached.len() < rules.effects.len() && (followed < entries.len() || !found.is_empty()) {
            for effect in found.drain(..).filter(|&effect| reached.insert(effect)) {
                entries.extend(rules.effects[effect].1.hooks.iter().flatten());
            }
            if let Some(&entry) = entries.get(followed) {
                found = rules.program.reach(entry).within(EFFECTS, &rules.program.vocabulary.domains[EFFECTS], &names);
                followed += 1;
            }
        }
        Self::lay_out(rules, &reached, entries)
    }

    fn lay_out(rules: &Rules, reached: &BTreeSet<usize>, entries: Vec<EntryId>) -> Self {
        let mut in_play = Self { entries, holder_words: Layout::new(&rules.data).effects, ..Self::default() };
        in_play.effect_starts = vec![in_play.holder_words as u64; rules.effects.len()];
        if reached.len() < rules.effects.len() {
            in_play.holder_words += Effect::WORDS;
        }
        for &place in reached {
            let effect = &rules.effects[place].1;
            in_play.effects.push(Key(place));
            in_play.effect_starts[place] = in_play.holder_words as u64;
            in_play.holder_words += Effect::WORDS + effect.numbers.len();
            in_play.hook_set |= effect.hook_set;
            in_play.adjusts_stats |= effect.adjusts_stats();
        }
        in_play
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
