//! What the way that a pack is written costs: its style, and content that a fight does not use.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use turnwright::Engine;

use crate::figures::{median, peak_memory};
use crate::timing::{REPEATS, file, simulate};

const UNUSED_EFFECTS: usize = 900;
const UNUSED_MOVES: usize = 700;

/// The battles a second of each scenario, and the median ratio of the first's to the second's.
fn compare(scenarios: [&Path; 2], trials: u64) -> [f64; 3] {
    let round = |_| {
        let [(ours, first), (theirs, second)] = scenarios.map(|path| simulate(path, Engine::Native, trials, 1));
        assert_eq!(ours, theirs, "the two must play the same battles");
        [trials as f64 / first, trials as f64 / second, second / first]
    };
    let rounds: Vec<[f64; 3]> = (0..REPEATS).map(round).collect();
    [0, 1, 2].map(|figure| median(rounds.iter().map(|round| round[figure])))
}

fn styles() {
    let Some(folder) = env::var_os("TURNWRIGHT_EMBER") else {
        return println!("| Closures and maps | not measured: TURNWRIGHT_EMBER is not set | |");
    };
    let [natural, loops] = ["natural", "loops"].map(|style| Path::new(&folder).join(style).join("scenarios/lich.ron"));
    let [natural, loops, ratio] = compare([&natural, &loops], 5000);
    println!("| Closures and maps, and plain loops, battles a second | {natural:.0} | {loops:.0} |");
    println!("| The first against the second | {ratio:.2} | |");
}

/// The duel, with a mod of effects and moves that nothing in it uses. Each move adds an effect.
fn crowded_duel(folder: &Path) {
    let write = |path: String, text: String| {
        fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    };
    write("rules/unused/pack.ron".into(), r#"Pack(version: "1.0.0", requires: {"monsters": "*"})"#.into());
    for number in 0..UNUSED_EFFECTS {
        let hook = format!("fn on_round_end(unit) {{ this.left -= 1; if this.left < 1 {{ unit.hurt({number}); }} }}");
        write(format!("rules/unused/effects/idle{number}.rhai"), format!("let left = 3;\n{hook}"));
    }
    for number in 0..UNUSED_MOVES {
        let body = format!("user.strike(target, move); target.add_effect(\"idle{number}\");");
        write(format!("rules/unused/moves/spare{number}.rhai"), format!("fn on_use(user, target, move) {{ {body} }}"));
    }
    let duel = fs::read_to_string(file("duel.ron")).unwrap();
    write("duel.ron".into(), duel.replacen("rules: [", "rules: [\"unused\", ", 1));
}

fn unused_content() {
    let folder = tempfile::tempdir().unwrap();
    crowded_duel(folder.path());
    let crowded = folder.path().join("duel.ron");
    let [.., ratio] = compare([&crowded, &file("duel.ron")], 500_000);
    let sim = |trials: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
        command.arg("sim").arg(&crowded).args(["--trials", trials]).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let start = |_| {
        let start = Instant::now();
        assert!(sim("1").status().unwrap().success());
        start.elapsed().as_secs_f64() * 1000.0
    };
    println!(
        "| With {UNUSED_EFFECTS} unused effects and {UNUSED_MOVES} unused moves, against without | {ratio:.2} | |"
    );
    println!("| Its start to first battle, ms | {:.0} | |", median((0..REPEATS).map(start)));
    println!("| Its peak memory, MB | {} | |", peak_memory(sim("1000000")).1);
}

pub fn measure() {
    styles();
    unused_content();
}
