//! A battle in progress, as the seed and the choices that lead to it.
//!
//! It holds no state for the engine to trust, so the worst that an edit can make of it is another
//! legal battle. It also outlives any change in how the state is laid out.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::Battle;
use crate::battle::{Choice, Event, state_hash};
use crate::content::node::check_format;
use crate::diagnostic::{Error, Result};
use crate::play::{Position, Standing};
use crate::scenario::BattleScenario;

/// A [`Battle`] at one moment, for any serde format. One from a newer build fails to deserialise,
/// with a message that names its format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedBattle {
    /// The second has the same fields as the first, and says that replacements were asked for.
    #[serde(deserialize_with = "known_format")]
    format: u64,
    rules_hash: String,
    lineup_hash: String,
    seed: u64,
    trial: u64,
    players: Vec<String>,
    choices: Vec<Choice>,
    /// The end of the last step that finished.
    position: Position,
    /// Whether the next step has begun, and has stopped for a choice or an error.
    mid_step: bool,
    state_hash: String,
}

fn known_format<'de, D: Deserializer<'de>>(reader: D) -> Result<u64, D::Error> {
    let version = u64::deserialize(reader)?;
    let known = check_format("saved battle", version);
    known.map(|()| version).map_err(|error| D::Error::custom(error.diagnostics()[0].message()))
}

impl Battle {
    /// Saves the battle as it is now, at a prompt or between steps.
    pub fn save(&self) -> SavedBattle {
        SavedBattle {
            format: if self.stepper.asks_for_replacements() { 2 } else { 1 },
            rules_hash: self.prepared.rules.hash().to_owned(),
            lineup_hash: self.prepared.lineup_hash(),
            seed: self.seed,
            trial: self.trial,
            players: self.players.clone(),
            choices: self.stepper.choices().to_vec(),
            position: self.stepper.position(),
            mid_step: !matches!(self.stepper.standing(), None | Some(Standing::Over)),
            state_hash: state_hash(&self.units()),
        }
    }

    /// The saved battle, which goes on exactly as it would have. It takes as long as playing that far.
    ///
    /// Fails if the scenario has other rules or another line-up, or if the save is damaged.
    pub fn restore(scenario: &BattleScenario, saved: &SavedBattle) -> Result<Self> {
        let prepared = &scenario.prepared;
        let differences = [
            ("under other rules", &saved.rules_hash, prepared.rules.hash()),
            ("with another line-up", &saved.lineup_hash, &prepared.lineup_hash()),
        ];
        if let Some((how, then, now)) = differences.into_iter().find(|(_, then, now)| then != now) {
            let error = Error::new(format!("this battle was saved {how}: {then}, and not {now}"));
            return Err(error.help("build the scenario as it was, or play the same choices here with `Battle::rerun`"));
        }
        let battle = Self::retrace(scenario, saved, drop)?;
        if battle.save() != (SavedBattle { format: saved.format.max(1), ..saved.clone() }) {
            let error = Error::new("this saved battle is damaged: its choices do not lead to where it was saved");
            return Err(error.help("use another save, or see how far its choices go with `Battle::rerun`"));
        }
        Ok(battle)
    }

    /// Plays a saved battle again under any rules, as after a reload, with its dice and its choices.
    /// Gives the new battle, and its events from the start.
    ///
    /// It stops at the round and the turn of the save, or sooner if the fight ends, a script fails,
    /// or a unit has no choice left that it can still make.
    pub fn rerun(scenario: &BattleScenario, saved: &SavedBattle) -> Result<(Self, Vec<Event>)> {
        let mut events = Vec::new();
        let battle = Self::retrace(scenario, saved, |step| events.extend(step))?;
        Ok((battle, events))
    }

    fn retrace(scenario: &BattleScenario, saved: &SavedBattle, mut tell: impl FnMut(Vec<Event>)) -> Result<Self> {
        let mut battle =
            Self::start(&scenario.prepared, saved.seed, saved.trial, saved.players.clone(), &saved.choices)?;
        let stepper = &mut battle.stepper;
        if saved.format >= 2 {
            stepper.ask_for_replacements();
        }
        while stepper.standing().is_none() && stepper.position() < saved.position {
            tell(stepper.step());
        }
        if saved.mid_step {
            tell(stepper.step());
        }
        stepper.forget_unused_choices();
        Ok(battle)
    }
}
