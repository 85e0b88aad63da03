//! A recording hook that is registered for a while.
//!
//! A probe owns one file in the state folder. Its first line says what was registered, and the
//! hook appends an [`Arrival`] per event. The probe keeps the file locked, so an unlocked one is
//! from a probe that was killed: nothing more is recorded in it, and [`sweep`] cleans up after it.

mod arrival;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

pub use arrival::Arrival;

use crate::agents::registration::Registration;
use crate::agents::{Agent, Program, Scope, SettingsFile};
use crate::places::Places;
use crate::{files, state};

const FOLDER: &str = "probes";

/// In every command that a probe registers.
const CALL: &str = " probe --record ";

/// Where a probe is registered.
#[derive(Debug, Serialize, Deserialize)]
pub struct Site {
    pub agent: Agent,
    pub settings: PathBuf,
}

pub struct Probe {
    site: Site,
    path: PathBuf,
    /// Holds the lock.
    recording: BufReader<File>,
    /// The start of a line that is still being written.
    unfinished: Vec<u8>,
}

impl Probe {
    /// Registers the hook for `events`, which go by the agent's own names.
    pub fn start(site: Site, events: &[&str], places: &Places) -> anyhow::Result<Self> {
        let path = state::project_file(places, FOLDER, &site.settings, "jsonl");
        let (program, file) = (Program::running(&places.home)?, path.to_string_lossy());
        let command = |event| program.unheard(site.agent, &["probe", "--record", &file, event]);
        let commands = events.iter().map(|&event| Ok((event, command(event)?)));
        let plan = site.registration(places).add(&commands.collect::<anyhow::Result<Vec<_>>>()?)?;

        let cannot_write = || format!("cannot write {}", path.display());
        let mut writer = files::append_private(&path).with_context(cannot_write)?;
        let recording = File::open(&path)?;
        ensure!(
            recording.try_lock().is_ok(),
            "another probe is already recording {}",
            site.agent.title()
        );
        writer.write_all(&line(&site)?).with_context(cannot_write)?;
        let probe = Self { site, path, recording: BufReader::new(recording), unfinished: vec![] };
        match plan.apply() {
            Ok(()) => Ok(probe),
            Err(error) => probe.finish(places).and(Err(error)),
        }
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    /// The next event, if one has come.
    pub fn arrival(&mut self) -> io::Result<Option<Arrival>> {
        loop {
            self.recording.read_until(b'\n', &mut self.unfinished)?;
            if !self.unfinished.ends_with(b"\n") {
                return Ok(None);
            }
            if let Ok(arrival) = serde_json::from_slice(&std::mem::take(&mut self.unfinished)) {
                return Ok(Some(arrival));
            }
        }
    }

    /// Takes the hook out and deletes the recording.
    pub fn finish(self, places: &Places) -> anyhow::Result<()> {
        self.site.clear(places)?;
        Ok(fs::remove_file(&self.path)?)
    }
}

impl Site {
    pub fn new(agent: Agent, scope: Scope, places: &Places) -> Self {
        let mut settings = agent.install_file(scope, places).path;
        // Where `install` has a file to itself, so has the probe.
        if settings.file_stem().is_some_and(|stem| stem == "hookwright") {
            let extension = settings.extension().unwrap_or_default();
            settings = settings.with_file_name("hookwright-probe").with_extension(extension);
        }
        Self { agent, settings }
    }

    fn registration<'a>(&self, places: &'a Places) -> Registration<'a> {
        let usual = self.agent.install_file(Scope::User, places);
        Registration {
            agent: self.agent,
            file: SettingsFile { path: self.settings.clone(), ..usual },
            owner: "probe",
            owns: &is_probe,
            places,
        }
    }

    fn clear(&self, places: &Places) -> anyhow::Result<()> {
        let cleared = self.registration(places).remove().and_then(|plan| plan.apply());
        cleared.context("the probe is still registered; `hookwright probe --clean` tries again")
    }

    fn read(recording: &File) -> Option<Self> {
        serde_json::from_str(&BufReader::new(recording).lines().next()?.ok()?).ok()
    }
}

/// Whether a registered command is a probe's.
pub fn is_probe(command: &str) -> bool {
    command.contains(CALL)
}

/// Cleans up after each probe that was killed, and says where those were.
pub fn sweep(places: &Places) -> anyhow::Result<Vec<Site>> {
    let mut sites = Vec::new();
    for (path, recording) in abandoned(places) {
        if let Some(site) = Site::read(&recording) {
            site.clear(places)?;
            sites.push(site);
        }
        fs::remove_file(path)?;
    }
    Ok(sites)
}

/// Where a probe that was killed is still registered.
pub fn left_behind(places: &Places) -> impl Iterator<Item = Site> {
    abandoned(places).filter_map(|(_, recording)| Site::read(&recording))
}

fn abandoned(places: &Places) -> impl Iterator<Item = (PathBuf, File)> + use<> {
    let entries = fs::read_dir(places.state.join(FOLDER)).into_iter().flatten().flatten();
    let opened = entries.filter_map(|entry| Some((entry.path(), File::open(entry.path()).ok()?)));
    opened.filter(|(_, recording)| !is_watched(recording))
}

fn is_watched(recording: &File) -> bool {
    matches!(recording.try_lock_shared(), Err(TryLockError::WouldBlock))
}

/// What the registered hook does with an event.
pub fn record(recording: &Path, event: &str, input: &[u8]) -> anyhow::Result<()> {
    let mut recording = File::options().append(true).open(recording)?;
    ensure!(is_watched(&recording), "no probe is running");
    Ok(recording.write_all(&line(&Arrival::new(event, input))?)?)
}

fn line(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}
