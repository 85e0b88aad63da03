//! Copilot CLI: one event a line, with subagents' events among the session's own.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::record::{Known, Raw, Reader, Text, between, count_lines, is_one_of, parsed, text_of};
use super::session::Session;
use super::{FileFacts, Outcome, Route};

/// The first words of the event types.
const FAMILIES: &str = "session assistant user system tool hook subagent skill permission abort";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct Record<'a> {
    r#type: Text<'a>,
    id: Text<'a>,
    timestamp: Text<'a>,
    agent_id: Text<'a>,
    data: Data<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct Data<'a> {
    session_id: Text<'a>,
    cwd: Text<'a>,
    context: Value,
    content: Option<Raw<'a>>,
    source: Option<IgnoredAny>,
    tool_requests: Vec<IgnoredAny>,
    usage: Option<Usage>,
    tool_call_id: Text<'a>,
    tool_name: Text<'a>,
    turn_id: Option<IgnoredAny>,
    arguments: Value,
    result: Option<Output>,
    error: Value,
    shell_execution: Value,
    file_edits: Value,
    hook_invocation_id: Text<'a>,
    kind: Option<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    input_tokens: u32,
    output_tokens: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Output {
    content: String,
}

#[derive(Default)]
pub struct Copilot {
    running_hooks: HashMap<String, Timestamp>,
    /// The call that started each background shell.
    shells: HashMap<String, String>,
}

impl Reader for Copilot {
    fn read(&mut self, line: &str, session: &mut Session) -> sonic_rs::Result<Known> {
        let Record { r#type, id, timestamp, agent_id, data } = sonic_rs::from_str(line)?;
        let time = timestamp.time();
        session.at(&id, time);
        session.subagent = !agent_id.is_empty();
        match &*r#type {
            "session.start" | "session.resume" => {
                session.place(&data.session_id, data.context["cwd"].as_str().unwrap_or_default());
            }
            "session.context_changed" => session.place("", &data.cwd),
            "session.compaction_complete" => session.compacted(),
            "session.usage_record" if !session.subagent => {
                let Usage { input_tokens, output_tokens } = data.usage.unwrap_or_default();
                session.context(u64::from(input_tokens) + u64::from(output_tokens));
            }
            // A message with a source is not the person's.
            "user.message" if session.subagent || data.source.is_none() => {
                session.prompt(text_of(&data.content), Route::Unrecorded);
            }
            "assistant.message" if data.tool_requests.is_empty() => {
                session.said(text_of(&data.content));
                session.end_turn();
            }
            "tool.execution_start" => {
                session.call(&data.tool_call_id, &data.tool_name, data.arguments)
            }
            "tool.execution_complete" => self.complete(data, session),
            "system.notification" => self.notice(&parsed(&data.kind), session),
            "hook.start" => {
                self.running_hooks.extend(time.map(|it| (data.hook_invocation_id.into(), it)))
            }
            "hook.end" => {
                if let Some((start, end)) =
                    self.running_hooks.remove(&*data.hook_invocation_id).zip(time)
                {
                    session.hook_ran(0, end.duration_since(start).unsigned_abs());
                }
            }
            other => return Ok(is_one_of(other.split('.').next().unwrap_or_default(), FAMILIES)),
        }
        Ok(true)
    }
}

impl Copilot {
    fn complete(&mut self, data: Data, session: &mut Session) {
        let id = &*data.tool_call_id;
        let Some(Output { content }) = data.result.filter(|_| data.error.is_null()) else {
            return session.outcome(id, error(&data.error));
        };
        let Some(call) = session.open_call(id) else { return };
        // The client fetches a finished shell's output by itself, outside any turn.
        if call.name == "read_bash" && data.turn_id.is_none() {
            return session.rejected(id);
        }
        if content.starts_with("<command started in background")
            && let Some(shell) = between(&content, "shellId: ", ">")
        {
            self.shells.insert(shell.to_owned(), id.to_owned());
        }
        let facts = if call.name == "Read" {
            let lines = count_lines(&content);
            FileFacts::read(lines, call.input.get("offset").is_none().then_some(lines))
        } else {
            FileFacts::existed(data.file_edits[0]["kind"].as_str().map(|kind| kind != "create"))
        };
        let failed = data.shell_execution["exitCode"].as_i64().is_some_and(|code| code != 0);
        session.outcome(id, Outcome::ran(content, failed, facts));
    }

    fn notice(&mut self, kind: &Value, session: &mut Session) {
        let call = kind["shellId"].as_str().and_then(|shell| self.shells.remove(shell));
        if let Some(call) = call.filter(|_| kind["exitCode"] == 0) {
            session.background_ended(&call);
        }
    }
}

fn error(error: &Value) -> Outcome {
    let message = error["message"].as_str().unwrap_or_default();
    match message.strip_prefix("Denied by preToolUse hook") {
        Some(reason) => Outcome::Refused(reason.trim_start_matches([':', ' ']).to_owned()),
        None if error["code"] == "denied" || error["code"] == "rejected" => Outcome::NotRun,
        None => Outcome::failure(message),
    }
}
