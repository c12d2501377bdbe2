//! The `turnwright` command.

fn main() -> std::process::ExitCode {
    turnwright::cli::main()
}
