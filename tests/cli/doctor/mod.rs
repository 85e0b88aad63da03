//! `hookwright doctor`.

mod canary;
mod cases;
mod fix;
mod live;
mod own;
mod report;
mod setups;

use std::sync::LazyLock;

use crate::support::{Done, PROGRAM, Project};

/// The programs that set-ups may count on. Plain `doctor` only looks for them.
const INSTALLED: &str = "sh bash dash zsh env cat grep jq python python3 node npx npm uv ruby \
                         perl git mktemp xargs timeout curl make cargo ruff prettier sleep bun";

/// Runs `doctor` on a machine whose `PATH` holds the [`INSTALLED`] names and nothing else.
fn doctor(project: &Project, args: &[&str]) -> Done {
    static PATH: LazyLock<String> = LazyLock::new(|| {
        let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/doctor-path");
        let writer = Project::new();
        for name in INSTALLED.split_whitespace() {
            writer.write_executable(&format!("{folder}/{name}"), "\0");
        }
        folder.into()
    });
    let mut command = project.command(PROGRAM);
    project.finish(command.env("PATH", &*PATH).arg("doctor").args(args), "")
}

/// The codes of the errors and warnings in a JSON report, sorted.
fn faults(done: &Done) -> Vec<String> {
    let report = done.json();
    let findings = report["findings"].as_array().unwrap_or_else(|| panic!("{done}")).iter();
    let faults = findings.filter(|finding| finding["severity"] != "note");
    let mut codes: Vec<_> = faults.map(|it| it["code"].as_str().unwrap().to_owned()).collect();
    codes.sort();
    codes.dedup();
    codes
}
