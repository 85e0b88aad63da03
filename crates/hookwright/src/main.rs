use std::process::ExitCode;

fn main() -> ExitCode {
    hookwright::main()
}
