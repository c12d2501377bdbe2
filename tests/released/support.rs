//! Ways to pin types and JSON, and files to load.

use std::fs;
use std::marker::PhantomData;
use std::path::Path;

use serde::Serialize;
use serde_json::Value;
use tempfile::TempDir;
use turnwright::{BattleScenario, Options};

/// A plain binding would also take any type that derefs to the one named.
pub fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

/// Pins the type of each field.
macro_rules! fields {
    ($value:expr => $($field:ident: $ty:ty),+ $(,)?) => {
        $(let _: std::marker::PhantomData<$ty> = crate::support::type_of(&$value.$field);)+
    };
}

/// The same, and that each is serialised under its own name.
macro_rules! json_fields {
    ($value:expr => $($field:ident: $ty:ty),+ $(,)?) => {
        fields!($value => $($field: $ty),+);
        crate::support::assert_json(&$value, serde_json::json!({ $(stringify!($field): $value.$field),+ }));
    };
}

/// The JSON may have more keys than are expected.
#[track_caller]
pub fn assert_json(found: &impl Serialize, expected: Value) {
    let found = serde_json::to_value(found).unwrap();
    assert!(covers(&found, &expected), "expected {expected}\nin {found}");
}

fn covers(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            expected.iter().all(|(key, expected)| found.get(key).is_some_and(|found| covers(found, expected)))
        }
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(found, expected)| covers(found, expected))
        }
        (Value::Number(found), Value::Number(expected)) => {
            (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-9
        }
        _ => found == expected,
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found}, where {expected} was expected");
}

pub fn built_in(name: &str) -> BattleScenario {
    BattleScenario::load(name, &Options::default()).unwrap()
}

pub fn write(folder: &Path, file: &str, text: &str) {
    let path = folder.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A folder with a mod `own` over a built-in pack, and options that load it.
pub fn own_mod(base: &str, files: &[(&str, &str)]) -> (TempDir, Options) {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "own/pack.ron", &format!(r#"Pack(version: "1.0.0", requires: {{"{base}": "*"}})"#));
    for (file, text) in files {
        write(&folder.path().join("own"), file, text);
    }
    let mut options = Options::default();
    options.rules.push(folder.path().to_owned());
    options.mods.push("own".to_owned());
    (folder, options)
}

/// The amount of the first blow of the first trial.
pub fn first_blow(scenario: &BattleScenario) -> f64 {
    let amount = |event| match event {
        Ok(turnwright::Event::Damage { amount, .. }) => Some(amount),
        _ => None,
    };
    scenario.replay(1).find_map(amount).unwrap()
}
