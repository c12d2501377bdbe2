//! A battle's rules: the packs' data and scripts, bound together at load.

use std::sync::Arc;

use super::data::Data;
use super::effects::{EffectFile, EffectRules, effect_kind, read_constants};
use super::hooks::{EFFECT_HOOKS, FORMULAS, Formula, ON_USE};
use super::linking::{find_curve, link};
use super::plan::BattlePlan;
use super::unit_spec::{UnitSpec, starting_effects};
use crate::content::Content;
use crate::content::table::{Named, Table};
use crate::diagnostic::{Error, Problems, Result, Span};
use crate::script::{Api, Entry, EntryId, Game, Hook, Mode, Program};

/// The rules of a list of packs, checked. A line-up compiles those that it needs.
///
/// `G` is what the host's functions work on, which the rules need not know.
pub(crate) struct BoundRules<G> {
    pub(crate) data: Data,
    pub(crate) templates: Table,
    pub(crate) effects: Named<EffectRules>,
    /// For each move, its `on_use`.
    pub(crate) move_scripts: Vec<Option<EntryId>>,
    pub(crate) curve: Option<EntryId>,
    pub(crate) program: Arc<Program<G>>,
    /// Why no battle can be fought under these rules, as with a mod on its own.
    pub(crate) lacks: Option<Error>,
    /// The file in force for each effect and scripted move, under its path.
    script_files: Vec<(String, usize)>,
    /// The names that the curve gives its parameters.
    pub curve_parameters: Vec<String>,
    /// In load order.
    pub packs: Vec<String>,
    pub hash: String,
}

impl<G: Game> BoundRules<G> {
    /// `declare` gives what scripts may call.
    pub fn bind(
        content: &Content,
        battle: &BattlePlan,
        mode: Mode,
        declare: fn(&Data, &Named<EffectFile>) -> Api<G>,
        problems: &mut Problems,
    ) -> Result<Self> {
        super::limits::check_counts(content)?;
        let data = Data::read(content, problems);
        let (library, effect_files, move_files) = link(content, problems);
        let mut entries = Vec::new();
        let mut add = |function, hook: &'static Hook, this| {
            entries.push(Entry { function, hook, this });
            EntryId(entries.len() as u32 - 1)
        };
        for formula in FORMULAS {
            add(*library.formula(formula).last().expect("every formula has a default"), formula, None);
        }
        let damage = library.formula(&FORMULAS[Formula::Damage as usize]);
        let lacks = damage
            .iter()
            .all(|id| library.files[id.file].pack == 0)
            .then(|| missing_formula(content, &FORMULAS[Formula::Damage as usize]));
        let mut effects = Named::<EffectRules>::default();
        for (index, (name, EffectFile { file, .. })) in effect_files.iter().enumerate() {
            let effect = effects.entry(name);
            for (place, hook) in EFFECT_HOOKS.iter().enumerate() {
                effect.hooks[place] =
                    library.hook(*file, hook).map(|function| add(function, hook, Some(effect_kind(index))));
                effect.hook_set |= u64::from(effect.hooks[place].is_some()) << place;
            }
        }
        let on_use = |name: &str| Some(add(library.hook(*move_files.get(name)?, &ON_USE[0])?, &ON_USE[0], None));
        let move_scripts = data.moves.names().map(on_use).collect();
        let curve = battle.curve.as_ref().and_then(|(name, arity)| problems.keep(find_curve(&library, name, *arity)));
        let curve_parameters = curve.iter().flat_map(|&(id, _)| library.definition(id).params.clone()).collect();
        let curve = curve.map(|(function, hook)| add(function, hook, None));

        let api = declare(&data, &effect_files);
        let (known, units) = (&content.units, battle.teams.iter().flat_map(|team| &team.units));
        let templates = known.iter().map(|(name, row)| UnitSpec::check_template(name, row, known, &data, &effects));
        let units = units.map(|(name, row)| UnitSpec::read(name, row, known, &data, &effects).map(drop));
        problems.keep(Problems::all(templates.chain(units)));
        problems.keep(battle.effects.as_ref().map(|list| starting_effects(list, &effects)).transpose());
        let effect_scripts = effect_files.iter().map(|(name, effect)| (format!("effects.{}", name.value), effect.file));
        let script_files = effect_scripts
            .chain(move_files.iter().map(|(name, file)| (format!("move_scripts.{}", name.value), *file)))
            .collect();
        let program = Program::build(library, api, &entries, &[], mode, problems)?;
        for (name, EffectFile { file, .. }) in effect_files.iter() {
            let read = read_constants(effects.entry(name), &program, *file, &data, problems);
            problems.keep(read);
        }
        problems.check()?;
        let (templates, program) = (content.units.clone(), Arc::new(program));
        Ok(Self {
            data,
            templates,
            effects,
            move_scripts,
            curve,
            curve_parameters,
            lacks,
            script_files,
            program,
            packs: content.packs.iter().map(|pack| pack.name.clone()).collect(),
            hash: content.fingerprint(),
        })
    }

    /// Each function and file that runs: its path, what it does there, and its place.
    pub fn scripts_in_force(&self) -> Vec<(String, String, Span)> {
        let library = self.program.library();
        let mut scripts = Vec::new();
        for chain in library.chains() {
            let first = chain.iter().rposition(|&id| !library.wraps(id)).unwrap_or_default();
            for (depth, &id) in chain[first..].iter().rev().enumerate() {
                let role = if depth == 0 { "in force" } else { "called as previous" };
                scripts.push((
                    format!("formulas.{}", library.definition(id).name),
                    role.to_owned(),
                    library.name_span(id),
                ));
            }
        }
        scripts.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, file) in &self.script_files {
            let hooks = EFFECT_HOOKS
                .iter()
                .chain(ON_USE)
                .filter(|hook| library.hook(*file, hook).is_some())
                .map(|hook| hook.name);
            scripts.push((
                path.clone(),
                hooks.collect::<Vec<_>>().join(", "),
                library.files[*file].script.source.token_at(0),
            ));
        }
        scripts
    }

    /// Each hook that compiles: its name, where it is defined, and its IR as text.
    pub fn listings(&self) -> impl Iterator<Item = (&str, Span, String)> {
        self.program.listings()
    }

    /// Why each hook that could not be compiled was not.
    pub fn fallbacks(&self) -> &[crate::Diagnostic] {
        &self.program.fallbacks
    }

    pub fn is_compiled(&self) -> bool {
        self.program.is_compiled()
    }
}

fn missing_formula(content: &Content, formula: &Hook) -> Error {
    let error = Error::new(format!("no pack defines the formula `{}`", formula.name));
    let error = error.help(format!(
        "add `fn {}` to a .rhai file at the top of a pack, or require a pack that has it",
        formula.signature()
    ));
    match content.packs.last() {
        Some(pack) => error.at(&pack.version.span),
        None => error,
    }
}
