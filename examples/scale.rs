//! How cost grows with size: `cargo run --release --example scale`.
//!
//! Each row is timed at its usual size, and at ten and a hundred times that. The sizes take turns,
//! and the fastest run of each counts.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::num::NonZero;
use std::time::Instant;

use tempfile::TempDir;
use turnwright::{BattleScenario, Lineup, Options, Rulebook, Simulation, Team, Unit};

const FACTORS: [usize; 3] = [1, 10, 100];
const RUNS: usize = 7;
const TURNS: u64 = 400_000;
const DUEL: &str = "units: [(from: Ashwing), (from: Mossling)]";
const MANIFEST: &str = r#"Pack(version: "1.0.0", requires: {"monsters": "*"})"#;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// Does the work once, and gives how many times over that was.
type Work = Box<dyn Fn() -> Outcome<f64>>;

/// `form` so many times over, with each `@` the count so far.
fn repeated(times: usize, form: &str) -> String {
    (0..times).map(|count| form.replace('@', &count.to_string())).collect()
}

/// Loading a scenario with these fields, from a folder that also has `files`.
fn loading(fields: &str, files: impl IntoIterator<Item = (String, String)>) -> Outcome<Work> {
    let folder = TempDir::new()?;
    let always = [("fight.ron".into(), format!("Battle({fields})")), ("rules/big/pack.ron".into(), MANIFEST.into())];
    for (path, text) in always.into_iter().chain(files) {
        let path = folder.path().join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    Ok(Box::new(move || {
        black_box(BattleScenario::load(folder.path().join("fight.ron"), &Options::default())?);
        Ok(1.0)
    }))
}

fn load_units(units: usize) -> Outcome<Work> {
    let units = repeated(units, "(name: u@, hp: 20, atk: 10, def: 5, spd: 1.5, type: Fire),\n");
    loading(&format!("rules: [big], units: [{units}]"), [])
}

fn load_ron(templates: usize) -> Outcome<Work> {
    let rows = repeated(templates, "\"t@\": (hp: 20, atk: 10, def: 5, spd: 1.5, type: Fire),\n");
    loading(&format!("rules: [big], {DUEL}"), [("rules/big/units.ron".into(), format!("{{{rows}}}"))])
}

fn load_csv(templates: usize) -> Outcome<Work> {
    let table = format!("name,hp,atk,def,spd,type\n{}", repeated(templates, "t@,20,10,5,1.5,Fire\n"));
    loading(&format!("rules: [big], {DUEL}"), [("rules/big/units.csv".into(), table)])
}

const EFFECT: &str = "let left = 3;\nfn on_round_end(unit) { this.left -= 1; unit.hurt(unit.max_hp / (8 + @)); }";

fn numbered(times: usize, files: &[(&str, &str)]) -> Vec<(String, String)> {
    let fill = |form: &str, count: usize| form.replace('@', &count.to_string());
    (0..times).flat_map(|count| files.iter().map(move |(path, text)| (fill(path, count), fill(text, count)))).collect()
}

fn load_effects(effects: usize) -> Outcome<Work> {
    loading(&format!("rules: [big], {DUEL}"), numbered(effects, &[("rules/big/effects/e@.rhai", EFFECT)]))
}

fn load_mods(mods: usize) -> Outcome<Work> {
    let files = [
        ("rules/m@/pack.ron", MANIFEST),
        ("rules/m@/units.csv", "name,from,moves\nu@,Ashwing,move@"),
        ("rules/m@/moves.csv", "name,type\nmove@,Fire"),
        ("rules/m@/effects/e@.rhai", EFFECT),
    ];
    loading(&format!("rules: [{}], {DUEL}", repeated(mods, "m@,")), numbered(mods, &files))
}

fn two_armies(units: usize) -> Lineup {
    let army = |name: &str| {
        Team::new(name, (0..units / 2).map(|count| Unit::new(&format!("{name}{count}")).template("Nettlefang")))
    };
    Lineup::new([army("a"), army("b")])
}

fn build_lineup(units: usize) -> Outcome<Work> {
    let rules = Rulebook::load(&["lucky"], &Options::default())?;
    Ok(Box::new(move || {
        black_box(rules.scenario(&two_armies(units))?);
        Ok(1.0)
    }))
}

fn free_for_all(units: usize) -> Lineup {
    let names = (0..units).map(|count| format!("u{count}"));
    Lineup::new(names.map(|name| Team::new(&name, [Unit::new(&name).template("Nettlefang")])))
}

fn play(units: usize, lineup: fn(usize) -> Lineup) -> Outcome<Work> {
    let scenario = Rulebook::load(&["lucky"], &Options::default())?.scenario(&lineup(units))?;
    let mut simulation = Simulation::default();
    // A unit takes about ten turns.
    (simulation.trials, simulation.threads) = (Some(TURNS / 10 / units as u64), NonZero::new(1));
    Ok(Box::new(move || Ok(simulation.run(&scenario)?.trials as f64)))
}

fn main() -> Outcome<()> {
    type Prepare = fn(usize) -> Outcome<Work>;
    let rows: [(&str, usize, Prepare); 8] = [
        ("Load units", 10, load_units),
        ("Load templates from RON", 200, load_ron),
        ("Load templates from CSV", 200, load_csv),
        ("Load effects", 15, load_effects),
        ("Load mods", 5, load_mods),
        ("Build a line-up of units", 10, build_lineup),
        ("Play a battle of units", 10, |units| play(units, two_armies)),
        ("Play a free-for-all of units", 10, |units| play(units, free_for_all)),
    ];
    println!("| Work | Usual size | Its time | At 10× | At 100× |\n|---|--:|--:|--:|--:|");
    for (name, usual, prepare) in rows {
        let sizes = FACTORS.into_iter().map(|factor| prepare(usual * factor)).collect::<Outcome<Vec<_>>>()?;
        let mut fastest = [f64::INFINITY; FACTORS.len()];
        for _ in 0..RUNS {
            for (work, fastest) in sizes.iter().zip(&mut fastest) {
                let began = Instant::now();
                let times = work()?;
                *fastest = fastest.min(began.elapsed().as_secs_f64() / times);
            }
        }
        let [base, ten, hundred] = fastest;
        println!("| {name} | {usual} | {:.3} ms | {:.1}× | {:.0}× |", base * 1e3, ten / base, hundred / base);
    }
    Ok(())
}
