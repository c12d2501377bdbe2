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
use crate::battle::engine::state::MAX_OPEN_PARAMS;
use crate::content::Content;
use crate::diagnostic::{Problems, Result};
use crate::script::Mode;

impl Rules {
    /// The units of `battle` are checked too, so that their mistakes are reported with the rules' own.
    pub fn load(content: &Content, battle: &BattlePlan, mode: Mode, problems: &mut Problems) -> Result<Self> {
        Self::bind(content, battle, mode, &[], declarations::declare, problems)
    }

    /// The same, but [`Self::with_values`] can change the params at these places. It fails if a script's constant
    /// is worked out from one.
    pub fn load_open(content: &Content, battle: &BattlePlan, mode: Mode, params: &[usize]) -> Option<Self> {
        let load = || Self::bind(content, battle, mode, params, declarations::declare, &mut Problems::default()).ok();
        (params.len() <= MAX_OPEN_PARAMS).then(load)?
    }
}
