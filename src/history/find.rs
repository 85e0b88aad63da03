//! Where transcripts are, and how to tell one by its content.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;
use hookwright_runtime::json;
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::Transcript;
use super::lines::{Line, Lines};
use super::opencode::database;
use super::transcript::{Form, read_document};
use crate::agents::Agent;
use crate::places::Places;

/// A file whose first lines hold no known record is not a transcript.
const TELLING_LINES: usize = 40;

#[derive(Debug, Default)]
pub struct Found {
    pub transcripts: Vec<Transcript>,
    /// Files and folders that could not be read, and why.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// The transcripts in these files and folders, of any agent and project.
pub fn given(paths: &[PathBuf]) -> anyhow::Result<Found> {
    let mut found = Found::default();
    for path in paths {
        let kind = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(kind.is_file() || kind.is_dir(), "{} is not a file or a folder", path.display());
        let before = (found.transcripts.len(), found.unreadable.len());
        found.add(&std::path::absolute(path)?, usize::MAX, |_| true);
        if kind.is_file() && before == (found.transcripts.len(), found.unreadable.len()) {
            found.unreadable.push((path.clone(), "it is not a transcript of a known agent".into()));
        }
    }
    Ok(found)
}

/// What `agents` have stored of the sessions that started under `roots`, or of all with `None`.
pub fn stored(
    places: &Places,
    agents: &[Agent],
    roots: Option<&[PathBuf]>,
    since: Option<Timestamp>,
) -> Found {
    let is_recent = |path: &Path| {
        let changed = || Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok();
        since.is_none_or(|since| changed().is_none_or(|changed| changed >= since))
    };
    let mut found = Found::default();
    for &agent in agents {
        for folder in folders(agent, places, roots).iter().filter(|folder| folder.is_dir()) {
            match agent {
                Agent::OpenCode => found.add(folder, 1, |path| ends(path, "db")),
                Agent::Copilot => {
                    found.add(folder, 2, |path| ends(path, "jsonl") && is_recent(path))
                }
                Agent::Gemini => found.add(folder, 2, is_recent),
                _ => found.add(folder, usize::MAX, |path| ends(path, "jsonl") && is_recent(path)),
            }
        }
    }
    if let Some(roots) = roots {
        let is_ours = |folder: &Path| roots.iter().any(|root| folder.starts_with(root));
        found.transcripts.retain(|transcript| transcript.folder.as_deref().is_some_and(is_ours));
    }
    found
}

/// The project's root, then the roots of its linked worktrees.
pub fn worktrees(root: &Path) -> Vec<PathBuf> {
    let links = children(&root.join(".git/worktrees"))
        .filter_map(|folder| fs::read_to_string(folder.join("gitdir")).ok())
        .filter_map(|link| Some(Path::new(link.trim_end()).parent()?.to_owned()));
    [root.to_owned()].into_iter().chain(links).collect()
}

fn folders(agent: Agent, places: &Places, roots: Option<&[PathBuf]>) -> Vec<PathBuf> {
    let folder = agent.folder(places);
    match agent {
        Agent::Claude => children(&folder.join("projects"))
            .filter(|project| roots.is_none_or(|roots| roots.iter().any(|it| may_be(project, it))))
            .collect(),
        Agent::Codex => vec![folder.join("sessions"), folder.join("archived_sessions")],
        Agent::Gemini => children(&folder.join("tmp")).map(|it| it.join("chats")).collect(),
        Agent::Copilot => vec![folder.join("session-state")],
        Agent::OpenCode => etcetera::choose_base_strategy()
            .iter()
            .map(|it| it.data_dir().join("opencode"))
            .collect(),
        Agent::Cursor => Vec::new(),
    }
}

/// Claude Code names a folder after the start directory, with dashes for all but letters and
/// digits, and shortens a long name.
fn may_be(project: &Path, root: &Path) -> bool {
    let letters = |text: &std::ffi::OsStr| -> Vec<u8> {
        text.as_encoded_bytes()
            .iter()
            .copied()
            .filter(u8::is_ascii_alphanumeric)
            .take(100)
            .collect()
    };
    letters(project.file_name().unwrap_or_default()).starts_with(&letters(root.as_os_str()))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn ends(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

impl Found {
    fn add(&mut self, path: &Path, depth: usize, wanted: impl Fn(&Path) -> bool) {
        let mut files = Vec::new();
        for entry in WalkDir::new(path).max_depth(depth).sort_by_file_name() {
            match entry {
                Ok(entry) if wanted(entry.path()) => files.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
                    self.unreadable.push((error.path().unwrap_or(path).to_owned(), reason));
                }
            }
        }
        let opened: Vec<_> = files.par_iter().map(|file| open(file)).collect();
        for (file, transcripts) in files.into_iter().zip(opened) {
            match transcripts {
                Ok(transcripts) => self.transcripts.extend(transcripts),
                Err(error) => self.unreadable.push((file, error.to_string())),
            }
        }
    }
}

/// The transcripts in one file: none if it is something else.
fn open(path: &Path) -> anyhow::Result<Vec<Transcript>> {
    let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file) else {
        return Ok(Vec::new());
    };
    let one = |agent, form| Ok(vec![Transcript::in_file(agent, path, file.len(), form)?]);
    let mut buffer = Vec::new();
    let mut lines = Lines::new(File::open(path)?, &mut buffer);
    for number in 0..TELLING_LINES {
        let Some(Line::Whole(line)) = lines.next()? else { break };
        if number == 0 && line.starts_with(database::MAGIC) {
            return sessions(path);
        }
        if number == 0 && line.trim_ascii_end().ends_with(b"{") && json::repair(line).trim() == "{"
        {
            let agent = read_document(path)?.and_then(|text| author(&text));
            return agent.map_or(Ok(Vec::new()), |agent| one(agent, Form::Document));
        }
        if let Some(agent) = author(line) {
            return one(agent, Form::Lines);
        }
    }
    Ok(Vec::new())
}

fn sessions(path: &Path) -> anyhow::Result<Vec<Transcript>> {
    let transcript = |session: database::StoredSession| Transcript {
        agent: Agent::OpenCode,
        path: path.to_owned(),
        bytes: session.bytes,
        folder: Some(session.folder.into()),
        subagent: session.subagent,
        form: Form::Rows(session.id),
    };
    Ok(database::sessions(path)?.into_iter().flatten().map(transcript).collect())
}

/// The agent that writes records with these fields.
fn author(record: &[u8]) -> Option<Agent> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Fields {
        r#type: Option<String>,
        session_id: Option<IgnoredAny>,
        project_hash: Option<IgnoredAny>,
        message: Option<IgnoredAny>,
        payload: Option<IgnoredAny>,
        data: Option<IgnoredAny>,
        info: Option<IgnoredAny>,
        messages: Option<IgnoredAny>,
    }

    let fields: Fields = json::parse(record).ok()?;
    match fields.r#type.as_deref() {
        None if fields.project_hash.is_some() => Some(Agent::Gemini),
        None => fields.info.and(fields.messages).map(|_| Agent::OpenCode),
        Some("gemini") => Some(Agent::Gemini),
        Some("session_meta" | "response_item" | "event_msg") => {
            fields.payload.map(|_| Agent::Codex)
        }
        Some(name) if name.contains('.') => fields.data.map(|_| Agent::Copilot),
        Some("user" | "assistant") => fields.message.map(|_| Agent::Claude),
        Some(_) => fields.session_id.map(|_| Agent::Claude),
    }
}
