//! Codex CLI: what the model sent (`response_item`) and what was done (`item_completed`).
//!
//! A direct call is in both. In code mode the model sends a script, and only the items show the
//! calls that it made.

mod script;

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::record::{
    Known, Raw, Reader, Text, between, count_lines, is_one_of, is_only, parsed, text_of,
};
use super::session::Session;
use super::{FileFacts, Outcome, Route};

/// Tools that only talk to something already running. No hook sees them.
const UNHOOKED: &str = "write_stdin wait";
const REFUSAL: &str = "blocked by PreToolUse hook: ";

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Record<'a> {
    r#type: Text<'a>,
    timestamp: Text<'a>,
    payload: Payload<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Payload<'a> {
    r#type: Text<'a>,
    id: Text<'a>,
    session_id: Text<'a>,
    cwd: Text<'a>,
    source: Value,
    call_id: Text<'a>,
    namespace: Text<'a>,
    name: Text<'a>,
    arguments: Value,
    input: Value,
    output: Option<Raw<'a>>,
    message: Option<Raw<'a>>,
    usage: Option<Usage>,
    info: Option<Info>,
    /// Boxed, since it is large and most records have none.
    item: Option<Box<Item<'a>>>,
}

#[derive(Deserialize)]
struct Info {
    last_token_usage: Option<Usage>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    total_tokens: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Item<'a> {
    r#type: Text<'a>,
    id: Text<'a>,
    status: Text<'a>,
    source: Text<'a>,
    content: Option<Raw<'a>>,
    command: Option<Raw<'a>>,
    parsed_cmd: Vec<Value>,
    cwd: Text<'a>,
    aggregated_output: Text<'a>,
    stdout: Text<'a>,
    changes: Map<String, Value>,
    server: Text<'a>,
    tool: Text<'a>,
    arguments: Value,
    result: Value,
}

#[derive(Default)]
pub struct Codex {
    headless: bool,
    /// Direct calls whose item may still come, even after their output.
    direct: HashSet<String>,
    script: Option<script::Script>,
    /// Some versions record a prompt in two forms.
    last_prompt: Option<String>,
}

impl Reader for Codex {
    fn read(&mut self, line: &str, session: &mut Session) -> sonic_rs::Result<Known> {
        if is_only(line, "reasoning", &["response_item", "summary_text"]) {
            return Ok(true);
        }
        let Record { r#type, timestamp, payload } = sonic_rs::from_str(line)?;
        let item = payload.item.as_ref().filter(|_| payload.id.is_empty());
        session.at(item.map_or(&payload.id, |item| &item.id), timestamp.time());
        match (&*r#type, &*payload.r#type) {
            ("session_meta", _) => self.start(&payload, session),
            ("turn_context", _) => session.place("", &payload.cwd),
            ("compacted", _) => session.compacted(),
            ("token_usage_record", _) | ("event_msg", "token_count") => {
                let usage = payload.usage.or(payload.info.and_then(|info| info.last_token_usage));
                session.context(usage.unwrap_or_default().total_tokens);
            }
            ("response_item", "function_call" | "custom_tool_call") => self.call(payload, session),
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.output(&payload, session);
            }
            ("event_msg", "item_completed") => {
                self.item(*payload.item.unwrap_or_default(), session)
            }
            ("event_msg", "user_message") => self.prompt(text_of(&payload.message), session),
            ("event_msg", "agent_message") => self.said(text_of(&payload.message), session),
            ("event_msg", "turn_aborted") => session.interrupted(),
            ("event_msg", "task_started") => self.last_prompt = None,
            ("event_msg", "task_complete") => session.end_turn(),
            (other, _) => return Ok(is_one_of(other, "response_item event_msg world_state")),
        }
        Ok(true)
    }

