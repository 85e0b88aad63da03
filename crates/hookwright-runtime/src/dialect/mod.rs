//! The two protocols that the engine speaks, each a table of differences.

mod events;

use std::str::FromStr;

pub use events::{EventRules, Subject};

/// Whose hook protocol to follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    /// The protocol of Waibee Code. A broken guard denies the call, and rewrites compose.
    #[default]
    Waibee,
    /// What Claude Code does, traps included. A broken guard lets the call through.
    Claude,
}

impl Dialect {
    /// `waibee` or `claude`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waibee => "waibee",
            Self::Claude => "claude",
        }
    }

    /// Every event that it knows.
    pub fn events(self) -> &'static [EventRules] {
        self.table().events
    }

    /// The rules of the event with this name, if it knows one.
    pub fn event(self, name: &str) -> Option<&'static EventRules> {
        self.events().iter().find(|rules| rules.name == name)
    }

    pub(crate) fn table(self) -> &'static Table {
        match self {
            Self::Waibee => &WAIBEE,
            Self::Claude => &CLAUDE,
        }
    }
}

/// A name that is neither `waibee` nor `claude`.
#[derive(Debug, thiserror::Error)]
#[error("the dialects are `waibee` and `claude`")]
pub struct UnknownDialect;

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let mut dialects = [Self::Waibee, Self::Claude].into_iter();
        dialects.find(|dialect| dialect.name() == name).ok_or(UnknownDialect)
    }
}

/// What differs between dialects, other than event by event.
#[derive(Debug)]
pub(crate) struct Table {
    pub events: &'static [EventRules],
    /// The settings files, in the order in which their hooks add up.
    pub files: &'static [Place],
    /// Settings are plain JSON, every handler has a `type`, and a bad guard drops its whole file.
    pub strict_settings: bool,
    /// `env`, `disableAllHooks` and `allowManagedHooksOnly` are honoured.
    pub reads_switches: bool,
    /// An event that lacks the field that matchers test reaches every hook.
    pub no_subject_matches_all: bool,
    /// The same command runs again if it has another `if` or comes from another plugin.
    pub origin_makes_distinct: bool,
    /// Of identical commands the last one runs, as it is. Else the first, blocking if any copy does.
    pub last_copy_wins: bool,
    /// Which variables describe the event.
    pub variables: Variables,
    /// Hooks start in the event's `cwd`, and not in the project.
    pub follows_cwd: bool,
    /// A first line of `{"async":true}` detaches a hook.
    pub detaches_on_request: bool,
    /// JSON is read after a non-zero exit too.
    pub reads_json_on_failure: bool,
    /// One wrong field voids a whole answer, and `hookEventName` is required.
    pub strict_answers: bool,
    /// Answers are merged as hooks finish, and the last reason stands.
    pub finishing_order: bool,
    /// Context with more characters than this goes to a file.
    pub context_limit: Option<usize>,
}

/// Where a settings file is.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Place {
    /// In Claude Code's configuration folder.
    Claude(&'static str),
    Home(&'static str),
    Project(&'static str),
    /// At the root of the repository that holds the project.
    Repository(&'static str),
    /// The files that an administrator installs.
    Managed,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Variables {
    /// `TOOL_NAME`, `TOOL_INPUT` and so on.
    Event,
    /// `CLAUDECODE` and so on.
    Client,
}

static WAIBEE: Table = Table {
    events: &events::WAIBEE,
    files: &[
        Place::Claude("settings.json"),
        Place::Home(".waibee/settings.json"),
        Place::Project(".claude/settings.json"),
        Place::Project(".claude/settings.local.json"),
        Place::Project(".waibee/settings.json"),
    ],
    strict_settings: false,
    reads_switches: false,
    no_subject_matches_all: false,
    origin_makes_distinct: false,
    last_copy_wins: false,
    variables: Variables::Event,
    follows_cwd: false,
    detaches_on_request: false,
    reads_json_on_failure: false,
    strict_answers: false,
    finishing_order: false,
    context_limit: None,
};

static CLAUDE: Table = Table {
    events: &events::CLAUDE,
    files: &[
        Place::Claude("settings.json"),
        Place::Project(".claude/settings.json"),
        Place::Repository(".claude/settings.local.json"),
        Place::Project(".claude/settings.local.json"),
        Place::Managed,
    ],
    strict_settings: true,
    reads_switches: true,
    no_subject_matches_all: true,
    origin_makes_distinct: true,
    last_copy_wins: true,
    variables: Variables::Client,
    follows_cwd: true,
    detaches_on_request: true,
    reads_json_on_failure: true,
    strict_answers: true,
    finishing_order: true,
    context_limit: Some(10_000),
};
