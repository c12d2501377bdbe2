//! Reads a scenario's `study`.

use super::plans::MAX_TRIALS;
use super::{
    BuildsQuestion, Fields, Further, Goal, MatchupsQuestion, MovesQuestion, Pickable, Rate, Study, SweepQuestion,
    Tolerance, TuneQuestion, UnitValue, WeightsQuestion,
};
use crate::content::node::{Node, Value, unknown};
use crate::diagnostic::Result;
use crate::scenario::Axis;

struct Kind {
    label: &'static str,
    keys: &'static [&'static str],
    study: fn(Fields) -> Study,
}

const KINDS: [Kind; 6] = [
    Kind {
        label: "Sweep",
        keys: &["vary", "trials", "exact", "team", "threshold"],
        study: |fields| Study::Sweep(SweepQuestion(fields)),
    },
    Kind {
        label: "Matchups",
        keys: &["templates", "with", "trials"],
        study: |fields| Study::Matchups(MatchupsQuestion(fields)),
    },
    Kind {
        label: "Builds",
        keys: &[
            "unit",
            "stats",
            "budget",
            "step",
            "against",
            "vary",
            "trials",
            "limit",
            "pick",
            "from",
            "of",
            "keep",
            "team",
            "with",
            "scenarios",
        ],
        study: |fields| Study::Builds(BuildsQuestion(fields)),
    },
    Kind {
        label: "Weights",
        keys: &["unit", "stats", "step", "trials"],
        study: |fields| Study::Weights(WeightsQuestion(fields)),
    },
    Kind { label: "Moves", keys: &["team", "trials"], study: |fields| Study::Moves(MovesQuestion(fields)) },
    Kind {
        label: "Tune",
        keys: &[
            "vary",
            "target",
            "tolerance",
            "along",
            "exact",
            "trials",
            "even",
            "templates",
            "with",
            "scenarios",
            "called",
        ],
        study: |fields| Study::Tune(TuneQuestion(fields)),
    },
];

impl Study {
    pub(in crate::scenario) fn read(node: &Node) -> Result<Self> {
        let labels = KINDS.map(|kind| kind.label);
        let Value::Record { label: Some(label), entries } = &node.value else {
            let help =
                format!("write `Sweep(vary: [\"units.A.hp=10..20\"])`, or start with one of: {}", labels.join(", "));
            return Err(node.span.error("a study starts with its kind").help(help));
        };
        let kind = KINDS.iter().find(|kind| kind.label.eq_ignore_ascii_case(label));
        let kind = kind.ok_or_else(|| unknown("kind of study", &node.located(label.clone()), labels))?;
        let spellings = entries.iter().map(|(key, node)| (key.value.clone(), ron(node))).collect();
        let study = (kind.study)(Fields { spellings, ..read_fields(node, kind.keys)? });
        study.plan(None, false, &[]).map(|_| study)
    }
}

fn read_fields(node: &Node, keys: &[&str]) -> Result<Fields> {
    let fields = node.fields(keys)?;
    let each = |key: &str| fields.get(key).into_iter().flat_map(Node::one_or_many);
    let names = |key: &str| each(key).map(Node::name).collect::<Result<_>>();
    let axes = |key: &str| each(key).map(|node| Axis::parse(&node.text()?)).collect::<Result<_>>();
    let whole = |key: &str| fields.optional(key, |node| Ok(node.located(node.whole(key, 1..=MAX_TRIALS)?)));
    Ok(Fields {
        called: fields.optional("called", Node::name)?,
        scenarios: each("scenarios").map(Further::read).collect::<Result<_>>()?,
        pick: whole("pick")?,
        from: names("from")?,
        of: fields.optional("of", |node| Ok(node.located(node.choice(&Pickable::NAMED)?)))?,
        keep: names("keep")?,
        limit: whole("limit")?,
        even: fields.optional("even", |node| Tolerance::read("even", node))?,
        is_asked_jointly: false,
        thresholds: each("threshold").map(Rate::read).collect::<Result<_>>()?,
        templates: names("templates")?,
        with: each("with").map(|node| Ok(UnitValue::parse(&node.text()?))).collect::<Result<_>>()?,
        unit: fields.optional("unit", Node::name)?,
        stats: names("stats")?,
        budget: fields.optional("budget", Node::number)?,
        step: fields.optional("step", Node::number)?,
        against: names("against")?,
        vary: axes("vary")?,
        targets: each("target").map(|node| Goal::parse(&node.text()?)).collect::<Result<_>>()?,
        along: axes("along")?,
        tolerance: fields.optional("tolerance", |node| Tolerance::read("tolerance", node))?,
        exact: fields.optional("exact", Node::truth)?,
        trials: whole("trials")?,
        team: fields.optional("team", Node::name)?,
        has_search: false,
        place: Some(node.span.clone()),
        spellings: Vec::new(),
    })
}

fn ron(node: &Node) -> String {
    match &node.value {
        Value::Number(number) => number.to_string(),
        Value::Text(text) => ron_text(text),
        Value::List(items) => format!("[{}]", items.iter().map(ron).collect::<Vec<_>>().join(", ")),
        Value::Absent | Value::Record { .. } => node.span.text().to_owned(),
    }
}

pub(super) fn ron_text(text: &str) -> String {
    if ["true", "false"].contains(&text) { text.to_owned() } else { format!("{text:?}") }
}
