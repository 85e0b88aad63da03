//! The runtime that an agent holds.

mod builder;
mod context;
mod dispatch;
mod select;

use std::sync::{Arc, PoisonError, RwLock};

pub use builder::Builder;

use crate::process::Cancel;
use crate::settings::Settings;
use crate::{Event, Folders, Launcher, Outcome, ProjectEntry};

/// The hooks of one project, ready to be run. Any number of threads can share it.
#[derive(Debug)]
pub struct Runtime {
    setup: Builder,
    loaded: RwLock<Arc<Loaded>>,
}

/// What was read from the files. A dispatch keeps the one that it started with.
#[derive(Debug)]
struct Loaded {
    settings: Settings,
    launcher: Launcher,
}

/// The dispatch was cancelled, so there is no outcome: do not go on with the event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the hooks were cancelled")]
pub struct Cancelled;

impl Runtime {
    /// Starts to set up a runtime for the project in this folder.
    pub fn builder(project: impl Into<std::path::PathBuf>) -> Builder {
        Builder::new(Folders::from_env(project))
    }

    /// Runs the hooks for `event` and waits for those that block.
    ///
    /// It cannot fail: a broken hook or settings file is part of the outcome.
    pub fn dispatch(&self, event: &Event) -> Outcome {
        dispatch::run(&self.setup, &self.loaded(), event, None)
    }

    /// Like [`dispatch`](Self::dispatch), but another thread can end the wait and the hooks.
    ///
    /// ```
    /// use hookwright_runtime::{Cancel, Cancelled, Event, Runtime};
    ///
    /// # let project = tempfile::tempdir()?;
    /// # let file = project.path().join("hooks.json");
    /// std::fs::write(&file, r#"{"hooks": {"Stop": [{"hooks": [{"command": "sleep 50"}]}]}}"#)?;
    /// let runtime = Runtime::builder(project.path()).settings_file(file).load();
    ///
    /// let cancel = Cancel::new()?;
    /// let escape_key = cancel.clone();
    /// std::thread::spawn(move || escape_key.cancel());
    /// assert_eq!(runtime.dispatch_until(&Event::stop(false), &cancel), Err(Cancelled));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn dispatch_until(&self, event: &Event, cancel: &Cancel) -> Result<Outcome, Cancelled> {
        let outcome = dispatch::run(&self.setup, &self.loaded(), event, Some(cancel));
        if cancel.is_cancelled() { Err(Cancelled) } else { Ok(outcome) }
    }

    /// Reads the settings again, and asks again what is trusted.
    pub fn reload(&self) {
        let loaded = Arc::new(self.setup.read_files());
        *self.loaded.write().unwrap_or_else(PoisonError::into_inner) = loaded;
    }

    /// Everything in the project's files that needs trust, whether it has it or not.
    pub fn project_entries(&self) -> Vec<ProjectEntry> {
        self.loaded().settings.project_entries.clone()
    }

    fn loaded(&self) -> Arc<Loaded> {
        Arc::clone(&self.loaded.read().unwrap_or_else(PoisonError::into_inner))
    }
}
