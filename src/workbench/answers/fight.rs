//! One trial: its turns, its log, and the working behind its numbers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::figures::word_game;
use crate::lab::Moment;
use crate::report::Scene;
use crate::workbench::command::Command;
use crate::workbench::jobs::Job;
use crate::workbench::problem::{Problem, Result};
use crate::workbench::session::{Session, Setup};
use crate::{Effect, Event};

/// A replay is cut short once its units and its lines, over all its scenes, add up to this.
const MAX_REPLAY_SIZE: usize = 40_000;
/// How many trials are searched for one that ends in the same way.
const MAX_SEARCHED: u64 = 20_000;

/// A turn or, with none, a whole round.
#[derive(Deserialize, Serialize)]
pub(in crate::workbench) struct When {
    fight: Option<u64>,
    round: u64,
    turn: Option<u64>,
}

fn effects(effects: &[Effect]) -> Vec<String> {
    effects.iter().map(Effect::to_string).collect()
}

/// Of the units' stats, only those that are `changing` are given.
fn shown(scene: &Scene, changing: &BTreeSet<&String>) -> Json {
    let units = scene.units.iter().map(|unit| {
        let stats: Vec<_> = unit.stats.iter().filter(|(name, _)| changing.contains(name)).collect();
        json!({
            "name": unit.name, "team": unit.team, "hp": unit.hp, "max_hp": unit.max_hp, "is_on_field": unit.is_on_field,
            "stats": stats, "effects": effects(&unit.effects),
        })
    });
    let teams = scene.teams.iter();
    let teams = teams.map(|team| json!({"name": team.name, "stats": team.stats, "effects": effects(&team.effects)}));
    json!({
        "moment": When { fight: scene.fight, round: scene.round, turn: scene.turn },
        "events": scene.events,
        "units": units.collect::<Json>(),
        "teams": teams.collect::<Json>(),
        "effects": effects(&scene.battle_effects),
    })
}

pub(super) fn replay(session: &Session, setup: &Setup, trial: u64, job: &Job) -> Result<Json> {
    let (mut scenes, mut size, mut failure) = (Vec::new(), 0, None);
    for scene in session.battle(setup)?.scenes(trial.max(1)) {
        match scene {
            _ if size > MAX_REPLAY_SIZE || job.progress.is_stopped() => break,
            Ok(scene) if scene.events.is_empty() => {}
            Ok(scene) => {
                size += scene.units.len() + scene.events.len();
                scenes.push(scene);
            }
            Err(error) => failure = Some(Problem::from(error)),
        }
    }
    let in_rounds = scenes.iter().filter(|scene| scene.round > 0).flat_map(|scene| &scene.events);
    let changing =
        in_rounds.filter_map(|(event, _)| if let Event::Stat { stat, .. } = event { Some(stat) } else { None });
    let changing = changing.collect();
    Ok(json!({
        "scenes": scenes.iter().map(|scene| shown(scene, &changing)).collect::<Json>(),
        "failure": failure,
        "is_cut_short": size > MAX_REPLAY_SIZE,
        "trial": trial,
        "command": session.command("run", setup)?.flag("--trial", trial),
    }))
}

/// The next trial that ends as this one does.
pub(super) fn next_alike(session: &Session, setup: &Setup, trial: u64, job: &Job) -> Result<Json> {
    let battle = session.battle(setup)?;
    let ending = |trial: u64| match battle.replay(trial.max(1)).take_while(|_| !job.progress.is_stopped()).last() {
        Some(Ok(Event::End { outcome, winner, .. })) => Some((outcome, winner)),
        _ => None,
    };
    let wanted = ending(trial);
    let mut later = (1..=MAX_SEARCHED).map(|step| trial.saturating_add(step));
    let found = later.find(|&other| job.progress.is_stopped() || ending(other) == wanted);
    found
        .map(Json::from)
        .ok_or_else(|| Problem::new(format!("none of the next {MAX_SEARCHED} trials ends this way"), ""))
}

pub(super) fn explain(session: &Session, setup: &Setup, trial: u64, when: &When) -> Result<Json> {
    let moment = match (when.fight, when.turn) {
        (None, Some(turn)) => Moment::Turn(turn),
        (None, None) => Moment::Round(when.round),
        (Some(fight), Some(turn)) => Moment::TurnOfFight(fight, turn),
        (Some(fight), None) => Moment::RoundOfFight(fight, when.round),
    };
    let explained = session.lab(setup)?.explain(trial.max(1), moment)?;
    let command = session.command("explain", setup)?.flag("--trial", trial).flags("--fight", when.fight);
    let command =
        if let Some(turn) = when.turn { command.flag("--turn", turn) } else { command.flag("--round", when.round) };
    Ok(json!({"steps": explained.steps, "failure": explained.failure.map(Problem::from), "command": command}))
}

pub(super) fn word_log(session: &Session, scenario: &str, trial: u64) -> Result<Json> {
    let log = word_game(session, scenario)?.log(trial.max(1))?;
    Ok(json!({"log": log, "command": Command::of_file("run", scenario).flag("--trial", trial)}))
}
