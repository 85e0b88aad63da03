//! The transcripts that agents keep of their sessions.
//!
//! A [`Transcript`] is found or recognised, then streamed. Each agent's module reads that agent's
//! records and tells a [`session::Session`] what they say. The session turns that into
//! [`Moment`]s, which look the same for every agent. Nothing here writes.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;

mod context;
mod copies;
mod find;
mod lines;
mod moment;
mod record;
mod session;
mod transcript;

pub use context::{context_tokens, find_last};
pub use find::{Found, given, stored, worktrees};
pub use moment::{FileFacts, Moment, Occurrence, Outcome, Route};
pub use transcript::{Skipped, Take, Transcript};
