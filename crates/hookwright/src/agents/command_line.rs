//! The shell command that registers hookwright with an agent.

use std::path::{Path, PathBuf};

use super::Agent;

const PROGRAM: &str = "hookwright";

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
        let (mut programs, mut agent) = (Vec::new(), None);
        for (at, call) in words.windows(3).enumerate().filter(|(_, call)| call[1] == "hook") {
            let name = match call[2].strip_prefix("--agent") {
                Some("") => words.get(at + 3)?,
                Some(joined) => joined.strip_prefix('=')?,
                None => return None,
            };
            agent = Agent::from_name(name.trim_end_matches(';'));
            programs.push(PathBuf::from(&call[0]));
        }
        let first = words.first()?;
        let alone = matches!(first.as_str(), "[" | "command" | "exec")
            || programs.first().is_some_and(|program| program == Path::new(first));
        let named = programs.iter().any(|program| program.ends_with(PROGRAM));
        agent.filter(|_| alone && named).map(|agent| Self { programs, agent })
    }

    /// Reads the OpenCode plugin, which keeps its command in a constant.
    pub fn in_plugin(source: &str) -> Option<Self> {
        let literal = source.lines().find_map(|line| line.strip_prefix("const COMMAND = "))?;
        Self::in_command(&serde_json::from_str::<String>(literal).ok()?)
    }

    /// The program that would run, if one is there.
    pub fn program(&self) -> Option<PathBuf> {
        self.programs.iter().find_map(|program| find_program(program))
    }
}

/// `program` itself if it is a path, else the first of that name on `PATH`, if it can be run.
pub fn find_program(program: &Path) -> Option<PathBuf> {
    let runs = |path: &PathBuf| {
        rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok() && path.is_file()
    };
    if program.components().count() > 1 {
        return Some(program.to_owned()).filter(runs);
    }
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(runs)
}
