//! What is known of hookwright's registration in one settings file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hookwright_rules::Event;
use jiff::Timestamp;
use memchr::memmem;
use serde::Serialize;

use crate::agents::{Agent, Ours, Scope, find_program};
use crate::discovery::{Discovery, Registration, Source};
use crate::doctor::finding::lossy;
use crate::doctor::{Code, Finding, checks};
use crate::places::Places;
use crate::terminal::{BAD, CAUTION, GOOD, STRONG, one_line};
use crate::{history, journal, time};

#[derive(Debug, Serialize)]
pub struct Installation {
    pub agent: Agent,
    pub scope: Scope,
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    /// The one that would run, or else the first that is looked for.
    #[serde(serialize_with = "lossy")]
    pub program: PathBuf,
    pub build: Build,
    /// By this agent, through any registration and in any project that the journal still covers.
    pub last_called: Option<Timestamp>,
    /// Never empty.
    #[serde(skip)]
    pub(super) entries: Vec<Registration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Build {
    This,
    /// Its path holds a variable.
    Unknown,
    Other,
    Missing,
}

impl Installation {
    pub(super) fn all(places: &Places, found: &Discovery) -> Vec<Self> {
        let ours = found.active().filter(|it| it.ours.is_some() && checks::is_in_force(it, found));
        let entries: Vec<_> = ours.cloned().collect();
        entries.chunk_by(|a, b| a.source == b.source).map(|it| Self::of(it, places)).collect()
    }

    fn of(entries: &[Registration], places: &Places) -> Self {
        let Source { agent, scope, ref path, .. } = entries[0].source;
        let mut calls: Vec<_> = entries.iter().filter_map(|entry| entry.ours.as_ref()).collect();
        calls.dedup();
        let (build, program) =
            calls.iter().map(|ours| locate(ours, &places.root)).max().expect("entries are ours");
        let (file, last_called) = (path.clone(), last_call(agent, places));
        Self { agent, scope, file, program, build, last_called, entries: entries.to_vec() }
    }

    pub(super) fn finding(&self, code: Code) -> Finding {
        Finding::new(code, &self.file, self.entries[0].line)
    }

    /// Advice to write the registration afresh.
    pub(super) fn reinstall(&self) -> String {
        let scope = if self.scope == Scope::Project { " --scope project" } else { "" };
        format!("Run `hookwright install {}{scope}`.", self.agent)
    }

    pub(super) fn covers(&self, event: Event) -> bool {
        let rows = self.agent.profile().events.iter().chain(self.agent.profile().narrow_events);
        let mut names = rows.filter(|row| row.event == event).map(|row| row.name);
        names.any(|name| self.entries.iter().any(|entry| entry.event == name))
    }
}

fn locate(ours: &Ours, root: &Path) -> (Build, PathBuf) {
    let programs: Vec<_> = ours.programs.iter().map(|program| in_project(program, root)).collect();
    match programs.iter().find_map(|program| find_program(program)) {
        Some(program) if is_this_build(&program).unwrap_or(false) => (Build::This, program),
        Some(program) => (Build::Other, program),
        None if programs[0].to_string_lossy().contains('$') => {
            (Build::Unknown, programs[0].clone())
        }
        None => (Build::Missing, programs[0].clone()),
    }
}

/// An entry written by hand may name a copy in the project, by a relative path or by a variable.
fn in_project(program: &Path, root: &Path) -> PathBuf {
    match program.to_string_lossy().split_once('/') {
        Some((first, rest)) if first.starts_with('$') && first.contains("_PROJECT_DIR") => {
            root.join(rest)
        }
        Some((first, _)) if !first.starts_with('$') => root.join(program),
        _ => program.to_owned(),
    }
}

fn is_this_build(program: &Path) -> io::Result<bool> {
    let this = std::env::current_exe()?;
    Ok(program.canonicalize()? == this.canonicalize()?
        || program.metadata()?.len() == this.metadata()?.len()
            && fs::read(program)? == fs::read(this)?)
}

fn last_call(agent: Agent, places: &Places) -> Option<Timestamp> {
    let field = format!("\"agent\":\"{agent}\"");
    let field = memmem::Finder::new(&field);
    journal::files(places).iter().rev().find_map(|file| {
        history::find_last(file, |line| {
            field.find(line)?;
            Some(serde_json::from_slice::<journal::Entry>(line).ok()?.time)
        })
    })
}

pub fn write_table(out: &mut impl Write, all: &[Installation], places: &Places) -> io::Result<()> {
    for it in all {
        let show = |path| one_line(&places.show(path)).into_owned();
        let (style, build) = match it.build {
            Build::This => (GOOD, concat!("this version, ", env!("CARGO_PKG_VERSION"))),
            Build::Unknown => (CAUTION, "unknown"),
            Build::Other => (CAUTION, "another build"),
            Build::Missing => (BAD, "missing"),
        };
        let called = it.last_called.map_or_else(
            || format!("{CAUTION}not yet{CAUTION:#}; `hookwright doctor --canary` tries it"),
            |time| format!("{:.0}", time::local(time)).replace('T', " "),
        );
        writeln!(out, "{STRONG}hookwright in {}{STRONG:#}", it.agent.title())?;
        writeln!(out, "  registered   {}", show(&it.file))?;
        writeln!(out, "  program      {} ({style}{build}{style:#})", show(&it.program))?;
        writeln!(out, "  last called  {called}\n")?;
    }
    Ok(())
}
