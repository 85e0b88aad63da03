//! A command that waits for an agent, while the test plays that agent.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Done, PROGRAM, Project};

pub struct Running {
    child: Child,
    stderr: BufReader<ChildStderr>,
    /// Its standard error up to the line that was waited for.
    said: String,
}

impl Running {
    /// Starts hookwright, and waits for a line with `ready` on its standard error.
    pub fn until(ready: &str, project: &Project, args: &[&str]) -> Self {
        let mut command = project.command(PROGRAM);
        command.args(args).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !said.contains(ready) {
            assert_ne!(stderr.read_line(&mut said).unwrap(), 0, "it ended with: {said}");
        }
        Self { child, stderr, said }
    }

    /// The rest of the line on which it said `start`.
    pub fn after(&self, start: &str) -> &str {
        self.said.lines().find_map(|line| Some(line.split_once(start)?.1)).expect(start)
    }

    pub fn signal(self, signal: Signal) -> Done {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.wait()
    }

    pub fn wait(mut self) -> Done {
        let (mut stdout, mut stderr) = (String::new(), self.said.clone());
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.stderr.read_to_string(&mut stderr).unwrap();
        Done { code: self.child.wait().unwrap().code().unwrap_or(-1), stdout, stderr }
    }
}

/// A test that fails leaves nothing running.
impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
