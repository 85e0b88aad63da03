//! An agent loop that fires all eleven events and honours every field of the outcome.
//!
//! The model is a script, and there are two tools. Everything else is what a real agent needs.

use std::path::PathBuf;
use std::process::Command;

use hookwright_runtime::{Decision, Event, Outcome, Runtime};
use serde_json::{Value, json};

/// What the scripted model does next. After its last step it ends the turn.
pub enum Step {
    Call(&'static str, Value),
    Delegate(Vec<Step>),
    Compact,
}

/// One line of what happened.
#[derive(Debug, PartialEq)]
pub enum Entry {
    ToModel(String),
    ToPerson(String),
    /// A call that a hook deferred, for someone to decide later.
    Held(String),
}

pub struct Agent {
    pub hooks: Runtime,
    pub project: PathBuf,
    /// The agent's own permissions: the tools that need no prompt, and those that it never runs.
    pub allowed: Vec<&'static str>,
    pub forbidden: Vec<&'static str>,
    /// What the person answers to every prompt.
    pub person_agrees: bool,
    pub log: Vec<Entry>,
}

/// A hook said `continue: false`.
struct Stopped;

/// A Stop hook must not be able to hold a turn for ever.
const MOST_HOLDS: usize = 3;

impl Agent {
    pub fn new(hooks: Runtime, project: PathBuf) -> Self {
        let allowed = vec!["Write"];
        Self {
            hooks,
            project,
            allowed,
            forbidden: Vec::new(),
            person_agrees: true,
            log: Vec::new(),
        }
    }

    /// One session of one turn.
    pub fn session(&mut self, prompt: &str, steps: Vec<Step>) {
        let reason = match self.turn(prompt, steps) {
            Ok(()) => "exit",
            Err(Stopped) => "stopped",
        };
        // There is nothing left to refuse or to stop.
        self.fire(Event::session_end(reason)).ok();
    }

    fn turn(&mut self, prompt: &str, steps: Vec<Step>) -> Result<(), Stopped> {
        for event in [Event::session_start("startup"), Event::user_prompt_submit(prompt)] {
            if let Some(reason) = self.refusal(event)? {
                self.log.push(Entry::ToPerson(reason));
                return Ok(());
            }
        }
        self.log.push(Entry::ToModel(prompt.to_owned()));
        self.work(steps, Event::stop)
    }

    fn work(&mut self, steps: Vec<Step>, ending: fn(bool) -> Event) -> Result<(), Stopped> {
        for step in steps {
            match step {
                Step::Call(tool, input) => self.call(tool, input)?,
                Step::Delegate(steps) => self.delegate(steps)?,
                Step::Compact => self.compact()?,
            }
        }
        for holds in 0..MOST_HOLDS {
            // After a denial a real agent calls the model again.
            if self.passes(ending(holds > 0))? {
                break;
            }
        }
        Ok(())
    }

    fn call(&mut self, tool: &str, input: Value) -> Result<(), Stopped> {
        let before = self.fire(Event::pre_tool_use(tool, input.clone()))?;
        let input = before.updated_input.unwrap_or(input);
        let may_run = match before.decision {
            Decision::Defer => {
                self.log.push(Entry::Held(format!("{tool} {input}")));
                return Ok(());
            }
            Decision::Deny => false,
            _ if self.forbidden.contains(&tool) => false,
            Decision::Allow => true,
            Decision::None if self.allowed.contains(&tool) => true,
            Decision::None | Decision::Ask => self.confirm(tool, before.reason.as_deref())?,
        };
        if !may_run {
            let reason = before.reason.filter(|_| before.decision == Decision::Deny);
            self.log.push(Entry::ToModel(reason.unwrap_or_else(|| format!("{tool} was refused."))));
            return Ok(());
        }
        let result = Value::from(self.execute(tool, &input).unwrap_or_else(|it| it.to_string()));
        let after = self.fire(Event::post_tool_use(tool, input, result.clone()))?;
        let result = after.updated_tool_output.unwrap_or(result);
        self.log
            .push(Entry::ToModel(result.as_str().map_or_else(|| result.to_string(), Into::into)));
        self.log.extend(after.reason.map(Entry::ToModel));
        Ok(())
    }

    fn confirm(&mut self, tool: &str, reason: Option<&str>) -> Result<bool, Stopped> {
        let question = format!("Allow {tool}? {}", reason.unwrap_or_default());
        let notice = Event::notification("permission_prompt", question.trim_end());
        if !self.passes(notice.with("tool_name", tool))? {
            return Ok(false);
        }
        self.log.push(Entry::ToPerson(question.trim_end().to_owned()));
        Ok(self.person_agrees)
    }

    fn delegate(&mut self, steps: Vec<Step>) -> Result<(), Stopped> {
        if self.passes(Event::subagent_start("explorer"))? {
            self.work(steps, |held| {
                Event::subagent_stop("explorer").with("stop_hook_active", held)
            })?;
        }
        Ok(())
    }

    fn compact(&mut self) -> Result<(), Stopped> {
        if self.passes(Event::pre_compact("auto"))? {
            self.log.push(Entry::ToModel("(a summary of the work so far)".to_owned()));
            self.passes(Event::post_compact("auto"))?;
        }
        Ok(())
    }

    /// Whether the event may go ahead. If not, the model is told why.
    fn passes(&mut self, event: Event) -> Result<bool, Stopped> {
        let Some(reason) = self.refusal(event)? else { return Ok(true) };
        self.log.push(Entry::ToModel(reason));
        Ok(false)
    }

    fn refusal(&mut self, event: Event) -> Result<Option<String>, Stopped> {
        let outcome = self.fire(event)?;
        Ok(outcome.reason.filter(|_| outcome.decision == Decision::Deny))
    }

    /// Dispatches an event, and acts on the fields that mean the same for every event.
    fn fire(&mut self, event: Event) -> Result<Outcome, Stopped> {
        let event = event.with("session_id", "example").with("cwd", json!(self.project));
        let mut outcome = self.hooks.dispatch(&event);
        self.log.extend(outcome.warnings.drain(..).map(Entry::ToPerson));
        self.log.extend(outcome.additional_context.drain(..).map(Entry::ToModel));
        if !outcome.proceed {
            self.log.extend(outcome.stop_reason.map(Entry::ToPerson));
            return Err(Stopped);
        }
        Ok(outcome)
    }

    fn execute(&self, tool: &str, input: &Value) -> std::io::Result<String> {
        let text = |field: &str| input[field].as_str().unwrap_or_default();
        if tool == "Write" {
            std::fs::write(self.project.join(text("file_path")), text("content"))?;
            return Ok(format!("Wrote {}.", text("file_path")));
        }
        let mut shell = Command::new("/bin/sh");
        let output = shell.args(["-c", text("command")]).current_dir(&self.project).output()?;
        Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
    }
}
