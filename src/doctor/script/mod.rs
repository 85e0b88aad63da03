//! Reads a hook's command line and the scripts that it starts, without running anything.
//!
//! Shell, Python, JavaScript and jq are followed through their branches and their own functions
//! into one [`Trace`]. What cannot be worked out is [`Value::Unknown`], and no finding rests on it.

mod code;
mod launch;
mod locate;
mod logic;
mod reader;
mod shell;
mod trace;
mod tracer;
mod value;

use std::path::PathBuf;

pub use code::json_in;
pub use trace::{Act, Branch, Fate, Sink, Spot, Step, Stumble, Trace};
pub use value::{Condition, HOLE, Object, Value};

use locate::Word;
use tracer::Tracer;

/// How an agent starts a hook.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub root: PathBuf,
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// The hook may be started in other folders than `cwd` too.
    pub cwd_varies: bool,
    /// The command line goes to `/bin/sh`, and not to bash.
    pub uses_sh: bool,
    /// What the event's `hook_event_name` holds.
    pub event: String,
    pub variables: Vec<(String, Value)>,
}

pub fn trace_line(line: &str, surroundings: &Surroundings) -> Trace {
    let mut tracer = Tracer::new(surroundings);
    tracer.trace.text = line.into();
    let name = if surroundings.uses_sh { "sh" } else { "bash" };
    shell::follow(&mut tracer, name, line, &[]);
    tracer.trace
}

/// For a program that is started without a shell.
pub fn trace_words(words: &[String], surroundings: &Surroundings) -> Trace {
    let mut tracer = Tracer::new(surroundings);
    tracer.trace.text = words.join(" ");
    let words: Vec<_> = words.iter().map(|word| Word::plain(word)).collect();
    launch::start(&mut tracer, &words, Fate::Kept);
    tracer.trace
}
