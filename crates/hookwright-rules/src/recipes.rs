//! The files behind `hookwright add`. Each rule file is whole and carries its own cases.

macro_rules! recipe {
    ($name:literal) => {
        include_str!(concat!("../recipes/", $name))
    };
}

pub const COMMAND_LOG: &str = recipe!("command-log.toml");
pub const CONTEXT_WARNING: &str = recipe!("context-warning.toml");
pub const FOREGROUND_CHECKS: &str = recipe!("foreground-checks.toml");
pub const GIT_STATUS: &str = recipe!("git-status.toml");
pub const NO_SECRETS: &str = recipe!("no-secrets.toml");
pub const NOTIFY: &str = recipe!("notify.toml");
pub const PROMPT_NUDGE: &str = recipe!("prompt-nudge.toml");
pub const READ_WINDOW: &str = recipe!("read-window.toml");
pub const RULES_PAGE: &str = recipe!("rules-page.toml");

pub const DONE_GATE: &str = recipe!("done-gate/fitted.toml");
pub const FORMAT: &str = recipe!("format/fitted.toml");

/// These choose their tool each time they run, for a project that shows none yet.
pub const GENERAL_DONE_GATE: &str = recipe!("done-gate/general.toml");
pub const GENERAL_FORMAT: &str = recipe!("format/general.toml");
pub const GENERAL_PACKAGE_MANAGER: &str = recipe!("package-manager/general.toml");

pub const PROTECT_FOLDERS: &str = recipe!("protect-paths/folders.toml");
pub const PROTECT_LOCK_FILES: &str = recipe!("protect-paths/lock-files.toml");
pub const PROTECT_MIGRATIONS: &str = recipe!("protect-paths/migrations.toml");

pub const USE_BUN: &str = recipe!("package-manager/bun.toml");
pub const USE_NPM: &str = recipe!("package-manager/npm.toml");
pub const USE_PNPM: &str = recipe!("package-manager/pnpm.toml");
pub const USE_POETRY: &str = recipe!("package-manager/poetry.toml");
pub const USE_UV: &str = recipe!("package-manager/uv.toml");
pub const USE_YARN: &str = recipe!("package-manager/yarn.toml");

/// The page that `rules-page` starts with where the project has none.
pub const FIRST_RULES_PAGE: &str = recipe!("rules-page.md");
/// The `permissions` object for Claude Code's settings.
pub const PERMISSIONS: &str = recipe!("permissions.json");
