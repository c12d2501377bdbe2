//! A question for the lab as it is written: in a scenario's `study`, by flags, or by both.

use super::question::{KINDS, Question};
use crate::content::node::{Entry, Node, Value, unknown};
use crate::diagnostic::{Result, Source, Span};

#[derive(Clone, Debug)]
pub(crate) struct Study {
    /// One of [`KINDS`].
    pub kind: &'static str,
    span: Span,
    entries: Vec<Entry>,
}

impl Study {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let Value::Record { label: Some(label), entries } = &node.value else {
            let help =
                format!("write `Sweep(vary: [\"units.A.hp=10..20\"])`, or start with one of: {}", KINDS.join(", "));
            return Err(node.span.error("a study starts with its kind").help(help));
        };
        let kind = KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(label));
        let kind = kind.ok_or_else(|| unknown("kind of study", &node.located(label.clone()), KINDS))?;
        let study = Self { kind, span: node.span.clone(), entries: entries.clone() };
        study.question().map(|_| study)
    }

    /// A study with no fields yet, to be given by flags.
    pub fn of_flags(kind: &'static str) -> Self {
        Self { kind, span: Source::new("command", kind.to_lowercase()).whole(), entries: Vec::new() }
    }

    /// Adds the values of the flag `--KEY`, if it was given. Each is a number if it reads as one.
    pub fn flag<T: ToString>(mut self, key: &str, values: impl IntoIterator<Item = T>) -> Self {
        let node = |value: T| {
            let (text, is_name) = (value.to_string(), !["trials", "budget", "step"].contains(&key));
            let span = Source::new(format!("--{key}"), text.clone()).whole();
            Node { span, value: text.parse().ok().filter(|_| !is_name).map_or(Value::Text(text), Value::Number) }
        };
        let mut nodes: Vec<Node> = values.into_iter().map(node).collect();
        if let Some(first) = nodes.first() {
            let (key, span) = (first.located(key.to_owned()), first.span.clone());
            let node = if nodes.len() == 1 { nodes.remove(0) } else { Node { span, value: Value::List(nodes) } };
            self.entries.push((key, node));
        }
        self
    }

    /// Takes the fields that this lacks from a saved study of the same kind.
    pub fn over(mut self, saved: Option<&Self>) -> Self {
        for (key, node) in saved.filter(|saved| saved.kind == self.kind).into_iter().flat_map(|saved| &saved.entries) {
            if self.entries.iter().all(|(own, _)| own.value != key.value) {
                self.entries.push((key.clone(), node.clone()));
            }
        }
        self
    }

    pub fn question(&self) -> Result<Question> {
        let value = Value::Record { label: None, entries: self.entries.clone() };
        Question::read(self.kind, &Node { span: self.span.clone(), value })
    }

    /// As a scenario file has it.
    pub fn to_ron(&self) -> String {
        fn written(node: &Node) -> String {
            match &node.value {
                Value::Number(number) => number.to_string(),
                Value::Text(word) if ["true", "false"].contains(&word.as_str()) => word.clone(),
                Value::Text(text) => format!("{text:?}"),
                Value::List(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
                Value::Absent | Value::Record { .. } => node.span.text().to_owned(),
            }
        }
        let fields: String =
            self.entries.iter().map(|(key, node)| format!("        {}: {},\n", key.value, written(node))).collect();
        format!("{}(\n{fields}    )", self.kind)
    }
}
