//! OpenCode: messages and their parts, from its database or from `opencode export`.

pub mod database;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::record::{Known, Raw, Reader, Text, is_one_of};
use super::session::Session;
use super::{FileFacts, Outcome, Route};
use crate::agents::opencode::unquoted;

const BOOKKEEPING: &str =
    "step-start step-finish reasoning patch snapshot file agent subtask retry";

/// A plugin's refusal looks like any other error, so these tools' own errors are listed.
const CORE_TOOLS: &str = "bash read write edit apply_patch";
const OWN_ERRORS: [&str; 13] = [
    "File ",
    "Path ",
    "Offset ",
    "Cannot read binary",
    "Could not find oldString",
    "oldString ",
    "Found multiple matches",
    "No changes to apply",
    "You must read",
    "apply_patch verification failed",
    "ENOENT",
    "EACCES",
    "EISDIR",
];
const DECLINED: [&str; 3] =
    ["The user rejected", "The user has specified", "Tool execution aborted"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    id: String,
    directory: String,
    #[serde(rename = "parentID")]
    parent: Option<String>,
    permission: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    role: String,
    finish: Option<String>,
    time: Value,
    tokens: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Part<'a> {
    r#type: Text<'a>,
    text: Text<'a>,
    synthetic: bool,
    tool: Text<'a>,
    #[serde(rename = "callID")]
    call_id: Text<'a>,
    state: State<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct State<'a> {
    status: Text<'a>,
    input: Value,
    output: String,
    error: String,
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    exit: Option<i64>,
    exists: Option<bool>,
    display: Option<Shown>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Shown {
    line_start: u64,
    line_end: u64,
    total_lines: Option<u64>,
}

/// Reads parts. It is told of the session and the message that they belong to.
#[derive(Default)]
pub struct OpenCode {
    headless: bool,
    message: Message,
    prompted: bool,
}

impl OpenCode {
    fn start(header: &Header, session: &mut Session) -> Self {
        session.place(header.parent.as_ref().unwrap_or(&header.id), &header.directory);
        session.subagent = header.parent.is_some();
        // `opencode run` has nobody to ask.
        let mut rules = header.permission.as_array().into_iter().flatten();
        let headless =
            rules.any(|rule| rule["permission"] == "question" && rule["action"] == "deny");
        Self { headless, ..Self::default() }
    }

    fn enter(&mut self, message: Message, session: &mut Session) {
        // A fork gives its messages new ids, and keeps their times.
        let time = message.time["created"].as_i64();
        session.at("", time.and_then(|time| Timestamp::from_millisecond(time).ok()));
        let counts = ["/input", "/output", "/reasoning", "/cache/read", "/cache/write"];
        let counts = counts.iter().filter_map(|count| message.tokens.pointer(count)?.as_u64());
        session.context(counts.fold(0, u64::saturating_add));
        (self.message, self.prompted) = (message, false);
    }

    fn text(&mut self, text: &str, session: &mut Session) {
        if self.message.role != "user" {
            if self.message.finish.as_deref() != Some("tool-calls") {
                session.said(text.to_owned());
            }
        } else if !std::mem::replace(&mut self.prompted, true) {
            let route = if self.headless { Route::Headless } else { Route::Typed };
            session.prompt(unquoted(text.to_owned()), route);
        }
    }
}

impl Reader for OpenCode {
    fn read(&mut self, record: &str, session: &mut Session) -> sonic_rs::Result<Known> {
        let part: Part = sonic_rs::from_str(record)?;
        match &*part.r#type {
            "text" if part.synthetic => session.end_turn(),
            "text" => self.text(&part.text, session),
            "compaction" => session.compacted(),
            "tool" => {
                let mut state = part.state;
                session.call(&part.call_id, &part.tool, state.input.take());
                session.outcome(&part.call_id, state.outcome(&part.tool));
            }
            other => return Ok(is_one_of(other, BOOKKEEPING)),
        }
        Ok(true)
    }
}

impl State<'_> {
    fn outcome(self, tool: &str) -> Outcome {
        let starts = |starts: &[&str]| starts.iter().any(|start| self.error.starts_with(start));
        let foreign = is_one_of(tool, CORE_TOOLS) && !starts(&OWN_ERRORS);
        match &*self.status {
            "completed" => {
                let Metadata { exit, exists, display } = self.metadata;
                let facts = match display.filter(|shown| shown.total_lines.is_some()) {
                    Some(Shown { line_start, line_end, total_lines }) => FileFacts::read(
                        line_end.saturating_sub(line_start.saturating_sub(1)),
                        total_lines,
                    ),
                    None => FileFacts::existed(exists.or((tool == "edit").then_some(true))),
                };
                Outcome::ran(self.output, exit.is_some_and(|code| code != 0), facts)
            }
            "error" if starts(&DECLINED) => Outcome::NotRun,
            "error" if foreign || self.error.contains("hookwright") => Outcome::Refused(self.error),
            "error" => Outcome::failure(self.error),
            _ => Outcome::NotRun,
        }
    }
}

/// Reads the one document that `opencode export` prints.
pub struct Export;

impl Reader for Export {
    fn read(&mut self, record: &str, session: &mut Session) -> sonic_rs::Result<Known> {
        #[derive(Deserialize)]
        struct Document<'a> {
            info: Header,
            #[serde(borrow)]
            messages: Vec<Entry<'a>>,
        }

        #[derive(Deserialize)]
        struct Entry<'a> {
            info: Message,
            #[serde(borrow)]
            parts: Vec<Raw<'a>>,
        }

        let Document { info, messages } = sonic_rs::from_str(record)?;
        let (mut reader, mut known) = (OpenCode::start(&info, session), true);
        for Entry { info, parts } in messages {
            reader.enter(info, session);
            for part in parts {
                known &= reader.read(part.as_raw_str(), session).unwrap_or(false);
            }
        }
        Ok(known)
    }
}
