//! Plays the moments of one transcript to the rules.
//!
//! A moment that is repeated from another transcript, or lies before the window, is still judged,
//! since the session remembers it. It is only not counted.

use std::path::PathBuf;
use std::sync::Arc;

use hookwright_rules::{Action, Effect, Event, Memory, Scene, ToolCall, secrets};
use jiff::Timestamp;

use super::claims::Claim;
use super::{Stage, lock};
use crate::history::{FileFacts, Moment, Occurrence, Outcome, Route};
use crate::reach::footprint::{Footprint, named_file};
use crate::reach::past::Past;
use crate::reach::refusals::{Refusal, Waiting};
use crate::reach::site::Site;
use crate::reach::tally::{Example, FileUse, Tally};
use crate::session::KnownFiles;
use crate::terminal;

const EXAMPLE_WIDTH: usize = 200;
const HARMLESS_TOOLS: [&str; 7] =
    ["Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "TodoWrite"];

pub struct Player<'a> {
    stage: &'a Stage<'a>,
    site: &'a Site,
    memory: Vec<Memory>,
    files: KnownFiles,
    /// A subagent that has not yet taken over its session's markers.
    inherits: bool,
    may_have_changed: bool,
    refusals: Waiting,
    now: Now,
    tally: Tally,
}

/// The moment being played.
#[derive(Default)]
struct Now {
    time: Option<Timestamp>,
    branch: Option<Arc<str>>,
    context_tokens: Option<u64>,
    file: Option<(PathBuf, FileFacts)>,
    counts: bool,
}

impl<'a> Player<'a> {
    pub fn new(stage: &'a Stage<'a>, site: &'a Site, subagent: bool) -> Self {
        let (memory, files, refusals, now, tally) = Default::default();
        Self {
            stage,
            site,
            memory,
            files,
            inherits: subagent,
            may_have_changed: false,
            refusals,
            now,
            tally,
        }
    }

    pub fn play(&mut self, moment: &mut Moment, claim: Claim) {
        let Moment { time, context_tokens, .. } = *moment;
        self.now = Now {
            time,
            branch: moment.branch.take(),
            context_tokens,
            file: None,
            counts: claim.moment,
        };
        match &mut moment.occurrence {
            Occurrence::Event(action) => self.judge(action),
            Occurrence::Prompt(action, route) => self.prompt(action, *route),
            Occurrence::Call(action, outcome) => self.call(action, outcome, claim),
            _ if !self.now.counts => {}
            Occurrence::Hook(took) => self.tally.hook_ms.push(took.as_millis() as u64),
            Occurrence::Background { command, took } => {
                let mut action = Action::new(Event::PreToolUse, "", &self.site.places.root);
                action.tool = Some(ToolCall::shell(command));
                let footprint = Footprint::of(&Scene::of(&action, &self.world()));
                let name = footprint.commands.into_iter().next_back().unwrap_or_default();
                self.tally.background_ms.entry(name).or_default().push(took.as_millis() as u64);
            }
        }
    }

    pub fn finish(mut self) -> Tally {
        self.end_turn();
        self.tally
    }

    fn end_turn(&mut self) {
        self.may_have_changed = false;
        self.tally.answers.extend(self.refusals.end_turn());
    }

    fn prompt(&mut self, action: &Action, route: Route) {
        if route != Route::BuiltIn {
            self.end_turn();
            self.judge(action);
        }
        if self.now.counts {
            let context = self.now.context_tokens.filter(|_| route != Route::BuiltIn);
            self.tally.prompt(route, context);
        }
    }

