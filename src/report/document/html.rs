//! A document as one page that needs no network. Its own script draws the figures from their JSON.

use serde_json::Value;

use super::{Document, Figure, Table};
use crate::text::printable;

const MAX_ROWS: usize = 2000;
/// The page may load nothing, whatever is in it.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";
/// The files share the scope of one module.
const SCRIPT: &str = concat!(
    include_str!("scales.js"),
    include_str!("drawing.js"),
    include_str!("curves.js"),
    include_str!("bars.js"),
    include_str!("heat.js"),
    include_str!("controls.js"),
    include_str!("figure.js"),
    include_str!("page.js"),
);

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Control characters are spelt out in each string, because doing so in the JSON would break it.
fn spelt_out(value: Value) -> Value {
    match value {
        Value::String(text) => printable(&text).into(),
        Value::Array(items) => items.into_iter().map(spelt_out).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, spelt_out(value))).collect(),
        other => other,
    }
}

fn tagged(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}

fn table(data: &Table) -> String {
    let class = |column: usize| if data.is_text(column) { " class=\"text\"" } else { "" };
    let classes: Vec<&str> = (0..data.columns.len()).map(class).collect();
    let line = |tag: &str, cells: Vec<String>| {
        let cells = cells.iter().zip(&classes).map(|(text, class)| format!("<{tag}{class}>{}</{tag}>", escaped(text)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let (rows, note) = data.head(MAX_ROWS);
    let body: String = rows.iter().map(|row| line("td", row.iter().map(super::Cell::shown).collect())).collect();
    let (head, note) = (line("th", data.columns.clone()), note.map(|note| tagged("p", &note)).unwrap_or_default());
    format!("<div class=\"scrolls\"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>{note}")
}

fn patch(text: &str) -> String {
    let line = |line: &str| {
        let tag = [('+', "ins"), ('-', "del")].into_iter().find(|(sign, _)| line.starts_with(*sign));
        tagged(tag.map_or("span", |(_, tag)| tag), &line.replace('\t', "    ")) + "\n"
    };
    format!("<pre>{}</pre>", text.lines().map(line).collect::<String>())
}

impl Document {
    pub fn to_html(&self) -> std::io::Result<String> {
        let mut sections = String::new();
        for (title, figure) in &self.page {
            let (class, body) = match figure {
                Figure::Table(data) => ("wide", table(data)),
                Figure::Patch(text) => ("wide", patch(text)),
                _ => {
                    let (json, label) =
                        (escaped(&spelt_out(serde_json::to_value(figure)?).to_string()), escaped(title));
                    let class = if matches!(figure, Figure::Histograms { .. }) { "half" } else { "wide" };
                    (
                        class,
                        format!(
                            "<div class=\"figure\" role=\"group\" aria-label=\"{label}\" data-figure=\"{json}\"></div>"
                        ),
                    )
                }
            };
            sections += &format!("<section class=\"{class}\">{}{body}</section>\n", tagged("h2", title));
        }
        let findings: String = self.findings.iter().map(|finding| tagged("li", finding)).collect();
        let sources: String =
            self.sources.iter().map(|(label, text)| tagged("dt", label) + tagged("dd", text).as_str()).collect();
        Ok(format!(
            include_str!("page.html"),
            policy = POLICY,
            title = escaped(&self.heading()),
            style = include_str!("page.css"),
            findings = findings,
            sections = sections,
            data = table(&self.data),
            sources = sources,
            version = env!("CARGO_PKG_VERSION"),
            script = SCRIPT,
        ))
    }
}
