//! Hashes that tell whether a saved battle belongs to a line-up, and has been replayed aright.
//!
//! Saves hold them, so they cover only what the format names, and never how the state is laid out.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::view::UnitView;
use crate::battle::engine::dice::rolls::Face;
use crate::battle::engine::prepared::{PreparedBattle, Side};
use crate::battle::rules::labels::Label;
use crate::battle::rules::unit_spec::{Play, StartingEffect, UnitSpec};

fn hash(value: &Value) -> String {
    Sha256::digest(value.to_string())[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl PreparedBattle {
    /// Covers all that a scenario gives but its rules and its seed.
    pub(crate) fn lineup_hash(&self) -> String {
        let (data, known) = (&self.rules.data, &self.rules.effects);
        let effects = |effects: &[StartingEffect]| -> Value {
            effects.iter().map(|own| json!([known[own.effect.0].0.value, own.rounds, own.stacks])).collect()
        };
        let unit = |spec: &UnitSpec| {
            let types: Value = spec.types.iter().map(|kind| data.chart[kind.0].0.value.as_str()).collect();
            let moves: Value = spec.moves.iter().map(|used| data.moves[used.0].0.value.as_str()).collect();
            let slot = |play: &Play| {
                spec.moves
                    .iter()
                    .position(|&own| own == play.used.value)
                    .unwrap_or(spec.moves.len() + play.used.value.0)
            };
            let plays = spec.plays.iter().map(|play| json!([slot(play), play.target.as_ref().map(|name| &name.value)]));
            let start_hp = spec.start_hp.as_ref().map(|hp| hp.value.to_bits());
            let stats: Value = spec.stats.iter().map(|stat| stat.to_bits()).collect();
            json!([spec.name.value, stats, types, moves, effects(&spec.effects), start_hp, plays.collect::<Value>()])
        };
        let teams = self.sides.iter().map(|side| {
            let units: Value = self.specs[side.units.clone()].iter().map(|(_, spec)| unit(spec)).collect();
            json!([side.name, side.active, units])
        });
        let dice = self.fixed_dice.iter().map(|die| match die.value {
            Face::Truth(truth) => json!(truth),
            Face::Number(number) => json!(number.to_bits()),
        });
        let mut parts = vec![teams.collect(), effects(&self.effects), dice.collect(), json!(self.max_rounds)];
        // What the first format lacks counts only where it can be given.
        parts.extend(self.has_random_ties.then(|| json!("random ties")));
        parts.extend(self.players().iter().map(|player| json!(player)));
        parts.extend(self.fights().iter().map(|fight| json!(fight.describe())));
        if data.format >= 2 {
            let labels = |labels: &[Label]| -> Value {
                labels.iter().map(|label| json!([label.text(), matches!(label, Label::Flag(true))])).collect()
            };
            parts.extend(self.specs.iter().map(|(_, spec)| json!([labels(&spec.labels), spec.tags, spec.template])));
            parts.extend(self.sides.iter().map(|Side { spec, room, replacements, .. }| {
                let stats: Value = spec.stats.iter().map(|stat| stat.to_bits()).collect();
                let replacements: Value = replacements.iter().map(|name| name.value.as_str()).collect();
                let plays = spec.summon_plays.iter().flat_map(|(unit, plays)| {
                    plays.iter().map(|play| {
                        json!([
                            unit.value,
                            data.moves[play.used.value.0].0.value,
                            play.target.as_ref().map(|name| &name.value)
                        ])
                    })
                });
                json!([
                    stats,
                    labels(&spec.labels),
                    effects(&spec.effects),
                    room,
                    replacements,
                    plays.collect::<Value>()
                ])
            }));
        }
        hash(&parts.into())
    }
}

/// Covers each unit's HP and effects, and whether it is on the field.
pub(crate) fn state_hash(units: &[UnitView]) -> String {
    let unit = |unit: &UnitView| {
        let effects: Value = unit.effects.iter().map(|own| json!([own.name, own.stacks, own.rounds])).collect();
        json!([unit.hp.to_bits(), unit.is_on_field, effects])
    };
    hash(&units.iter().map(unit).collect())
}
