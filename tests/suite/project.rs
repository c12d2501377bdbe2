//! A temporary folder of packs and scenarios, and ways to play them on both engines.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use turnwright::{BattleScenario, Engine, Error, Options, Simulation, Summary};

pub const ENGINES: [Engine; 2] = [Engine::Auto, Engine::Interpreter];

/// The worked case's two monsters.
pub const A: &str = r#"(name: "A", hp: 20, atk: 10, def: 5, spd: 10, type: "Fire")"#;
pub const B: &str = r#"(name: "B", hp: 20, atk: 8, def: 4, spd: 8, type: "Grass")"#;

/// A typeless unit that hits any other for `damage`. `extra` adds fields.
pub fn unit(name: &str, hp: f64, damage: f64, spd: u32, extra: &str) -> String {
    format!("(name: {name:?}, hp: {hp}, atk: {}, def: 0, spd: {spd}, {extra})", damage * 2.0)
}

pub fn team(name: &str, active: usize, units: &[String]) -> String {
    format!("(name: {name:?}, active: {active}, units: [{}])", units.join(", "))
}

pub struct Project {
    folder: tempfile::TempDir,
    pub options: Options,
}

impl Project {
    /// A project with a mod `test` over `monsters`, and the worked case as its scenario.
    pub fn new() -> Self {
        Self::empty().pack("test", "").units(&[A.into(), B.into()])
    }

    pub fn empty() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), options: Options::default() }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn scenario_path(&self) -> PathBuf {
        self.root().join("fight.ron")
    }

    pub fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Writes the manifest of a mod over `monsters`. `extra` adds fields.
    pub fn pack(self, name: &str, extra: &str) -> Self {
        let manifest = format!("Pack(version: \"1.0.0\", requires: {{\"monsters\": \"*\"}}, {extra})");
        self.file(&format!("rules/{name}/pack.ron"), manifest)
    }

    /// Writes a file of the mod `test`.
    pub fn rule(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.file(&format!("rules/test/{path}"), text)
    }

    pub fn effect(self, name: &str, text: &str) -> Self {
        self.rule(&format!("effects/{name}.rhai"), text)
    }

    /// Makes `body` the damage formula. Its first line is line 2 of `damage.rhai`.
    pub fn damage(self, body: &str) -> Self {
        self.rule("damage.rhai", format!("fn damage(attacker, defender, move) {{\n{body}\n}}"))
    }

    /// Writes the scenario, given its fields besides `rules`.
    pub fn battle(self, fields: &str) -> Self {
        self.file("fight.ron", format!("Battle(rules: [\"test\"], {fields})"))
    }

    pub fn units(self, units: &[String]) -> Self {
        self.battle(&format!("units: [{}]", units.join(", ")))
    }

    /// The same, with a limit on the rounds.
    pub fn rounds(self, max_rounds: u32, units: &[String]) -> Self {
        self.battle(&format!("max_rounds: {max_rounds}, units: [{}]", units.join(", ")))
    }

    pub fn set(mut self, change: &str) -> Self {
        self.options.overrides.push(change.parse().unwrap());
        self
    }

    pub fn with_mod(mut self, name: &str) -> Self {
        self.options.mods.push(name.into());
        self
    }

    pub fn load(&self, engine: Engine) -> Result<BattleScenario, Error> {
        let mut options = self.options.clone();
        options.engine = engine;
        BattleScenario::load(self.scenario_path(), &options)
    }

    /// What `get` finds, which must be the same on both engines.
    pub fn on_both<T: PartialEq + std::fmt::Debug>(&self, get: impl Fn(&BattleScenario) -> T) -> T {
        let [first, second] = ENGINES.map(|engine| get(&self.load(engine).unwrap_or_else(|error| panic!("{error}"))));
        assert_eq!(first, second, "the engines disagree");
        first
    }

    /// The first trial, which must not fail.
    pub fn play(&self) -> Log {
        let (log, error) = self.on_both(|scenario| replay(scenario, 1));
        assert!(error.is_none(), "{}", error.unwrap_or_default());
        log
    }

    /// The same, with every hook compiled.
    pub fn play_compiled(&self) -> Log {
        #[cfg(feature = "native")]
        assert!(self.load(Engine::Native).inspect_err(|error| println!("{error}")).is_ok());
        self.play()
    }

    /// The error that the first trial ends in.
    pub fn failure(&self) -> String {
        self.on_both(|scenario| replay(scenario, 1).1).expect("the battle should fail")
    }

    /// The error that loading ends in.
    pub fn refusal(&self) -> String {
        let [first, second] = ENGINES.map(|engine| self.load(engine).err().expect("it should be refused").to_string());
        assert_eq!(first, second);
        first
    }

    pub fn warnings(&self) -> String {
        self.on_both(|scenario| scenario.warnings().iter().map(ToString::to_string).collect())
    }

    pub fn simulate(&self, trials: u64) -> Summary {
        self.on_both(|scenario| simulate(scenario, trials, 1).unwrap_or_else(|error| panic!("{error}")))
    }
}

