//! The analysis against real bash, which finds only stubs and a few harmless tools on its `PATH`.
//!
//! `BASH_LINES=20000` compares more generated lines than the usual few hundred.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::generator::{self, STUBS};
use crate::support::{assert_no_failures, read, stubs_listed};

const TOOLS: &str = "awk base64 basename bash cat chmod cut env find flock grep head nice nohup perl rev \
    sed seq setsid sh sort stdbuf tail tee timeout touch tr which xargs";

struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        let (bin, stub) = (sandbox.0.path().join("bin"), sandbox.0.path().join("stub"));
        fs::create_dir(&bin).unwrap();
        let log = sandbox.0.path().join("log");
        fs::write(
            &stub,
            format!("#!/bin/sh\necho \"${{0##*/}}\" >> '{}'\necho 1\n", log.display()),
        )
        .unwrap();
        fs::set_permissions(&stub, fs::Permissions::from_mode(0o755)).unwrap();
        for name in (0..STUBS).flat_map(|number| [format!("K{number}"), format!("N{number}")]) {
            symlink(&stub, bin.join(name)).unwrap();
        }
        let path = std::env::var_os("PATH").unwrap();
        for tool in TOOLS.split(' ') {
            let mut places = std::env::split_paths(&path).map(|folder| folder.join(tool));
            symlink(places.find(|it| it.exists()).expect(tool), bin.join(tool)).unwrap();
        }
        symlink(&stub, bin.join("git")).unwrap();
        sandbox
    }

    /// The stubs that ran, and what bash complained of.
    fn run(&self, line: &str) -> (BTreeSet<String>, String) {
        let (bin, log) = (self.0.path().join("bin"), self.0.path().join("log"));
        let folder = TempDir::new_in(&self.0).unwrap();
        symlink(&bin, folder.path().join("bin")).unwrap();
        fs::write(&log, "").unwrap();
        let mut bash = Command::new(bin.join("timeout"));
        bash.args(["-s", "KILL", "10", "bash", "-c", "--", line]).current_dir(&folder);
        bash.env_clear().env("PATH", bin).env("HOME", folder.path()).env("LC_ALL", "C.UTF-8");
        // Reading standard error to its end also waits for whatever runs in the background.
        let output = bash.stdin(Stdio::null()).stdout(Stdio::null()).output().unwrap();
        let log = fs::read_to_string(log).unwrap();
        let ran = log.lines().filter(|name| *name != "git").map(String::from).collect();
        (ran, String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("BASH_LINES").map_or(300, |count| count.parse().unwrap())
}

#[test]
#[ignore = "needs bash 5.2 and the GNU tools"]
fn the_cases_say_what_bash_does() {
    let sandbox = Sandbox::new();
    let check = |(line, runs): (String, BTreeSet<String>)| {
        let (ran, errors) = sandbox.run(&line);
        (ran != runs).then(|| format!("{line}\n  bash ran {ran:?}, not {runs:?}\n{errors}"))
    };
    assert_no_failures(&crate::runs::cases().into_iter().filter_map(check).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs bash 5.2 and the GNU tools"]
fn generated_lines_are_read_as_bash_reads_them() {
    let sandbox = Sandbox::new();
    let check = |seed| {
        let line = generator::line(seed);
        let ((ran, errors), analysis) = (sandbox.run(&line), read(&line));
        let listed = stubs_listed(&analysis);
        (listed != ran || !analysis.gaps.is_empty())
            .then(|| format!("{line}\n  seed {seed}: lists {listed:?}, bash ran {ran:?}\n{errors}"))
    };
    assert_no_failures(&seeds().filter_map(check).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs bash 5.2 and the GNU tools"]
fn what_a_damaged_line_runs_is_listed_or_reported_as_unread() {
    let sandbox = Sandbox::new();
    let check = |seed| {
        let line = generator::damage(&generator::line(seed), seed);
        let analysis = read(&line);
        // A program with an unknown name may be any stub.
        let is_open =
            analysis.commands.iter().filter_map(|it| it.words.first()).any(|it| !it.known);
        if is_open || !analysis.gaps.is_empty() {
            return None;
        }
        let (ran, listed) = (sandbox.run(&line).0, stubs_listed(&analysis));
        (!ran.is_subset(&listed))
            .then(|| format!("{line}\n  seed {seed}: lists {listed:?}, bash ran {ran:?}"))
    };
    assert_no_failures(&seeds().filter_map(check).collect::<Vec<_>>());
}
