//! Turnwright against its peers, on the same battles in the same run. See `docs/performance.md`.
//!
//! `cargo bench` measures. `cargo bench -- --check` only checks that the peers play the same battles.
//! `-- --peers` prints only the peers' table, and `-- --scripts` only what the way that a pack is written costs.

mod by_hand;
#[path = "../figures.rs"]
mod figures;
mod peers;
mod reloads;
mod scripts;
mod timing;
mod workloads;

fn main() {
    let has_flag = |flag: &str| std::env::args().any(|argument| argument == flag);
    if has_flag("--scripts") {
        return scripts::measure();
    }
    let agreements = peers::check();
    if has_flag("--peers") {
        return peers::measure();
    }
    println!("{agreements}");
    if has_flag("--check") {
        return;
    }
    println!();
    peers::measure();
    println!("\n| | | |\n|---|--:|--:|");
    peers::measure_memory();
    scripts::measure();
    reloads::measure();
}
