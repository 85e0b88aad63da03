//! Where the project, the person's settings and hookwright's own state are.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;

pub const RULE_FILE: &str = "hookwright.toml";

#[derive(Debug, Clone, PartialEq)]
pub struct Places {
    /// The project root.
    pub root: PathBuf,
    pub home: PathBuf,
    /// `~/.config/hookwright`: the personal rule file.
    pub config: PathBuf,
    /// `~/.local/state/hookwright`: trust, switches, the journal, sessions and caches.
    pub state: PathBuf,
}

impl Places {
    /// The project is exactly `root`.
    pub fn at(root: &Path) -> anyhow::Result<Self> {
        let root =
            root.canonicalize().with_context(|| format!("no project at {}", root.display()))?;
        ensure!(root.is_dir(), "the project must be a folder, and {} is not", root.display());
        Ok(Self::with_root(root))
    }

    /// The project is the nearest folder with a rule file, else with `.git`, else `start` itself.
    pub fn around(start: &Path) -> Self {
        // Trust and switches belong to the project, by whatever link it is reached.
        let start = &start.canonicalize().unwrap_or_else(|_| start.to_owned());
        let holding = |name: &str| start.ancestors().find(|folder| folder.join(name).exists());
        let root = holding(RULE_FILE).or_else(|| holding(".git")).unwrap_or(start);
        Self::with_root(root.to_owned())
    }

    fn with_root(root: PathBuf) -> Self {
        // With no home at all, nothing can be read or stored there, and the packs still guard.
        let nowhere = || PathBuf::from("/nonexistent");
        let base = etcetera::choose_base_strategy().ok();
        let base = base.as_ref();
        Self {
            root,
            home: base.map_or_else(nowhere, |base| base.home_dir().to_owned()),
            config: base.map_or_else(nowhere, BaseStrategy::config_dir).join("hookwright"),
            state: base
                .and_then(BaseStrategy::state_dir)
                .unwrap_or_else(nowhere)
                .join("hookwright"),
        }
    }

    pub fn rule_file(&self) -> PathBuf {
        self.root.join(RULE_FILE)
    }

    pub fn personal_rule_file(&self) -> PathBuf {
        self.config.join(RULE_FILE)
    }

    /// `path` as a person would type it: from the project root, or from `~`.
    pub fn show(&self, path: &Path) -> String {
        hookwright_rules::show_path(path, &self.root, Some(&self.home))
    }
}
