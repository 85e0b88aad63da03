//! `hookwright doctor`.

mod canary;
mod cases;
mod own;
mod setups;

use crate::support::{Done, PROGRAM, Project};

/// The programs that set-ups may count on. Plain `doctor` only looks for them.
const INSTALLED: &str = "sh bash dash zsh env cat grep jq python python3 node npx npm uv ruby perl git \
                         xargs timeout curl make cargo ruff prettier sleep bun";

/// Runs `doctor` on a machine whose `PATH` holds the [`INSTALLED`] names and nothing else.
fn doctor(project: &Project, args: &[&str]) -> Done {
    for name in INSTALLED.split_whitespace() {
        project.write_executable(&format!("~/path/{name}"), "\0");
    }
    let mut command = project.command(PROGRAM);
    project.finish(command.env("PATH", project.path("~/path")).arg("doctor").args(args), "")
}
