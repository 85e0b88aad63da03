//! The scripted model: a server on loopback that answers each turn with the next step.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use hookwright::agents::Agent;
use serde_json::Value;
use tiny_http::{Header, Response, Server};

/// One move of the model, the same for every agent. Paths start at the project root.
#[derive(Debug, Clone)]
pub enum Step {
    Say(String),
    Shell(String),
    Read(String),
    Write {
        path: String,
        content: String,
    },
    /// `old` and `new` are whole lines.
    Edit {
        path: String,
        old: String,
        new: String,
    },
    /// Sections of a patch, for a model that has `apply_patch`.
    Patch(String),
}

pub fn say(text: &str) -> Step {
    Step::Say(text.into())
}

pub fn shell(command: &str) -> Step {
    Step::Shell(command.into())
}

pub fn read(path: &str) -> Step {
    Step::Read(path.into())
}

pub fn write(path: &str, content: &str) -> Step {
    Step::Write { path: path.into(), content: content.into() }
}

pub fn edit(path: &str, old: &str, new: &str) -> Step {
    Step::Edit { path: path.into(), old: old.into(), new: new.into() }
}

/// The text that `apply_patch` takes.
pub fn patch_text(sections: &str) -> String {
    format!("*** Begin Patch\n{sections}*** End Patch\n")
}

/// Answers one request, given its path and body.
pub type Respond = fn(&mut Script, &str, &Value) -> Reply;

pub enum Reply {
    Json(Value),
    /// Server-sent events.
    Stream(Vec<Value>),
}

pub struct Script {
    root: PathBuf,
    steps: VecDeque<Step>,
    conversation: Value,
    /// Counts requests, for ids.
    pub serial: usize,
}

impl Script {
    /// Records what the model was shown, and gives its next move.
    pub fn next(&mut self, conversation: &Value) -> Step {
        self.conversation = conversation.clone();
        self.steps.pop_front().unwrap_or_else(|| say("done"))
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }
}

pub struct Model {
    pub url: String,
    server: Arc<Server>,
    thread: JoinHandle<Script>,
}

impl Model {
    pub fn serve(agent: Agent, root: &Path, steps: impl IntoIterator<Item = Step>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (steps, respond) = (steps.into_iter().collect(), super::client(agent).respond);
        let mut script = Script { root: root.into(), steps, conversation: Value::Null, serial: 0 };
        let listener = Arc::clone(&server);
        let thread = thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                script.serial += 1;
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let response = http(respond(&mut script, request.url(), &body));
                // A client may hang up on a request that it no longer needs.
                request.respond(response).ok();
            }
            script
        });
        Self { url: format!("http://{}", server.server_addr()), server, thread }
    }

    /// Stops, and gives the text of the last conversation and the number of steps left.
    pub fn finish(self) -> (String, usize) {
        self.server.unblock();
        let script = self.thread.join().unwrap();
        (strings(&script.conversation), script.steps.len())
    }
}

fn http(reply: Reply) -> Response<impl std::io::Read> {
    let event = |data: &Value| match data["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {data}\n\n"),
        None => format!("data: {}\n\n", data.as_str().map_or(data.to_string(), String::from)),
    };
    let (kind, body) = match reply {
        Reply::Json(value) => ("application/json", value.to_string()),
        Reply::Stream(events) => ("text/event-stream", events.iter().map(event).collect()),
    };
    Response::from_string(body).with_header(Header::from_bytes("content-type", kind).unwrap())
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}
