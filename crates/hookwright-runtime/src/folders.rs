//! The folders in which settings are looked for.

use std::path::{Path, PathBuf};

#[cfg(target_os = "macos")]
const MANAGED: &str = "/Library/Application Support/ClaudeCode";
#[cfg(not(target_os = "macos"))]
const MANAGED: &str = "/etc/claude-code";

/// Where a project, its user and their administrator keep settings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folders {
    /// The project, as an absolute path.
    pub project: PathBuf,
    /// The person's home.
    pub home: PathBuf,
    /// Claude Code's folder, normally `~/.claude`.
    pub claude: PathBuf,
    /// The folder of Claude Code's managed settings.
    pub managed: PathBuf,
}

impl Folders {
    /// The usual folders for this project and home. No variable is read.
    pub fn new(project: impl Into<PathBuf>, home: impl Into<PathBuf>) -> Self {
        let (project, home): (PathBuf, PathBuf) = (project.into(), home.into());
        Self {
            project: std::path::absolute(&project).unwrap_or(project),
            claude: home.join(".claude"),
            home,
            managed: MANAGED.into(),
        }
    }

    /// The folders that `HOME` and `CLAUDE_CONFIG_DIR` name.
    pub fn from_env(project: impl Into<PathBuf>) -> Self {
        let home = std::env::home_dir().unwrap_or_else(|| "/nonexistent".into());
        let mut folders = Self::new(project, home);
        if let Some(moved) = std::env::var_os("CLAUDE_CONFIG_DIR").filter(|path| !path.is_empty()) {
            folders.claude = moved.into();
        }
        folders
    }

    /// `path` from the project, or from `~`.
    pub(crate) fn show(&self, path: &Path) -> String {
        match (path.strip_prefix(&self.project), path.strip_prefix(&self.home)) {
            (Ok(inside), _) => inside.display().to_string(),
            (_, Ok(inside)) => format!("~/{}", inside.display()),
            _ => path.display().to_string(),
        }
    }
}
