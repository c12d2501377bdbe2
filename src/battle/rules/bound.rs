//! A battle's rules: the packs' data and scripts, bound together at load.

use std::sync::{Arc, OnceLock};

use super::data::Data;
use super::effects::{EffectFile, EffectRules, effect_kind, read_constants};
use super::hooks::{EFFECT_HOOKS, EffectHook, FORMULAS, Formula, ON_USE, own_hook_bit};
use super::linking::{find_curve, link};
use super::plan::BattlePlan;
use super::unit_spec::{UnitSpec, starting_effects};
use crate::content::Content;
use crate::content::table::{Named, Table};
use crate::diagnostic::{Diagnostic, Error, Problems, Result, Span};
use crate::script::{Api, Entry, EntryId, Footprint, Game, Hook, Mode, Program};

/// The rules of a list of packs, checked. A line-up compiles those that it needs.
///
/// `G` is what the host's functions work on, which the rules need not know.
pub(crate) struct BoundRules<G> {
    pub(crate) data: Data,
    pub(super) content: Content,
    pub(crate) effects: Named<EffectRules>,
    /// For each move, its `on_use`.
    pub(crate) move_scripts: Vec<Option<EntryId>>,
    /// The places of the params that scripts read from the battle's memory. The rest are part of their code.
    pub(crate) open_params: Vec<usize>,
    /// The set of the formulas that a pack defines.
    pub(super) defined_formulas: u64,
    pub(crate) curve: Option<EntryId>,
    pub(crate) program: Arc<Program<G>>,
    /// Why no battle can be fought under these rules, as with a mod on its own.
    pub(crate) lacks: Option<Error>,
    /// The file in force for each effect and scripted move, under its path.
    pub(super) script_files: Arc<[(String, usize)]>,
    /// The names that the curve gives its parameters.
    pub curve_parameters: Vec<String>,
    /// In load order.
    pub packs: Vec<String>,
    pub(super) hash: OnceLock<String>,
}

impl<G: Game> BoundRules<G> {
    /// `declare` gives what scripts may call.
    pub fn bind(
        content: &Content,
        battle: &BattlePlan,
        mode: Mode,
        open_params: &[usize],
        declare: fn(&Content, &Data, &Named<EffectFile>, &[usize]) -> Api<G>,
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
        let mut defined_formulas = 0;
        for (place, formula) in FORMULAS.iter().enumerate().filter(|(_, formula)| formula.since <= data.format) {
            let function = *library.formula(formula).last().expect("every formula has a default");
            defined_formulas |= u64::from(library.files[function.file].pack > 0) << place;
            add(function, formula, None);
        }
        let damage = &FORMULAS[Formula::Damage as usize];
        let lacks = (defined_formulas >> Formula::Damage as u64 & 1 == 0).then(|| missing_formula(content, damage));
        let mut effects = Named::<EffectRules>::default();
        for (index, (name, EffectFile { file, .. })) in effect_files.iter().enumerate() {
            let effect = effects.entry(name);
            if let Some(row) = data.effect_rows.get(&name.value) {
                (effect.adds, effect.tags) = (row.adds.clone(), row.tags.clone());
            }
            for (place, hook) in EFFECT_HOOKS.iter().enumerate() {
                effect.hooks[place] = file
                    .and_then(|file| library.hook(file, hook))
                    .map(|function| add(function, hook, Some(effect_kind(index))));
                effect.hook_set |= u64::from(effect.hooks[place].is_some()) << place;
            }
        }
        let on_use = |name: &str| Some(add(library.hook(*move_files.get(name)?, &ON_USE[0])?, &ON_USE[0], None));
        let move_scripts = data.moves.names().map(on_use).collect();
        let curve = battle.curve.as_ref().and_then(|(name, arity)| problems.keep(find_curve(&library, name, *arity)));
        let curve_parameters = curve.iter().flat_map(|&(id, _)| library.definition(id).params.clone()).collect();
        let curve = curve.map(|(function, hook)| add(function, hook, None));

        let api = declare(content, &data, &effect_files, open_params);
        let known = &content.units;
        let templates = known.iter().map(|(name, row)| UnitSpec::check_template(name, row, known, &data, &effects));
        problems.keep(Problems::all(templates.chain(line_up_checks(battle, known, &data, &effects))));
        let effect_scripts =
            effect_files.iter().filter_map(|(name, effect)| Some((format!("effects.{}", name.value), effect.file?)));
        let script_files = effect_scripts
            .chain(move_files.iter().map(|(name, file)| (format!("move_scripts.{}", name.value), *file)))
            .collect();
        let owners =
            effect_files.iter().enumerate().map(|(index, (_, effect))| Some((effect.file?, effect_kind(index))));
        let program = Program::build(library, api, &entries, &owners.collect::<Vec<_>>(), mode, problems)?;
        for (index, (name, EffectFile { file, .. })) in effect_files.iter().enumerate() {
            let effect = effects.entry(name);
            effect.max_stacks = 1;
            effect.hook_set |= program.own_hooks(index).fold(0, |all, hook| all | own_hook_bit(hook));
            let read = file.map(|file| read_constants(effect, &program, file, &data, problems));
            problems.keep(read.transpose());
        }
        warn_of_dice(&program, &effects, data.format, problems);
        problems.check()?;
        Ok(Self {
            data,
            content: content.clone(),
            open_params: open_params.to_vec(),
            effects,
            move_scripts,
            defined_formulas,
            curve,
            curve_parameters,
            lacks,
            script_files,
            program: Arc::new(program),
            packs: content.packs.iter().map(|pack| pack.name.clone()).collect(),
            hash: OnceLock::new(),
        })
    }

