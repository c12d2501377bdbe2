//! The balance lab, held to answers that are known.

mod arena;
mod balance;
mod diff;
mod formats;
#[cfg(unix)]
mod git;
mod library;
mod odds;
mod pick_rates;
mod picks;
mod shared_rules;
mod studies;
mod sweep;
mod tune;
mod varied;
mod writing;

use serde_json::Value;
use turnwright::Progress;

use crate::project::Project;

const COIN_PACK: &str = r#"Pack(version: "1.0.0", hp_decimals: 0, params: {"bonus": 0}, stats: {
    "hp": (default: 1), "aim": (default: 100, min: 0, max: 100), "focus": (default: 0, min: 0), "skip": (default: 0), "charm": (default: 0, min: 0),
})"#;
/// Skipping draws gives a battle other dice, and the same odds.
const COIN_DAMAGE: &str = "fn damage(attacker, defender, move) {
    for draw in 0..attacker.skip.to_int() { roll(1, 2); }
    if chance(min(1.0, (attacker.aim + 2 * attacker.focus + params.bonus) / 100.0)) { 1 } else { 0 }
}
";

/// A has one shot before B fells it, so it wins `aim + 2 × focus + bonus` times in a hundred.
fn coin(fields: &str) -> Project {
    let project = Project::empty().rule("pack.ron", COIN_PACK).rule("damage.rhai", COIN_DAMAGE);
    project.battle(&format!("units: [(name: \"A\", {fields}), (name: \"B\")]"))
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn covers(interval: &Value, truth: f64) -> bool {
    (number(&interval[0])..=number(&interval[1])).contains(&truth)
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((number(found) - expected).abs() <= tolerance, "{found}, where {expected} was expected");
}

/// What a call gives when it is stopped after so much of its work.
fn stopped_after<T: Send>(done: u64, call: impl FnOnce(&Progress) -> turnwright::Result<T> + Send) -> T {
    let progress = Progress::default();
    std::thread::scope(|scope| {
        let asking = scope.spawn(|| call(&progress));
        while progress.done() <= done && !asking.is_finished() {
            std::thread::yield_now();
        }
        progress.stop();
        asking.join().unwrap().unwrap()
    })
}

impl Project {
    /// What a command says as it fails with this status.
    #[track_caller]
    fn fails(&self, line: &str, status: i32) -> String {
        let output = self.run(line);
        assert_eq!(output.status, status, "{line}: {}", output.stderr);
        output.stderr
    }
}