    /// A direct call's output, and a script's.
    fn copy_openings(&self, _subagent: bool) -> &'static [&'static str] {
        &[r#","output":""#, r#"Output:\n"},{"type":"input_text","text":""#]
    }

    /// An output says nothing new once its item has come, unless it is a script's refusal.
    fn read_shortened(&mut self, line: &str, session: &mut Session) -> bool {
        let Ok(Record { timestamp, payload, .. }) = sonic_rs::from_str(line) else { return false };
        let is_settled = payload.r#type.ends_with("_call_output")
            && session.open_call(&payload.call_id).is_none()
            && (self.script.is_none() || line.contains(r#""text":"Script completed"#));
        if is_settled {
            session.at(&payload.id, timestamp.time());
        }
        is_settled
    }
}

impl Codex {
    /// A fork repeats its parent's header after its own.
    fn start(&mut self, header: &Payload, session: &mut Session) {
        if session.id.is_empty() {
            let id = if header.session_id.is_empty() { &header.id } else { &header.session_id };
            session.place(id, &header.cwd);
            session.subagent = header.source.get("subagent").is_some();
            self.headless = header.source == "exec";
        }
    }

    fn prompt(&mut self, text: String, session: &mut Session) {
        if self.last_prompt.replace(text.clone()).as_ref() != Some(&text) {
            session.prompt(text, if self.headless { Route::Headless } else { Route::Typed });
        }
    }

    fn said(&mut self, text: String, session: &mut Session) {
        self.last_prompt = None;
        session.said(text);
    }

    fn call(&mut self, call: Payload, session: &mut Session) {
        let input = match call.arguments {
            Value::String(text) => {
                hookwright_runtime::json::parse(text.as_bytes()).unwrap_or_default()
            }
            _ => call.input,
        };
        let name = match &*call.namespace {
            server if server.starts_with("mcp__") => {
                format!("{}__{}", server.trim_end_matches('_'), &*call.name)
            }
            namespace => [namespace, &call.name].concat(),
        };
        match (&*name, input) {
            (name, _) if is_one_of(name, UNHOOKED) => return,
            ("exec", Value::String(code)) => return self.script = Some(script::Script::new(code)),
            ("shell" | "shell_command", input) => {
                session.call(
                    &call.call_id,
                    "exec_command",
                    shell(&input["command"], &input["workdir"]),
                );
            }
            (name, input) => session.call(&call.call_id, name, input),
        }
        self.direct.insert(call.call_id.into());
    }

    fn output(&mut self, output: &Payload, session: &mut Session) {
        let id = &*output.call_id;
        if session.open_call(id).is_some() {
            let text = text_of(&output.output);
            if text.starts_with("unsupported call") {
                return session.rejected(id);
            }
            let exit = between(&text, "Process exited with code ", "\n")
                .or_else(|| between(&text, "Exit code: ", "\n"));
            let failed = exit.is_some_and(|code| code != "0");
            let ran = |text| Outcome::ran(text, failed, FileFacts::default());
            session.outcome(id, refusal(&text).unwrap_or_else(|| ran(text)));
        } else if let Some(script) = &self.script
            && output.output.as_ref().is_some_and(|raw| raw.as_raw_str().contains(REFUSAL))
            && let Some(refusal) = script::error(&text_of(&output.output)).and_then(refusal)
        {
            let (tool, input) = script.next_call();
            session.call(id, &tool, input);
            session.outcome(id, refusal);
        }
    }

    fn item(&mut self, item: Item, session: &mut Session) {
        match &*item.r#type {
            "UserMessage" => self.prompt(text_of(&item.content), session),
            "AgentMessage" => self.said(text_of(&item.content), session),
            "HookPrompt" => session.end_turn(),
            "CommandExecution" if &*item.source == "user_shell" => {}
            "CommandExecution" | "FileChange" | "McpToolCall" => {
                let id = item.id.to_owned();
                if !self.direct.remove(&id) {
                    let (tool, input) = item.call();
                    session.call(&id, &tool, input);
                    self.script.iter_mut().for_each(script::Script::advance);
                }
                session.outcome(&id, item.outcome());
            }
            _ => {}
        }
    }
}

impl Item<'_> {
    fn call(&self) -> (String, Value) {
        match &*self.r#type {
            "CommandExecution" => (
                "exec_command".into(),
                shell(&parsed(&self.command), &json!(file_url_path(&self.cwd))),
            ),
            "FileChange" => ("apply_patch".into(), patch(&self.changes).into()),
            _ => (format!("mcp__{}__{}", &*self.server, &*self.tool), self.arguments.clone()),
        }
    }

    fn outcome(self) -> Outcome {
        let failed = &*self.status == "failed";
        let reads = matches!(&self.parsed_cmd[..], [only] if only["type"] == "read") && !failed;
        let lines_read = reads.then(|| count_lines(&self.aggregated_output));
        let value = match &*self.r#type {
            _ if &*self.status == "declined" => return Outcome::NotRun,
            "CommandExecution" => String::from(self.aggregated_output).into(),
            "FileChange" => String::from(self.stdout).into(),
            _ => self.result,
        };
        Outcome::ran(value, failed, FileFacts { lines_read, ..FileFacts::default() })
    }
}

fn refusal(output: &str) -> Option<Outcome> {
    let reason = ["Command ", "Tool call "]
        .into_iter()
        .find_map(|subject| output.strip_prefix(subject)?.strip_prefix(REFUSAL))?;
    Some(Outcome::Refused(reason.to_owned()))
}

/// The input of `exec_command`, from a command line or the words of one.
fn shell(command: &Value, workdir: &Value) -> Value {
    let words: Vec<_> =
        command.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let line = match words[..] {
        [] => command.clone(),
        [_, "-lc" | "-c", script] => script.into(),
        _ => shlex::try_join(words).unwrap_or_default().into(),
    };
    json!({ "cmd": line, "workdir": workdir })
}

fn file_url_path(url: &str) -> String {
    let Some(path) = url.strip_prefix("file://") else { return url.to_owned() };
    let mut pieces = path.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        bytes.extend(piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()));
        bytes.extend(piece.get(2..).unwrap_or_default().bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A patch that makes these changes.
fn patch(changes: &Map<String, Value>) -> String {
    let mut patch = String::from("*** Begin Patch\n");
    for (path, change) in changes {
        let lines = |field: &str| change[field].as_str().unwrap_or_default().lines();
        match change["type"].as_str() {
            Some("add") => {
                patch.extend(["*** Add File: ", path, "\n"]);
                patch.extend(lines("content").flat_map(|line| ["+", line, "\n"]));
            }
            Some("delete") => patch.extend(["*** Delete File: ", path, "\n"]),
            _ => {
                patch.extend(["*** Update File: ", path, "\n"]);
                patch.extend(lines("move_path").flat_map(|to| ["*** Move to: ", to, "\n"]));
                patch.extend(lines("unified_diff").flat_map(|line| [line, "\n"]));
            }
        }
    }
    patch + "*** End Patch\n"
}
