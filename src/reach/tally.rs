//! The counts of one transcript, or of a whole replay.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use hookwright_rules::{Action, Decision, Event, Refusal, Scene};
use jiff::Timestamp;
use serde::Serialize;

use super::refusals::Answer;
use crate::history::{Route, Skipped};

const EXAMPLES_KEPT: usize = 3;

#[derive(Default)]
pub struct Tally {
    pub repeated: u64,
    pub skipped: Skipped,
    pub unreadable: Vec<(PathBuf, String)>,
    pub transcripts: u64,
    pub bytes: u64,
    pub span: Option<(Timestamp, Timestamp)>,
    /// By agent.
    pub sessions: BTreeMap<&'static str, BTreeSet<String>>,
    pub events: BTreeMap<Event, u64>,
    pub rules: HashMap<String, RuleTally>,
    pub routes: Routes,
    /// The reason of each past refusal, and what the agent did next.
    pub answers: Vec<(String, Answer)>,
    pub lines_per_read: Vec<u64>,
    pub context_tokens: Vec<u64>,
    pub hook_ms: Vec<u64>,
    /// Milliseconds, by command.
    pub background_ms: BTreeMap<String, Vec<u64>>,
}

#[derive(Default)]
pub struct RuleTally {
    pub fired: u64,
    pub asked: u64,
    pub unknown: u64,
    /// The firings, by tool.
    pub tools: BTreeMap<String, u64>,
    pub examples: Vec<Example>,
    pub unknown_examples: Vec<Example>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Example {
    pub time: Option<Timestamp>,
    /// The command, path or prompt, with credentials masked.
    pub text: String,
    pub agent: &'static str,
    pub session: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Routes {
    pub writes: FileRoutes,
    pub reads: FileRoutes,
    pub prompts: PromptRoutes,
}

/// Calls, by the way that they reach a file.
#[derive(Debug, Default, Serialize)]
pub struct FileRoutes {
    pub file_tool: u64,
    pub shell: u64,
}

#[derive(Debug, Default, Serialize)]
pub struct PromptRoutes {
    pub typed: u64,
    pub slash_command: u64,
    pub headless: u64,
    /// Typed or headless: the agent does not record which.
    pub unrecorded: u64,
}

/// What one call does to files.
pub struct FileUse {
    by_shell: bool,
    reads: bool,
    writes: bool,
}

impl FileUse {
    pub fn of(scene: &Scene<'_>) -> Self {
        let any = |reads: bool| scene.accesses().any(|access| access.kind.reads() == reads);
        Self { by_shell: scene.command_line().is_some(), reads: any(true), writes: any(false) }
    }
}

impl Tally {
    /// Adds what was counted in one transcript.
    pub fn add(&mut self, played: Self) {
        self.skipped += played.skipped;
        self.unreadable.extend(played.unreadable);
        for (agent, sessions) in played.sessions {
            self.sessions.entry(agent).or_default().extend(sessions);
        }
        add_counts(&mut self.events, played.events);
        for (id, rule) in played.rules {
            self.rules.entry(id).or_default().add(rule);
        }
        self.routes.add(&played.routes);
        self.answers.extend(played.answers);
        self.lines_per_read.extend(played.lines_per_read);
        self.context_tokens.extend(played.context_tokens);
        self.hook_ms.extend(played.hook_ms);
        for (command, times) in played.background_ms {
            self.background_ms.entry(command).or_default().extend(times);
        }
    }

    pub fn session(&mut self, action: &Action) {
        let sessions = self.sessions.entry(action.agent).or_default();
        if !sessions.contains(&action.session) {
            sessions.insert(action.session.clone());
        }
    }

    /// There is an `example` whenever a rule fired or could not tell.
    pub fn judged(&mut self, action: &Action, decision: &Decision, example: Option<&Example>) {
        *self.events.entry(action.event).or_default() += 1;
        let Some(example) = example else { return };
        let mut counted = HashSet::new();
        for firing in decision.fired.iter().filter(|firing| counted.insert(&firing.rule)) {
            let rule = self.rules.entry(firing.rule.clone()).or_default();
            rule.fired += 1;
            rule.asked += u64::from(firing.refusal == Some(Refusal::Ask));
            if let Some(call) = &action.tool {
                *rule.tools.entry(call.name.clone()).or_default() += 1;
            }
            keep_latest(&mut rule.examples, example);
        }
        for id in decision.unknown.iter().filter(|id| counted.insert(id)) {
            let rule = self.rules.entry(id.clone()).or_default();
            rule.unknown += 1;
            keep_latest(&mut rule.unknown_examples, example);
        }
    }

    pub fn prompt(&mut self, route: Route, context_tokens: Option<u64>) {
        let prompts = &mut self.routes.prompts;
        *match route {
            Route::Typed => &mut prompts.typed,
            Route::Slash | Route::BuiltIn => &mut prompts.slash_command,
            Route::Headless => &mut prompts.headless,
            Route::Unrecorded => &mut prompts.unrecorded,
        } += 1;
        self.context_tokens.extend(context_tokens.filter(|&tokens| tokens > 0));
    }

    pub fn call(&mut self, FileUse { by_shell, reads, writes }: FileUse, lines_read: Option<u64>) {
        for (routes, taken) in [(&mut self.routes.writes, writes), (&mut self.routes.reads, reads)]
        {
            let route = if by_shell { &mut routes.shell } else { &mut routes.file_tool };
            *route += u64::from(taken);
        }
        self.lines_per_read.extend(lines_read);
    }
}

impl RuleTally {
    fn add(&mut self, other: Self) {
        self.fired += other.fired;
        self.asked += other.asked;
        self.unknown += other.unknown;
        add_counts(&mut self.tools, other.tools);
        other.examples.iter().for_each(|it| keep_latest(&mut self.examples, it));
        other.unknown_examples.iter().for_each(|it| keep_latest(&mut self.unknown_examples, it));
    }
}

impl Routes {
    fn add(&mut self, other: &Self) {
        for (files, more) in [(&mut self.writes, &other.writes), (&mut self.reads, &other.reads)] {
            files.file_tool += more.file_tool;
            files.shell += more.shell;
        }
        self.prompts.typed += other.prompts.typed;
        self.prompts.slash_command += other.prompts.slash_command;
        self.prompts.headless += other.prompts.headless;
        self.prompts.unrecorded += other.prompts.unrecorded;
    }
}

fn add_counts<Key: Ord>(counts: &mut BTreeMap<Key, u64>, more: BTreeMap<Key, u64>) {
    for (key, count) in more {
        *counts.entry(key).or_default() += count;
    }
}

/// Keeps the latest few with different texts, whatever order they come in.
fn keep_latest(examples: &mut Vec<Example>, new: &Example) {
    match examples.iter_mut().find(|kept| kept.text == new.text) {
        Some(kept) if *kept < *new => kept.clone_from(new),
        Some(_) => return,
        None => examples.push(new.clone()),
    }
    examples.sort_unstable_by(|first, second| second.cmp(first));
    examples.truncate(EXAMPLES_KEPT);
}
