//! The part of the rules that a line-up can reach. Only that takes room in its state, or is compiled.

use std::collections::BTreeSet;

use super::prepared::PreparedBattle;
use super::state::reads;
use crate::battle::rules::data::{HP, NO_MOVE};
use crate::battle::rules::handles::{EFFECTS, Effect, Key, MOVES, Record, TEMPLATES, Unit};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::battle::rules::labels::Label;
use crate::battle::rules::unit_spec::UnitSpec;
use crate::content::table::Row;
use crate::diagnostic::Result;
use crate::script::{EntryId, Footprint};

#[derive(Default)]
pub(crate) struct InPlay {
    pub effects: Vec<Key<EFFECTS>>,
    /// Those of them that scripts can add, and whether any script adds one to a team or the battle.
    pub added: BTreeSet<usize>,
    pub shares_effects: bool,
    pub moves: BTreeSet<usize>,
    /// Those that can be summoned, in the order of the rules.
    pub templates: Vec<usize>,
    /// For each of the rules' effects, where its record starts in its holder's. Those that cannot
    /// come into play share one, which stays empty.
    pub effect_starts: Vec<u64>,
    /// The size of the record of a unit, or of anything else that carries effects.
    pub holder_words: usize,
    /// The scripts that can run.
    pub entries: Vec<EntryId>,
    /// The set of the hooks that any of the effects has.
    pub hook_set: u64,
    /// For each stat, whether any of the effects does.
    pub adjusts: Vec<bool>,
    pub adjusts_max_hp: bool,
    /// Whether anything but the lack of an enemy can stop a move, or say whom it is aimed at.
    pub restricts_moves: bool,
    pub makes_copies: bool,
}

/// The search for what is in play.
struct Search<'a> {
    prepared: &'a PreparedBattle,
    entries: Vec<EntryId>,
    effects: BTreeSet<usize>,
    added: BTreeSet<usize>,
    moves: BTreeSet<usize>,
    templates: std::collections::BTreeMap<usize, Result<UnitSpec>>,
    /// All the text that the host can hand to a script.
    names: BTreeSet<String>,
    footprint: Footprint,
}

impl Search<'_> {
    fn add_effect(&mut self, effect: usize) {
        let rules = &self.prepared.rules;
        if self.effects.insert(effect) {
            self.entries.extend(rules.effects[effect].1.hooks.iter().flatten());
            self.entries.extend(rules.program.own_entries(effect));
            // `effect.name` is only in format 2.
            self.names.extend((rules.data.format >= 2).then(|| rules.effects[effect].0.value.clone()));
        }
    }

    fn add_labels(&mut self, labels: &[Label]) {
        self.names.extend(labels.iter().filter_map(Label::text).map(str::to_owned));
    }

    fn add_move(&mut self, used: usize) {
        let rules = &self.prepared.rules;
        if self.moves.insert(used) {
            self.entries.extend(rules.move_scripts[used]);
            self.names.insert(rules.data.moves[used].0.value.clone());
            self.add_labels(&rules.data.moves[used].1.labels);
        }
    }

    fn add_unit(&mut self, spec: &UnitSpec) {
        spec.moves.iter().for_each(|used| self.add_move(used.0));
        spec.effects.iter().for_each(|own| self.add_effect(own.effect.0));
        self.names.extend([&spec.name.value].into_iter().chain(&spec.template).cloned());
        self.add_labels(&spec.labels);
    }

    fn add_template(&mut self, template: usize) {
        let rules = &self.prepared.rules;
        if !self.templates.contains_key(&template) {
            let name = &rules.templates()[template].0;
            let spec = UnitSpec::read(name, &Row::from_template(name), rules.templates(), &rules.data, &rules.effects);
            spec.iter().for_each(|spec| self.add_unit(spec));
            self.templates.insert(template, spec);
        }
    }

    /// Follows every hook, and any that those bring in. Gives whether that found more names, which
    /// the hooks followed so far may be handed.
    fn follow(&mut self) -> bool {
        let (rules, known) = (&self.prepared.rules, self.names.clone());
        let (program, known) = (&rules.program, known.iter().map(String::as_str).collect::<Vec<_>>());
        let mut followed = 0;
        while let Some(&entry) = self.entries.get(followed) {
            followed += 1;
            self.footprint = self.footprint.with(program.true_footprint(entry));
            let reached = |domain: usize, is_open: bool| match is_open {
                true => program.reach(entry).within(domain, &program.vocabulary.domains[domain], &known),
                false => Vec::new(),
            };
            let effects = reached(EFFECTS, self.added.len() < rules.effects.len());
            self.added.extend(&effects);
            effects.into_iter().for_each(|effect| self.add_effect(effect));
            reached(MOVES, rules.data.can_learn).into_iter().for_each(|used| self.add_move(used));
            reached(TEMPLATES, rules.data.can_summon).into_iter().for_each(|template| self.add_template(template));
        }
        if rules.data.format >= 2 && self.footprint.overlaps(reads::SETS_TEXT) {
            self.names.extend(program.vocabulary.names().map(str::to_owned));
        }
        self.names.len() > known.len()
    }
}

