//! The flags that say what to load, which every command shares.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::interrupt::was_interrupted;
use super::output::{self, Done, Failure};
use super::watch::{Pass, repeat};
use crate::lab::Lab;
use crate::scenario::watch::Watch;
use crate::scenario::{Loaded, Subject};
use crate::{BattleScenario, Engine, Error, Options, Override, Result, TeamPlayer};

#[derive(Args, Clone)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// Override a value: params.NAME, units.UNIT.STAT, templates.TEMPLATE.STAT, types.ATTACKER.DEFENDER, moves.MOVE.FIELD, teams.TEAM.STAT, tables.TABLE.KEY.COLUMN or effects.EFFECT.STAT
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = parse_override)]
    overrides: Vec<Override>,
    /// Who chooses for a team, or * for all: script (the default), random, search, search:PLAYOUTS or, for exact odds, optimal
    #[arg(long = "player", value_name = "TEAM=KIND", value_parser = super::lab::parsed::<TeamPlayer>)]
    players: Vec<TeamPlayer>,
    /// Load one more pack, after the others
    #[arg(long = "mod", value_name = "NAME")]
    mods: Vec<String>,
    /// Search this folder of packs first
    #[arg(long, value_name = "DIR")]
    rules: Vec<PathBuf>,
    /// How scripts are run
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Run again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
}

fn parse_override(text: &str) -> Result<Override, String> {
    text.parse().map_err(|error: Error| error.diagnostics().iter().map(|diagnostic| diagnostic.message()).collect())
}

impl RuleFlags {
    pub fn options(&self) -> Options {
        let (rules, mods, overrides) = (self.rules.clone(), self.mods.clone(), self.overrides.clone());
        Options { rules, mods, overrides, players: self.players.clone(), engine: self.engine, ..Options::default() }
    }

    fn words(&self) -> impl Iterator<Item = [String; 2]> {
        let engine = self.engine.to_possible_value().filter(|_| self.engine != Engine::default());
        let flag = |name: &str, value: String| [name.to_owned(), value];
        (self.rules.iter().map(move |folder| flag("--rules", folder.display().to_string())))
            .chain(self.mods.iter().map(move |name| flag("--mod", name.clone())))
            .chain(self.overrides.iter().map(move |change| flag("--set", change.text.clone())))
            .chain(self.players.iter().map(move |given| flag("--player", given.to_string())))
            .chain(engine.map(|engine| flag("--engine", engine.get_name().to_owned())))
    }
}

#[derive(Args, Clone)]
pub(super) struct ScenarioFlags {
    /// A scenario file, or the name of a shipped one
    scenario: PathBuf,
    /// Use this seed in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl ScenarioFlags {
    pub fn options(&self) -> Options {
        Options { seed: self.seed, ..self.rules.options() }
    }

    pub fn path(&self) -> &Path {
        &self.scenario
    }

    pub fn load(&self) -> Result<BattleScenario> {
        BattleScenario::load(&self.scenario, &self.options())
    }

    pub fn open(&self) -> Result<Lab> {
        Lab::open_battle(&self.scenario, &self.options())
    }

    pub fn load_rules(&self, options: &Options) -> Result<Loaded> {
        Loaded::new(Subject::read(&self.scenario)?, options)
    }

    pub fn watches(&self) -> bool {
        self.rules.watch
    }

    pub fn watch(&self) -> Watch {
        Watch::new(std::slice::from_ref(&self.scenario), &self.options())
    }

    /// Runs a command once or, with `--watch`, after every save.
    pub fn repeat(&self, command: impl FnMut(&Pass<'_>) -> Result<Option<String>, Failure>) -> Done {
        repeat(self.rules.watch, std::slice::from_ref(&self.scenario), &self.options(), command)
    }

    /// The command that plays one trial with these flags.
    pub fn replay_command(&self, trial: u64) -> String {
        self.replay_changed(trial, &[])
    }

    /// The same, with more overrides.
    pub fn replay_changed(&self, trial: u64, changes: &[Override]) -> String {
        let [before, after] = self.replay_around(changes);
        format!("{before}{trial}{after}")
    }

    /// That command, before and after the trial's number.
    pub fn replay_around(&self, changes: &[Override]) -> [String; 2] {
        let changes = changes.iter().map(|change| ["--set".to_owned(), change.to_string()]);
        let seed = self.seed.map(|seed| ["--seed".to_owned(), seed.to_string()]);
        let flags = seed.into_iter().chain(self.rules.words()).chain(changes).flatten();
        let before = format!("turnwright run {} --trial ", output::shell_word(&self.scenario.to_string_lossy()));
        [before, flags.map(|word| format!(" {}", output::shell_word(&word))).collect()]
    }

    /// Adds to an error in a trial how to see that trial.
    pub fn with_replay(&self, error: Error) -> Error {
        error.with_replay(|trial| self.replay_command(trial))
    }
}

/// Follows a result of so many `trials`. Looking plays some again, so it is not for a run that has
/// failed or been stopped.
pub(super) fn warn_of_tie(scenario: &BattleScenario, trials: Option<u64>) {
    if !was_interrupted() {
        let tie = scenario.prepared.tie_in_initiative(scenario.seed(), trials.unwrap_or(u64::MAX));
        output::diagnostics(&tie.map(Error::into_warnings).unwrap_or_default());
    }
}
