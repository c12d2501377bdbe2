//! A sweep, and its breakpoints.

use indexmap::IndexMap;

use super::{Reportable, describe, label, method, plain, rate, setting};
use crate::lab::{Break, Breakpoint, Cell as Swept, Estimate, Histogram, Measure, Spread, Strand, Sweep, UnitMeasure};
use crate::report::document::{Cell, Curves, Document, Figure, Heat, Scale, Series, Table};
use crate::report::sim::figure;
use crate::text::{number, plural};

const MOST_FINDINGS: usize = 12;
const MOST_CURVES: usize = 12;
/// The units whose damage is shown are the first of so many teams.
const LEADS: usize = 2;

fn leads(measure: &Measure) -> impl Iterator<Item = &UnitMeasure> {
    measure.units.chunk_by(|a, b| a.team == b.team).map(|team| &team[0]).take(LEADS)
}

fn spread_cells(spread: Option<&Spread>) -> [Cell; 2] {
    spread.map_or([Cell::Empty, Cell::Empty], |spread| [plain(spread.estimate()), plain(spread.variance_estimate())])
}

impl Reportable for Sweep {
    fn document(&self) -> Document {
        let (outline, strands) = (&self.outline, self.strands());
        let names: Vec<String> = outline.axes.iter().map(|axis| label(&axis.each_path)).collect();
        let title = format!("{}'s win rate by {}", outline.team, super::listed(&names));
        let mut document = outline.basis.document(title, Some(method(outline.trials, "cell")));
        let Some(first) = self.cells.first() else { return document };
        let (x, team) = (&names[outline.main_axis()], self.team());
        document.findings = self.findings(x);
        document.data = self.data();
        document.brief.push(("Cells".into(), Figure::Table(self.brief(&names))));

        let win_rate = |measure: &Measure| Some(measure.teams[team].estimate());
        let along = &outline.axes[outline.main_axis()].values;
        let has_curves = along.len() > 1 && along[0].number().is_some();
        if has_curves {
            let curves =
                Curves { marks: outline.thresholds.clone(), ..self.curves(&strands, x, Scale::Rate, win_rate) };
            document.show(format!("{}'s win rate", outline.team), Figure::Curves(curves));
        } else if strands.len() == 1 {
            let bars = self.cells.iter().map(|cell| (describe(&cell.values), cell.measure.teams[team].estimate()));
            document.show(
                format!("{}'s win rate", outline.team),
                Figure::Bars { scale: Scale::Rate, bars: bars.collect() },
            );
        }
        let rates = |strand: &Strand<'_>| strand.cells.iter().map(|(_, cell)| win_rate(&cell.measure)).collect();
        let heat = Heat {
            x: x.clone(),
            y: String::new(),
            columns: strands[0].cells.iter().map(|(value, _)| value.to_string()).collect(),
            rows: strands.iter().map(|strand| self.strand_name(strand)).collect(),
            cells: strands.iter().map(rates).collect(),
        };
        document.page.push(("Win rate in each cell".into(), Figure::Heat(heat)));
        let hits = self.hits(x);
        if !hits.rows.is_empty() {
            document.show("Hits to win, at mean damage", Figure::Table(hits));
        }
        if has_curves {
            let lengths = self.curves(&strands, x, Scale::Plain, |measure| Some(measure.rounds.estimate()));
            document.page.push(("Mean length in rounds".into(), Figure::Curves(lengths)));
        }
        let mut add = |title: String, x, get: &dyn Fn(&Measure) -> Option<Histogram>| {
            let cells = &strands[0].cells;
            let mut places = vec![0, cells.len() / 2, cells.len() - 1];
            places.dedup();
            let one = |place: usize| Some((describe(&cells[place].1.values), get(&cells[place].1.measure)?));
            let series: Vec<_> = places.into_iter().filter_map(one).collect();
            document.page.extend((!series.is_empty()).then_some((title, Figure::Histograms { x, series })));
        };
        for (place, unit) in leads(&first.measure).enumerate() {
            let get = |measure: &Measure| leads(measure).nth(place)?.damage_per_hit.as_ref()?.histogram.clone();
            add(format!("{}'s damage per hit", unit.name), "damage", &get);
        }
        add("Length of a fight".into(), "rounds", &|measure| measure.rounds.histogram.clone());
        document
    }
}

impl Sweep {
    fn strand_name(&self, strand: &Strand<'_>) -> String {
        if strand.others.is_empty() { self.outline.team.clone() } else { describe(&strand.others) }
    }

    fn curves(
        &self,
        strands: &[Strand<'_>],
        x: &str,
        scale: Scale,
        get: impl Fn(&Measure) -> Option<Estimate>,
    ) -> Curves {
        let series = |strand: &Strand<'_>| Series {
            name: self.strand_name(strand),
            points: strand.cells.iter().filter_map(|(x, cell)| x.number().zip(get(&cell.measure))).collect(),
        };
        let band = if self.outline.trials.is_some() { "95% intervals" } else { "" };
        // Evenly spread, where there are too many to tell apart. The heat map has them all.
        let shown = strands.iter().step_by(strands.len().div_ceil(MOST_CURVES));
        Curves { x: x.into(), scale, band, marks: Vec::new(), series: shown.map(series).collect() }
    }

