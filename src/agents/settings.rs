//! Where each agent keeps its hooks.

use std::path::{Path, PathBuf};
use std::{env, fs};

use hookwright_runtime::edit;

use super::{Agent, find_program};
use crate::places::Places;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum, serde::Serialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Your own settings, for every project
    User,
    /// The project's settings, to commit
    Project,
    /// In the project, but not committed.
    #[value(skip)]
    Local,
    /// Set by an administrator.
    #[value(skip)]
    Managed,
}

/// How a file lays out its hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `{"hooks": {EVENT: [{"matcher": ..., "hooks": [HANDLER]}]}}`
    Groups,
    /// The same, in TOML.
    TomlGroups,
    /// `{"version": 1, "hooks": {EVENT: [HANDLER]}}`
    Flat,
    /// JavaScript that the agent loads.
    Plugin,
}

impl Shape {
    /// The layout for [`edit::HookFile`], if the file is JSON.
    pub fn json(self) -> Option<edit::Shape> {
        match self {
            Self::Groups => Some(edit::Shape::Groups),
            Self::Flat => Some(edit::Shape::Flat),
            Self::TomlGroups | Self::Plugin => None,
        }
    }
}

/// A file from which an agent loads hooks. It may not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub scope: Scope,
    pub shape: Shape,
}

/// The agent's own folder for the user.
pub(super) enum Folder {
    Home(&'static str),
    /// In the home, unless the variable names another place.
    Movable {
        default: &'static str,
        variable: &'static str,
    },
    /// In `~/.config`, or wherever XDG puts that.
    Config(&'static str),
}

/// A path from the agent's folder (user) or the project root. `*.EXT` is each such file there.
pub(super) struct Source(pub Scope, pub &'static str, pub Shape);

impl Agent {
    /// The folder of the user's settings and history, such as `~/.claude`.
    pub fn folder(self, places: &Places) -> PathBuf {
        match self.profile().folder {
            Folder::Home(name) => places.home.join(name),
            Folder::Movable { default, variable } => env::var_os(variable)
                .filter(|moved| !moved.is_empty())
                .and_then(|moved| std::path::absolute(moved).ok())
                .unwrap_or_else(|| places.home.join(default)),
            Folder::Config(name) => places.config.with_file_name(name),
        }
    }

    /// Whether its folder or one of its programs is on this machine.
    pub fn is_present(self, places: &Places) -> bool {
        let mut programs = self.profile().programs.iter();
        self.folder(places).is_dir()
            || (self == Self::Claude && places.home.join(".waibee").is_dir())
            || programs.any(|program| find_program(program.as_ref()).is_some())
    }

    /// The agent's own settings files, present or not. Those that it borrows are not listed.
    pub fn settings_files(self, places: &Places) -> Vec<SettingsFile> {
        let mut files: Vec<SettingsFile> = Vec::new();
        for source in self.profile().sources {
            let pattern = self.locate(source, places);
            for path in expand(&pattern.path) {
                if files.iter().all(|known| known.path != path) {
                    files.push(SettingsFile { path, ..pattern });
                }
            }
        }
        files
    }

    /// The file that `install` writes: the user's, or for any other scope the project's.
    pub fn install_file(self, scope: Scope, places: &Places) -> SettingsFile {
        let scope = if scope == Scope::User { scope } else { Scope::Project };
        let source = self.profile().sources.iter().find(|source| source.0 == scope);
        self.locate(source.expect("every agent has user and project settings"), places)
    }

    fn locate(self, &Source(scope, path, shape): &Source, places: &Places) -> SettingsFile {
        let base = if scope == Scope::User { &self.folder(places) } else { &places.root };
        SettingsFile { path: base.join(path), scope, shape }
    }
}

fn expand(pattern: &Path) -> Vec<PathBuf> {
    let Some(folder) = pattern.parent().filter(|_| pattern.file_stem() == Some("*".as_ref()))
    else {
        return vec![pattern.to_owned()];
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        entries.filter(|path| path.extension() == pattern.extension()).collect();
    paths.sort();
    paths
}