pub fn simulate(scenario: &BattleScenario, trials: u64, threads: usize) -> Result<Summary, Error> {
    let mut simulation = Simulation::default();
    (simulation.trials, simulation.threads) = (Some(trials), threads.try_into().ok());
    simulation.run(scenario)
}

/// A trial's events, and its error if it has one.
pub fn replay(scenario: &BattleScenario, trial: u64) -> (Log, Option<String>) {
    let (mut events, mut failure) = (Vec::new(), None);
    for event in scenario.replay(trial) {
        match event {
            Ok(event) => events.push(serde_json::to_value(event).unwrap()),
            Err(error) => failure = Some(error.to_string()),
        }
    }
    (Log(events), failure)
}

#[derive(Debug, PartialEq)]
pub struct Log(pub Vec<Value>);

impl Log {
    pub fn of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter(move |event| event["event"] == kind)
    }

    pub fn end(&self) -> &Value {
        self.0.last().unwrap()
    }

    /// One field of each event of a kind that is about `target`.
    pub fn numbers(&self, kind: &str, target: &str, field: &str) -> Vec<f64> {
        self.of(kind).filter(|event| event["target"] == target).map(|event| event[field].as_f64().unwrap()).collect()
    }

    /// The HP of a unit after each loss.
    pub fn hp(&self, target: &str) -> Vec<f64> {
        self.numbers("damage", target, "hp")
    }

    /// The units that took turns, with `|` between rounds.
    pub fn turns(&self) -> String {
        self.story(&["round", "turn"]).trim_start_matches("| ").to_owned()
    }

    /// The events of some kinds in short: `A>B:4.5` for a strike, `B-2` for a direct loss, `B+2`
    /// for a heal, and otherwise as `faint(B)`.
    pub fn story(&self, kinds: &[&str]) -> String {
        let tell = |event: &Value| {
            let text = |key: &str| event[key].as_str().unwrap_or("battle").to_owned();
            let amount = event["amount"].as_f64().map(|amount| (amount * 1e6).round() / 1e6).unwrap_or_default();
            match event["event"].as_str().unwrap() {
                "round" => "|".to_owned(),
                "turn" => text("unit"),
                "say" => text("text"),
                "damage" if event["source"].is_null() => format!("{}-{amount}", text("target")),
                "damage" => format!("{}>{}:{amount}", text("source"), text("target")),
                "heal" => format!("{}+{amount}", text("target")),
                "stat" => format!("{}.{}={}", text("unit"), text("stat"), event["value"].as_f64().unwrap()),
                kind @ ("effect" | "effect_end") => format!("{kind}({}, {})", text("target"), text("effect")),
                kind => format!("{kind}({})", text("unit")),
            }
        };
        let chosen = self.0.iter().filter(|event| kinds.iter().any(|kind| event["event"] == *kind));
        chosen.map(tell).collect::<Vec<_>>().join(" ")
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(!parts.is_empty() && !parts.contains(&""), "any text would match {parts:?}");
    for part in parts {
        assert!(text.contains(part), "expected `{part}` in:\n{text}");
    }
}

/// The files in a folder of the repository, sorted.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The shipped scenarios that are written as `label(…)`.
pub fn shipped(label: &str) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| fs::read_to_string(path).unwrap().contains(&format!("\n{label}("));
    let paths: Vec<PathBuf> = files_in("scenarios").into_iter().filter(is_wanted).collect();
    assert!(!paths.is_empty(), "a loop over no `{label}` scenarios would check nothing");
    paths
}

/// Every so many of the shipped battles, and more of them the more cases are asked for.
pub fn some_shipped_battles() -> impl Iterator<Item = PathBuf> {
    shipped("Battle").into_iter().step_by(6_usize.div_ceil(crate::random::cases(1) as usize))
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}
