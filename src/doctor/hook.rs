//! One registered command, with what is known about how it runs.

use std::path::{Path, PathBuf};

use hookwright_runtime::{Dialect, Matcher};

use super::protocol::{self, Moment, Spelling, Tool};
use super::script::{self, Act, Sink, Spot, Step, Surroundings, Trace, Value};
use super::{Code, Finding, Repair};
use crate::agents::{Agent, Scope};
use crate::discovery::{Discovery, Node, Registration, SourceKind};
use crate::places::Places;
use crate::terminal::shortened;

const NAME_WIDTH: usize = 48;

/// Waibee's description of the event, for its own settings.
const WAIBEE_VARIABLES: &str =
    "TOOL_NAME TOOL_INPUT SESSION_ID HOOK_EVENT TIMESTAMP TRANSCRIPT_PATH";

pub struct Hook<'a> {
    pub entry: &'a Registration,
    pub places: &'a Places,
    pub agent: Agent,
    pub moment: Moment,
    pub spelling: Spelling,
    pub surroundings: Surroundings,
    pub trace: Trace,
    /// Its script is also registered for another event or agent, and may hold code for that.
    pub is_shared: bool,
}

impl<'a> Hook<'a> {
    /// `None` for a handler that is not a command.
    pub fn read(entry: &'a Registration, found: &Discovery, places: &'a Places) -> Option<Self> {
        let handler = &entry.handler;
        let is_shell = handler.kind() == "command" && handler.text("shell") != Some("powershell");
        let command = handler.command().filter(|_| is_shell)?;
        let (agent, surroundings) = (entry.source.agent, surroundings(entry, found, places));
        let trace = match handler.args() {
            Some(args) => {
                let words = [command].into_iter().chain(args);
                let words: Vec<_> = words.map(|word| substituted(word, &surroundings)).collect();
                script::trace_words(&words, &surroundings)
            }
            None => script::trace_line(&command.replace("${/}", "/"), &surroundings),
        };
        let (moment, spelling) =
            (Moment::of(agent, &entry.event), Spelling::of(agent, &entry.event));
        Some(Self { entry, places, agent, moment, spelling, surroundings, trace, is_shared: false })
    }

    pub fn is_waibee(&self) -> bool {
        self.entry.source.kind == SourceKind::Waibee
    }

    pub fn is_claude(&self) -> bool {
        self.agent == Agent::Claude && !self.is_waibee()
    }

    pub fn reader(&self) -> &'static str {
        self.entry.source.reader()
    }

    /// The script files that it reads, each once.
    pub fn scripts(&self) -> Vec<&Path> {
        let mut scripts = Vec::new();
        for script in self.trace.steps.iter().filter_map(|step| step.at.file.as_deref()) {
            if !scripts.contains(&script) {
                scripts.push(script);
            }
        }
        scripts
    }

    pub fn main_script(&self) -> Option<PathBuf> {
        self.trace.steps.iter().find_map(|step| step.at.file.clone())
    }

    /// The known tools that its matcher lets through.
    pub fn tools(&self) -> Vec<Tool> {
        let matcher = self.entry.matcher.as_deref().unwrap_or_default();
        let tools = protocol::tools(self.agent).into_iter();
        tools
            .filter(|tool| self.moment.has_tool() && matches(self.agent, matcher, tool.name))
            .collect()
    }

    /// Whether a hook that fails blocks the event.
    pub fn fails_closed(&self) -> bool {
        let handler = &self.entry.handler;
        handler.text("onFailure") == Some("block") && self.moment != Moment::Stop
            || handler.flag("failClosed") == Some(true)
            || self.agent == Agent::Copilot && self.moment == Moment::BeforeTool
    }

    /// Whether the agent takes this exit code, with text on stderr, as a refusal.
    pub fn blocks_with(&self, code: i64) -> bool {
        let is_broken = matches!(code, 126 | 127) && self.moment == Moment::BeforeTool;
        code == 2
            || code != 0 && self.fails_closed()
            || code > 1 && self.agent == Agent::Gemini
            || is_broken && self.is_waibee()
    }

    /// Whether exit 2 has any effect on its event.
    pub fn can_block(&self) -> bool {
        match self.agent {
            Agent::Claude => {
                dialect(self.entry).event(&self.entry.event).is_some_and(|it| it.can_deny)
            }
            Agent::Copilot => self.moment == Moment::BeforeTool,
            _ => self.moment != Moment::Other,
        }
    }

    /// The steps at which it means to refuse, whether or not the agent understands.
    pub fn refusals(&self) -> impl Iterator<Item = &Step> {
        self.trace.steps.iter().filter(|step| is_refusal(step))
    }

    pub fn is_guard(&self) -> bool {
        self.moment.is_gate() && self.refusals().next().is_some()
    }

    /// A finding at the registered command.
    pub fn finding(&self, code: Code) -> Finding {
        Finding::new(code, &self.entry.source.path, self.entry.line).about(self.entry)
    }

    pub fn finding_at(&self, code: Code, spot: &Spot) -> Finding {
        match &spot.file {
            Some(file) => Finding::new(code, file, spot.line).about(self.entry),
            None => self.finding(code),
        }
    }

    /// The repair that replaces text in the registered command line.
    pub fn rewording(&self, spot: &Spot, from: &str, to: String) -> Option<Repair> {
        let (handler, field) = (&self.entry.handler, self.entry.handler.command_field()?);
        let is_plain = handler.args().is_none() && handler.command()?.matches(from).count() == 1;
        let pointer = format!("{}/{}", self.entry.pointer(), field.key);
        (spot.file.is_none() && is_plain).then(|| Repair::Replace {
            pointer,
            from: from.into(),
            to,
        })
    }
}

