//! What the benchmarks measure with.

use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, thread};

/// The most that a process has had resident so far, in MB, where the system has `/proc`.
pub fn memory(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim_end_matches("kB").trim().parse().ok()?;
    Some(kilobytes / 1024.0)
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs a process to its end, and gives its peak memory in MB.
pub fn peak_memory(mut command: Command) -> (ExitStatus, String) {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(), None);
    while child.try_wait().unwrap().is_none() {
        peak = memory(child.id()).or(peak);
        thread::sleep(Duration::from_millis(10));
    }
    (child.wait().unwrap(), peak.map_or("not measured".into(), |peak| format!("{peak:.1}")))
}
