//! A tuned value, or a fitted curve.

use super::{Reportable, describe, label, plain, rate, setting};
use crate::lab::{Aim, Estimate, Fit, Miss, Reading, Tuning};
use crate::report::document::{Cell, Curves, Document, Figure, Scale, Series, Table};
use crate::text::{count, number};

impl Reading {
    fn rate(&self) -> Estimate {
        Estimate { value: self.win_rate, interval: self.interval }
    }
}

impl Tuning {
    fn scale(&self) -> Scale {
        if self.measure == Aim::Rounds { Scale::Plain } else { Scale::Rate }
    }

    fn aim(&self, reading: &Reading) -> Estimate {
        if self.scale() == Scale::Rate { reading.rate() } else { reading.rounds }
    }

    fn with_unit(&self, figure: String) -> String {
        if self.scale() == Scale::Rate { figure } else { figure + " rounds" }
    }

    fn gives(&self, reading: &Reading) -> String {
        format!("{} gives {}", reading.value, self.with_unit(self.scale().with_reach(self.aim(reading))))
    }
}

/// Why a fit missed its target, and what to do about it.
pub(crate) fn describe_miss(tuning: &Tuning, fit: &Fit) -> Option<(String, &'static str)> {
    let place = if fit.values.is_empty() { String::new() } else { format!(" at {}", describe(&fit.values)) };
    let (why, help) = match fit.miss? {
        Miss::OutOfReach => ("is out of reach", "widen the range, or vary something that matters more"),
        Miss::InsideJump => {
            ("falls inside a jump", "take the nearer side with a wider `--tolerance`, or vary something finer")
        }
    };
    let nearest: Vec<String> = fit.nearest.iter().map(|reading| tuning.gives(reading)).collect();
    let target = tuning.with_unit(tuning.scale().write(fit.target));
    Some((format!("{target} {why}{place}: {} {}", label(&tuning.each_path), nearest.join("; ")), help))
}

impl Reportable for Tuning {
    fn document(&self) -> Document {
        let (name, scale) = (label(&self.each_path), self.scale());
        let goal = if scale == Scale::Rate { format!("{}'s win rate", self.team) } else { "the fight's length".into() };
        let tolerance = if scale == Scale::Rate {
            number(self.tolerance * 100.0, 6) + " points"
        } else {
            number(self.tolerance, 6) + " rounds"
        };
        let mut document = self.basis.document(format!("Tuning {name} for {goal}"), Some(("Tolerance", tolerance)));
        let Some(first) = self.fits.first() else { return document };
        let row = |fit: &Fit, reading: &Reading| {
            let start = fit
                .values
                .values()
                .map(setting)
                .chain([Cell::Estimate(Estimate::exact(fit.target), scale), Cell::Number(reading.value)]);
            let result = match fit.miss {
                None => "met",
                Some(Miss::OutOfReach) => "out of reach",
                Some(Miss::InsideJump) => "inside a jump",
            };
            start.chain([rate(reading.rate()), plain(reading.rounds), Cell::text(result)]).collect()
        };
        let rows =
            self.fits.iter().flat_map(|fit| fit.found.iter().chain(&fit.nearest).map(move |reading| row(fit, reading)));
        let columns = first
            .values
            .keys()
            .map(|path| label(&[path]))
            .chain(["target", &name, "win rate", "rounds", "result"].map(String::from));
        document.data = Table::new(columns, rows);
        document.show("Values", Figure::Table(document.data.clone()));

        if let Some((path, _)) = first.values.first().filter(|_| self.fits.len() > 1) {
            let curves = |scale, get: &dyn Fn(&Reading) -> Estimate| {
                let mut series = indexmap::IndexMap::<String, Vec<_>>::new();
                for fit in &self.fits {
                    let others = fit.values.iter().filter(|(_, value)| **value != fit.values[0]);
                    let name = describe(&others.map(|(path, value)| (path.clone(), value.clone())).collect());
                    series.entry(name).or_default().extend(fit.values[0].number().zip(fit.found.as_ref().map(get)));
                }
                let series = series.into_iter().map(|(name, points)| Series { name, points }).collect();
                Figure::Curves(Curves { x: label(&[path]), scale, band: "", marks: Vec::new(), series })
            };
            document
                .show(format!("The fitted {name}"), curves(Scale::Plain, &|reading| Estimate::exact(reading.value)));
            document.page.push((format!("What that gives for {goal}"), curves(scale, &|reading| self.aim(reading))));
            let met = self.fits.iter().filter(|fit| fit.found.is_some()).count();
            document.findings.push(format!("The target is met at {met} of {} points.", self.fits.len()));
        } else if let Some(found) = &first.found {
            let how = found.trials.map_or("exactly".into(), |trials| format!("on {} fresh trials", count(trials)));
            document.findings.push(format!("{}={}, {how}.", self.paths, self.gives(found)));
        }
        document.findings.extend(self.fits.iter().filter_map(|fit| describe_miss(self, fit)).map(|(why, _)| why + "."));
        document
    }
}
