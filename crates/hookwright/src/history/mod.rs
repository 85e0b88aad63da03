//! The transcripts that agents keep of their sessions.

mod context;

pub use context::context_tokens;
