//! A battle's rules: the packs' data and scripts, bound together at load.

use std::sync::Arc;

use super::data::{Data, HP};
use super::encounter::BattlePlan;
use super::fight::Fight;
use super::hooks::{EFFECT_HOOKS, EffectHook, FORMULAS, Formula, ON_USE};
use super::sheet::{Sheet, starting_effects};
use super::state::{Effect, Layout};
use crate::content::node::{Name, unknown};
use crate::content::table::{Named, Table};
use crate::content::{Content, conflicts};
use crate::diagnostic::{Error, Problems, Result};
use crate::script::{self, Engine, Entry, EntryId, File, Hook, Kind, Library, Program};
use crate::source::{Located, Source, Span};
use crate::text::nearest;

const MAX_STACKS: f64 = 1e9;
/// The constants of an effect that the host reads, each with its line in the reference.
pub(super) const EFFECT_CONSTANTS: [(&str, &str); 4] = [
    ("PRIORITY", "effects with a higher one run first. 0 by default."),
    ("MAX_STACKS", "how many stacks adding it again can build up. 1 by default."),
    ("ADD_STATS", "a map such as `#{ luck: 2 }`. Each stack adds that to the stat."),
    ("MULTIPLY_STATS", "the same, but each stack multiplies the stat, after all that is added."),
];

/// What an effect's file says.
#[derive(Clone, Default)]
pub(super) struct EffectRules {
    pub hooks: [Option<EntryId>; EFFECT_HOOKS.len()],
    /// The set of the hooks that it has.
    pub hook_set: u64,
    pub priority: f64,
    pub max_stacks: i64,
    /// What each number of its own starts at.
    pub numbers: Vec<f64>,
    /// By the place of a stat: what each stack adds to it, and what each multiplies it by.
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
pub(super) struct EffectFile {
    file: usize,
    /// The names of its own numbers.
    pub numbers: Vec<String>,
}

/// The kind of the `this` of one effect, which has that effect's own numbers.
pub(super) fn effect_kind(index: usize) -> Kind {
    Kind { variant: index as u32 + 1, ..Effect::KIND }
}

/// The rules of a list of packs, checked and compiled.
pub(crate) struct Rules {
    pub(super) data: Data,
    pub(super) templates: Table,
    pub(super) effects: Named<EffectRules>,
    /// For each move, its `on_use`.
    pub(super) move_scripts: Vec<Option<EntryId>>,
    pub(super) layout: Layout,
    /// The set of the hooks that any effect has.
    hook_set: u64,
    /// Whether any effect adjusts a stat.
    pub(super) adjusts_stats: bool,
    pub(super) program: Arc<Program<Fight>>,
    /// Why no battle can be fought under these rules, as with a mod on its own.
    pub(super) lacks: Option<Error>,
    /// The file in force for each effect and scripted move, under its path.
    script_files: Vec<(String, usize)>,
    /// In load order.
    pub packs: Vec<String>,
    pub hash: String,
}

impl Formula {
    /// The formulas are the program's first entries.
    #[inline]
    pub fn entry(self) -> EntryId {
        EntryId(self as u32)
    }
}

impl Rules {
    /// The units of `battle` are checked too, so that their mistakes are reported with the rules' own.
    pub fn load(content: &Content, battle: &BattlePlan, engine: Engine, problems: &mut Problems) -> Result<Self> {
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

        let numbers: Vec<usize> = effect_files.iter().map(|(_, effect)| effect.numbers.len()).collect();
        let layout = Layout::new(data.stats.len(), data.chart.len(), &numbers);
        let api = super::api::declare(&data, &layout, &effect_files);
        for (name, row) in content.units.iter() {
            problems.keep(Sheet::check_template(name, row, &content.units, &data, &effects));
        }
        for (name, row) in battle.teams.iter().flat_map(|team| &team.units) {
            problems.keep(Sheet::read(name, row, &content.units, &data, &effects));
        }
        problems.keep(battle.effects.as_ref().map(|list| starting_effects(list, &effects)).transpose());
        let effect_scripts = effect_files.iter().map(|(name, effect)| (format!("effects.{}", name.value), effect.file));
        let script_files = effect_scripts
            .chain(move_files.iter().map(|(name, file)| (format!("move_scripts.{}", name.value), *file)))
            .collect();
        let program = Program::build(library, api, &entries, engine, problems)?;
        for (name, EffectFile { file, .. }) in effect_files.iter() {
            let read = read_constants(effects.entry(name), &program, *file, &data, problems);
            problems.keep(read);
        }
        problems.check()?;
        let (templates, program) = (content.units.clone(), Arc::new(program));
        let hook_set = effects.iter().fold(0, |hooks, (_, effect)| hooks | effect.hook_set);
        let adjusts_stats = effects.iter().any(|(_, effect)| effect.adjusts_stats());
        Ok(Self {
            data,
            templates,
            effects,
            move_scripts,
            layout,
            hook_set,
            adjusts_stats,
            lacks,
            script_files,
            program,
            packs: content.packs.iter().map(|pack| pack.name.clone()).collect(),
            hash: content.fingerprint(),
        })
    }

