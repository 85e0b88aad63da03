//! Claude Code: one line per content block, and one file per session or subagent.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::record::{
    Content, Known, Part, Raw, Reader, Text, between, is_one_of, is_only, text_of,
};
use super::session::Session;
use super::{FileFacts, Outcome, Route};

/// Types of record that hold nothing a hook would see.
const BOOKKEEPING: &str = "api-request api-request-blob api-request-shape api-request-route \
    call-started tools-used atis-latch cost-state last-prompt mode permission-mode summary progress \
    file-history-snapshot custom-title ai-title agent-name tag pr-link";

/// The starts of what the client itself sends in the person's name.
const NOTICES: [&str; 5] = [
    "<task-notification>",
    "<local-command-",
    "<bash-",
    "<system-reminder>",
    "Stop hook feedback:",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct Record<'a> {
    r#type: Text<'a>,
    subtype: Text<'a>,
    uuid: Text<'a>,
    timestamp: Text<'a>,
    session_id: Text<'a>,
    cwd: Text<'a>,
    git_branch: Text<'a>,
    entrypoint: Text<'a>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    message: Message<'a>,
    /// What PostToolUse receives. Subagents' files lack it.
    tool_use_result: Option<Value>,
    permission_decision: Option<Permission<'a>>,
    attachment: Option<Box<Attachment<'a>>>,
    hook_infos: Vec<HookInfo>,
    compact_metadata: Option<Value>,
    content: Option<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Message<'a> {
    content: Content<Block<'a>>,
    stop_reason: Text<'a>,
    usage: Option<Usage>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Block<'a> {
    r#type: Text<'a>,
    text: Text<'a>,
    id: Text<'a>,
    name: Text<'a>,
    input: Value,
    tool_use_id: Text<'a>,
    content: Content<Part>,
    is_error: Option<bool>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    output_tokens: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Permission<'a> {
    decision: Text<'a>,
    source: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct Attachment<'a> {
    r#type: Text<'a>,
    duration_ms: Option<u64>,
    command_mode: Text<'a>,
    prompt: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HookInfo {
    duration_ms: Option<u64>,
}

pub struct Claude;

impl Reader for Claude {
    fn read(&mut self, line: &str, session: &mut Session) -> sonic_rs::Result<Known> {
        if is_only(line, "thinking", &["assistant", "message"]) {
            return Ok(true);
        }
        let mut record: Record = sonic_rs::from_str(line)?;
        let read = match &*record.r#type {
            "assistant" => assistant,
            "user" => user,
            "attachment" => attachment,
            "system" => system,
            "queue-operation" => queued,
            other => return Ok(is_one_of(other, BOOKKEEPING)),
        };
        record.enter(session);
        read(&mut record, session);
        Ok(true)
    }

    fn copy_openings(&self, subagent: bool) -> &'static [&'static str] {
        if subagent { &[] } else { &[r#""type":"tool_result","content":""#] }
    }

    fn read_shortened(&mut self, line: &str, session: &mut Session) -> bool {
        let Some(mut record) = sonic_rs::from_str(line).ok().filter(Record::has_result_of_its_own)
        else {
            return false;
        };
        record.enter(session);
        user(&mut record, session);
        true
    }
}

impl Record<'_> {
    fn enter(&self, session: &mut Session) {
        session.at(&self.uuid, self.timestamp.time());
        session.place(&self.session_id, &self.cwd);
        session.subagent = self.is_sidechain;
        if !self.git_branch.is_empty() && session.branch.as_deref() != Some(&self.git_branch) {
            session.branch = Some((*self.git_branch).into());
        }
    }

    /// What the model was shown of it is then not needed.
    fn has_result_of_its_own(&self) -> bool {
        let Content::Parts(blocks) = &self.message.content else { return false };
        let [Block { content: Content::Text(shown), is_error, .. }] = &blocks[..] else {
            return false;
        };
        &*self.r#type == "user"
            && self.tool_use_result.is_some()
            && *is_error != Some(true)
            && shown.is_empty()
    }

    fn route(&self) -> Route {
        if self.entrypoint.starts_with("sdk") { Route::Headless } else { Route::Typed }
    }
}

fn assistant(Record { message, .. }: &mut Record, session: &mut Session) {
    if let Some(usage) = message.usage.take() {
        let Usage { cache_creation_input_tokens, cache_read_input_tokens, .. } = usage;
        let input = [usage.input_tokens, cache_creation_input_tokens, cache_read_input_tokens];
        session
            .context(input.into_iter().chain([usage.output_tokens]).flatten().map(u64::from).sum());
    }
    let blocks = match std::mem::take(&mut message.content) {
        Content::Text(text) => return session.said(text),
        Content::Parts(blocks) => blocks,
    };
    for block in blocks {
        match &*block.r#type {
            "tool_use" => session.call(&block.id, &block.name, block.input),
            "text" if &*message.stop_reason != "tool_use" => session.said(block.text.into()),
            _ => {}
        }
    }
}

