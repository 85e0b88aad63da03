//! The shell command that registers hookwright with an agent: writing it, and knowing it again.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use hookwright_rules::Event;

use super::{Agent, notice, opencode};

const PROGRAM: &str = "hookwright";

const MISSING: &str = "hookwright is registered here but not installed, so its rules do not apply.";

/// What else a registration may run, and still do nothing but call hookwright.
const GLUE: [&str; 6] = ["[", "command", "cat", "echo", "exit", "true"];

/// Where a registration looks for hookwright before it tries `PATH`, as a shell word.
#[derive(Debug, Clone)]
pub struct Program(String);

impl Program {
    /// The running program. A link to it wins over its own path, which a package manager may
    /// change with each version.
    pub fn running(home: &Path) -> anyhow::Result<Self> {
        let real = env::current_exe()?.canonicalize()?;
        let called = env::args_os().next().and_then(|word| find_program(word.as_ref()));
        let mut links = [find_program(PROGRAM.as_ref()), called].into_iter().flatten();
        let link = links.find(|link| link.canonicalize().is_ok_and(|target| target == real));
        Self::at(&std::path::absolute(link.unwrap_or(real))?, home)
    }

    /// A path in the home starts with `~`, so that it names nobody and suits a teammate too.
    fn at(path: &Path, home: &Path) -> anyhow::Result<Self> {
        let (start, rest) = path.strip_prefix(home).map_or(("", path), |rest| ("~/", rest));
        let rest = rest.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
        Ok(Self(format!("{start}{}", shlex::try_quote(rest)?)))
    }

    /// The command for one event. Without the program it exits with 0, since some agents take any
    /// other code for a denial, and on the events that matter most it says so.
    pub fn command(&self, agent: Agent, event: Event) -> String {
        let (path, call) = (&self.0, format!("hook --agent {agent}"));
        let speaks =
            matches!(event, Event::SessionStart | Event::UserPromptSubmit | Event::PreToolUse);
        format!(
            "[ -x {path} ] && exec {path} {call}; \
             command -v {PROGRAM} >/dev/null && exec {PROGRAM} {call}; {}",
            no_objection(agent, speaks.then_some(MISSING))
        )
    }

    /// A command that runs the program with `args`, and whatever becomes of that objects to nothing.
    pub fn unheard(&self, agent: Agent, args: &[&str]) -> anyhow::Result<String> {
        let args = shlex::try_join(args.iter().copied())?;
        Ok(format!("{} {args} >/dev/null 2>&1; {}", self.0, no_objection(agent, None)))
    }
}

/// Shell code that takes the event, which an agent may insist on, and lets it pass.
fn no_objection(agent: Agent, warning: Option<&str>) -> String {
    match notice(agent, warning).trim_end() {
        "" => "cat >/dev/null".to_owned(),
        json => format!("cat >/dev/null; echo '{json}'"),
    }
}

/// A registration of `hookwright hook`, whether `install` or a person wrote it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ours {
    /// The programs that it tries, in order: a path, or a name to look up on `PATH`.
    pub programs: Vec<PathBuf>,
    pub agent: Agent,
}

impl Ours {
    /// Reads a handler's command. One that also does something else is not ours.
    pub fn in_command(command: &str) -> Option<Self> {
        let words = shlex::split(command)?;
        let ends_command = |word: &String| word.ends_with([';', '&', '|']);
        let (mut programs, mut agent) = (Vec::new(), None);
        for simple in words.split_inclusive(ends_command) {
            let words = simple.iter().map(|word| word.trim_end_matches(';'));
            let words: Vec<_> = words.skip_while(|word| is_prefix(word)).collect();
            match words[..] {
                [program, "hook", ref options @ ..] => {
                    agent = Some(named_agent(options)?);
                    programs.push(expand_home(program));
                }
                [program, ..] if GLUE.contains(&program) => {}
                _ => return None,
            }
        }
        let named = programs.iter().any(|program| program.ends_with(PROGRAM));
        agent.filter(|_| named).map(|agent| Self { programs, agent })
    }

    /// Reads the OpenCode plugin.
    pub fn in_plugin(source: &str) -> Option<Self> {
        Self::in_command(&opencode::command_in(source)?)
    }

    /// The program that would run, if one is there.
    pub fn program(&self) -> Option<PathBuf> {
        self.programs.iter().find_map(|program| find_program(program))
    }
}

fn is_prefix(word: &str) -> bool {
    word == "exec" || (word.starts_with("HOOKWRIGHT") && word.contains('='))
}

fn named_agent(options: &[&str]) -> Option<Agent> {
    let mut words = options.iter().flat_map(|option| option.split('='));
    words.find(|word| *word == "--agent")?;
    Agent::from_name(words.next()?)
}

fn expand_home(word: &str) -> PathBuf {
    let rest = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|start| word.strip_prefix(start));
    rest.and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or_else(|| word.into())
}

/// `program` itself if it is a path, else the first of that name on `PATH`, if it can be run.
pub fn find_program(program: &Path) -> Option<PathBuf> {
    let runs = |path: &PathBuf| {
        rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok() && path.is_file()
    };
    if program.components().count() > 1 {
        return Some(program.to_owned()).filter(runs);
    }
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).find(runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_that_is_written_is_known_again() {
        let path = "/opt/Zoë's tools; v2/hookwright";
        let program = Program::at(path.as_ref(), "/home/dev".as_ref()).unwrap();
        for (agent, event) in Agent::ALL.into_iter().flat_map(|a| Event::ALL.map(|e| (a, e))) {
            let ours = Ours { programs: vec![path.into(), PROGRAM.into()], agent };
            assert_eq!(Ours::in_command(&program.command(agent, event)), Some(ours));
        }
    }

    #[test]
    fn a_command_is_ours_only_if_it_does_nothing_else() {
        for (command, ours) in [
            ("hookwright hook --agent=codex", true),
            ("/usr/bin/hookwright hook --trust --agent gemini || exit 1", true),
            ("HOOKWRIGHT_TRUST=1 hookwright hook --agent waibee", true),
            ("hookwright hook --agent claude && ./audit.sh", false),
            ("tee log | hookwright hook --agent claude", false),
            ("echo hookwright hook --agent claude", false),
            ("other hook --agent claude", false),
            ("hookwright gate --staged", false),
        ] {
            assert_eq!(Ours::in_command(command).is_some(), ours, "{command}");
        }
    }
}
