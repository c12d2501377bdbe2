//! A turn's working, as a tree of steps with the line of each.

use super::{BOLD, DIM, Line, Narrator, WARY, render, table};
use crate::battle::{Detail, Event, Explanation, Happening, Moment};
use crate::content::Content;
use crate::diagnostic::{Result, Span};
use crate::lab::{Explained, Lab, Step, StepKind};
use crate::scenario::Options;
use crate::script::{Engine, Trace};
use crate::text::number;

impl Lab {
    /// Plays a trial, counted from 1, up to a turn or a round, and shows how every number there was worked out.
    pub fn explain(&self, trial: u64, moment: Moment) -> Result<Explained> {
        // Only the interpreter can show its working, and both engines play the same battle.
        let options = Options { engine: Engine::Interpreter, traces: true, ..self.options.clone() };
        let scenario = self.scenario_of(&self.variants.recompiled(self.variants.battle().clone(), &options)?)?;
        let (seed, has_search) = (scenario.seed(), scenario.prepared.has_search());
        let searched = if has_search { self.scenario()?.prepared.searched(seed, trial, moment) } else { Vec::new() };
        let explanation = scenario.prepared.explain(seed, trial, moment, searched)?;
        Ok(Explained {
            rules_hash: scenario.prepared.rules.hash().to_owned(),
            trial,
            round: explanation.round,
            steps: steps(&explanation, &self.variants.loaded.content),
            failure: explanation.failure,
            warnings: scenario.warnings().to_vec(),
        })
    }
}

struct Working<'a> {
    content: &'a Content,
    explanation: &'a Explanation,
    steps: Vec<Step>,
    /// The functions that have started and not ended, by their steps.
    open: Vec<usize>,
}

fn steps(explanation: &Explanation, content: &Content) -> Vec<Step> {
    let mut working = Working { content, explanation, steps: Vec::new(), open: Vec::new() };
    let mut narrator = Narrator::default();
    narrator.spells_out_hp = true;
    explanation.start.iter().chain(&explanation.fight).for_each(|start| drop(narrator.tell(start)));
    for happening in &explanation.happenings {
        match happening {
            Happening::Detail(detail, span, pack) => working.detail(detail, span, pack.clone()),
            Happening::Event(Event::Start { .. }) => {}
            Happening::Event(Event::Turn { turn, unit }) => {
                let fight = match &explanation.fight {
                    Some(Event::FightStart { team, .. }) => format!(" of {team}"),
                    _ => String::new(),
                };
                working.push(
                    StepKind::Turn,
                    format!("Turn {turn}, in round {}{fight}: {unit}", explanation.round),
                    None,
                    None,
                    None,
                );
            }
            Happening::Event(event) => {
                for line in narrator.tell(event).iter().map(Line::words).filter(|words| !words.is_empty()) {
                    working.push(StepKind::Event, line, None, None, None);
                }
            }
        }
    }
    working.steps
}

