//! Puts records together: a call with its result, and the last words of a turn with its end.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hookwright_rules::{Action, Event, ToolCall};
use jiff::Timestamp;
use serde_json::Value;

use super::{Moment, Occurrence, Outcome, Route};
use crate::agents::Agent;

/// A shorter id, such as `call_1` from a local model, may come again in another session.
const UNIQUE_ID_LENGTH: usize = 16;
/// Beyond this many calls without a result, the oldest is taken to have none.
const MOST_OPEN_CALLS: usize = 256;
/// Some agents record the reason of a refused Stop as a prompt.
const OUR_REASON: &str = "hookwright (";

pub struct Session {
    agent: Agent,
    pub id: String,
    pub cwd: PathBuf,
    pub branch: Option<Arc<str>>,
    /// The current record is a subagent's.
    pub subagent: bool,
    pub context_tokens: Option<u64>,
    /// Ready to be taken.
    pub moments: Vec<Moment>,
    record: String,
    time: Option<Timestamp>,
    started: bool,
    open_calls: VecDeque<(String, Moment)>,
    background: HashMap<String, (String, Timestamp)>,
    /// The turn ends with this, unless a call follows.
    stop: Option<Moment>,
}

impl Session {
    pub fn new(agent: Agent, cwd: PathBuf) -> Self {
        Self {
            agent,
            id: String::new(),
            cwd,
            branch: None,
            subagent: false,
            context_tokens: None,
            moments: Vec::new(),
            record: String::new(),
            time: None,
            started: false,
            open_calls: VecDeque::new(),
            background: HashMap::new(),
            stop: None,
        }
    }

    /// Moves on to the record with this id, which may be empty.
    pub fn at(&mut self, record: &str, time: Option<Timestamp>) {
        record.clone_into(&mut self.record);
        self.time = time.or(self.time);
    }

    /// Takes what is not empty.
    pub fn place(&mut self, id: &str, cwd: &str) {
        if !id.is_empty() {
            id.clone_into(&mut self.id);
        }
        if !cwd.is_empty() {
            Path::new(cwd).clone_into(&mut self.cwd);
        }
    }

    /// A count of zero stands for an answer that no model gave.
    pub fn context(&mut self, tokens: u64) {
        self.context_tokens = Some(tokens).filter(|_| tokens > 0).or(self.context_tokens);
    }

    /// In a subagent, the prompt is its task.
    pub fn prompt(&mut self, text: String, route: Route) {
        let first = !self.started;
        self.end_turn();
        if text.starts_with(OUR_REASON) {
            return;
        }
        if self.subagent {
            self.started = true;
            return self.event(self.action(Event::SubagentStart));
        }
        self.start();
        let key = self.key(("prompt", &text));
        let action = Action { prompt: Some(text), ..self.action(Event::UserPromptSubmit) };
        let mut moment = self.moment(key, Occurrence::Prompt(action, route));
        moment.context_tokens = moment.context_tokens.or(first.then_some(0));
        self.moments.push(moment);
    }

    /// A call, by the agent's own names.
    pub fn call(&mut self, id: &str, tool: &str, input: Value) {
        if self.open_call(id).is_some() {
            return;
        }
        self.start();
        self.stop = None;
        let mut action = self.action(Event::PreToolUse);
        self.agent.set_tool_call(&mut action, tool, input);
        if let Some(call) = &action.tool
            && call.input["run_in_background"] == true
            && let (Some(command), Some(time)) = (call.command(), self.time)
        {
            self.background.insert(id.to_owned(), (command.to_owned(), time));
        }
        let key = if id.len() >= UNIQUE_ID_LENGTH { hash(id) } else { self.key(id) };
        let moment = self.moment(key, Occurrence::Call(action, Outcome::NotRun));
        self.open_calls.push_back((id.to_owned(), moment));
        if self.open_calls.len() > MOST_OPEN_CALLS {
            self.moments.extend(self.open_calls.pop_front().map(|(_, moment)| moment));
        }
    }

