//! The script reference, written from the declarations that both engines run on.

use std::fmt::Write;

use super::declarations::{Api, declare};
use crate::battle::rules::data::Data;
use crate::battle::rules::effects::{EFFECT_CONSTANTS, LATER_CONSTANTS};
use crate::battle::rules::handles::{Effect, Hit, Move, Team, Unit, Whole};
use crate::battle::rules::hooks::{EFFECT_HOOKS, FORMULAS, ON_USE};
use crate::content::Content;
use crate::content::table::Named;
use crate::diagnostic::Problems;
use crate::script::{Body, Form, Function, Hook, Kind, Type, limits};

/// The text around the tables, with a `{name}` where each one goes.
const PAGE: &str = include_str!("reference.md");

/// Marks what only a pack of format 2 has.
const LATER: &str = " ²";

fn declared(format: u64) -> Api {
    let content = Content::default();
    declare(&content, &Data { format, ..Data::read(&content, &mut Problems::default()) }, &Named::default(), &[])
}

/// The whole page, as Markdown.
pub(crate) fn reference() -> String {
    let (released, api) = (declared(1), declared(2));
    let all = &api.declarations.functions;
    let first_late = released.declarations.functions.len();
    let mark =
        |function: &Function| if all[..first_late].iter().any(|old| std::ptr::eq(old, function)) { "" } else { LATER };
    let documented = || all.iter().filter(|function| !function.doc.is_empty());
    let members = |kind: Kind, receiver: &str| {
        let row = |member: &Function| {
            let is_writable = all
                .iter()
                .any(|other| other.form == Form::Setter && other.name == member.name && other.belongs_to(kind));
            let params: Vec<&str> = member.params[1..].iter().map(|(name, _)| *name).collect();
            let suffix = if member.form == Form::Function { format!("({})", params.join(", ")) } else { String::new() };
            let gives = gives(member.returns) + if is_writable { ", assignable" } else { "" };
            [format!("`{receiver}.{}{suffix}`{}", member.name, mark(member)), gives, member.doc.to_owned()]
        };
        table(documented().filter(|member| member.belongs_to(kind)).map(row))
    };
    let free = |is_maths: bool| {
        let is_free = |function: &&Function| {
            function.form == Form::Function && !matches!(function.params.first(), Some((_, Type::Handle(_))))
        };
        let chosen =
            documented().filter(is_free).filter(|function| matches!(function.body, Body::Builtin { .. }) == is_maths);
        table(chosen.map(|function| {
            [format!("`{}`{}", function.signature(), mark(function)), gives(function.returns), function.doc.to_owned()]
        }))
    };
    let hooks = |hooks: &[Hook]| {
        table(hooks.iter().map(|hook| {
            [
                format!("`{}`{}", hook.signature(), if hook.since > 1 { LATER } else { "" }),
                gives(hook.returns),
                hook.doc.to_owned(),
            ]
        }))
    };
    let list =
        |items: &mut dyn Iterator<Item = String>| items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n");
    let constants = EFFECT_CONSTANTS.map(|own| (own, "")).into_iter().chain(LATER_CONSTANTS.map(|own| (own, LATER)));
    let parts = [
        ("formulas", hooks(FORMULAS)),
        ("effect_hooks", hooks(EFFECT_HOOKS)),
        ("move_hooks", hooks(ON_USE)),
        ("effect_constants", list(&mut constants.map(|((name, doc), mark)| format!("`const {name}`{mark}: {doc}")))),
        ("unit", members(Unit::KIND, "unit")),
        ("move", members(Move::KIND, "move")),
        ("team", members(Team::KIND, "team")),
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
        let page = reference();
        for function in declared(2).declarations.functions.iter().filter(|function| !function.is_private) {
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