    #[inline]
    pub(super) fn has_hook(&self, hook: EffectHook) -> bool {
        self.hook_set & hook.bit() != 0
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

/// Parses the battle's scripts, and finds the file in force for each effect and each move.
fn link(content: &Content, problems: &mut Problems) -> (Library, Named<EffectFile>, Named<usize>) {
    let defaults = script::parse(&Source::new("built-in/defaults.rhai", include_str!("defaults.rhai")), problems);
    // The defaults count as a pack before the first.
    let mut files = vec![File { script: defaults, pack: 0, hooks: None }];
    let (mut effects, mut moves) = (Named::default(), Named::default());
    for file in &content.scripts {
        let hooks = match file.folder {
            None => None,
            Some("effects") => Some(EFFECT_HOOKS),
            Some("moves") => Some(ON_USE),
            Some(_) => continue,
        };
        let script = script::parse(&file.source, problems);
        let numbers = script.top_level.iter().filter(|declaration| !declaration.is_const);
        let numbers: Vec<Name> = numbers
            .map(|number| Located { value: number.name.clone(), span: file.source.token_at(number.at) })
            .collect();
        if file.folder == Some("effects") {
            for number in numbers.iter().filter(|number| number.value == "stacks") {
                problems.error(number.span.error("every effect already has `stacks`").help("choose another name"));
            }
            let numbers = numbers.into_iter().map(|number| number.value).collect();
            effects.insert(&file.name, EffectFile { file: files.len(), numbers });
        } else {
            for number in numbers {
                problems.error(
                    number
                        .span
                        .error("only an effect can keep numbers of its own")
                        .help("write `const`, or declare a stat in pack.ron"),
                );
            }
            if hooks.is_some() {
                moves.insert(&file.name, files.len());
            }
        }
        files.push(File { script, pack: file.pack + 1, hooks });
    }
    let is_damage = |name: &str, arity: usize| {
        name == FORMULAS[Formula::Damage as usize].name && arity == FORMULAS[Formula::Damage as usize].params.len()
    };
    let mut formulas = files.iter().filter(|file| file.hooks.is_none()).flat_map(|file| &file.script.functions);
    if !formulas.any(|function| is_damage(&function.name, function.params.len())) {
        // Lets a mod be checked on its own. No battle is fought with it.
        let script =
            script::parse(&Source::new("no pack defines it", "fn damage(attacker, defender, move) { 0 }"), problems);
        files.push(File { script, pack: 0, hooks: None });
    }
    let offered = content
        .packs
        .iter()
        .enumerate()
        .flat_map(|(index, pack)| pack.offers.iter().map(move |name| (index + 1, name.clone())));
    let library = Library::link(files, FORMULAS, &offered.collect::<Vec<_>>(), problems);
    let places = [
        ("a file at the top of the pack", FORMULAS),
        ("a file in effects/", EFFECT_HOOKS),
        ("a file in moves/", ON_USE),
    ];
    library.check_unused(&places, problems);
    for (old, new) in library.replacements().filter(|(old, _)| library.files[old.file].pack > 0) {
        let [earlier, later] = [old, new].map(|id| (library.files[id.file].pack - 1, library.name_span(id)));
        let what = format!("`{}`", library.definition(new).name);
        conflicts::warn(&content.packs, &what, (earlier.0, &earlier.1), (later.0, &later.1), problems);
    }
    (library, effects, moves)
}

fn read_constants(
    effect: &mut EffectRules,
    program: &Program<Fight>,
    file: usize,
    data: &Data,
    problems: &mut Problems,
) -> Result<()> {
    effect.max_stacks = 1;
    for declared in program.declared(file) {
        let by_stat = || -> Result<Vec<(usize, f64)>> {
            let stat = |(name, amount): (String, f64)| match data.stats.place(&name).filter(|&place| place != HP) {
                Some(place) => Ok((place, amount)),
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
            "ADD_STATS" => effect.adds = by_stat()?,
            "MULTIPLY_STATS" => effect.multiplies = by_stat()?,
            _ => {}
        }
        let mentions = declared.span.source.text.matches(declared.name).count();
        let near = nearest(declared.name, EFFECT_CONSTANTS.map(|(name, _)| name))
            .filter(|near| mentions == 1 && (*near != declared.name || !declared.is_const));
        if let Some(near) = near {
            problems.error(
                declared
                    .span
                    .error(format!("nothing reads `{}`", declared.name))
                    .help(format!("did you mean `const {near}`?")),
            );
        }
    }
    Ok(())
}
