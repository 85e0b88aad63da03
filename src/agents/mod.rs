//! The coding agents: what each sends, what it accepts in answer, and where it keeps its hooks.
//!
//! Each agent is one module with one [`Profile`]. Everything else here reads those tables.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod gemini;
pub mod opencode;
pub mod registration;

mod answer;
mod borrowed;
mod command_line;
mod decode;
mod deferred;
mod fields;
mod profile;
mod settings;
mod tools;

use clap::ValueEnum;
use hookwright_rules::Event;
use serde::{Deserialize, Serialize};

pub use answer::{encode, notice};
pub use borrowed::runs_natively;
pub use command_line::{Ours, Program, find_program};
pub use decode::{Request, Unreadable, decode};
pub use deferred::carry_context;
pub use profile::{Ability, Leniency, NativeEvent, Profile, TimeUnit};
pub use settings::{Scope, SettingsFile, Shape};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    // Waibee reads Claude Code's settings, and our answers are valid in both.
    #[value(alias = "waibee")]
    Claude,
    Codex,
    Gemini,
    Copilot,
    #[value(name = "opencode")]
    OpenCode,
    Cursor,
}

impl Agent {
    pub const ALL: [Self; 6] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode, Self::Cursor];

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Claude => &claude::PROFILE,
            Self::Codex => &codex::PROFILE,
            Self::Gemini => &gemini::PROFILE,
            Self::Copilot => &copilot::PROFILE,
            Self::OpenCode => &opencode::PROFILE,
            Self::Cursor => &cursor::PROFILE,
        }
    }

    /// As in `--agent` and in a rule's `when.agent`.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// The product's own name.
    pub fn title(self) -> &'static str {
        self.profile().title
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = if name == "waibee" { "claude" } else { name };
        Self::ALL.into_iter().find(|agent| agent.name() == name)
    }

    /// The event that this agent calls `name`, if rules can act on it.
    pub fn event_named(self, name: &str) -> Option<&'static NativeEvent> {
        self.known_events().find(|row| row.name == name)
    }

    /// The agent's main event for `event`, if it has one.
    pub fn native_event(self, event: Event) -> Option<&'static NativeEvent> {
        self.profile().events.iter().find(|row| row.event == event)
    }

    /// Every event name that the agent accepts in its settings.
    pub fn event_names(self) -> impl Iterator<Item = &'static str> {
        self.known_events().map(|row| row.name).chain(self.profile().other_events.iter().copied())
    }

    pub fn can(self, event: Event, ability: Ability) -> bool {
        self.native_event(event).is_some_and(|row| row.can(ability))
    }

    /// What the person must know or do for a hook in `scope` to run.
    pub fn advice(self, scope: Scope) -> impl Iterator<Item = &'static str> {
        let advice = self.profile().advice.iter();
        advice.filter(move |(only, _)| only.is_none_or(|only| only == scope)).map(|(_, text)| *text)
    }

    fn known_events(self) -> impl DoubleEndedIterator<Item = &'static NativeEvent> {
        self.profile().events.iter().chain(self.profile().narrow_events)
    }
}

impl std::fmt::Display for Agent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}
