//! Runs a real client in a throw-away home, against a model that plays a script.
//!
//! ```ignore
//! isolated(|| {
//!     let project = Project::new();
//!     project.hookwright(&["install", "codex"]);
//!     let seen = Session::new(Agent::Codex, &project).run([shell("ls"), say("done")]);
//!     assert!(seen.model.contains("README.md"), "{seen}");
//! });
//! ```

mod chat;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod model;
mod opencode;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fmt, thread};

use hookwright::agents::Agent;
use hookwright_runtime::process::{self, End, Options};

pub use model::{Model, Step, edit, read, say, shell, write};

use crate::support::Project;

const INSIDE: &str = "HOOKWRIGHT_TEST_ISOLATED";

/// Runs the calling test again in a network namespace that holds only loopback, and `test` there.
pub fn isolated(test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut unshare = Command::new("unshare");
    unshare.arg("--net").env(INSIDE, "1");
    if !rustix::process::geteuid().is_root() {
        unshare.arg("--map-root-user");
    }
    unshare.args([
        "sh",
        "-c",
        r#"PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@""#,
        "sh",
    ]);
    unshare.arg(env::current_exe().unwrap()).arg(thread::current().name().unwrap());
    let done = unshare.args(["--exact", "--ignored"]).output().expect("these tests need `unshare`");
    let report = String::from_utf8_lossy(&done.stdout) + String::from_utf8_lossy(&done.stderr);
    assert!(report.contains("test result: ok. 1 passed"), "{report}");
}

/// How one client is started, and how its model answers.
struct Client {
    /// Under `node_modules`.
    program: &'static str,
    /// Adds the arguments and the environment for a headless session with the model at this URL.
    launch: fn(&Session<'_>, &str, &mut Command),
    respond: model::Respond,
}

fn client(agent: Agent) -> Client {
    match agent {
        Agent::Claude => claude::CLIENT,
        Agent::Codex => codex::CLIENT,
        Agent::Gemini => gemini::CLIENT,
        Agent::Copilot => copilot::CLIENT,
        Agent::OpenCode => opencode::CLIENT,
        Agent::Cursor => panic!("Cursor cannot be run without an account"),
    }
}

pub fn program(agent: Agent) -> PathBuf {
    let prefix =
        env::var_os("HOOKWRIGHT_CLIENTS").expect("set HOOKWRIGHT_CLIENTS to an npm prefix");
    let program = PathBuf::from(prefix).join("node_modules").join(client(agent).program);
    assert!(program.exists(), "{} is not installed", program.display());
    program
}

/// One headless session. By default the agent may use its tools without asking.
pub struct Session<'a> {
    pub agent: Agent,
    pub project: &'a Project,
    pub prompt: &'a str,
    /// A program that the agent's own permissions do not let it run.
    pub withheld: Option<&'a str>,
    /// The name that the scripted model goes by, on which the tools that it is offered depend.
    pub model: Option<&'a str>,
    /// More arguments for the client.
    pub args: &'a [&'a str],
}

impl<'a> Session<'a> {
    pub fn new(agent: Agent, project: &'a Project) -> Self {
        Self { agent, project, prompt: "tidy up", withheld: None, model: None, args: &[] }
    }

    /// Each turn of the model plays the next step. After the last it says "done".
    pub fn run(&self, steps: impl IntoIterator<Item = Step>) -> Seen {
        let model = Model::serve(self.agent, &self.project.root, steps);
        let options = Options { timeout: Duration::from_secs(600), ..Options::default() };
        let done = process::run(self.command(&model), &options).unwrap();
        let (model, steps_left) = model.finish();
        let person = format!("{}{}", done.stdout.text(), done.stderr.text());
        Seen { end: done.end, person, model, steps_left }
    }

    /// The client's command, with nothing of the real environment but `PATH`.
    pub fn command(&self, model: &Model) -> Command {
        assert!(env::var_os(INSIDE).is_some(), "a client may only start inside `isolated`");
        let mut command = self.project.command(program(self.agent));
        // A hookwright that is installed on this machine must not stand in for the one under test.
        let path = env::var_os("PATH").unwrap();
        let path = env::split_paths(&path).filter(|folder| !folder.join("hookwright").exists());
        command.env("PATH", env::join_paths(path).unwrap()).env("LANG", "C.UTF-8");
        (client(self.agent).launch)(self, &model.url, &mut command);
        command.args(self.args);
        command
    }
}

/// What a session showed to whom.
pub struct Seen {
    pub end: End,
    /// All that the client printed.
    pub person: String,
    /// Every string in the conversation as the model last received it, one a line.
    pub model: String,
    /// The steps that the model was never asked for.
    pub steps_left: usize,
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { end, person, model, steps_left } = self;
        // The start is the client's long system prompt.
        let model = &model[model.ceil_char_boundary(model.len().saturating_sub(8000))..];
        write!(f, "{end:?}, {steps_left} steps left\n--- person\n{person}\n--- model\n{model}")
    }
}
