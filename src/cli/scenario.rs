//! The flags that say what to load, which every command shares.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::output;
use crate::{BattleScenario, Engine, Error, Options, Override, Result};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// Override a number: params.NAME, units.UNIT.STAT, types.ATTACKER.DEFENDER or moves.MOVE.FIELD
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = parse_override)]
    overrides: Vec<(String, Override)>,
    /// Load one more pack, after the others
    #[arg(long = "mod", value_name = "NAME")]
    mods: Vec<String>,
    /// Search this folder of packs first
    #[arg(long, value_name = "DIR")]
    rules: Vec<PathBuf>,
    /// How scripts are run
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

/// Keeps the text too, to repeat it in a command.
fn parse_override(text: &str) -> Result<(String, Override), String> {
    let reason = |error: Error| error.diagnostics().iter().map(|diagnostic| diagnostic.message()).collect::<String>();
    Ok((text.to_owned(), text.parse().map_err(reason)?))
}

impl RuleFlags {
    pub fn options(&self) -> Options {
        let overrides = self.overrides.iter().map(|(_, change)| change.clone()).collect();
        Options { rules: self.rules.clone(), mods: self.mods.clone(), overrides, seed: None, engine: self.engine }
    }

    fn words(&self) -> impl Iterator<Item = [String; 2]> {
        let engine = self.engine.to_possible_value().filter(|_| self.engine != Engine::default());
        let flag = |name: &str, value: String| [name.to_owned(), value];
        (self.rules.iter().map(move |folder| flag("--rules", folder.display().to_string())))
            .chain(self.mods.iter().map(move |name| flag("--mod", name.clone())))
            .chain(self.overrides.iter().map(move |(text, _)| flag("--set", text.clone())))
            .chain(engine.map(|engine| flag("--engine", engine.get_name().to_owned())))
    }
}

#[derive(Args)]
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
    /// Loads the scenario, and prints its warnings.
    pub fn load(&self) -> Result<BattleScenario> {
        let scenario = BattleScenario::load(&self.scenario, &Options { seed: self.seed, ..self.rules.options() })?;
        output::diagnostics(scenario.warnings());
        Ok(scenario)
    }

    /// The command that plays one trial with these flags.
    pub fn replay_command(&self, trial: u64) -> String {
        let seed = self.seed.map(|seed| ["--seed".to_owned(), seed.to_string()]);
        let flags = [["--trial".to_owned(), trial.to_string()]].into_iter().chain(seed).chain(self.rules.words());
        let words = [self.scenario.display().to_string()].into_iter().chain(flags.flatten());
        format!("turnwright run {}", words.map(|word| output::shell_word(&word)).collect::<Vec<_>>().join(" "))
    }

    /// Adds to an error in a trial how to see that trial.
    pub fn with_replay(&self, error: Error) -> Error {
        match error.trial() {
            Some(trial) => error.note(format!("replay it: {}", self.replay_command(trial))),
            None => error,
        }
    }
}