    fn findings(&self, x: &str) -> Vec<String> {
        let (team, name) = (self.team(), &self.outline.team);
        let by_rate =
            |a: &&Swept, b: &&Swept| a.measure.teams[team].win_rate.total_cmp(&b.measure.teams[team].win_rate);
        let ends = [self.cells.iter().min_by(by_rate), self.cells.iter().max_by(by_rate)].into_iter().flatten();
        let end = |cell: &Swept| {
            format!("{} ({})", Scale::Rate.write(cell.measure.teams[team].win_rate), describe(&cell.values))
        };
        let lengths = || self.cells.iter().map(|cell| cell.measure.rounds.mean);
        let [shortest, longest] =
            [lengths().fold(f64::MAX, f64::min), lengths().fold(0.0, f64::max)].map(|rounds| number(rounds, 1));
        let mut findings = vec![
            format!("{name} wins from {}.", ends.map(end).collect::<Vec<_>>().join(" to ")),
            format!("Fights last from {shortest} to {longest} rounds on average."),
        ];
        let sentence = |Breakpoint { what, between: [from, to], values }: &Breakpoint| {
            let lead = if values.is_empty() { "The".into() } else { format!("With {}, the", describe(values)) };
            match what {
                Break::Crossing { threshold, at, win_rates } => {
                    let way = if win_rates[0] < win_rates[1] { "rises above" } else { "falls below" };
                    let (threshold, at) = (number(threshold * 100.0, 4), figure(*at));
                    Some(format!("{lead} win rate {way} {threshold}% at {x} {at} (between {from} and {to})."))
                }
                Break::Jump { win_rates } => {
                    let [before, after] = win_rates.map(|rate| Scale::Rate.write(rate));
                    Some(format!("{lead} win rate jumps from {before} to {after} between {x} {from} and {to}."))
                }
                Break::Hits { .. } => None,
            }
        };
        let breaks: Vec<String> = self.breakpoints.iter().filter_map(sentence).collect();
        if breaks.is_empty() && self.outline.axes[self.outline.main_axis()].values[0].number().is_some() {
            findings.push("The win rate crosses no threshold, and makes no jump, by more than noise.".into());
        }
        let others = breaks.len().saturating_sub(MOST_FINDINGS) as u64;
        findings.extend(breaks.into_iter().take(MOST_FINDINGS));
        findings.extend((others > 0).then(|| format!("--json lists {} besides.", plural(others, "breakpoint"))));
        let stalled = self.cells.iter().filter(|cell| cell.measure.timeout_rate.value > 0.0).count() as u64;
        findings.extend((stalled > 0).then(|| format!("Some fights time out in {}.", plural(stalled, "cell"))));
        findings
    }

    /// A row for each unit of each curve: the hits that it needs at first, and from where each other number holds.
    fn hits(&self, x: &str) -> Table {
        let mut stories = IndexMap::<_, String>::new();
        for Breakpoint { what, between: [_, from], values } in &self.breakpoints {
            if let Break::Hits { attacker, defender, hits } = what {
                let [before, after] = hits.map(|hits| hits.map_or("never".into(), |hits| hits.to_string()));
                let key = [describe(values), format!("{attacker} on {defender}")];
                *stories.entry(key).or_insert(before) += &format!(" → {after} ({from})");
            }
        }
        let row = |(who, story): ([String; 2], String)| {
            vec![Cell::text(who.join(": ").trim_start_matches(": ")), Cell::Text(story)]
        };
        Table::new([String::new(), format!("hits (from {x})")], stories.into_iter().map(row))
    }

    fn brief(&self, names: &[String]) -> Table {
        let hit = |unit: &UnitMeasure| [format!("{} hit", unit.name), "variance".into()];
        let damage = self.cells.iter().take(1).flat_map(|cell| leads(&cell.measure)).flat_map(hit);
        let columns = names.iter().cloned().chain(["win rate".into(), "rounds".into()]).chain(damage);
        let first_paths = || self.outline.axes.iter().map(|axis| &axis.each_path[0]);
        let row = |Swept { values, measure, .. }: &Swept| {
            let values = first_paths().map(|path| values.get(path).map_or(Cell::Empty, setting));
            let damage = leads(measure).flat_map(|unit| spread_cells(unit.damage_per_hit.as_ref()));
            values
                .chain([rate(measure.teams[self.team()].estimate()), plain(measure.rounds.estimate())])
                .chain(damage)
                .collect()
        };
        Table::new(columns, self.cells.iter().map(row))
    }

    fn data(&self) -> Table {
        let Swept { values, measure, .. } = &self.cells[0];
        let teams = measure.teams.iter().map(|team| format!("{} win rate", team.name));
        let hit =
            |unit: &UnitMeasure| ["damage per hit", "damage variance"].map(|what| format!("{} {what}", unit.name));
        let own = ["draw rate", "timeout rate", "rounds", "rounds variance"].map(String::from);
        let columns = values
            .keys()
            .cloned()
            .chain(["trials".into()])
            .chain(teams)
            .chain(own)
            .chain(measure.units.iter().flat_map(hit));
        let row = |Swept { values, measure, .. }: &Swept| {
            let rates =
                measure.teams.iter().map(|team| team.estimate()).chain([measure.draw_rate, measure.timeout_rate]);
            let spreads = [Some(&measure.rounds)]
                .into_iter()
                .chain(measure.units.iter().map(|unit| unit.damage_per_hit.as_ref()));
            let start = values.values().map(setting).chain([measure.trials.map_or(Cell::Empty, Cell::Count)]);
            start.chain(rates.map(rate)).chain(spreads.flat_map(spread_cells)).collect()
        };
        Table::new(columns, self.cells.iter().map(row))
    }
}
