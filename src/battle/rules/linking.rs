//! Sorts a rule set's script files into formulas, effects and moves.

use super::effects::EffectFile;
use super::hooks::{CURVES, EFFECT_HOOKS, FORMULAS, Formula, ON_USE};
use crate::content::node::{Name, unknown};
use crate::content::table::Named;
use crate::content::{Content, Genre, conflicts};
use crate::diagnostic::{Located, Problems, Result, Source};
use crate::script::{self, File, FunctionId, Hook, Library, Role};
use crate::text::plural;

/// Parses the battle's scripts, and finds the file in force for each effect and each move.
pub(crate) fn link(content: &Content, problems: &mut Problems) -> (Library, Named<EffectFile>, Named<usize>) {
    let mut files = if content.format() >= 2 {
        vec![
            built_in("built-in/defaults_2.rhai", include_str!("defaults_2.rhai"), 2, Role::Defaults, problems),
            built_in("built-in/prelude.rhai", include_str!("prelude.rhai"), 2, Role::Prelude, problems),
        ]
    } else {
        vec![built_in("built-in/defaults.rhai", include_str!("defaults.rhai"), 1, Role::Defaults, problems)]
    };
    let (mut effects, mut moves) = (Named::default(), Named::default());
    for file in content.scripts_for(Genre::Battle) {
        let hooks = match file.folder {
            None => None,
            Some("effects") => Some(EFFECT_HOOKS),
            Some(_) => Some(ON_USE),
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
            effects.insert(&file.name, EffectFile { file: Some(files.len()), numbers });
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
        let role = if file.folder == Some("effects") { Role::Owner } else { Role::Plain };
        files.push(File { script, pack: file.pack + 1, hooks, format: content.packs[file.pack].format, role });
    }
    let is_damage = |name: &str, arity: usize| {
        name == FORMULAS[Formula::Damage as usize].name && arity == FORMULAS[Formula::Damage as usize].params.len()
    };
    let mut formulas = files.iter().filter(|file| file.hooks.is_none()).flat_map(|file| &file.script.functions);
    if !formulas.any(|function| is_damage(&function.name, function.params.len())) {
        // Lets a mod be checked on its own. No battle is fought with it.
        let text = "fn damage(attacker, defender, move) { 0 }";
        files.push(built_in("no pack defines it", text, 1, Role::Defaults, problems));
    }
    let offered = content.offers_for(Genre::Battle).map(|(pack, name)| (pack + 1, name));
    for (name, _) in content.effects.iter() {
        effects.entry(name);
    }
    let own_hooks: Vec<&str> = content.hooks.iter().map(|name| name.value.as_str()).collect();
    let library = Library::link(files, FORMULAS, &offered.collect::<Vec<_>>(), &own_hooks, problems);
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

/// One of the host's scripts, which count as a pack before the first.
fn built_in(name: &str, text: &str, format: u64, role: Role, problems: &mut Problems) -> File {
    File { script: script::parse(&Source::new(name, text), problems), pack: 0, hooks: None, format, role }
}

/// The last pack's function of that name, to be called with numbers.
pub(crate) fn find_curve(library: &Library, name: &Name, arity: usize) -> Result<(FunctionId, &'static Hook)> {
    let shared = || library.named_functions().filter(|id| library.files[id.file].hooks.is_none());
    let namesakes = || shared().filter(|&id| library.definition(id).name == name.value);
    let found = namesakes().filter(|&id| library.definition(id).params.len() == arity).last();
    match (found.zip(CURVES.get(arity.wrapping_sub(1))), namesakes().last()) {
        (Some(curve), _) => Ok(curve),
        (None, Some(other)) => {
            let (wanted, most) = (plural(library.definition(other).params.len() as u64, "parameter"), CURVES.len());
            let error = library.name_span(other).error(format!("`{}` has {wanted}, and was given {arity}", name.value));
            Err(error.help(format!("give a number or a range such as 1..50 for each; a curve takes from 1 to {most}")))
        }
        (None, None) => Err(unknown("function", name, shared().map(|id| library.definition(id).name.as_str()))),
    }
}
