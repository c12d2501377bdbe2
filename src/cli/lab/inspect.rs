//! `turnwright odds`, `units` and `plot`: the answers that play no trials.

use clap::Args;

use super::{LabFlags, parsed, words, work};
use crate::cli::output::{self, Done};
use crate::cli::scenario::{ScenarioFlags, warn_of_tie};
use crate::lab::{Axis, Lab, PlotQuestion};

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
            let found = work(pass, "thousandths", |progress| scenario.odds_with(progress))?;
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
            let lab = pass.settled(self.scenario.open())?;
            output::diagnostics(pass.settled(lab.scenario())?.warnings());
            self.lab.show(&lab.units()?, self.scenario.json, pass)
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
    #[arg(long, value_name = "PATH=LO..HI[:STEP]", value_parser = parsed::<Axis>)]
    vary: Vec<Axis>,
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
        let question = PlotQuestion::parse(&self.what, &words(&self.arguments))?.vary(self.vary.clone());
        // Before the work, because a short range may be why it fails.
        output::diagnostics(&question.warnings());
        self.scenario.repeat(|pass| {
            let lab = self.lab.ready(pass.settled(Lab::open(self.scenario.path(), &self.scenario.options()))?);
            let plot = work(pass, "cells", |progress| lab.plot(&question, progress))?;
            output::diagnostics(&plot.fallbacks);
            self.lab.show(&plot, self.scenario.json, pass)
        })
    }
}
