//! A battle told line by line.

use std::collections::HashMap;

use anstyle::Style;

use super::{BAD, BOLD, DIM, GOOD, Line, WARY, render, team_style};
use crate::battle::{Entrant, Event, Outcome, PLAIN_ATTACK, StatValue};
use crate::diagnostic::Result;
use crate::play::Replay;
use crate::text::{number, plural};

/// Room for the words of a strike, besides its two names, before the bar of HP.
const STRIKE_WIDTH: usize = 36;
const MAX_NAME_WIDTH: usize = 14;
const BAR_WIDTH: usize = 10;
/// Enough for any pack's HP, and few enough to hide the noise in a float.
const HP_DECIMALS: usize = 6;
const AMOUNT_DECIMALS: usize = 3;

impl Replay {
    /// Plays to the end, and gives the log that `turnwright run` prints, without colour.
    pub fn log(self) -> Result<String> {
        let mut narrator = Narrator::default();
        self.map(|event| Ok(render(&narrator.tell(&event?), false))).collect()
    }
}

/// Turns a battle's events, in order, into lines.
#[derive(Default)]
pub(crate) struct Narrator {
    units: HashMap<String, Style>,
    teams: Vec<String>,
    bar_column: usize,
    /// Whether the HP that is left is given in words, with no bar.
    pub(super) spells_out_hp: bool,
    /// The user and the name of the move that this turn has announced.
    announced: Option<(String, String)>,
    /// In a campaign: how many fights it has, and which is under way, as in "fight 2 of 5".
    run: Option<(u64, String)>,
}

