//! The answers that play many trials. Most come rough at first, and sharpen.

use std::num::NonZeroUsize;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::lab::{Axis, StudyAnswer, SweepQuestion, Tolerance, TuneQuestion};
use crate::report::{Format, Report};
use crate::workbench::command::Command;
use crate::workbench::jobs::Job;
use crate::workbench::problem::Result;
use crate::workbench::session::{Roster, Session, Setup};
use crate::{Simulation, Summary, WordScenario};

/// The first and the most trials of a simulation, and of each cell of a study. The most is the command's default.
const SIM_TRIALS: [u64; 2] = [100, 100_000];
const CELL_TRIALS: [u64; 2] = [10, 10_000];
/// A saved study first shows what so many trials give.
const FIRST_LOOK: u64 = 200;

/// The values of one knob.
#[derive(Deserialize)]
pub(in crate::workbench) struct Range {
    path: String,
    low: f64,
    high: f64,
    step: f64,
}

impl Range {
    fn axis(&self) -> Result<Axis> {
        Ok(Axis::range(&[&self.path], self.low..=self.high, Some(self.step))?)
    }

    fn flag(&self) -> String {
        format!("{}={}..{}:{}", self.path, self.low, self.high, self.step)
    }
}

fn ladder(asked: Option<u64>, usual: [u64; 2]) -> [u64; 2] {
    asked.map_or(usual, |trials| [trials; 2])
}

pub(super) fn sim(session: &Session, setup: &Setup, trials: Option<u64>, job: &Job) -> Result<()> {
    let (battle, command) = (session.battle(setup)?, session.command("sim", setup)?.switch("--breakdown"));
    // An estimate is of the first so many trials, so it is a command's answer too.
    let answer =
        |summary: &Summary| json!({"summary": summary, "command": command.clone().flag("--trials", summary.trials)});
    let mut played = 0;
    job.sharpen(ladder(trials, SIM_TRIALS), &mut |trials| {
        let simulation = Simulation { trials: Some(trials), breakdown: true, ..Simulation::default() };
        let summary = simulation.run_estimating(&battle, &job.progress, &mut |estimate| {
            if estimate.trials > played {
                job.show_estimate(answer(&estimate));
            }
        })?;
        played = trials;
        Ok(answer(&summary))
    })
}

pub(super) fn curve(
    session: &Session,
    setup: &Setup,
    range: &Range,
    team: &str,
    trials: Option<u64>,
    job: &Job,
) -> Result<()> {
    // The knob is about to move, and a param compiles the first time that it does. Any error is the sweep's too.
    let moved = [&setup.set[..], &[format!("{}={}", range.path, range.high)]].concat();
    drop(session.battle(&Setup { set: moved, ..setup.clone() }));
    // The other cores are left for the slider.
    let threads =
        std::thread::available_parallelism().ok().and_then(|cores| NonZeroUsize::new(cores.get().div_ceil(2)));
    let lab = session.load(setup, &session.project.listing())?.with_threads(threads);
    let question = SweepQuestion::default().vary([range.axis()?]).team(team);
    let command = session.command("sweep", setup)?.flag("--vary", range.flag()).flag("--team", team);
    job.sharpen(ladder(trials, CELL_TRIALS), &mut |trials| {
        let sweep = lab.sweep(&question.clone().trials(trials), &job.progress)?;
        let points = sweep.cells.iter().map(|cell| json!({"value": cell.values[0], "teams": cell.measure.teams}));
        let command = command.clone().flag("--trials", trials);
        Ok(json!({"points": points.collect::<Json>(), "trials": trials, "command": command}))
    })
}

pub(super) fn tune(
    session: &Session,
    setup: &Setup,
    range: &Range,
    target: &str,
    tolerance: &str,
    job: &Job,
) -> Result<Json> {
    let question = TuneQuestion::default().vary(range.axis()?).target(target.parse()?);
    let tuning = session.lab(setup)?.tune(&question.tolerance(tolerance.parse::<Tolerance>()?), &job.progress)?;
    let command = session.command("tune", setup)?.flag("--vary", range.flag());
    Ok(json!({"fit": tuning.fits.first(), "command": command.flag("--target", target).flag("--tolerance", tolerance)}))
}

pub(super) fn matchups(
    session: &Session,
    setup: &Setup,
    roster: &Roster,
    trials: Option<u64>,
    job: &Job,
) -> Result<()> {
    let (lab, question) = (session.lab(setup)?, roster.question()?);
    let templates = Some(roster.templates.join(",")).filter(|names| !names.is_empty());
    let command = session.command("matchups", setup)?.flags("--templates", templates).flags("--with", &roster.with);
    job.sharpen(ladder(trials, CELL_TRIALS), &mut |trials| {
        let matchups = lab.matchups(&question.clone().trials(trials), &job.progress)?;
        let (report, command) = (matchups.render(Format::Html), command.clone().flag("--trials", trials));
        Ok(json!({"matchups": matchups, "report": report, "command": command}))
    })
}

pub(super) fn study(session: &Session, setup: &Setup, job: &Job) -> Result<Json> {
    let (lab, command) = (session.lab(setup)?, session.command("study", setup)?);
    let answer = |answer: StudyAnswer| {
        let mut shown = json!({"report": answer.render(Format::Html), "command": command});
        match answer {
            StudyAnswer::Matchups(matchups) => shown["matchups"] = json!(matchups),
            StudyAnswer::Sweep(sweep) => {
                let cells: Json = sweep.cells.iter().map(|cell| json!(cell.measure.teams)).collect();
                shown["sweep"] = json!({"axes": sweep.outline.axes, "team": sweep.outline.team, "cells": cells});
            }
            _ => {}
        }
        shown
    };
    let study = lab.saved_study()?;
    if let Some(rough) = lab.first_look(&study, FIRST_LOOK, &job.progress)? {
        job.show(answer(rough));
    }
    Ok(answer(lab.ask(&study, &job.progress)?))
}

pub(super) fn word_game(session: &Session, scenario: &str) -> Result<WordScenario> {
    session.project.check_scenario(scenario)?;
    Ok(WordScenario::load(scenario, &Session::options(&session.project.listing())?)?)
}

pub(super) fn word_sim(session: &Session, scenario: &str, trials: Option<u64>, job: &Job) -> Result<()> {
    let game = word_game(session, scenario)?;
    job.sharpen(ladder(trials, [CELL_TRIALS[0], SIM_TRIALS[1]]), &mut |trials| {
        let summary = Simulation { trials: Some(trials), ..Simulation::default() }.run_words(&game, &job.progress)?;
        Ok(json!({"summary": summary, "command": Command::of_file("sim", scenario).flag("--trials", trials)}))
    })
}