impl InPlay {
    /// Also gives the spec of each of its templates.
    pub fn new(prepared: &PreparedBattle) -> (Self, Vec<Result<UnitSpec>>) {
        let (rules, sides) = (&prepared.rules, &prepared.sides);
        let names = rules.data.chart.names().chain(rules.data.table_texts());
        let team_names = prepared.team_names().filter(|_| rules.data.format >= 2);
        let can_run = |entry: &EntryId| *entry != Formula::Rest.entry() || prepared.campaign.is_some();
        let mut search = Search {
            prepared,
            entries: rules.called_formulas().filter(can_run).chain(rules.curve).collect(),
            effects: BTreeSet::new(),
            added: BTreeSet::new(),
            moves: BTreeSet::new(),
            templates: Default::default(),
            names: names.chain(team_names).map(str::to_owned).collect(),
            footprint: Footprint::NONE,
        };
        search.add_move(NO_MOVE);
        prepared.specs.iter().for_each(|(_, spec)| search.add_unit(spec));
        sides.iter().for_each(|side| search.add_labels(&side.spec.labels));
        prepared.shared_effects().for_each(|own| search.add_effect(own.effect.0));
        while search.follow() {}

        let Search { entries, effects, added, moves, templates, footprint, .. } = search;
        let (templates, specs) = templates.into_iter().unzip();
        let mut in_play = Self { entries, added, moves, templates, ..Self::default() };
        in_play.lay_out(prepared, &effects);
        in_play.shares_effects = footprint.overlaps(reads::SHARES);
        in_play.makes_copies = rules.data.can_summon && footprint.overlaps(reads::COPIES);
        in_play.restricts_moves = in_play.has_hook(EffectHook::CanUse)
            || [Formula::CanUse, Formula::Targets].into_iter().any(|formula| rules.is_defined(formula))
            || in_play.moves.iter().any(|&used| rules.data.moves[used].1.aim.is_some());
        (in_play, specs)
    }

    fn lay_out(&mut self, prepared: &PreparedBattle, reached: &BTreeSet<usize>) {
        let all = &prepared.rules.effects;
        self.holder_words = prepared.layout.effects;
        self.adjusts = vec![false; prepared.rules.data.stats.len()];
        self.effect_starts = vec![self.holder_words as u64; all.len()];
        if reached.len() < all.len() {
            self.holder_words += Effect::WORDS;
        }
        for &place in reached {
            let effect = &all[place].1;
            self.effects.push(Key(place));
            self.effect_starts[place] = self.holder_words as u64;
            self.holder_words += Effect::WORDS + effect.numbers.len();
            self.hook_set |= effect.hook_set;
            effect.adds.iter().chain(&effect.multiplies).for_each(|&(stat, _)| self.adjusts[stat] = true);
            self.adjusts_max_hp |= effect.adds.iter().chain(&effect.multiplies).any(|(stat, _)| *stat == HP);
        }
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
