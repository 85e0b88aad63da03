//! An embeddable runtime for the `settings.json` hooks of coding agents.
//!
//! Hand it an [`Event`]. It runs the hooks that the user, the project and their plugins have
//! registered, and returns one [`Outcome`].
//!
//! ```
//! use hookwright_runtime::{Decision, Event, Runtime};
//! use serde_json::json;
//!
//! # let folder = tempfile::tempdir()?;
//! # let (project, person_agreed) = (folder.path(), true);
//! # std::fs::create_dir(project.join(".waibee"))?;
//! # std::fs::write(project.join(".waibee/settings.json"), r#"{"hooks": {"PreToolUse": [
//! #     {"matcher": "Bash", "hooks": [{"command": "echo 'Not on a Friday.' >&2; exit 2"}]}]}}"#)?;
//! # // SAFETY: no other thread has been started.
//! # unsafe { std::env::set_var("HOME", project); std::env::remove_var("CLAUDE_CONFIG_DIR") };
//! let hooks = Runtime::builder(project).trust(move |_| person_agreed).load();
//!
//! let input = json!({ "command": "make deploy" });
//! let outcome = hooks.dispatch(&Event::pre_tool_use("Bash", input.clone()));
//! match outcome.decision {
//!     Decision::Deny => println!("tell the model: {:?}", outcome.reason),
//!     Decision::Ask | Decision::Defer => println!("ask the person"),
//!     _ => println!("run {}", outcome.updated_input.unwrap_or(input)),
//! }
//! # assert_eq!(outcome.reason.as_deref(), Some("Not on a Friday."));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The runtime is synchronous and needs no executor. It can be shared between threads, a dispatch
//! can be [cancelled](Runtime::dispatch_until), and the host can add [hooks of its
//! own](Builder::hook). `examples/agent` is a whole agent loop. It runs on Linux and macOS.
//!
//! # Features
//!
//! With `shell`, a handler's `if` reads commands with a real shell parser. Without it, a hook with
//! `"if": "Bash(git *)"` also runs for every line that is more than plain words.

#![warn(missing_docs)]

mod answer;
mod dialect;
pub mod edit;
mod event;
mod folders;
mod hook;
pub mod json;
mod launch;
mod matcher;
mod outcome;
pub mod permission;
pub mod plugins;
pub mod process;
mod runtime;
mod settings;

pub use answer::Answer;
pub use dialect::{Dialect, EventRules, Subject, UnknownDialect};
pub use event::{Event, EventError};
pub use folders::Folders;
pub use hook::{Hook, HookError};
pub use launch::{Launcher, Ran};
pub use matcher::{Matcher, MatcherError, Pattern};
pub use outcome::{Decision, HookRun, Outcome, Status};
pub use process::Cancel;
pub use runtime::{Builder, Cancelled, Runtime};
pub use settings::ProjectEntry;
