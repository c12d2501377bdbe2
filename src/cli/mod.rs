//! The command line: one file for each command, and the only code that prints.

mod check;
mod completions;
mod conversation;
mod eval;
mod explain;
mod interrupt;
mod lab;
mod new;
mod output;
mod play;
mod progress;
mod reference;
mod rules;
mod run;
mod scenario;
mod serve;
mod shard;
mod sim;
mod solve;
mod stand_ins;
mod test;
mod watch;
mod welcome;
mod words;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use output::Failure;

/// Enough for the interpreter never to have to borrow more.
const STACK_BYTES: usize = 16 << 20;

/// A rules engine and balance lab for turn-based games.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Run(run::Run),
    Sim(sim::Sim),
    #[command(flatten)]
    Lab(Box<lab::Command>),
    Explain(explain::Explain),
    Play(play::Play),
    Solve(solve::Solve),
    Test(test::Test),
    Eval(eval::Eval),
    Check(check::Check),
    Rules(rules::Rules),
    New(new::New),
    Merge(shard::Merge),
    Reference(reference::Reference),
    Completions(completions::Completions),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let result = stacker::grow(STACK_BYTES, || match Cli::parse().command {
        None => welcome::print(),
        Some(Command::Serve(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Sim(command)) => command.execute(),
        Some(Command::Lab(command)) => command.execute(),
        Some(Command::Explain(command)) => command.execute(),
        Some(Command::Play(command)) => command.execute(),
        Some(Command::Solve(command)) => command.execute(),
        Some(Command::Test(command)) => command.execute(),
        Some(Command::Eval(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Rules(command)) => command.execute(),
        Some(Command::New(command)) => command.execute(),
        Some(Command::Merge(command)) => command.execute(),
        Some(Command::Reference(command)) => command.execute(),
        Some(Command::Completions(command)) => command.execute(Cli::command()),
    });
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