    pub fn templates(&self) -> &Table {
        &self.content.units
    }

    /// Tells these rules from any others.
    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| self.content.fingerprint())
    }

    /// Finds in another battle the mistakes that [`Self::bind`] would.
    pub fn check_line_up(&self, battle: &BattlePlan, problems: &mut Problems) {
        problems.keep(Problems::all(line_up_checks(battle, self.templates(), &self.data, &self.effects)));
    }

    /// Whether a pack has replaced the host's default.
    #[inline]
    pub fn is_defined(&self, formula: Formula) -> bool {
        self.defined_formulas >> formula as u64 & 1 != 0
    }

    /// That of the pack whose definition is in force.
    pub fn format_of(&self, formula: Formula) -> u64 {
        self.program.library().files[self.program.site(formula.entry()).file()].format
    }

    /// Those that the host may call. It does the work of a later format's defaults itself.
    pub fn called_formulas(&self) -> impl Iterator<Item = EntryId> {
        let is_called = |place: &usize| FORMULAS[*place].since == 1 || self.defined_formulas >> place & 1 != 0;
        (0..FORMULAS.len()).filter(is_called).map(|place| EntryId(place as u32))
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
        for (path, file) in self.script_files.iter() {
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
    pub fn fallbacks(&self) -> &[Diagnostic] {
        &self.program.fallbacks
    }

    pub fn is_compiled(&self) -> bool {
        self.program.is_compiled()
    }
}

fn line_up_checks(
    battle: &BattlePlan,
    templates: &Table,
    data: &Data,
    effects: &Named<EffectRules>,
) -> impl Iterator<Item = Result<()>> {
    let units = battle.teams.iter().flat_map(|team| &team.units);
    let units = units.map(move |(name, row)| UnitSpec::read(name, row, templates, data, effects).map(drop));
    units.chain(battle.effects.iter().map(move |list| starting_effects(list, effects).map(drop)))
}

/// The host asks what is legal as often as it needs to, so the answer must not be left to chance.
fn warn_of_dice<G: Game>(program: &Program<G>, effects: &Named<EffectRules>, format: u64, problems: &mut Problems) {
    let formulas = [Formula::CanUse, Formula::Targets].into_iter().filter(|_| format >= 2).map(Formula::entry);
    for entry in formulas.chain(effects.iter().filter_map(|(_, effect)| effect.hook(EffectHook::CanUse))) {
        let footprint = program.true_footprint(entry);
        if footprint.overlaps(Footprint::ACTS) && !footprint.overlaps(Footprint::CHANGES) {
            let warning = program
                .library()
                .span(program.site(entry))
                .error("this rolls dice, and may be asked many times for one choice");
            problems.warn(warning.help("roll in `choose_move`, `choose_target` or `use_move` instead"));
        }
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
