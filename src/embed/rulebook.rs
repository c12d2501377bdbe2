//! Packs, compiled once for any number of battles.

use std::sync::Arc;

use super::Lineup;
use crate::battle::Rules;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::scenario::watch::Watch;
use crate::scenario::{BattleScenario, Loaded, Options, Subject};

/// The rules of some packs, checked and compiled.
pub struct Rulebook {
    /// The others are the first of the options' mods.
    first_pack: String,
    options: Options,
    watch: Watch,
    rules: Arc<Rules>,
    warnings: Vec<Diagnostic>,
}

fn compile(pack: &str, options: &Options) -> Result<(Arc<Rules>, Vec<Diagnostic>)> {
    let loaded = Loaded::new(Subject::pack(pack, None), options)?;
    let warnings = [loaded.problems.into_warnings(), loaded.rules.fallbacks().to_vec()].concat();
    Ok((loaded.rules, warnings))
}

impl Rulebook {
    /// Loads packs in order, and then [`Options::mods`].
    ///
    /// They are looked up in [`Options::rules`] and [`Options::packs`], and then among the built-in ones.
    pub fn load(packs: &[&str], options: &Options) -> Result<Self> {
        let [first_pack, others @ ..] = packs else {
            return Err(Error::new("a rulebook needs at least one pack").help("list the packs that hold the rules"));
        };
        let mut options = options.clone();
        options.mods.splice(..0, others.iter().map(|&pack| pack.to_owned()));
        let watch = Watch::new(&[], &options);
        let (rules, warnings) = compile(first_pack, &options)?;
        Ok(Self { first_pack: (*first_pack).to_owned(), options, watch, rules, warnings })
    }

    /// Checks a line-up against the rules, and compiles any hook that it is the first to need. The result can be played as a
    /// [`Battle`](super::Battle), replayed or simulated.
    pub fn scenario(&self, lineup: &Lineup) -> Result<BattleScenario> {
        let (document, players) =
            (lineup.document(&self.first_pack)?, [&lineup.players[..], &self.options.players].concat());
        BattleScenario::assemble(&self.rules, &document, self.options.seed.or(lineup.seed), players)
    }

    /// Looks for saved files under [`Options::rules`], without waiting: call it a few times a second.
    ///
    /// Gives whether there are new rules. A broken save gives its error once, and leaves the rules
    /// as they were. Scenarios and battles keep the rules that they were made with.
    pub fn poll(&mut self) -> Result<bool> {
        let compiled = self.watch.reload(|| compile(&self.first_pack, &self.options))?;
        Ok(compiled.map(|compiled| (self.rules, self.warnings) = compiled).is_some())
    }

    /// What is allowed but probably not meant, and each hook that could not be compiled.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
