//! A breakdown of generated games, against what their logs tell.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use turnwright::{Breakdown, BreakdownRow};

use super::{battles, format_2};
use crate::breakdown::broken_down;
use crate::project::{ENGINES, Log, Project, replay};
use crate::random::{Random, cases};

const TRIALS: u64 = 3;

/// Totals over the trials, each under a quantity, a unit and a cause.
#[derive(Default)]
struct Totals(BTreeMap<(&'static str, String, String), f64>);

impl Totals {
    fn add(&mut self, quantity: &'static str, unit: &str, cause: &str, amount: f64) {
        *self.0.entry((quantity, unit.into(), cause.into())).or_default() += amount;
    }

    fn get(&self, quantity: &'static str, unit: &str, cause: &str) -> f64 {
        self.0.get(&(quantity, unit.into(), cause.into())).copied().unwrap_or(0.0)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn row_name(team: &str, unit: &str, is_summon: bool) -> String {
    format!("{team}/{unit}{}", if is_summon { "*" } else { "" })
}

/// What a log cannot tell of a game, and so is compared only in sum.
struct Unknown {
    /// A strike's event names its move, even if an effect made it.
    causes_of_damage: bool,
    /// A revival's has no cause.
    causes_of_healing: bool,
}

/// `cause`, unless that is unknown.
fn unless(is_unknown: bool, cause: &str) -> &str {
    if is_unknown { "any" } else { cause }
}

fn add_log(totals: &mut Totals, log: &Log, unknown: &Unknown) {
    // Each unit's team and row, and each effect's holder, name and source.
    let (mut units, mut effects) = (BTreeMap::from([("", ("", String::new()))]), BTreeSet::new());
    for unit in log.0.iter().filter_map(|event| event["units"].as_array()).flatten() {
        let (name, team) = (text(&unit["name"]), text(&unit["team"]));
        units.insert(name, (team, row_name(team, name, false)));
    }
    for event in &log.0 {
        let (field, number) = (|key| text(&event[key]), |key: &str| event[key].as_f64().unwrap());
        let either = |first, second| if event[first].is_null() { field(second) } else { field(first) };
        match field("event") {
            "summon" => {
                let template = field("unit").split(' ').next().unwrap();
                units.insert(field("unit"), (field("team"), row_name(field("team"), template, true)));
            }
            "damage" => {
                let (team, row) = &units[either("source", "by")];
                let quantity = if *team == units[field("target")].0 { "friendly" } else { "damage" };
                totals.add(quantity, row, unless(unknown.causes_of_damage, either("move", "cause")), number("lost"));
            }
            "heal" => totals.add("healing", "", unless(unknown.causes_of_healing, field("cause")), number("amount")),
            "revive" => totals.add("healing", "", "any", number("hp")),
            "use" => totals.add("uses", &units[field("unit")].1, field("move"), 1.0),
            "effect" => drop(effects.insert((either("target", "team"), field("effect"), field("source")))),
            "effect_end" => drop(effects.remove(&(either("target", "team"), field("effect"), field("source")))),
            "turn" => {
                let (team, row) = &units[field("unit")];
                let borne = effects.iter().filter(|(holder, ..)| [field("unit"), team, ""].contains(holder));
                let names: BTreeSet<&str> = borne.map(|(_, name, _)| *name).collect();
                names.into_iter().for_each(|name| totals.add("turns under", row, name, 1.0));
                totals.add("turns", row, "", 1.0);
            }
            _ => {}
        }
    }
}

/// The same totals, by the breakdown. It takes from the `told` ones only what it does not give itself.
fn counted(breakdown: &Breakdown, told: &Totals, unknown: &Unknown) -> Totals {
    let (mut totals, trials) = (Totals::default(), TRIALS as f64);
    for row @ BreakdownRow { unit, team, cause, .. } in &breakdown.rows {
        let name = team.as_ref().zip(unit.as_ref()).map(|(team, unit)| row_name(team, unit, row.is_summon));
        let (name, cause) = (name.unwrap_or_default(), cause.as_deref().unwrap_or_default());
        totals.add("damage", &name, unless(unknown.causes_of_damage, cause), row.damage * trials);
        totals.add("friendly", &name, unless(unknown.causes_of_damage, cause), row.friendly_damage * trials);
        totals.add("healing", "", unless(unknown.causes_of_healing, cause), row.healing * trials);
        // A plain strike has no `use` event.
        if told.get("uses", &name, cause) > 0.0 || ["trick", "mend", "raise"].contains(&cause) {
            totals.add("uses", &name, cause, row.uses * trials);
        }
    }
    for row in &breakdown.uptime {
        let name = row_name(&row.team, &row.unit, row.is_summon);
        totals.add("turns under", &name, &row.effect, row.share * told.get("turns", &name, ""));
    }
    totals
}

/// Gives the totals of the logs, unless a trial fails.
fn check((project, description): (Project, String), seed: u64) -> Option<Totals> {
    let scenarios = ENGINES.map(|engine| project.load(engine).unwrap());
    let replays = (1..=TRIALS).map(|trial| replay(&scenarios[0], trial));
    let logs: Vec<Log> = replays.map(|(log, error)| error.is_none().then_some(log)).collect::<Option<_>>()?;
    let unknown = Unknown {
        causes_of_damage: description.split("effects/e0").nth(1).unwrap().contains(".strike("),
        causes_of_healing: logs.iter().any(|log| log.of("revive").next().is_some()),
    };
    let mut told = Totals::default();
    logs.iter().for_each(|log| add_log(&mut told, log, &unknown));

    let [summary, interpreted] = [0, 1].map(|engine| broken_down(&scenarios[engine], TRIALS, 1 + engine));
    assert_eq!(summary, interpreted, "seed {seed}:\n{description}");
    let breakdown = summary.breakdown.as_ref().unwrap();
    let counted = counted(breakdown, &told, &unknown);
    for key @ (quantity, unit, cause) in told.0.keys().chain(counted.0.keys()).filter(|key| key.0 != "turns") {
        let [told, counted] = [&told, &counted].map(|totals| totals.get(quantity, unit, cause));
        assert!((told - counted).abs() < 1e-6, "{key:?} is {counted}, not {told}, in seed {seed}:\n{description}");
    }

    // Each curve ends where the battles did. A campaign's foes leave theirs with their fight.
    for team in breakdown.hp_by_round.teams.iter().filter(|_| summary.fights.is_empty()) {
        let survivors = summary.units.iter().filter(|unit| unit.team == team.name).flat_map(|unit| &unit.hp_left);
        let left: f64 = survivors.map(|hp| hp.mean * hp.count as f64 / TRIALS as f64).sum();
        assert!((team.hp.last().unwrap() - left).abs() < 1e-6, "{} in seed {seed}:\n{description}", team.name);
    }
    Some(told)
}

#[test]
fn each_point_of_hp_in_a_generated_game_is_in_one_row() {
    let generators: [fn(&mut Random) -> _; 3] =
        [battles::generate, |random| format_2::generate(random, false), |random| format_2::generate(random, true)];
    let games = (0..cases(8)).flat_map(|seed| generators.map(|generate| check(generate(&mut Random::new(seed)), seed)));
    let keys: Vec<_> = games.flatten().flat_map(|totals| totals.0.into_keys()).collect();
    // Otherwise the generators are not testing what they are meant to.
    for quantity in ["damage", "friendly", "healing", "uses", "turns under"] {
        assert!(keys.iter().any(|key| key.0 == quantity && key.2 != "any"), "no {quantity}");
    }
    assert!(keys.iter().any(|key| key.0 == "damage" && key.1.is_empty()), "no loss without a source");
    assert!(keys.iter().any(|key| key.0 == "damage" && key.1.ends_with('*')), "no summon strikes");
}
