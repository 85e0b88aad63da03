//! One line per call: what was decided, by which rule, how fast. No file contents, no prompts.

mod tail;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use hookwright_rules::{Action, Decision, Event, Refusal, secrets};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use tail::Tail;

use crate::places::Places;
use crate::{files, rulebook, session, state};

const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_SIZE: u64 = 64 << 20;
const MAX_FILE_SIZE: u64 = 8 << 20;
const MAX_SUBJECT: usize = 500;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    pub time: Timestamp,
    pub agent: String,
    pub session: String,
    pub project: String,
    pub event: Event,
    pub tool: Option<String>,
    /// The start of the command, or the paths, with credentials masked.
    pub subject: Option<String>,
    pub decision: Outcome,
    /// The rules that acted.
    pub rules: Vec<String>,
    /// Microseconds that hookwright took to decide, with the commands of its rules.
    pub micros: u64,
}

/// The strongest thing that a decision did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Deny,
    Ask,
    Rewrite,
    Context,
    Warn,
    None,
}

impl Outcome {
    pub fn of(decision: &Decision) -> Self {
        match decision.objection.as_ref().map(|objection| objection.refusal) {
            Some(Refusal::Deny) => Self::Deny,
            Some(Refusal::Ask) => Self::Ask,
            None if decision.input.is_some() || decision.output.is_some() => Self::Rewrite,
            None if !decision.context.is_empty() => Self::Context,
            None if !decision.warnings.is_empty() => Self::Warn,
            None => Self::None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Rewrite => "rewrite",
            Self::Context => "context",
            Self::Warn => "warn",
            Self::None => "none",
        }
    }
}

impl Entry {
    pub fn new(places: &Places, action: &Action, decision: &Decision, took: Duration) -> Self {
        Self {
            version: state::VERSION,
            time: Timestamp::now(),
            agent: action.agent.to_owned(),
            session: action.session.clone(),
            project: places.root.display().to_string(),
            event: action.event,
            tool: action.tool.as_ref().map(|call| call.name.clone()),
            subject: subject(places, action),
            decision: Outcome::of(decision),
            rules: decision.fired.iter().map(|firing| firing.rule.clone()).collect(),
            micros: took.as_micros() as u64,
        }
    }
}

fn subject(places: &Places, action: &Action) -> Option<String> {
    let call = action.tool.as_ref()?;
    let text = match call.command() {
        Some(command) => masked_command(command),
        None => {
            let accesses = hookwright_rules::file_accesses(call, &action.cwd);
            accesses.iter().map(|access| places.show(&access.path)).collect::<Vec<_>>().join(" ")
        }
    };
    let end = text.floor_char_boundary(MAX_SUBJECT);
    (end > 0).then(|| format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" }))
}

/// Only the first line, since further ones mostly spell out a file or a script.
fn masked_command(command: &str) -> String {
    let command = command.trim();
    let line = command.lines().next().unwrap_or_default();
    // Far more than is kept is masked, so that the cut cannot leave half a credential.
    let start = &line[..line.floor_char_boundary(MAX_SUBJECT * 20)];
    format!(
        "{}{}",
        secrets::mask_command(start),
        if line.len() < command.len() { " …" } else { "" }
    )
}

pub fn folder(places: &Places) -> PathBuf {
    places.state.join("journal")
}

/// One write, so that lines of concurrent sessions never mix.
pub fn append(places: &Places, entry: &Entry) -> io::Result<()> {
    let day = TimeZone::UTC.to_datetime(entry.time).date();
    let path = folder(places).join(format!("{day}.jsonl"));
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    let mut file = files::append_private(&path)?;
    file.write_all(&line)?;
    match file.stream_position()? {
        size if size > MAX_FILE_SIZE => {
            fs::rename(&path, path.with_extension(format!("{}.jsonl", entry.time.as_microsecond())))
        }
        // The first line of a file is a rare moment, and so the time to tidy up.
        size if size == line.len() as u64 => {
            for other in [session::FOLDER, rulebook::CACHE_FOLDER] {
                _ = state::prune(&places.state.join(other), MAX_AGE, MAX_SIZE * 4);
            }
            state::prune(&folder(places), MAX_AGE, MAX_SIZE - MAX_FILE_SIZE)
        }
        _ => Ok(()),
    }
}

/// The journal's files, oldest first. The last one grows; a full one is renamed.
pub fn files(places: &Places) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(places)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    paths
}

/// Every entry, of all projects, oldest first. Damaged lines are skipped.
pub fn read(places: &Places) -> impl Iterator<Item = Entry> + use<> {
    let opened = files(places).into_iter().filter_map(|path| File::open(path).ok());
    opened.map(BufReader::new).flat_map(entries)
}

fn entries(text: impl BufRead) -> impl Iterator<Item = Entry> {
    let lines = text.split(b'\n').map_while(Result::ok);
    lines.filter_map(|line| serde_json::from_slice(&line).ok())
}