impl Narrator {
    pub fn tell(&mut self, event: &Event) -> Vec<Line> {
        let line = match event {
            Event::Start { packs, seed, trial, units, fights, .. } => {
                let caption = Line::styled(DIM, format!("  {}, seed {seed}, trial {trial}", packs.join(" + ")));
                self.run = fights.map(|fights| (fights, String::new()));
                return match fights {
                    Some(_) => vec![Line::styled(BOLD, "Campaign") + caption],
                    None => self.line_up(units, Line::styled(BOLD, "Battle") + caption),
                };
            }
            Event::FightStart { fight, name, team, units } => {
                let (fights, under_way) = self.run.get_or_insert_default();
                *under_way = format!("fight {fight} of {fights}");
                let drawn = if team == name { String::new() } else { format!(" ({team})") };
                let heading = Line::styled(BOLD, format!("Fight {fight} of {fights}: {name}{drawn}"));
                self.teams.clear();
                return [vec![Line::default()], self.line_up(units, heading)].concat();
            }
            Event::FightEnd { outcome, winner, rounds, turns, .. } => {
                return vec![Line::default(), self.ending(*outcome, winner.as_deref(), *rounds, *turns)];
            }
            Event::Rest { .. } => return vec![Line::default(), Line::styled(BOLD, "Rest")],
            Event::End { winner, rounds, turns, .. } if let Some((_, fight)) = &self.run => {
                let length = format!("after {} and {} in all.", plural(*rounds, "round"), plural(*turns, "turn"));
                let line = match winner.as_ref().filter(|&winner| Some(winner) == self.teams.first()) {
                    Some(party) => self.team(party) + format!(" clears the run, {length}"),
                    None => Line::styled(BOLD, "The run ends") + format!(" at {fight}, {length}"),
                };
                return vec![Line::default(), line];
            }
            Event::Round { round } => return vec![Line::default(), Line::styled(BOLD, format!("Round {round}"))],
            Event::Turn { .. } => {
                self.announced = None;
                return Vec::new();
            }
            Event::End { outcome, winner, rounds, turns } => {
                return vec![Line::default(), self.ending(*outcome, winner.as_deref(), *rounds, *turns)];
            }
            Event::Pass { unit, effect: Some(effect), .. } => self.unit(unit) + " cannot act: " + effect_name(effect),
            Event::Pass { unit, has_no_move: true, .. } => self.unit(unit) + " has no move that it can use",
            Event::Pass { unit, .. } => self.unit(unit) + " waits, with no enemy on the field",
            Event::Use { unit, r#move, target } => {
                self.announced = Some((unit.clone(), r#move.clone()));
                let line = self.unit(unit) + " uses " + Line::styled(BOLD, r#move);
                if target == unit { line } else { line + " on " + self.unit(target) }
            }
            Event::Damage {
                source: Some(source), target, amount, hp, max_hp, r#move, r#type, effectiveness, ..
            } => {
                let strike =
                    self.strike(source, target, *amount, r#move.as_deref(), r#type.as_deref().zip(*effectiveness));
                if *amount == 0.0 { strike } else { self.with_bar(strike, *hp, *max_hp) }
            }
            Event::Damage { target, amount, hp, max_hp, cause, .. } => {
                let line = self.unit(target)
                    + " takes "
                    + Line::styled(BAD, number(*amount, AMOUNT_DECIMALS))
                    + because(cause.as_deref());
                self.with_bar(line, *hp, *max_hp)
            }
            Event::Heal { target, amount, hp, max_hp, cause } => {
                let line = self.unit(target)
                    + " regains "
                    + Line::styled(GOOD, number(*amount, HP_DECIMALS))
                    + because(cause.as_deref());
                self.with_bar(line, *hp, *max_hp)
            }
            Event::Faint { unit } => self.unit(unit) + Line::styled(BAD.bold(), " faints"),
            Event::Revive { unit, hp, max_hp } => {
                self.with_bar(self.unit(unit) + Line::styled(GOOD, " is revived"), *hp, *max_hp)
            }
            Event::Enter { unit, leaves: None } => self.unit(unit) + " comes in",
            Event::Enter { unit, leaves: Some(leaves) } => self.unit(unit) + " comes in for " + self.unit(leaves),
            Event::Summon { unit, team, by, hp, max_hp, .. } => {
                self.units.insert(unit.clone(), self.team_style(team));
                self.with_bar(self.unit(by) + " summons " + self.unit(unit), *hp, *max_hp)
            }
            Event::Effect { target, effect, stacks, rounds, in_turns, team, source } => {
                let stacks = if *stacks > 1 { format!(" ×{stacks}") } else { String::new() };
                let noun = if *in_turns { "turn" } else { "round" };
                let rounds = rounds.map(|rounds| format!(" for {}", plural(rounds, noun))).unwrap_or_default();
                self.holder(target, team) + " has " + self.effect(effect, source) + stacks + rounds
            }
            Event::EffectEnd { target, effect, team, source } => {
                self.holder(target, team) + " no longer has " + self.effect(effect, source)
            }
            Event::Change { unit, team, stat, before, value } => {
                self.holder(unit, team) + format!("'s {stat} goes from {} to {}", shown(before), shown(value))
            }
            Event::Stat { unit, stat, before, value } => {
                let [before, value] = [before, value].map(|value| number(*value, AMOUNT_DECIMALS));
                self.unit(unit) + format!("'s {stat} goes from {before} to {value}")
            }
            Event::Say { text } => Line::styled(Style::new().italic(), text),
        };
        vec![Line::from("  ") + line]
    }

    fn unit(&self, name: &str) -> Line {
        Line::styled(self.units.get(name).copied().unwrap_or(BOLD), name)
    }

    fn holder(&self, unit: &Option<String>, team: &Option<String>) -> Line {
        match (unit, team) {
            (Some(unit), _) => self.unit(unit),
            // A unit on its own gives its name to its team.
            (_, Some(team)) if self.units.contains_key(team) => self.team(team) + "'s side",
            (_, Some(team)) => self.team(team),
            _ => "The battle".into(),
        }
    }

    fn effect(&self, effect: &str, source: &Option<String>) -> Line {
        source.as_ref().map_or_else(Line::default, |source| self.unit(source) + "'s ") + effect_name(effect)
    }

    fn team_style(&self, name: &str) -> Style {
        self.teams.iter().position(|team| team == name).map_or(BOLD, team_style)
    }

    fn team(&self, name: &str) -> Line {
        Line::styled(self.team_style(name), name)
    }

    fn line_up(&mut self, units: &[Entrant], heading: Line) -> Vec<Line> {
        let mut rows = Vec::new();
        let widest = units.iter().map(|unit| Line::from(&unit.name).width()).max().unwrap_or_default();
        self.bar_column = STRIKE_WIDTH + 2 * widest.min(MAX_NAME_WIDTH);
        let all_alone = units.iter().all(|unit| unit.name == unit.team);
        for unit in units {
            let is_new_team = self.teams.last() != Some(&unit.team);
            self.teams.extend(is_new_team.then(|| unit.team.clone()));
            self.units.insert(unit.name.clone(), team_style(self.teams.len() - 1));
            let team = if is_new_team { self.team(&unit.team) } else { Line::default() };
            let hp = if unit.hp == unit.max_hp { number(unit.hp, HP_DECIMALS) } else { fraction(unit.hp, unit.max_hp) };
            let details = [unit.types.join("/"), if unit.reserve { "in reserve".into() } else { String::new() }];
            let details: Vec<String> = details.into_iter().filter(|detail| !detail.is_empty()).collect();
            let cells = [self.unit(&unit.name), format!("{hp} HP").into(), details.join(", ").into()];
            rows.push([Line::default()].into_iter().chain((!all_alone).then_some(team)).chain(cells).collect());
        }
        [vec![heading], super::table::table(if all_alone { "<<><" } else { "<<<><" }, rows)].concat()
    }

    fn strike(&self, source: &str, target: &str, amount: f64, used: Option<&str>, chart: Option<(&str, f64)>) -> Line {
        let is_announced =
            |used: &str| self.announced.as_ref().is_some_and(|(unit, name)| unit == source && name == used);
        let with = used
            .filter(|used| !["", PLAIN_ATTACK].contains(used) && !is_announced(used))
            .map(|used| format!(" with {used}"));
        let line = match amount {
            0.0 => self.unit(source) + " does no damage to " + self.unit(target) + with.unwrap_or_default(),
            _ => {
                self.unit(source)
                    + " hits "
                    + self.unit(target)
                    + with.unwrap_or_default()
                    + " for "
                    + Line::styled(BOLD, number(amount, AMOUNT_DECIMALS))
            }
        };
        match chart.filter(|(_, multiplier)| *multiplier != 1.0) {
            Some((kind, 0.0)) => line + Line::styled(DIM, format!(" (immune to {kind})")),
            Some((_, multiplier)) => {
                let (style, word) = if multiplier > 1.0 { (GOOD, "advantage") } else { (DIM, "resisted") };
                line + Line::styled(style, format!(" ({word} ×{})", number(multiplier, AMOUNT_DECIMALS)))
            }
            None => line,
        }
    }

    fn with_bar(&self, line: Line, hp: f64, max_hp: f64) -> Line {
        if self.spells_out_hp {
            return line + ", leaving " + fraction(hp, max_hp);
        }
        line.padded(self.bar_column, 2) + hp_bar(hp, max_hp)
    }

    fn ending(&self, outcome: Outcome, winner: Option<&str>, rounds: u64, turns: u64) -> Line {
        let when = format!("in round {rounds}, after {}.", plural(turns, "turn"));
        match (winner, outcome) {
            (Some(winner), _) => self.team(winner) + format!(" wins {when}"),
            (None, Outcome::Draw) => Line::styled(BOLD, "Draw") + format!(": no one is left {when}"),
            (None, _) => Line::styled(BOLD, "Timeout") + format!(": no winner {when}"),
        }
    }
}

pub(super) fn hp_bar(hp: f64, max_hp: f64) -> Line {
    let share = hp / max_hp;
    // A unit that is alive always shows something, and one that is hurt never shows full.
    let filled = ((share * BAR_WIDTH as f64).round() as usize)
        .clamp(usize::from(hp > 0.0), BAR_WIDTH - usize::from(hp < max_hp));
    let style = if share > 0.5 {
        GOOD
    } else if share > 0.25 {
        WARY
    } else {
        BAD
    };
    let bar = Line::styled(style, "█".repeat(filled)) + Line::styled(DIM, "░".repeat(BAR_WIDTH - filled));
    bar + " " + fraction(hp, max_hp)
}

pub(super) fn shown(value: &StatValue) -> String {
    match value {
        StatValue::Number(value) => number(*value, AMOUNT_DECIMALS),
        StatValue::Flag(flag) => flag.to_string(),
        StatValue::Text(name) | StatValue::Unit(Some(name)) if !name.is_empty() => name.clone(),
        StatValue::Names(names) if !names.is_empty() => names.join("/"),
        _ => "nothing".into(),
    }
}

fn effect_name(effect: &str) -> Line {
    Line::styled(WARY, effect)
}

fn because(cause: Option<&str>) -> Line {
    cause.map_or_else(Line::default, |cause| Line::from(" from ") + effect_name(cause))
}

fn fraction(hp: f64, max_hp: f64) -> String {
    format!("{}/{}", number(hp, HP_DECIMALS), number(max_hp, HP_DECIMALS))
}
