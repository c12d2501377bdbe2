//! Tables and lists as designers keep them, and writing back to them.

mod accents;
mod cells;
mod charts;
mod columns;
#[cfg(feature = "cli")]
mod commas;
mod ron;
mod rows;
mod spreadsheets;
mod word_lists;
mod workbook_files;
mod workbooks;
#[cfg(feature = "cli")]
mod writing;

use turnwright::Engine;

use crate::project::Project;

/// The pack `test` under a scenario of one round, in which a blow is `atk` times the chart, plus the move's power.
fn eel_and_newt(manifest: &str) -> Project {
    Project::new()
        .pack("test", manifest)
        .damage("attacker.atk * effectiveness(move.type, defender) + move.power")
        .rounds(1, &["(from: Eel)".into(), "(from: Newt)".into()])
}

const UNITS: &str = "name,hp,atk,def,spd,type\nEel,90,4,0,2,Water\nNewt,80,6,1,1,Fire\n";

impl Project {
    /// Equal for two projects exactly when their merged rules are.
    #[track_caller]
    fn rules_hash(&self) -> String {
        let scenario = self.load(Engine::Interpreter).unwrap_or_else(|error| panic!("{error}"));
        crate::project::replay(&scenario, 1).0.0[0]["rules_hash"].as_str().unwrap().to_owned()
    }

    fn blows(&self) -> String {
        self.play().story(&["damage"])
    }
}
