//! One case, and the action and state that it stands for.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use hookwright_rules::format::{Case, CaseTable, Given};
use hookwright_rules::{Action, Event, ToolCall, ToolResult, secrets};
use hookwright_shell::{Machine, analyse};
use serde_json::{Value, json};

use crate::agents::{self, Agent, claude};
use crate::scratch::Scratch;

/// A case with the set-up of its rule folded in.
#[derive(Debug)]
pub struct Example {
    /// `must_fire` or one of its kin.
    pub key: &'static str,
    pub case: CaseTable,
    /// As it would be written in the rule file, without its set-up.
    pub title: String,
    /// The events of its rule or hook.
    on: Vec<Event>,
}

impl Example {
    pub fn all<const N: usize>(
        lists: [(&'static str, &Vec<Case>); N],
        shared: &Given,
        on: &[Event],
    ) -> Vec<Self> {
        let cases =
            lists.iter().flat_map(|&(key, cases)| cases.iter().map(move |case| (key, case)));
        cases.map(|(key, case)| Self::new(key, case, shared, on)).collect()
    }

    pub fn new(key: &'static str, case: &Case, shared: &Given, on: &[Event]) -> Self {
        let mut case = match case {
            Case::Shell(command) => CaseTable { shell: Some(command.clone()), ..<_>::default() },
            Case::Table(table) => (**table).clone(),
        };
        let title = secrets::mask(&title(&case)).into_owned();
        case.given = layered(shared, case.given);
        let mut example = Self { key, case, title, on: on.to_vec() };
        example.add_written_files();
        example
    }

    /// The event that the case names, or else the first of its rule that suits it.
    pub fn event(&self) -> Event {
        let case = &self.case;
        let first = |suits: fn(Event) -> bool| self.on.iter().copied().find(|&on| suits(on));
        if let Some(event) = self.event_name().and_then(claude_event) {
            event
        } else if case.failed || case.output.is_some() && self.has_result() {
            Event::PostToolUse
        } else if self.has_call() {
            first(Event::has_tool).unwrap_or(Event::PreToolUse)
        } else if case.prompt.is_some() {
            Event::UserPromptSubmit
        } else if !case.changed.is_empty() || case.last_message.is_some() {
            first(Event::is_stop).unwrap_or(Event::Stop)
        } else {
            self.on.first().copied().unwrap_or(Event::PreToolUse)
        }
    }

    /// The event as Claude Code would send it.
    pub fn payload(&self, scratch: &Scratch) -> anyhow::Result<Value> {
        let mut payload = claude::payload(&self.plain_action(scratch)?);
        match &self.case.event {
            None | Some(Value::String(_)) => {}
            Some(Value::Object(fields)) => {
                fields.iter().for_each(|(name, value)| payload[name] = value.clone());
            }
            Some(_) => bail!("`event` is an event's name, or a table of its fields"),
        }
        let cwd = scratch.path(payload["cwd"].as_str().unwrap_or_default());
        payload["cwd"] = cwd.to_string_lossy().into();
        Ok(payload)
    }

    pub fn action(&self, agent: Agent, scratch: &Scratch) -> anyhow::Result<Action> {
        if let Some(name) = self.event_name() {
            ensure!(claude_event(name).is_some(), "a case cannot stand for the event {name:?}");
        }
        let mut action = Action { agent: agent.name(), ..decode(&self.payload(scratch)?)? };
        if let Some(result) = action.tool.as_mut().and_then(|call| call.result.as_mut()) {
            result.failed |= self.fails();
        }
        Ok(action)
    }

    /// Without the fields of a raw `event`.
    fn plain_action(&self, scratch: &Scratch) -> anyhow::Result<Action> {
        let mut action = Action::new(self.event(), Agent::Claude.name(), &scratch.places.root);
        action.session = "hookwright-test".into();
        action.last_message.clone_from(&self.case.last_message);
        match action.event {
            Event::PreToolUse | Event::PostToolUse => {
                let call = self.call(scratch)?.unwrap_or_else(|| ToolCall::shell("true"));
                let result = (action.event == Event::PostToolUse).then(|| self.result(&call));
                action.tool = Some(ToolCall { result, ..call });
            }
            Event::UserPromptSubmit => {
                action.prompt = Some(self.case.prompt.as_deref().unwrap_or("Go on.").into());
            }
            Event::SessionStart => drop(action.fields.insert("source".into(), "startup".into())),
            _ => {}
        }
        Ok(action)
    }

    pub fn fails(&self) -> bool {
        self.case.failed || self.event_name() == Some("PostToolUseFailure")
    }

    fn call(&self, scratch: &Scratch) -> anyhow::Result<Option<ToolCall>> {
        let CaseTable { shell, read, write, edit, content, background, .. } = &self.case;
        let content = content.as_deref().unwrap_or("text");
        let on_file = |tool, name: &str, mut input: Value| {
            input["file_path"] = scratch.path(name).to_string_lossy().into();
            ToolCall::new(tool, input)
        };
        Ok(Some(match (shell, read, write, edit) {
            (None, None, None, None) => return Ok(None),
            (Some(command), None, None, None) if *background => {
                ToolCall::new("Bash", json!({ "command": command, "run_in_background": true }))
            }
            (Some(command), None, None, None) => ToolCall::shell(command),
            (None, Some(name), None, None) => on_file("Read", name, json!({})),
            (None, None, Some(name), None) => on_file("Write", name, json!({ "content": content })),
            (None, None, None, Some(name)) => {
                on_file("Edit", name, json!({ "old_string": "old", "new_string": content }))
            }
            _ => bail!("a case takes only one of `shell`, `read`, `write` and `edit`"),
        }))
    }

    /// In the shape that Claude Code gives it.
    fn result(&self, call: &ToolCall) -> ToolResult {
        let output = self.case.output.as_deref().unwrap_or_default();
        let path = call.text("file_path");
        let value = match call.name.as_str() {
            _ if self.case.failed => output.into(),
            "Bash" => json!({ "stdout": output, "stderr": "", "interrupted": false }),
            "Read" => json!({ "type": "text", "file": { "filePath": path, "content": output } }),
            "Write" | "Edit" => json!({ "filePath": path, "content": output }),
            _ => output.into(),
        };
        ToolResult { value, failed: self.case.failed }
    }

    /// Elsewhere, `output` stands for what the rule's `run` prints.
    fn has_result(&self) -> bool {
        self.has_call() || self.on.contains(&Event::PostToolUse)
    }

    fn has_call(&self) -> bool {
        let CaseTable { shell, read, write, edit, event, .. } = &self.case;
        [shell, read, write, edit].iter().any(|field| field.is_some())
            || event.as_ref().is_some_and(|event| event.get("tool_name").is_some())
    }

    pub fn event_name(&self) -> Option<&str> {
        let event = self.case.event.as_ref()?;
        event.get("hook_event_name").unwrap_or(event).as_str()
    }

    /// After the fact, the files that the case says were written are there.
    fn add_written_files(&mut self) {
        let after = self.event() == Event::PostToolUse;
        let CaseTable { shell, write, edit, changed, content, given, .. } = &mut self.case;
        let by_shell = shell.as_deref().map(|line| files_made_by(line, given)).unwrap_or_default();
        let written = write.iter().chain(edit.iter()).chain(&by_shell).filter(|_| after);
        for name in changed.iter().chain(written).filter(|name| !name.starts_with('/')) {
            let text = content.as_deref().unwrap_or("changed\n");
            given.files.entry(name.clone()).or_insert_with(|| text.to_owned());
        }
    }
}

pub fn claude_event(name: &str) -> Option<Event> {
    Agent::Claude.event_named(name).map(|native| native.event)
}

/// The files in the project that `line` writes by name, and that are not given.
fn files_made_by(line: &str, given: &Given) -> Vec<String> {
    struct Unseen;
    impl Machine for Unseen {}
    let root = Path::new("/project");
    let commands = analyse(line, root, &Unseen).commands;
    let accesses = commands.iter().filter(|it| it.program() != "mkdir").flat_map(|it| &it.accesses);
    let written = accesses.filter(|it| it.kind.writes() && !it.kind.deletes() && !it.recursive);
    let names = written.filter_map(|access| access.path.strip_prefix(root).ok()?.to_str());
    let given = || given.files.keys().chain(given.committed.keys()).chain(given.lines.keys());
    let is_new = |name: &&str| !given().any(|file| Path::new(file).starts_with(name));
    names.filter(|name| !name.is_empty()).filter(is_new).map(str::to_owned).collect()
}

fn decode(payload: &Value) -> anyhow::Result<Action> {
    let request = agents::decode(Agent::Claude, payload.to_string().as_bytes());
    let request = request.map_err(|it| anyhow!("`event` is incomplete: {}", it.problem))?;
    Ok(request.context("no rule acts on such an event")?.action)
}

/// `own` on top of `shared`.
fn layered(shared: &Given, own: Given) -> Given {
    let mut given = shared.clone();
    given.files.extend(own.files);
    given.committed.extend(own.committed);
    given.lines.extend(own.lines);
    given.env.extend(own.env);
    given.git.0.extend(own.git.0);
    given.marker.0.extend(own.marker.0);
    given.branch = own.branch.or(given.branch);
    given
}

fn title(case: &CaseTable) -> String {
    let fields = json!({
        "shell": case.shell, "read": case.read, "write": case.write, "edit": case.edit,
        "prompt": case.prompt, "changed": case.changed, "event": case.event,
        "content": case.content, "output": case.output, "failed": case.failed,
        "last_message": case.last_message, "background": case.background,
        "context": case.context, "run_fails": case.run_fails,
        "given.branch": case.given.branch, "given.marker": case.given.marker,
    });
    let unset = [Value::Null, false.into(), json!([])];
    let fields = fields.as_object().into_iter().flatten();
    let set: Vec<_> = fields.filter(|(_, value)| !unset.contains(value)).collect();
    match set[..] {
        [(key, command)] if key == "shell" => command.to_string(),
        [] => "{}".to_owned(),
        _ => {
            let pairs: Vec<_> = set.iter().map(|(key, value)| format!("{key} = {value}")).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
    }
}
