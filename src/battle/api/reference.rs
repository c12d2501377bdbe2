//! The script reference, written from the declarations that both engines run on.

use std::fmt::Write;

use crate::battle::rules::data::Data;
use crate::battle::rules::effects::EFFECT_CONSTANTS;
use crate::battle::rules::handles::{Effect, Hit, Move, Unit, Whole};
use crate::battle::rules::hooks::{EFFECT_HOOKS, FORMULAS, ON_USE};
use crate::content::Content;
use crate::content::table::Named;
use crate::diagnostic::Problems;
use crate::script::{Body, Form, Function, Hook, Kind, Type, limits};

/// The text around the tables, with a `{name}` where each one goes.
const PAGE: &str = include_str!("reference.md");

/// The whole page, as Markdown.
pub(crate) fn reference() -> String {
    let data = Data::read(&Content::default(), &mut Problems::default());
    let api = super::declarations::declare(&data, &Named::default());
    let all = &api.declarations.functions;
    let documented = || all.iter().filter(|function| !function.doc.is_empty());
    let members = |kind: Kind, receiver: &str| {
        let row = |member: &Function| {
            let is_writable = all
                .iter()
                .any(|other| other.form == Form::Setter && other.name == member.name && other.belongs_to(kind));
            let params: Vec<&str> = member.params[1..].iter().map(|(name, _)| *name).collect();
            let suffix = if member.form == Form::Function { format!("({})", params.join(", ")) } else { String::new() };
            let gives = gives(member.returns) + if is_writable { ", assignable" } else { "" };
            [format!("`{receiver}.{}{suffix}`", member.name), gives, member.doc.to_owned()]
        };
        table(documented().filter(|member| member.belongs_to(kind)).map(row))
    };
    let free = |is_maths: bool| {
        let is_free = |function: &&Function| {
            function.form == Form::Function && !matches!(function.params.first(), Some((_, Type::Handle(_))))
        };
        let chosen =
            documented().filter(is_free).filter(|function| matches!(function.body, Body::Builtin { .. }) == is_maths);
        table(
            chosen.map(|function| {
                [format!("`{}`", function.signature()), gives(function.returns), function.doc.to_owned()]
            }),
        )
    };
    let hooks = |hooks: &[Hook]| {
        table(hooks.iter().map(|hook| [format!("`{}`", hook.signature()), gives(hook.returns), hook.doc.to_owned()]))
    };
    let list =
        |items: &mut dyn Iterator<Item = String>| items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n");
    let parts = [
        ("formulas", hooks(FORMULAS)),
        ("effect_hooks", hooks(EFFECT_HOOKS)),
        ("move_hooks", hooks(ON_USE)),
        ("effect_constants", list(&mut EFFECT_CONSTANTS.iter().map(|(name, doc)| format!("`const {name}`: {doc}")))),
        ("unit", members(Unit::KIND, "unit")),
        ("move", members(Move::KIND, "move")),
        ("hit", members(Hit::KIND, "hit")),
        ("this", members(Effect::KIND, "this")),
        ("battle", members(Whole::KIND, "battle")),
        ("functions", free(false)),
        ("maths", free(true)),
        ("limits", list(&mut limits::described().into_iter())),
    ];
    parts.iter().fold(PAGE.to_owned(), |page, (name, part)| page.replace(&format!("{{{name}}}"), part.trim_end()))
}

fn gives(returns: Type) -> String {
    if returns == Type::Nothing { String::new() } else { returns.describe() }
}

fn table(rows: impl Iterator<Item = [String; 3]>) -> String {
    rows.fold("| | Gives | |\n|---|---|---|\n".to_owned(), |mut table, row| {
        // Writing to a string cannot fail.
        let _ = writeln!(table, "| {} |", row.join(" | "));
        table
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_that_the_host_declares_is_in_it() {
        let data = Data::read(&Content::default(), &mut Problems::default());
        let api = crate::battle::api::declarations::declare(&data, &Named::default());
        let page = reference();
        for function in &api.declarations.functions {
            let forms = [
                format!("`{}(", function.name),
                format!(".{}(", function.name),
                format!(".{}`", function.name),
                format!("`{}.", function.name),
            ];
            assert!(forms.iter().any(|form| page.contains(form)), "`{}` has no line in the reference", function.name);
        }
    }
}