impl Working<'_> {
    fn push(&mut self, kind: StepKind, text: String, value: Option<String>, span: Option<&Span>, pack: Option<String>) {
        let (file, line) = span.map(|span| (span.source.name.clone(), span.line())).unzip();
        self.steps.push(Step { kind, depth: self.open.len(), text, value, file, line, pack });
    }

    /// A value from the data, at the place that set it.
    fn datum(&mut self, kind: StepKind, text: String, value: String, field: Option<&crate::content::table::Field>) {
        let pack = field.and_then(|field| Some(self.content.packs[field.layer?].name.clone()));
        self.push(kind, text, Some(value), field.map(|field| &field.node.span), pack);
    }

    fn detail(&mut self, detail: &Detail, span: &Span, pack: Option<String>) {
        let call = |name: &str, args: &[String]| format!("{name}({})", args.join(", "));
        match detail {
            Detail::Adjustment { effect, before, after } => {
                let [before, after] = [*before, *after].map(Trace::number);
                let text = format!("{effect} changes the amount from {before} to {after}");
                self.push(StepKind::Effect, text, None, Some(span), pack);
            }
            Detail::Script(Trace::Enter { name, args }) => {
                self.push(StepKind::Function, call(name, args), None, Some(span), pack);
                self.open.push(self.steps.len() - 1);
            }
            Detail::Script(Trace::Leave(value)) => {
                self.open.pop().into_iter().for_each(|step| self.steps[step].value.clone_from(value))
            }
            Detail::Script(Trace::Variable { name, value }) => {
                self.push(StepKind::Variable, name.clone(), Some(value.clone()), Some(span), pack)
            }
            Detail::Script(Trace::Read { owner: None, name, value }) => {
                self.datum(StepKind::Param, format!("params.{name}"), value.clone(), self.content.params.get(name));
            }
            Detail::Script(Trace::Read { owner: Some(owner), name, value }) => {
                self.push(StepKind::Read, format!("{owner}.{name}"), Some(value.clone()), Some(span), pack);
            }
            Detail::Script(Trace::Call { name, args, value }) => {
                self.push(StepKind::Call, call(name, args), Some(value.clone()), Some(span), pack);
                if let ("effectiveness", [kind, unit]) = (name.as_str(), &args[..]) {
                    self.chart_entries(kind, unit);
                }
            }
            Detail::Script(Trace::CloseRounding { name, args, value, nearly }) => {
                self.push(StepKind::Call, call(name, args), Some(value.clone()), Some(span), pack);
                self.open.push(self.steps.len() - 1);
                let why = format!("This is a hair from {nearly}, because floats hold most decimals only nearly.");
                let fix = format!("To round as on paper, drop the noise first: `{name}(round(x, 6))`.");
                for text in [why].into_iter().chain((args.len() == 1).then_some(fix)) {
                    self.push(StepKind::Note, text, None, None, None);
                }
                self.open.pop();
            }
        }
    }

    fn chart_entries(&mut self, attacker: &str, unit: &str) {
        let (content, start) = (self.content, self.explanation.fight.as_ref().or(self.explanation.start.as_ref()));
        let Some(Event::Start { units, .. } | Event::FightStart { units, .. }) = start else { return };
        self.open.push(self.steps.len() - 1);
        for defender in units
            .iter()
            .filter(|entrant| entrant.name == unit && !attacker.is_empty())
            .flat_map(|entrant| &entrant.types)
        {
            let entry = content.types.get(attacker).and_then(|row| row.get(defender));
            let multiplier =
                entry.and_then(|entry| entry.node.number().ok()).map_or(1.0, |multiplier| multiplier.value);
            let text =
                format!("{attacker} against {defender}{}", if entry.is_some() { "" } else { ", not in the chart" });
            self.datum(StepKind::Chart, text, number(multiplier, 9), entry);
        }
        self.open.pop();
    }
}

/// A longer step, such as a whole array, does not push out the places of the others.
const MAX_ALIGNED: usize = 80;

pub(super) fn steps_text(steps: &[Step], coloured: bool) -> String {
    let row = |step: &Step| {
        let indent = Line::from("  ".repeat(step.depth + usize::from(step.kind != StepKind::Turn)));
        let style = match step.kind {
            StepKind::Turn | StepKind::Event => return vec![indent + Line::styled(BOLD, &step.text)],
            StepKind::Note => return vec![indent + Line::styled(WARY, &step.text)],
            StepKind::Effect => WARY,
            StepKind::Read | StepKind::Param | StepKind::Chart => DIM,
            _ => anstyle::Style::new(),
        };
        let value =
            step.value.as_ref().map_or_else(Line::default, |value| Line::from(" = ") + Line::styled(BOLD, value));
        let place = step.file.as_ref().zip(step.line).map(|(file, line)| format!("{file}:{line}")).unwrap_or_default();
        let pack = step
            .pack
            .as_ref()
            .filter(|_| step.kind == StepKind::Function)
            .map(|pack| format!(" ({pack})"))
            .unwrap_or_default();
        let (text, place) =
            (indent + Line::styled(style, &step.text) + value, Line::styled(DIM, place + pack.as_str()));
        if text.width() > MAX_ALIGNED { vec![text + Line::from("  ") + place] } else { vec![text, place] }
    };
    render(&table("<<", steps.iter().map(row).collect()), coloured)
}
