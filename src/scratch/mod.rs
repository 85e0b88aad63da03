//! A throw-away home with a git project in it, for `test` and `doctor --live`.
//!
//! It keeps accidents away from the real project and the real remotes. It is not a sandbox.

mod copy;
mod git;
mod snapshot;

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use hookwright_rules::format::Given;
use hookwright_shell::Machine;
use tempfile::TempDir;

pub use snapshot::Snapshot;

use crate::places::Places;
use crate::world::disk::Disk;

const MAX_LINES: u64 = 1_000_000;

/// What a program needs in order to start. Credentials stay behind.
const INHERITED: [&str; 6] = ["PATH", "LANG", "LC_ALL", "TZ", "USER", "LOGNAME"];

/// Where version managers keep their programs, which their shims would look for in the new home.
const TOOLCHAINS: [(&str, &str); 6] = [
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("PYENV_ROOT", ".pyenv"),
    ("RBENV_ROOT", ".rbenv"),
    ("RUSTUP_HOME", ".rustup"),
    ("VOLTA_HOME", ".volta"),
];

/// Deleted when dropped.
#[derive(Debug)]
pub struct Scratch {
    /// The project is `~/project`, a repository on `main`.
    pub places: Places,
    /// The project that this is a copy of.
    original: Option<Places>,
    _folder: TempDir,
}

impl Scratch {
    /// A project that holds only what `given` puts there. Git starts only to commit or if told to.
    pub fn new(given: &Given) -> anyhow::Result<Self> {
        let scratch = Self::empty(None)?;
        scratch.arrange(given)?;
        Ok(scratch)
    }

    /// A copy of the project as one commit, then `given`. What git ignores is left out, except for
    /// the files and folders in `also`, which may lie in the project or the home.
    pub fn copy_of(project: &Places, also: &[PathBuf], given: &Given) -> anyhow::Result<Self> {
        let scratch = Self::empty(Some(project.clone()))?;
        copy::fill(&scratch, project, also).context("cannot copy the project")?;
        scratch.arrange(given)?;
        Ok(scratch)
    }

    /// A path from the project root, or from the home with `~/`.
    pub fn path(&self, name: &str) -> PathBuf {
        let Places { root, home, .. } = &self.places;
        name.strip_prefix("~/").map_or_else(|| root.join(name), |rest| home.join(rest))
    }

    /// Where a path of the original project or home lies in the copy.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let original = self.original.as_ref()?;
        let moved = |from, to: &Path| {
            path.strip_prefix(from).ok().map(|rest| to.iter().chain(rest).collect())
        };
        moved(&original.root, &self.places.root)
            .or_else(|| moved(&original.home, &self.places.home))
    }

    /// `command` with any absolute path of the original project pointing into the copy.
    pub fn relocated(&self, command: &str) -> String {
        let Some(original) = &self.original else { return command.to_owned() };
        let folder = |places: &Places| format!("{}/", places.root.display());
        command.replace(&folder(original), &folder(&self.places))
    }

    /// The whole environment of a program that runs here.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let inherited = INHERITED.iter().filter_map(|&name| Some((name, std::env::var_os(name)?)));
        let toolchains = TOOLCHAINS.iter().filter_map(|&(name, default)| {
            let default = self.original.as_ref()?.home.join(default);
            Some((name, std::env::var_os(name).unwrap_or(default.into())))
        });
        let own = [
            ("HOME", self.places.home.clone().into()),
            ("TMPDIR", self.temporary_folder().into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_OPTIONAL_LOCKS", "0".into()),
        ];
        inherited.chain(toolchains).chain(own).collect()
    }

    /// Gives `command` this environment instead of ours, and starts it in the project. Variables
    /// and a folder that it was given before are kept.
    pub fn confine<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let set = command.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into())));
        let set: Vec<(OsString, OsString)> = set.collect();
        let folder = command.get_current_dir().unwrap_or(&self.places.root).to_owned();
        command.current_dir(folder).env_clear().envs(self.environment()).envs(set)
    }

    /// Every file here as it is now, the temporary ones included.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of([self.places.home.clone(), self.temporary_folder()])
    }

    pub fn temporary_folder(&self) -> PathBuf {
        self.places.home.with_file_name("tmp")
    }

    fn empty(original: Option<Places>) -> anyhow::Result<Self> {
        let folder = TempDir::with_prefix("hookwright-").context("cannot make a scratch folder")?;
        let home = folder.path().canonicalize()?.join("home");
        let places = Places {
            root: home.join("project"),
            config: home.join(".config/hookwright"),
            state: home.join(".local/state/hookwright"),
            home,
        };
        let scratch = Self { places, original, _folder: folder };
        fs::create_dir(scratch.temporary_folder())?;
        git::init(&scratch.places.root)?;
        Ok(scratch)
    }

    fn arrange(&self, given: &Given) -> anyhow::Result<()> {
        for (name, text) in &given.committed {
            self.write(name, text)?;
        }
        let has_history =
            self.original.is_some() || !given.committed.is_empty() || !given.git.is_empty();
        if has_history {
            git::commit_all(self, given.committed.keys())?;
        }
        self.add_files(given)?;
        for line in given.git.iter() {
            git::run_given(self, line).with_context(|| format!("`given.git` {line:?}"))?;
        }
        match &given.branch {
            Some(branch) if has_history => git::switch(self, branch),
            Some(branch) => Ok(git::set_head(&self.places.root, branch)?),
            None => Ok(()),
        }
    }

    /// Writes the files of `given` that are left uncommitted.
    pub fn add_files(&self, given: &Given) -> anyhow::Result<()> {
        for (name, text) in &given.files {
            self.write(name, text)?;
        }
        for (name, &lines) in &given.lines {
            ensure!(lines <= MAX_LINES, "`given.lines` stops at {MAX_LINES} lines");
            self.write(name, &"line\n".repeat(lines as usize))?;
        }
        Ok(())
    }

    /// Writes a file, or makes a folder if `name` ends in a slash. A script gets its run bit.
    pub fn write(&self, name: &str, text: &str) -> anyhow::Result<()> {
        let path = self.path(name);
        let inside = |path: PathBuf| path.starts_with(&self.places.home);
        ensure!(
            !path.components().any(|part| part == Component::ParentDir)
                && Disk.real_path(&path).is_some_and(inside),
            "{name:?} lies outside the scratch project: start from its root, or from `~/`"
        );
        ensure!(!git::is_setting(&path), "{name:?} is one of git's own files: use `given.git`");
        let write = || {
            if name.ends_with('/') {
                return fs::create_dir_all(&path);
            }
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(&path, text)?;
            if text.starts_with("#!") {
                rustix::fs::chmod(&path, rustix::fs::Mode::from_raw_mode(0o755))?;
            }
            Ok(())
        };
        write().with_context(|| format!("cannot write {name:?}"))
    }
}

#[cfg(test)]
mod tests;
