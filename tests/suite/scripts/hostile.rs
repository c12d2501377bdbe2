//! Scripts that get past Rhai's own limits. Each runs in a process with a cap on its memory and
//! its processor time, and must end in an error that names its file.

use std::process::{Command, Output};

use crate::project::{Project, assert_mentions};

/// Of address space, which counts the binary, its stacks and its untouched pages too.
const MEMORY_KB: u32 = 512 * 1024;
const SECONDS: u32 = 60;

const STEPS: &str = "took more than 1,000,000 steps";
const WORK: &str = "did more than 5,000,000 units of work";
const TOO_LARGE: &str = "built a value that is too large";

impl Project {
    /// Runs a command line under the caps, after the shell commands in `setup`.
    pub fn capped(&self, setup: &str, line: &str) -> Output {
        let script = format!("ulimit -v {MEMORY_KB}; ulimit -t {SECONDS}; {setup} exec \"$0\" {line}");
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_turnwright")])
            .current_dir(self.root())
            .output()
            .unwrap()
    }
}

fn refused(body: &str, reason: &str) {
    refused_for_one_of(body, &[reason]);
}

/// For a script that nears several limits at once.
fn refused_for_one_of(body: &str, reasons: &[&str]) {
    assert!(!reasons.contains(&""), "any error would match an empty reason");
    let project = Project::new()
        .rule(
            "helpers.rhai",
            "fn dive(n) { [n].map(|n| dive(n + 1))[0] }\nfn fork(n) { if n > 0 { fork(n - 1); fork(n - 1); } }",
        )
        .damage(&format!("{body}\n1"));
    for engine in ["auto", "interpreter"] {
        let output = project.capped("", &format!("sim fight.ron --threads 1 --engine {engine}"));
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{body}\n{stderr}");
        let error = stderr.rsplit_once("error: ").unwrap().1;
        assert_mentions(error, &["rules/test/", ".rhai:"]);
        // The rest quotes the script, which may itself hold the reason.
        let message = error.lines().next().unwrap();
        assert!(reasons.iter().any(|reason| message.contains(reason)), "{engine}: none of {reasons:?} in:\n{error}");
    }
}

#[test]
#[ignore = "slow"]
fn endless_work() {
    refused("loop {}", STEPS);
    refused("fork(60);", STEPS);
    refused_for_one_of("loop { try { [1].map(|x| { loop {} }) } catch {} }", &[STEPS, WORK]);
    refused("let a = []; a.pad(1000, 0); let b = a; let c = a; a.map(|x| b.map(|y| c.map(|z| 0).len()).len());", WORK);
}

#[test]
fn failures_in_a_sort() {
    refused_for_one_of("let a = [2, 1]; a.sort(|x, y| { loop {} });", &[STEPS, WORK]);
    refused("let a = [2, 1]; a.sort(|x, y| defender.hurt(-1));", "cannot be negative");
    refused("let a = [2, 1]; a.sort(|x, y| { throw \"lost\"; });", "lost");
    refused("let a = [2, 1]; a.sort(|x, y| 1 / (x - x));", "Division by zero");
}

#[test]
fn padding_and_replacing() {
    refused("let s = \"a\"; s.pad(5, \"\");", "empty string");
    refused("let s = \"a\"; s.pad(1 << 40, 'x');", TOO_LARGE);
    refused("let s = \"x\"; s.pad(40000, \"x\"); s.replace(\"x\", s);", TOO_LARGE);
    refused("let a = []; a.pad(1 << 40, 0);", TOO_LARGE);
}

#[test]
#[ignore = "slow"]
fn growing_data() {
    refused("let s = \"x\"; loop { s += s; }", TOO_LARGE);
    refused("let a = [1]; loop { a = [a, a]; }", TOO_LARGE);
    refused("let a = []; loop { a = [a]; }", WORK);
    refused("let f = Fn(\"abs\"); for i in 0..40 { f = f.curry(f, f); }", "`curry` is not available");
    refused("let key = \"k\"; key.pad(40000, 'k'); let m = #{}; for i in 0..999 { m[key + i] = 1; }", WORK);
    refused("let f = || 1; loop { let big = []; big.pad(9000, 0); let g = f; f = || [g, big]; }", WORK);
    refused("let a = []; let f = || a; a = [f]; a.len();", WORK);
}

#[test]
fn deep_calls() {
    refused("dive(0);", "deep");
    refused("let again = |f| f.call(f); let copy = again; again.call(copy);", "deep");
    refused(&format!("{}1{};", "(".repeat(3000), ")".repeat(3000)), "complexity");
}

#[test]
fn the_world_outside() {
    refused("import \"../x\" as x;", "not available");
    refused("import \"damage\" as me;", "not available");
    refused("eval(\"1\");", "not available");
    refused("print(1);", "not available");
    refused("sleep(100);", "unknown function `sleep`");
    refused("sleep(1e30);", "unknown function `sleep`");
    refused("timestamp();", "unknown function `timestamp`");
    refused("exit();", "unknown function `exit`");
}