fn user(record: &mut Record, session: &mut Session) {
    let blocks = match std::mem::take(&mut record.message.content) {
        Content::Text(text) => return prompt(text, record, session),
        Content::Parts(blocks) => blocks,
    };
    let is_result = |block: &Block| &*block.r#type == "tool_result";
    if !blocks.iter().any(is_result) {
        let texts = blocks.iter().map(|block| &*block.text).filter(|text| !text.is_empty());
        return prompt(texts.collect::<Vec<_>>().join("\n"), record, session);
    }
    for block in blocks.into_iter().filter(is_result) {
        let outcome = if block.is_error == Some(true) {
            error(block.content.into_text(), record.permission_decision.as_ref())
        } else {
            let result = record.tool_use_result.take();
            Some(success(result.unwrap_or_else(|| block.content.into_text().into())))
        };
        match outcome {
            Some(outcome) => session.outcome(&block.tool_use_id, outcome),
            None => session.rejected(&block.tool_use_id),
        }
    }
}

fn prompt(text: String, record: &Record, session: &mut Session) {
    if text.starts_with("[Request interrupted by user") {
        session.interrupted();
    } else if record.is_meta
        || record.is_compact_summary
        || NOTICES.iter().any(|start| text.starts_with(start))
    {
        session.end_turn();
    } else if text.starts_with("<command-")
        && let Some(name) = between(&text, "<command-name>", "</command-name>")
    {
        let args = between(&text, "<command-args>", "</command-args>").unwrap_or_default();
        // The client's own commands put their name first.
        let route = if text.starts_with("<command-name>") { Route::BuiltIn } else { Route::Slash };
        session.prompt(format!("{name} {args}").trim_end().to_owned(), route);
    } else {
        session.prompt(text, record.route());
    }
}

fn success(result: Value) -> Outcome {
    let file = &result["file"];
    let facts = match (file["numLines"].as_u64(), result["type"].as_str()) {
        (Some(lines), _) => {
            // The client counts the empty rest after a file's last line break as a line.
            let extra = file["content"].as_str().is_some_and(|text| text.ends_with('\n')).into();
            let total = file["totalLines"].as_u64().map(|total| total.saturating_sub(extra));
            FileFacts::read(lines.saturating_sub(extra), total)
        }
        (_, Some("create")) => FileFacts::existed(Some(false)),
        (_, Some("update")) => FileFacts::existed(Some(true)),
        _ => FileFacts::existed(result["oldString"].as_str().map(|old| !old.is_empty())),
    };
    Outcome::ran(result, false, facts)
}

/// `None` for input that failed validation, which comes before PreToolUse.
fn error(text: String, permission: Option<&Permission>) -> Option<Outcome> {
    let rejection = permission.filter(|permission| &*permission.decision == "reject");
    let framed = text.strip_prefix("PreToolUse:").and_then(|rest| rest.split_once(": "));
    let by_hook = rejection.is_some_and(|rejection| &*rejection.source == "hook");
    Some(match framed {
        Some((_, reason)) => Outcome::Refused(without_command(reason).to_owned()),
        None if by_hook => Outcome::Refused(text),
        None if text.starts_with("<tool_use_error>") => return None,
        None if rejection.is_some() || text.starts_with("The user doesn't want") => Outcome::NotRun,
        None => Outcome::failure(text),
    })
}

/// After exit 2 the reason is `[COMMAND]: STDERR`.
fn without_command(reason: &str) -> &str {
    reason.strip_prefix('[').and_then(|rest| rest.split_once("]: ")).map_or(reason, |it| it.1)
}

fn attachment(record: &mut Record, session: &mut Session) {
    let Some(attachment) = &record.attachment else { return };
    if let Some(time) = attachment.duration_ms.filter(|_| attachment.r#type.starts_with("hook_")) {
        session.hook_ran(0, Duration::from_millis(time));
    }
    // What the person types while the agent works.
    if &*attachment.r#type == "queued_command" && &*attachment.command_mode == "prompt" {
        prompt(text_of(&attachment.prompt), record, session);
    }
}

fn system(record: &mut Record, session: &mut Session) {
    match &*record.subtype {
        "stop_hook_summary" => {
            session.end_turn();
            let times = record.hook_infos.iter().filter_map(|hook| hook.duration_ms);
            for (index, time) in times.enumerate() {
                session.hook_ran(index, Duration::from_millis(time));
            }
        }
        "compact_boundary" => {
            session.compacted();
            session.context_tokens =
                record.compact_metadata.take().and_then(|it| it["postTokens"].as_u64());
        }
        _ => {}
    }
}

/// The notice that a background command has ended is queued at once, and delivered later.
fn queued(record: &mut Record, session: &mut Session) {
    let text = text_of(&record.content);
    if text.starts_with("<task-notification>")
        && text.contains("<status>completed</status>")
        && let Some(id) = between(&text, "<tool-use-id>", "</tool-use-id>")
    {
        session.background_ended(id);
    }
}
