//! What a battle reports as it goes.

use serde::Serialize;

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// One team is left, or a script has declared it the winner.
    Win,
    /// No team is left.
    Draw,
    /// Several teams were left after the last round allowed.
    Timeout,
}

/// A unit as the battle starts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name.
    pub name: String,
    /// The name of its team.
    pub team: String,
    /// Its types.
    pub types: Vec<String>,
    /// Its HP.
    pub hp: f64,
    /// The most HP it can have.
    pub max_hp: f64,
    /// Whether it starts off the field.
    pub reserve: bool,
}

/// The value of a stat. Serialises to the value alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum StatValue {
    /// Of the kind `Number`.
    Number(f64),
    /// Of the kind `Flag`.
    Flag(bool),
    /// Of the kind `Text`.
    Text(String),
    /// Of the kind `Unit`: the name of the one that it holds.
    Unit(Option<String>),
    /// A unit's types or its moves.
    Names(Vec<String>),
}

/// One thing that happened in a battle. Serialises to a line of `run --json`.
///
/// Units, teams, moves and effects are given by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Event {
    /// Always first. `format` is the version of these events, and `packs` are in load order.
    /// A campaign has so many `fights`, and its `units` are the party.
    #[non_exhaustive]
    Start {
        format: u64,
        packs: Vec<String>,
        rules_hash: String,
        seed: u64,
        trial: u64,
        units: Vec<Entrant>,
        #[serde(skip_serializing_if = "Option::is_none")]
        fights: Option<u64>,
    },
    /// A campaign's `fight`, counted from 1, begins against a `team`: the option, if it is drawn. `units`
    /// are those of both sides. Rounds and turns count from 1 again.
    #[non_exhaustive]
    FightStart { fight: u64, name: String, team: String, units: Vec<Entrant> },
    /// That fight is over, after so many `rounds` and `turns` of its own.
    #[non_exhaustive]
    FightEnd { fight: u64, name: String, outcome: Outcome, winner: Option<String>, rounds: u64, turns: u64 },
    /// The party rests `after` so many fights. Its foes and its summons have left.
    #[non_exhaustive]
    Rest { after: u64 },
    /// A round starts.
    #[non_exhaustive]
    Round { round: u64 },
    /// A unit's turn starts. Turns are counted across rounds.
    #[non_exhaustive]
    Turn { turn: u64, unit: String },
    /// A unit does not act: an `effect` stops it, it `has_no_move` that it can use, or else no enemy
    /// is on the field.
    #[non_exhaustive]
    Pass {
        unit: String,
        effect: Option<String>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        has_no_move: bool,
    },
    /// A unit uses a move that has a script or, if a pack defines `use_move`, any but the plain attack.
    #[non_exhaustive]
    Use { unit: String, r#move: String, target: String },
    /// A strike, or a direct loss if there is no `source`.
    ///
    /// `amount` is the blow, unrounded and with overkill; `lost` is the HP really lost, and `hp`
    /// what is left. A strike has a `move`, and the chart's `effectiveness` for that move's `type`.
    /// A direct loss has the effect or move that is its `cause`, and is credited to the unit `by`.
    #[non_exhaustive]
    Damage {
        source: Option<String>,
        target: String,
        amount: f64,
        hp: f64,
        max_hp: f64,
        lost: f64,
        r#move: Option<String>,
        r#type: Option<String>,
        effectiveness: Option<f64>,
        cause: Option<String>,
        by: Option<String>,
    },
    /// A unit really gains `amount`, through the effect or move that is the `cause`.
    #[non_exhaustive]
    Heal { target: String, amount: f64, hp: f64, max_hp: f64, cause: Option<String> },
    /// A unit faints, after the reactions to the blow.
    #[non_exhaustive]
    Faint { unit: String },
    /// A fainted unit comes back to life.
    #[non_exhaustive]
    Revive { unit: String, hp: f64, max_hp: f64 },
    /// A reserve comes onto the field, perhaps in the place of a unit that `leaves`.
    #[non_exhaustive]
    Enter { unit: String, leaves: Option<String> },
    /// A new unit joins the team of the unit that it is summoned `by`, at a `position` in its party.
    #[non_exhaustive]
    Summon { unit: String, team: String, by: String, types: Vec<String>, hp: f64, max_hp: f64, position: u64 },
    /// An effect is added to a `target`, a `team`, or else the battle. With no `rounds`, it stays; they
    /// may be counted `in_turns`. It has a `source` if each unit that adds it has a copy.
    #[non_exhaustive]
    Effect {
        target: Option<String>,
        effect: String,
        stacks: u64,
        rounds: Option<u64>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        in_turns: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        team: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<String>,
    },
    /// An effect runs out or is removed.
    #[non_exhaustive]
    EffectEnd {
        target: Option<String>,
        effect: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        team: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<String>,
    },
    /// A stat, or `max_hp`, changes after set-up.
    #[non_exhaustive]
    Stat { unit: String, stat: String, before: f64, value: f64 },
    /// A `team`'s stat changes, or one of a `unit`'s that is no number, or its `type` or its `moves`.
    #[non_exhaustive]
    Change { unit: Option<String>, team: Option<String>, stat: String, before: StatValue, value: StatValue },
    /// A script adds a line to the log.
    #[non_exhaustive]
    Say { text: String },
    /// Always last. `winner` is a team. A campaign has only one, with the `rounds` and `turns` of the whole run.
    #[non_exhaustive]
    End { outcome: Outcome, winner: Option<String>, rounds: u64, turns: u64 },
}
