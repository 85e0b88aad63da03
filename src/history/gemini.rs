//! Gemini CLI: a log of updates, in which a message comes again each time that it changes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::record::{Content, Known, Part, Raw, Reader, Text, between, count_lines, is_one_of};
use super::session::Session;
use super::{FileFacts, Outcome, Route};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct Record<'a> {
    session_id: Text<'a>,
    kind: Text<'a>,
    /// Older versions keep a session as one document.
    messages: Vec<Raw<'a>>,
    #[serde(rename = "$set", alias = "$patch", alias = "$rewindTo")]
    update: Option<IgnoredAny>,
    r#type: Text<'a>,
    id: Text<'a>,
    timestamp: Text<'a>,
    content: Content<Part>,
    tokens: Option<Tokens>,
    tool_calls: Vec<Call<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    total: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Call<'a> {
    id: Text<'a>,
    name: Text<'a>,
    args: Value,
    status: Text<'a>,
    result: Value,
}

#[derive(Default)]
pub struct Gemini {
    /// Prompts and calls that have been told.
    told: HashSet<String>,
}

impl Reader for Gemini {
    fn read(&mut self, line: &str, session: &mut Session) -> sonic_rs::Result<Known> {
        let record: Record = sonic_rs::from_str(line)?;
        session.at(&record.id, record.timestamp.time());
        match &*record.r#type {
            "user" => self.user(record, session),
            "gemini" => self.answer(record, session),
            "" if !record.session_id.is_empty() => return Ok(self.start(&record, session)),
            "" => return Ok(record.update.is_some()),
            other => return Ok(is_one_of(other, "info warning error")),
        }
        Ok(true)
    }
}

impl Gemini {
    fn start(&mut self, header: &Record, session: &mut Session) -> Known {
        if session.id.is_empty() {
            session.place(&header.session_id, "");
        }
        session.subagent = &*header.kind == "subagent";
        let known = |message: &Raw| self.read(message.as_raw_str(), session).unwrap_or(false);
        header.messages.iter().map(known).filter(|known| !known).count() == 0
    }

    fn user(&mut self, record: Record, session: &mut Session) {
        let text = record.content.into_text();
        if text.starts_with("<session_context>") {
            let folder = between(&text, "Workspace Directories:**\n  - ", "\n");
            session.place("", folder.unwrap_or_default());
        } else if !text.is_empty() && self.told.insert(record.id.into()) {
            // What the prompt's own hooks say is put after it.
            let text = match text.rfind("\n<hook_context>") {
                Some(end) if text.ends_with("</hook_context>") => text[..end].to_owned(),
                _ => text,
            };
            // Without a terminal, what SessionStart hooks say is put before the prompt.
            let own =
                text.strip_prefix("<hook_context>").and_then(|it| it.split_once("</hook_context>"));
            match own {
                Some((_, own)) => session.prompt(own.trim_start().to_owned(), Route::Headless),
                None => session.prompt(text, Route::Unrecorded),
            }
        }
    }

    fn answer(&mut self, record: Record, session: &mut Session) {
        session.context(record.tokens.unwrap_or_default().total);
        let text = record.content.into_text();
        if record.tool_calls.is_empty() && !text.is_empty() {
            session.said(text);
        }
        for Call { id, name, args, status, mut result } in record.tool_calls {
            if self.told.insert(id.to_owned()) {
                session.call(&id, &name, args);
            }
            let response = result.pointer_mut("/0/functionResponse/response");
            let response = response.map(Value::take).unwrap_or_default();
            match (&*status, session.open_call(&id)) {
                ("success", Some(call)) => {
                    let whole = call.input.get("offset").or(call.input.get("limit")).is_none();
                    session.outcome(&id, success(&name, whole, response));
                }
                ("error", _) => error(&id, response["error"].as_str().unwrap_or_default(), session),
                ("cancelled", _) => session.outcome(&id, Outcome::NotRun),
                _ => {}
            }
        }
    }
}

fn success(tool: &str, whole_file: bool, mut response: Value) -> Outcome {
    let output = response["output"].as_str().unwrap_or_default();
    let facts = match tool {
        "read_file" => truncated_read(output).unwrap_or_else(|| {
            let lines = count_lines(output);
            FileFacts::read(lines, whole_file.then_some(lines))
        }),
        "write_file" => FileFacts::existed(Some(!output.starts_with("Successfully created"))),
        "replace" => FileFacts::existed(Some(output.starts_with("Successfully modified"))),
        _ => FileFacts::default(),
    };
    let failed = tool == "run_shell_command" && output.contains("\nExit Code: ");
    Outcome::ran(response.get_mut("output").map(Value::take), failed, facts)
}

/// From `Showing lines 1-2000 of 3001 total lines`.
fn truncated_read(output: &str) -> Option<FileFacts> {
    let notice =
        output.trim_start().strip_prefix("IMPORTANT: The file content has been truncated")?;
    let (range, total) = between(notice, "Showing lines ", " total")?.split_once(" of ")?;
    let (first, last) = range.split_once('-')?;
    let skipped = first.parse::<u64>().ok()?.saturating_sub(1);
    Some(FileFacts::read(last.parse::<u64>().ok()?.saturating_sub(skipped), total.parse().ok()))
}

fn error(id: &str, message: &str, session: &mut Session) {
    let invalid = message.starts_with("params") || message.starts_with("Tool \"");
    match message.strip_prefix("Tool execution blocked: ") {
        Some(reason) => session.outcome(id, Outcome::Refused(reason.to_owned())),
        None if invalid => session.rejected(id),
        None => session.outcome(id, Outcome::failure(message)),
    }
}

/// The project of a transcript in `tmp/NAME/chats/`, whose records do not name it.
pub fn project_of(transcript: &Path) -> Option<PathBuf> {
    let folder = transcript.ancestors().find(|folder| folder.ends_with("chats"))?;
    let root = std::fs::read_to_string(folder.with_file_name(".project_root")).ok()?;
    Some(root.trim_end_matches(['\r', '\n']).into())
}

/// The session of a subagent's transcript, `chats/SESSION/ID.jsonl`.
pub fn parent_session(transcript: &Path) -> Option<&str> {
    transcript
        .parent()
        .filter(|it| it.parent().is_some_and(|it| it.ends_with("chats")))?
        .file_name()?
        .to_str()
}
