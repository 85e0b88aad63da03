//! From settings files to the hooks that they register.

mod file;
mod groups;
mod load;

pub(crate) use file::{Scope, files, read};
pub use load::ProjectEntry;
pub(crate) use load::{Loader, Settings};

use crate::{Hook, HookError};

/// One handler of one group of one event.
#[derive(Debug, Clone)]
pub(crate) struct Registration {
    pub event: &'static str,
    pub matcher: String,
    pub hook: Result<Hook, HookError>,
    /// Its file, as a person would type it.
    pub source: String,
    pub trusted: bool,
}
