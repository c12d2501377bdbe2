//! What a battle's scripts may read and call.

mod data;
mod declarations;
mod moves;
mod reference;
mod roster;
mod teams;

pub(crate) use reference::reference;

use super::engine::live::Rules;
use super::rules::plan::BattlePlan;
use crate::content::Content;
use crate::diagnostic::{Problems, Result};
use crate::script::Mode;

impl Rules {
    /// The units of `battle` are checked too, so that their mistakes are reported with the rules' own.
    pub fn load(content: &Content, battle: &BattlePlan, mode: Mode, problems: &mut Problems) -> Result<Self> {
        Self::bind(content, battle, mode, declarations::declare, problems)
    }
}
