//! Starts one hook in the scratch copy, as its agent would.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hookwright_runtime::process::{self, Finished, Options};
use hookwright_runtime::{Dialect, Event, Launcher};

use super::samples::Sample;
use crate::agents::{Agent, TimeUnit};
use crate::doctor::hook::{self, Hook};
use crate::scratch::Scratch;

/// No sample is waited for longer than this, whatever the hook's own time-out.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// The hook's own time-out.
pub fn timeout(hook: &Hook<'_>) -> Option<Duration> {
    let per_second = if hook.agent.profile().time_unit == TimeUnit::Seconds { 1.0 } else { 1000.0 };
    Duration::try_from_secs_f64(hook.entry.handler.timeout()? / per_second).ok()
}

/// The files and folders that the copy needs beyond what git tracks.
pub fn belongings(hook: &Hook<'_>) -> Vec<PathBuf> {
    let folders =
        [hook.places.home.clone(), hook.places.root.clone(), hook.agent.folder(hook.places)];
    // A script's helpers lie beside it. An agent's own folder also holds credentials.
    let with_helpers = |script: &Path| {
        let folder = script.parent().filter(|it| !folders.iter().any(|own| own.starts_with(it)));
        folder.unwrap_or(script).to_owned()
    };
    hook.scripts()
        .into_iter()
        .map(with_helpers)
        .chain(hook.entry.source.plugin_root.clone())
        .collect()
}

/// What one run of a hook is given.
pub struct Start<'a> {
    pub event: &'a serde_json::Value,
    /// Its standard input, which is the event unless a test spoils it.
    pub input: &'a str,
    pub variables: &'a [(String, String)],
    pub patience: Duration,
}

pub(super) fn run(
    hook: &Hook<'_>,
    sample: &Sample,
    scratch: &Scratch,
) -> std::io::Result<Finished> {
    let (event, input) = (&sample.event, &sample.event.to_string());
    start(hook, &Start { event, input, variables: &[], patience: PATIENCE }, scratch)
}

pub fn start(hook: &Hook<'_>, start: &Start<'_>, scratch: &Scratch) -> std::io::Result<Finished> {
    let Start { event, input, patience, .. } = *start;
    let (real, copy) = (hook.places, &scratch.places);
    let moved = |text: &str| {
        let replace = |text: &str, from: &Path, to: &Path| {
            text.replace(&*from.to_string_lossy(), &to.to_string_lossy())
        };
        let parts = text
            .split(&*real.root.to_string_lossy())
            .map(|part| replace(part, &real.home, &copy.home))
            .collect::<Vec<_>>();
        parts.join(&copy.root.to_string_lossy())
    };
    let known = hook
        .surroundings
        .variables
        .iter()
        .filter_map(|(name, value)| Some((name.clone(), moved(value.known()?))));
    let own = [("CLAUDE_ENV_FILE", "session-env"), ("CLAUDE_PLUGIN_DATA", "")];
    let own = own.map(|(name, path)| (name.to_owned(), copy.home.join(path).display().to_string()));
    let session = (hook.agent == Agent::Gemini)
        .then(|| ("GEMINI_SESSION_ID".to_owned(), "hookwright-doctor".to_owned()));
    let variables = own
        .into_iter()
        .chain(session)
        .chain(known)
        .chain(start.variables.to_vec())
        .map(|(name, value)| (name.into(), value.into()));
    let env = scratch
        .environment()
        .into_iter()
        .map(|(name, value)| (name.into(), value))
        .chain(variables);

    let handler = &hook.entry.handler;
    let (line, timeout) = (
        moved(handler.command().unwrap_or_default()),
        timeout(hook).unwrap_or(patience).min(patience),
    );
    let word = |word: &str| moved(&hook::substituted(word, &hook.surroundings));
    let exec = handler.args().map(|args| {
        (
            word(handler.command().unwrap_or_default()),
            args.into_iter().map(word).collect::<Vec<_>>(),
        )
    });
    if hook.agent == Agent::Claude {
        let (command, args) = exec.map_or((line, None), |(program, args)| (program, Some(args)));
        let runnable = hookwright_runtime::Hook {
            command,
            args,
            timeout: Some(timeout),
            ..Default::default()
        };
        let dialect: Dialect = hook::dialect(hook.entry);
        let launcher = Launcher {
            env: env.collect(),
            inherits_env: false,
            ..Launcher::new(dialect, &copy.root)
        };
        let event = Event::try_from(event.clone()).map_err(std::io::Error::other)?;
        return launcher.run_with_stdin(&runnable, &event, format!("{input}\n").as_bytes()).process;
    }
    let (program, args) = exec.unwrap_or(("bash".into(), vec!["-c".into(), line]));
    let mut command = Command::new(program);
    let cwd = scratch.counterpart(&hook.surroundings.cwd).filter(|cwd| cwd.is_dir());
    command.args(args).env_clear().envs(env).current_dir(cwd.as_ref().unwrap_or(&copy.root));
    process::run(command, &Options { input: input.as_bytes(), timeout, ..Options::default() })
}