    /// The call with this id, if it still waits for its result.
    pub fn open_call(&self, id: &str) -> Option<&ToolCall> {
        match &self.open_calls.iter().find(|(open, _)| open == id)?.1.occurrence {
            Occurrence::Call(action, _) => action.tool.as_ref(),
            _ => None,
        }
    }

    pub fn outcome(&mut self, id: &str, outcome: Outcome) {
        if let Some(mut moment) = self.close_call(id) {
            if let Occurrence::Call(_, slot) = &mut moment.occurrence {
                *slot = outcome;
            }
            self.moments.push(moment);
        }
    }

    /// The agent threw the call out before any hook saw it.
    pub fn rejected(&mut self, id: &str) {
        self.close_call(id);
    }

    fn close_call(&mut self, id: &str) -> Option<Moment> {
        let index = self.open_calls.iter().position(|(open, _)| open == id)?;
        self.open_calls.remove(index).map(|(_, moment)| moment)
    }

    /// The command that this call sent to the background has ended well.
    pub fn background_ended(&mut self, id: &str) {
        if let (Some((command, start)), Some(end)) = (self.background.remove(id), self.time) {
            let took = end.duration_since(start).unsigned_abs();
            self.push(hash((id, start)), Occurrence::Background { command, took });
        }
    }

    /// The hook at `index`, among those of this record, ran for so long.
    pub fn hook_ran(&mut self, index: usize, took: Duration) {
        self.push(self.key(("hook", index)), Occurrence::Hook(took));
    }

    pub fn said(&mut self, text: String) {
        self.start();
        let event = if self.subagent { Event::SubagentStop } else { Event::Stop };
        let key = self.key((event, &text));
        let action = Action { last_message: Some(text), ..self.action(event) };
        self.stop = Some(self.moment(key, Occurrence::Event(action)))
            .filter(|_| self.agent.native_event(event).is_some());
    }

    /// The person cut the turn short, so it has no Stop.
    pub fn interrupted(&mut self) {
        self.stop = None;
    }

    pub fn end_turn(&mut self) {
        self.moments.extend(self.stop.take());
    }

    pub fn compacted(&mut self) {
        self.end_turn();
        self.event(self.action(Event::PreCompact));
        self.event(self.action(Event::PostCompact));
        if matches!(self.agent, Agent::Claude | Agent::Codex) && !self.subagent {
            self.event(self.start_action("compact"));
        }
        self.context_tokens = None;
    }

    pub fn finish(&mut self) {
        self.moments.extend(self.open_calls.drain(..).map(|(_, moment)| moment));
        self.end_turn();
    }

    fn start(&mut self) {
        if !std::mem::replace(&mut self.started, true) && !self.subagent {
            self.push(
                hash((self.agent, &self.id)),
                Occurrence::Event(self.start_action("startup")),
            );
        }
    }

    fn start_action(&self, source: &str) -> Action {
        let mut action = self.action(Event::SessionStart);
        action.fields.insert("source".into(), source.into());
        action
    }

    fn action(&self, event: Event) -> Action {
        Action { session: self.id.clone(), ..Action::new(event, self.agent.name(), &self.cwd) }
    }

    fn event(&mut self, action: Action) {
        if self.agent.native_event(action.event).is_some() {
            self.push(self.key(action.event), Occurrence::Event(action));
        }
    }

    fn push(&mut self, key: u64, occurrence: Occurrence) {
        self.moments.push(self.moment(key, occurrence));
    }

    fn moment(&self, key: u64, occurrence: Occurrence) -> Moment {
        let Self { time, context_tokens, .. } = *self;
        Moment { key, time, branch: self.branch.clone(), context_tokens, occurrence }
    }

    /// Names `what` in the current record. A copy may have another session id, and a new time too.
    fn key(&self, what: impl Hash) -> u64 {
        match self.time {
            _ if self.record.len() >= UNIQUE_ID_LENGTH => hash((what, &self.record)),
            Some(time) => hash((what, &self.record, time)),
            None => hash((what, &self.record, &self.id)),
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
