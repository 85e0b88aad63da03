//! Ready-made rules, fitted to a project: what `init` and `add` write.

mod draft;
mod fit;
mod install;
mod permissions;
mod survey;
mod thresholds;

use hookwright_rules::{nearest, recipes as files};

pub use draft::Draft;
pub use install::{Added, Installer, Standing};
pub use survey::Survey;

#[derive(Debug)]
pub struct Recipe {
    pub name: &'static str,
    pub summary: &'static str,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    /// The same rules in every project.
    Fixed(&'static str),
    Fitted(fn(&Survey) -> Vec<Draft>),
    /// Entries for the agent's own settings.
    Permissions,
}

pub static ALL: [Recipe; 14] = [
    fitted("format", "Formats each file that the agent changes", fit::format),
    fitted("protect-paths", "Guards generated code, lock files and migrations", fit::protect_paths),
    fitted("done-gate", "Holds a turn that changed code until the tests pass", fit::done_gate),
    fitted("package-manager", "Corrects the wrong package manager", fit::package_manager),
    fixed("no-secrets", "Refuses to write a credential into a file", files::NO_SECRETS),
    fixed("git-status", "Gives the model `git status` with each prompt", files::GIT_STATUS),
    fitted("rules-page", "Gives the model a short page at session start", fit::rules_page),
    fixed("prompt-nudge", "Advises the model when a prompt matches", files::PROMPT_NUDGE),
    fixed("notify", "Tells the desktop when the turn ends", files::NOTIFY),
    fitted("command-log", "Logs every shell command, with credentials masked", fit::command_log),
    fitted(
        "foreground-checks",
        "Refuses to background a short check",
        thresholds::foreground_checks,
    ),
    fitted("read-window", "Limits a whole read of a large file", thresholds::read_window),
    fitted("context-warning", "Tells you when the context is large", thresholds::context_warning),
    Recipe {
        name: "permissions",
        summary: "Adds allow, ask and deny rules to Claude Code's settings",
        kind: Kind::Permissions,
    },
];

/// `init` proposes these where the project gives grounds for them.
const PROPOSED: [&str; 4] = ["format", "protect-paths", "done-gate", "package-manager"];

const fn fixed(name: &'static str, summary: &'static str, text: &'static str) -> Recipe {
    Recipe { name, summary, kind: Kind::Fixed(text) }
}

const fn fitted(
    name: &'static str,
    summary: &'static str,
    fit: fn(&Survey) -> Vec<Draft>,
) -> Recipe {
    Recipe { name, summary, kind: Kind::Fitted(fit) }
}

impl Recipe {
    pub fn named(name: &str) -> anyhow::Result<&'static Self> {
        ALL.iter().find(|recipe| recipe.name == name).ok_or_else(|| {
            let advice = match nearest(name, ALL.iter().map(|recipe| recipe.name)) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => "`hookwright add` lists them.".to_owned(),
            };
            anyhow::anyhow!("there is no recipe `{name}`. {advice}")
        })
    }

    /// Its rules for this project. `permissions` has none.
    pub fn drafts(&self, survey: &Survey) -> Vec<Draft> {
        match self.kind {
            Kind::Fixed(text) => vec![Draft::new(text)],
            Kind::Fitted(fit) => fit(survey),
            Kind::Permissions => Vec::new(),
        }
    }

    /// What `add` would write.
    pub fn text(&self, survey: &Survey) -> String {
        match self.kind {
            Kind::Permissions => files::PERMISSIONS.to_owned(),
            _ => self.drafts(survey).iter().map(Draft::text).collect::<Vec<_>>().join("\n"),
        }
    }
}

/// The recipes that something in the project speaks for, with their rules.
pub fn proposals(survey: &Survey) -> Vec<(&'static Recipe, Vec<Draft>)> {
    let candidates = ALL.iter().filter(|recipe| PROPOSED.contains(&recipe.name));
    let drafted = candidates.map(|recipe| (recipe, recipe.drafts(survey)));
    drafted.filter(|(_, drafts)| drafts.iter().all(|draft| draft.is_grounded())).collect()
}
