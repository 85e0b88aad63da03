//! The host's choices.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, RwLock};

use super::{Loaded, Runtime};
use crate::settings::Loader;
use crate::{Answer, Dialect, Event, Folders, Launcher, ProjectEntry};

/// Sets up a [`Runtime`]. By default it speaks `waibee` and trusts nothing in the project.
#[must_use]
pub struct Builder {
    pub(super) folders: Folders,
    pub(super) dialect: Dialect,
    pub(super) in_process: Vec<InProcess>,
    pub(super) trust_hint: String,
    files: Vec<PathBuf>,
    env: Vec<(OsString, OsString)>,
    trusts: Box<dyn Fn(&ProjectEntry) -> bool + Send + Sync>,
}

pub(super) struct InProcess {
    pub name: String,
    pub event: String,
    pub matcher: String,
    pub answer: Box<dyn Fn(&Event) -> Answer + Send + Sync>,
}

impl Builder {
    /// Like [`Runtime::builder`], for a host that does not take the home from the environment.
    pub fn new(folders: Folders) -> Self {
        Self {
            folders,
            dialect: Dialect::default(),
            in_process: Vec::new(),
            trust_hint: String::new(),
            files: Vec::new(),
            env: Vec::new(),
            trusts: Box::new(|_| false),
        }
    }

    /// Whose protocol to follow.
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Reads this file, and trusts it, in place of the usual files and plugins. It can be repeated.
    pub fn settings_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// Says which entries of the project's own files may take effect. It is asked at each load.
    ///
    /// A cloned repository can hold any command, so trust only what the person has agreed to.
    /// Hooks that are not trusted are skipped with a warning.
    pub fn trust(self, trusts: impl Fn(&ProjectEntry) -> bool + Send + Sync + 'static) -> Self {
        Self { trusts: Box::new(trusts), ..self }
    }

    /// A sentence on how to grant trust in this agent, to end each warning about it.
    pub fn trust_hint(self, hint: impl Into<String>) -> Self {
        Self { trust_hint: hint.into(), ..self }
    }

    /// Gives every hook one more environment variable.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Registers a function as a hook. It runs after those of the settings, on the thread that
    /// dispatches. If it panics, it counts as a broken hook.
    ///
    /// ```
    /// use hookwright_runtime::{Answer, Builder, Decision, Event, Folders};
    /// use serde_json::json;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let folders = Folders::new(folder.path(), folder.path());
    /// let runtime = Builder::new(folders)
    ///     .hook("plan mode", "PreToolUse", "Write|Edit", |_| Answer::deny("Only plan for now."))
    ///     .load();
    /// let outcome = runtime.dispatch(&Event::pre_tool_use("Write", json!({})));
    /// assert_eq!(outcome.decision, Decision::Deny);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn hook(
        mut self,
        name: &str,
        event: &str,
        matcher: &str,
        answer: impl Fn(&Event) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let (name, event, matcher) = (name.to_owned(), event.to_owned(), matcher.to_owned());
        self.in_process.push(InProcess { name, event, matcher, answer: Box::new(answer) });
        self
    }

    /// Reads the settings. A file that is broken shows in the outcome of each event.
    pub fn load(self) -> Runtime {
        Runtime { loaded: RwLock::new(Arc::new(self.read_files())), setup: self }
    }

    pub(super) fn read_files(&self) -> Loaded {
        let loader = Loader::new(&self.folders, self.dialect, &self.trusts);
        let settings = if self.files.is_empty() { loader.all() } else { loader.only(&self.files) };
        let mut launcher = Launcher::new(self.dialect, &self.folders.project);
        launcher.env.extend(settings.env.iter().map(|(name, value)| (name.into(), value.into())));
        launcher.env.extend(self.env.iter().cloned());
        Loaded { settings, launcher }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("folders", &self.folders)
            .field("dialect", &self.dialect)
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}
