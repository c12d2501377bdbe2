//! `turnwright odds`, `units` and `plot`: the answers that play no trials.

use clap::Args;

use super::{LabFlags, load};
use crate::Result;
use crate::cli::output::{self, Done};
use crate::cli::scenario::{ScenarioFlags, warn_of_tie};
use crate::lab::plot::Plotted;
use crate::odds::odds;
use crate::report::answers;
use crate::scenario::{Axis, Subject, argument};

/// Work out exact probabilities, with no sampling
#[derive(Args)]
#[command(after_help = "Example: turnwright odds poison")]
pub(in crate::cli) struct Odds {
    #[command(flatten)]
    lab: LabFlags,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

impl Odds {
    pub fn execute(&self) -> Done {
        self.scenario.repeat(|pass| {
            let scenario = pass.settled(self.scenario.load())?;
            output::diagnostics(&[scenario.warnings(), scenario.fallbacks()].concat());
            let found = self.lab.work(pass, "thousandths", None, |lab| odds(&scenario, lab.progress, lab.progress))?;
            self.lab.show(&found, self.scenario.json, pass).inspect(|_| warn_of_tie(&scenario, None))
        })
    }
}

/// Show each unit's values, given and derived
#[derive(Args)]
#[command(after_help = "Example: turnwright units arena --set units.Ogre.level=30")]
pub(in crate::cli) struct Units {
    #[command(flatten)]
    lab: LabFlags,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

impl Units {
    pub fn execute(&self) -> Done {
        self.scenario.repeat(|pass| {
            let scenario = pass.settled(self.scenario.load())?;
            output::diagnostics(scenario.warnings());
            self.lab.show(&answers::Units::of(&scenario)?, self.scenario.json, pass)
        })
    }
}

/// Plot a curve, a formula or a derived stat over a range, with no battle
#[derive(Args)]
#[command(after_help = "Examples:
  turnwright plot arena health_curve 1..99
  turnwright plot arena damage Hero Ogre --vary units.Hero.level=1..50
  turnwright plot arena Ogre.hp --vary units.Ogre.level=1..50 --vary units.Ogre.from=Tank,Sniper")]
pub(in crate::cli) struct Plot {
    /// Vary a value, as `sweep` does
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = super::studies::axis)]
    vary: Vec<String>,
    #[command(flatten)]
    lab: LabFlags,
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// A function of the packs, a formula, or UNIT.STAT
    #[arg(help_heading = None)]
    what: String,
    /// A number or a range for each of a function's parameters, or the units of a formula
    #[arg(help_heading = None, allow_negative_numbers = true)]
    arguments: Vec<String>,
}

impl Plot {
    pub fn execute(&self) -> Done {
        let arguments: Vec<_> = self.arguments.iter().map(|word| argument("plot", word)).collect();
        let plotted = Plotted::parse(&argument("plot", &self.what), &arguments)?;
        let axes: Vec<Axis> =
            self.vary.iter().map(|text| Axis::parse(&argument("--vary", text))).collect::<Result<_>>()?;
        super::warn_of_short_ranges(&axes);
        self.scenario.repeat(|pass| {
            let variants = pass.settled(Subject::find(self.scenario.path()).and_then(|mut subject| {
                plotted.prepare(subject.battle_mut());
                load(subject, &self.scenario.options())
            }))?;
            let plot = self.lab.work(pass, "cells", None, |lab| lab.plot(&variants, &plotted, &axes))?;
            self.lab.show(&plot, self.scenario.json, pass)
        })
    }
}
