//! A document for a pull request: its findings, tables and patches.

use super::{Cell, Document, Figure, Table};
use crate::text::printable;

const MAX_ROWS: usize = 200;

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '!' => format!("\\{c}"),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        // It would call on whoever has that name.
        '@' => "@&#8203;".into(),
        c => c.into(),
    };
    printable(text).chars().map(escape).collect()
}

fn table(data: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = (0..data.columns.len()).map(|column| if data.is_text(column) { "---" } else { "--:" }.to_owned());
    let (rows, note) = data.head(MAX_ROWS);
    let body = rows.iter().map(|row| line(row.iter().map(Cell::shown).map(|text| escaped(&text)).collect()));
    let head = [line(data.columns.iter().map(|name| escaped(name)).collect()), line(rule.collect())];
    head.into_iter().chain(body).chain(note.map(|note| format!("\n{note}\n"))).collect()
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: String = text.lines().map(|line| printable(&line.replace('\t', "    ")).into_owned() + "\n").collect();
    format!("{fence}diff\n{lines}{fence}\n")
}

impl Document {
    pub fn to_markdown(&self) -> String {
        let mut parts = vec![format!("## {}\n", escaped(&self.heading()))];
        parts.push(self.findings.iter().map(|finding| format!("- {}\n", escaped(finding))).collect());
        for (title, figure) in &self.brief {
            let body = match figure {
                Figure::Table(data) => table(data),
                Figure::Patch(text) => fenced(text),
                _ => continue,
            };
            parts.push(format!("### {}\n\n{body}", escaped(title)));
        }
        parts.push(self.sources.iter().map(|(label, text)| format!("- {label}: {}\n", escaped(text))).collect());
        parts.join("\n")
    }
}
