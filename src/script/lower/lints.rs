//! Warnings for what is valid Rhai, but seldom what a designer means.

use std::collections::BTreeMap;

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::syntax::tree::{Expr, Node};

/// The key that a name is one slip from. A digit tells real keys apart.
pub(super) fn slip_of<'k>(name: &str, keys: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let letters = |key: &str| key.replace(|c: char| c.is_ascii_digit(), "");
    let is_slip = |key: &&str| {
        strsim::osa_distance(&name.to_lowercase(), &key.to_lowercase()) <= 1 && letters(key) != letters(name)
    };
    keys.filter(|key| key.len().max(name.len()) > 2).find(is_slip)
}

impl<'a> Lowerer<'a> {
    pub(super) fn text_from(&self, at: usize) -> &'a str {
        self.scripts.library.files[self.frame.function.file].script.source.text.get(at..).unwrap_or_default()
    }

    /// Whether one integer divided by another may leave a remainder.
    fn drops_fraction(&self, left: &Value, right: &Value) -> bool {
        if left.ty != Ty::Int || right.ty != Ty::Int {
            return false;
        }
        let [dividend, divisor] = [left, right].map(|value| self.code.known(value.reg()).map(u64::cast_signed));
        divisor != Some(0) && dividend.zip(divisor).is_none_or(|(a, b)| a.checked_rem(b) != Some(0))
    }

    /// Checks the division in `floor(left / right)`.
    pub(super) fn lint_floor(&mut self, left: &Value, right: &Value, at: usize) {
        if self.drops_fraction(left, right) && ![left, right].iter().all(|value| self.code.is_natural(value.reg())) {
            let message = "integer division rounds toward zero before `floor` sees it: floor(-3 / 2) is -1, not -2";
            self.warn(at, message, "divide by a float, as in `/ 2.0`");
        }
    }

    pub(super) fn lint_operator(&mut self, operator: &str, left: &Value, right: &Value, at: usize) {
        if operator == "/" && self.drops_fraction(left, right) {
            let help = "write 2.0 for 2 to keep the fraction, or `int(a / b)` to show that you mean to drop it";
            self.warn(at, "integer division drops the fraction: 7 / 2 is 3", help);
        } else if operator == "^" && left.ty == Ty::Int && right.ty == Ty::Int {
            self.warn(at, "`^` is exclusive or, not a power: 2 ^ 3 is 1", "write `**` for a power");
        }
    }

    /// Checks the syntax of one node, without what is inside it.
    pub(super) fn lint(&mut self, node: &Node) {
        let text = self.text_from(node.at);
        match &node.kind {
            Expr::Operator(operator, parts) if operator == "**" => {
                let base = self.text_from(parts[0].at).strip_suffix(text).unwrap_or_default();
                if base.starts_with('-') && base.matches('(').count() == base.matches(')').count() {
                    self.warn(
                        node.at,
                        "the minus applies before the power: -2 ** 2 is 4",
                        "write `-(x ** y)` or `(-x) ** y`",
                    );
                }
            }
            Expr::Assign { operator: None, .. } if text.starts_with("=- ") || text.starts_with("=+ ") => {
                self.warn(
                    node.at,
                    format!("`{}` sets the value, and does not change it", &text[..2]),
                    format!("did you mean `{}=`?", &text[1..2]),
                );
            }
            Expr::Literal(value) if text.starts_with('"') && value.to_string().contains("${") => {
                self.warn(
                    node.at,
                    "`${…}` is not filled in between double quotes",
                    "put the text between backticks: `…`",
                );
            }
            Expr::Array(rows) => self.lint_rows(rows.iter()),
            Expr::Map(rows) => self.lint_rows(rows.iter().map(|(_, row)| row)),
            Expr::Block(statements) => {
                statements.iter().rev().skip(1).for_each(|statement| self.lint_unused(statement))
            }
            _ => {}
        }
    }

    /// Warns of a key that one row of a table has in place of nearly the same in all the others.
    fn lint_rows<'n>(&mut self, rows: impl Iterator<Item = &'n Node>) {
        let entries = |row: &'n Node| if let Expr::Map(entries) = &row.kind { Some(entries) } else { None };
        let rows: Vec<_> = rows.filter_map(entries).collect();
        let mut counts = BTreeMap::<&str, usize>::new();
        rows.iter().copied().flatten().for_each(|(key, _)| *counts.entry(key).or_default() += 1);
        let usual: Vec<&str> = counts
            .iter()
            .filter(|(_, count)| rows.len() > 2 && **count + 1 == rows.len())
            .map(|(key, _)| *key)
            .collect();
        for (row, (key, value)) in rows.iter().flat_map(|row| row.iter().map(move |entry| (row, entry))) {
            let lacking = usual.iter().copied().filter(|usual| row.iter().all(|(own, _)| own != usual));
            if let Some(near) = slip_of(key, lacking).filter(|_| counts[key.as_str()] == 1) {
                self.warn(value.at, format!("only this row has the key `{key}`"), format!("did you mean `{near}`?"));
            }
        }
    }

    /// Warns of a `for` that ends by changing its own copy of a record.
    pub(super) fn lint_lost_change(&mut self, name: &str, item: &Value, body: &Node) {
        if let (Ty::Map(_), Expr::Block(statements)) = (&item.ty, &body.kind)
            && let Some(Node { kind: Expr::Assign { target, .. }, at }) = statements.last()
            && let Expr::Chain(root, links) = &target.kind
            && links.len() == 1
            && matches!(&root.kind, Expr::Variable(own) if own == name)
        {
            let help = "write `list.for_each(|| this.key = …)`, or assign to `list[i].key`";
            self.warn(*at, format!("`{name}` is a copy of the item, so this change is lost"), help);
        }
    }

    /// Checks a statement whose value goes nowhere.
    pub(super) fn lint_unused(&mut self, statement: &Node) {
        match &statement.kind {
            Expr::Operator(operator, parts) if parts.len() == 2 => {
                let assignment = if operator == "==" { "=".to_owned() } else { format!("{operator}=") };
                self.warn(
                    statement.at,
                    format!("the result of `{operator}` is not used"),
                    format!("did you mean `{assignment}`?"),
                );
            }
            Expr::Block(statements) => statements.last().into_iter().for_each(|last| self.lint_unused(last)),
            Expr::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|branch| self.lint_unused(branch))
            }
            _ => {}
        }
    }
}