pub fn is_refusal(step: &Step) -> bool {
    match &step.act {
        Act::Print(Sink::Stdout, answer @ Value::Object(_)) => refuses(answer),
        _ => step.exit_code() == Some(2),
    }
}

fn refuses(answer: &Value) -> bool {
    let Value::Object(answer) = answer else { return false };
    answer.members.iter().any(|(key, value)| {
        let is_verdict = super::among("decision permissionDecision permission behavior", key);
        is_verdict && ["deny", "block", "ask"].iter().any(|word| value.may_be(word))
            || refuses(value)
    })
}

/// A short name for a registration: its script, or the start of its command.
pub fn name(entry: &Registration) -> String {
    let summary = hookwright_rules::secrets::mask(&entry.handler.summary()).into_owned();
    let words = shlex::split(&summary).unwrap_or_default();
    let script = words.iter().find_map(|word| {
        let path = Path::new(word);
        let is_script = super::among("sh bash py js mjs cjs ts rb", path.extension()?.to_str()?);
        path.file_name()?.to_str().filter(|_| is_script && word.contains('/'))
    });
    shortened(script.unwrap_or(&summary), NAME_WIDTH)
}

pub fn dialect(entry: &Registration) -> Dialect {
    if entry.source.kind == SourceKind::Waibee { Dialect::Waibee } else { Dialect::Claude }
}

/// Whether the agent lets `tool` through `matcher`.
pub fn matches(agent: Agent, matcher: &str, tool: &str) -> bool {
    let pattern = match agent {
        _ if matcher.is_empty() || matcher == "*" => return true,
        Agent::Gemini | Agent::Cursor => format!("(?:{matcher})"),
        Agent::Copilot => format!("^(?:{matcher})$"),
        _ => matcher.to_owned(),
    };
    let aliases =
        ["Edit", "Write"].into_iter().filter(|_| agent == Agent::Codex && tool == "apply_patch");
    Matcher::new(&pattern).is_ok_and(|it| aliases.chain([tool]).any(|name| it.matches(name)))
}

/// Without a shell, only `${NAME}` of the agent's own folders is replaced.
pub fn substituted(word: &str, surroundings: &Surroundings) -> String {
    let folders = surroundings.variables.iter().filter(|(name, _)| name.starts_with("CLAUDE_P"));
    folders.fold(word.into(), |word, (name, value)| {
        word.replace(&format!("${{{name}}}"), &value.spelt())
    })
}

fn surroundings(entry: &Registration, found: &Discovery, places: &Places) -> Surroundings {
    let (source, is_waibee) = (&entry.source, entry.source.kind == SourceKind::Waibee);
    let cwd = match (source.agent, entry.handler.text("cwd")) {
        (Agent::Cursor, _) if source.scope == Scope::User => source.agent.folder(places),
        (Agent::Copilot, Some(folder)) => places.root.join(folder),
        _ => places.root.clone(),
    };
    let cwd_varies = match source.agent {
        Agent::Claude => !is_waibee && !super::among("SessionStart Setup", &entry.event),
        agent => agent == Agent::Codex,
    };
    Surroundings {
        root: places.root.clone(),
        home: places.home.clone(),
        cwd,
        cwd_varies,
        event: entry.event.clone(),
        uses_sh: source.agent == Agent::Claude,
        variables: variables(entry, found, places),
    }
}

fn variables(entry: &Registration, found: &Discovery, places: &Places) -> Vec<(String, Value)> {
    let source = &entry.source;
    let project = protocol::project_variables(source.agent).iter();
    let mut folders: Vec<(&str, PathBuf)> = project.map(|&it| (it, places.root.clone())).collect();
    folders.push(("HOME", places.home.clone()));
    let skill = source.path.parent().filter(|_| source.kind == SourceKind::Skill);
    if let Some(root) = source.plugin_root.as_deref().or(skill) {
        let name =
            if source.agent == Agent::Gemini { "extensionPath" } else { "CLAUDE_PLUGIN_ROOT" };
        folders.push((name, root.into()));
    }
    let mut unknown = vec!["CLAUDE_PLUGIN_DATA", "COPILOT_HOOK_DIR", "workspacePath"];
    if source.kind == SourceKind::Waibee {
        folders.extend(["PROJECT_DIR", "CWD"].map(|name| (name, places.root.clone())));
        unknown.extend(WAIBEE_VARIABLES.split(' '));
    }
    let folders =
        folders.into_iter().map(|(name, path)| (name, Value::Text(path.display().to_string())));
    let unknown = unknown.into_iter().map(|name| (name, Value::Unknown));
    let settings = found.documents.iter().filter(|it| it.source.agent == Agent::Claude);
    let settings = settings.filter(|_| source.agent == Agent::Claude).map(|it| &it.root);
    let own = settings
        .chain([&entry.handler.node])
        .filter_map(|it| it.get("env"))
        .flat_map(Node::members);
    let own = own.map(|it| (it.key.as_str(), it.node.text().map(Value::text).unwrap_or_default()));
    unknown.chain(folders).chain(own).map(|(name, value)| (name.into(), value)).collect()
}