    fn call(&mut self, action: &mut Action, outcome: &mut Outcome, claim: Claim) {
        let Some(call) = &action.tool else { return };
        let (facts, succeeded) = match &*outcome {
            Outcome::Ran(result, facts) => (*facts, !result.failed),
            _ => Default::default(),
        };
        self.now.file = named_file(call, &action.cwd).map(|path| (path, facts));
        let near_refusal = matches!(outcome, Outcome::Refused(_)) || !self.refusals.is_empty();
        let (file_use, footprint) = self.judge_and_see(action, |scene| {
            (
                FileUse::of(scene),
                if near_refusal { Footprint::of(scene) } else { Footprint::default() },
            )
        });
        self.tally.answers.extend(self.refusals.see(call, &footprint, succeeded));
        if self.now.counts {
            self.tally.call(file_use, facts.lines_read);
        }
        match std::mem::replace(outcome, Outcome::NotRun) {
            Outcome::Ran(result, _) => {
                self.may_have_changed |= !HARMLESS_TOOLS.contains(&&*call.name);
                action.event = Event::PostToolUse;
                action.tool.iter_mut().zip([result]).for_each(|(call, it)| call.result = Some(it));
                self.now.counts = claim.result;
                self.after_call(action);
            }
            Outcome::Refused(reason) if self.now.counts => {
                self.refusals.add(Refusal {
                    reason: for_show(&reason),
                    call: call.clone(),
                    footprint,
                });
            }
            Outcome::Refused(_) | Outcome::NotRun => {}
        }
    }

    fn after_call(&mut self, action: &Action) {
        if let Some((_, facts)) = &mut self.now.file {
            facts.existed = facts.existed.and(Some(true));
        }
        self.judge(action);
    }

    fn judge(&mut self, action: &Action) {
        self.judge_and_see(action, |_| ());
    }

    /// `see` gets what the rules saw, so that no command line is read twice.
    fn judge_and_see<T>(&mut self, action: &Action, see: impl FnOnce(&Scene<'_>) -> T) -> T {
        if std::mem::take(&mut self.inherits) {
            let markers = lock(&self.stage.markers);
            let earlier = markers
                .get(&action.session)
                .into_iter()
                .flatten()
                .filter(|it| it.0 <= self.now.time);
            self.memory.extend(earlier.map(|(_, marker)| marker.clone()));
        }
        let (mut decision, seen) = {
            let world = self.world();
            let scene = Scene::of(action, &world);
            (self.stage.rules.decide(&scene), see(&scene))
        };
        for effect in std::mem::take(&mut decision.effects) {
            if let Effect::Remember(memory) = effect {
                self.remember(memory, &action.session);
            }
        }
        if self.stage.query.since <= self.now.time {
            self.tally.session(action);
        }
        if self.now.counts {
            let has_news = !decision.fired.is_empty() || !decision.unknown.is_empty();
            let example = has_news.then(|| self.example(action));
            self.tally.judged(action, &decision, example.as_ref());
        }
        seen
    }

    fn remember(&mut self, memory: Memory, session: &str) {
        if matches!(memory, Memory::Marker(_)) {
            let mut markers = lock(&self.stage.markers);
            markers.entry(session.to_owned()).or_default().push((self.now.time, memory.clone()));
        }
        match memory {
            Memory::Created(_) | Memory::Read(_) => _ = self.files.learn(&memory),
            other => self.memory.push(other),
        }
    }

    fn world(&self) -> Past<'_> {
        Past {
            site: self.site,
            memory: &self.memory,
            files: &self.files,
            branch: self.now.branch.as_deref(),
            context_tokens: self.now.context_tokens,
            file: self.now.file.as_ref().map(|(path, facts)| (&**path, *facts)),
            may_have_changed: self.may_have_changed,
        }
    }

    fn example(&self, action: &Action) -> Example {
        let text = match &action.tool {
            Some(call) if call.command().is_some() => call.command().unwrap_or_default().to_owned(),
            Some(call) => {
                let Footprint { reads, writes, .. } =
                    Footprint::of(&Scene::of(action, &self.world()));
                let paths = reads.iter().chain(&writes).map(|path| self.site.places.show(path));
                [call.name.clone()].into_iter().chain(paths).collect::<Vec<_>>().join(" ")
            }
            None => action
                .prompt
                .clone()
                .or(action.last_message.clone())
                .unwrap_or(action.event.to_string()),
        };
        let (agent, session) = (action.agent, action.session.clone());
        Example { time: self.now.time, text: for_show(&text), agent, session }
    }
}

/// Masked before it is cut, since half a credential is no longer recognised.
fn for_show(text: &str) -> String {
    terminal::shortened(secrets::mask_command(text).trim(), EXAMPLE_WIDTH)
}
