//! `hookwright hook`: what agents call.
//!
//! It always exits with 0 and prints only what the agent understands. To several agents any other
//! exit code is a denial, so a fault of ours would lock the session.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::agents::{self, Agent, Request, Unreadable};
use crate::cli::{Global, Status};
use crate::judge;
use crate::places::{Places, RULE_FILE};
use crate::world::git::Repository;

const MAX_EVENT_MIB: usize = 128;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The agent whose event is on standard input
    #[arg(long, value_enum)]
    agent: Agent,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    serve(&Call { agent: Some(args.agent), global: global.clone(), mistake: None });
    Ok(Status::Holds)
}

/// Runs the command, if `words` ask for it and not for its help.
pub fn run_if_named(words: impl Iterator<Item = OsString>) -> bool {
    // A person at a terminal gets the usual usage errors.
    let call = Call::parse(words).filter(|call| call.is_sound() || !io::stdin().is_terminal());
    call.as_ref().map(serve).is_some()
}

/// The command line, as far as it makes sense.
#[derive(Default)]
struct Call {
    agent: Option<Agent>,
    global: Global,
    mistake: Option<String>,
}

impl Call {
    fn parse(words: impl Iterator<Item = OsString>) -> Option<Self> {
        let mut words = words.map(|word| word.to_string_lossy().into_owned());
        let (mut call, mut named) = (Self::default(), false);
        while let Some(word) = words.next() {
            let (flag, joined) = word.split_once('=').map_or((&*word, None), |(f, v)| (f, Some(v)));
            let mut value = || joined.map(String::from).or_else(|| words.next());
            match flag {
                "--project" => match value() {
                    Some(root) if Path::new(&root).is_dir() => {
                        call.global.project = Some(root.into())
                    }
                    other => {
                        call.mistake = Some(format!("--project {}", other.unwrap_or_default()))
                    }
                },
                "--trust" => call.global.trust = true,
                "--json" => {}
                "hook" if !named => named = true,
                "-h" | "--help" => return None,
                "--agent" => call.agent = value().and_then(|name| Agent::from_name(&name)),
                _ if !named && !flag.starts_with('-') => return None,
                _ => call.mistake = call.mistake.or(Some(word)),
            }
        }
        named.then_some(call)
    }

    fn is_sound(&self) -> bool {
        self.agent.is_some() && self.mistake.is_none()
    }
}

fn serve(call: &Call) {
    // Gemini CLI reads standard error when there is no answer.
    panic::set_hook(Box::new(|_| {}));
    let answer = guarded(call.agent.unwrap_or(Agent::Claude), || answer(call));
    // An agent that has stopped listening cannot be told so.
    io::stdout().write_all(answer.as_bytes()).ok();
}

/// The answer from `work`, or if that panics a notice for the person.
fn guarded(agent: Agent, work: impl FnOnce() -> String) -> String {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        // The message may quote the call, and the call may hold a credential.
        let message = hookwright_rules::secrets::mask(message);
        unchecked(agent, &format!("it met a bug of its own ({message})"))
    })
}

fn answer(call: &Call) -> String {
    let input = read_input();
    let Some(registered) = call.agent else {
        let names = Agent::ALL.map(Agent::name).join(", ");
        return unchecked(Agent::Claude, &format!("`hook` needs `--agent` and one of {names}"));
    };
    let input = input.map_err(|problem| Unreadable { agent: registered, problem });
    match input.and_then(|bytes| agents::decode(registered, &bytes)) {
        Ok(Some(request)) => guarded(request.agent, || judge_request(call, &request)),
        Ok(None) => agents::notice(registered, None),
        Err(Unreadable { agent, problem }) => unchecked(agent, &problem),
    }
}

fn judge_request(call: &Call, request: &Request) -> String {
    let places = call.global.project.as_ref().and_then(|root| Places::at(root).ok());
    let places = places.unwrap_or_else(|| find_project(&request.folder));
    if Some(request.agent) != call.agent && agents::runs_natively(request, &places) {
        return agents::notice(request.agent, None);
    }
    let mut decision = judge::judge(&request.action, &places, call.global.trusts_all());
    if let Some(word) = &call.mistake {
        decision.warnings.push(format!("hookwright ignores `{word}` in its registration."));
    }
    agents::carry_context(request, &mut decision, &places.state);
    agents::encode(request, decision)
}

/// The project around `folder`. Claude Code's folder follows `cd`, and the rules of the project in
/// which the session started must not be left behind, except for those of a project beside it or
/// of a worktree.
fn find_project(folder: &Path) -> Places {
    let here = Places::around(folder);
    let has_rules = |places: &Places| fs::exists(places.root.join(RULE_FILE)).unwrap_or(true);
    let is_worktree =
        || Repository::around(&here.root).is_some_and(|it| it.git_dir != it.common_dir());
    let prevails = |start: &Places| {
        has_rules(start)
            && (!has_rules(&here) || here.root.starts_with(&start.root) && !is_worktree())
    };
    let start = env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let start = start.filter(|start| *start != here.root && start.is_absolute());
    start.map(|start| Places::around(&start)).filter(prevails).unwrap_or(here)
}

pub fn read_input() -> Result<Vec<u8>, String> {
    let limit = MAX_EVENT_MIB << 20;
    let mut bytes = Vec::with_capacity(4096);
    let mut stdin = io::stdin().lock();
    match stdin.by_ref().take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length <= limit => Ok(bytes),
        Ok(_) => {
            // An agent that cannot finish writing takes the hook for broken.
            io::copy(&mut stdin, &mut io::sink()).ok();
            Err(format!("it is larger than {MAX_EVENT_MIB} MiB"))
        }
        Err(error) => Err(format!("it could not be read: {error}")),
    }
}

fn unchecked(agent: Agent, why: &str) -> String {
    agents::notice(agent, Some(&format!("hookwright did not check this event: {why}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_notice() {
        assert_eq!(
            guarded(Agent::Gemini, || panic!("out of {}", "bounds".to_owned())),
            "{\"systemMessage\":\"hookwright did not check this event: \
             it met a bug of its own (out of bounds).\"}\n"
        );
    }
}
