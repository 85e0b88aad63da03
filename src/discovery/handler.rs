//! One handler's fields, whichever agent's spelling they have.

use std::path::Path;

use super::{Member, Node, Value};

/// A handler as it is written, sound or not.
#[derive(Debug, Clone, PartialEq)]
pub struct Handler {
    pub node: Node,
}

/// Copilot CLI has the second and third spelling.
const COMMAND_KEYS: [&str; 3] = ["command", "bash", "exec"];

impl Handler {
    pub(super) fn javascript(path: &Path) -> Self {
        let member = |key: &str, text: &str| Member {
            key: key.into(),
            line: 1,
            node: Node { line: 1, value: Value::Scalar(text.into()) },
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let members = vec![member("type", "plugin"), member("name", &name)];
        Self { node: Node { line: 1, value: Value::Object(members) } }
    }

    /// Whether `node` has any of the fields that make a handler.
    pub(super) fn is_one(node: &Node) -> bool {
        let mut keys = COMMAND_KEYS.iter().chain(&["type", "powershell", "prompt", "url"]);
        keys.any(|key| node.get(key).is_some())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.node.get(key)?.text()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.node.get(key)?.scalar().as_bool()
    }

    /// Its `type`, which is `command` when left out. An OpenCode plugin has the type `plugin`.
    pub fn kind(&self) -> &str {
        self.text("type").unwrap_or("command")
    }

    pub fn command_field(&self) -> Option<&Member> {
        COMMAND_KEYS.iter().find_map(|key| self.node.member(key))
    }

    /// Shell text, or with [`args`](Self::args) the program.
    pub fn command(&self) -> Option<&str> {
        self.command_field()?.node.text()
    }

    /// The arguments of a handler that is started without a shell.
    pub fn args(&self) -> Option<Vec<&str>> {
        match self.node.get("args") {
            Some(args) => Some(args.items().iter().filter_map(Node::text).collect()),
            None => self.node.get("exec").map(|_| Vec::new()),
        }
    }

    /// The command with its arguments, quoted as a shell would need them.
    pub fn command_line(&self) -> Option<String> {
        let command = self.command()?;
        match self.args() {
            Some(args) => shlex::try_join([command].into_iter().chain(args)).ok(),
            None => Some(command.into()),
        }
    }

    pub fn timeout_field(&self) -> Option<&Member> {
        self.node.member("timeoutSec").or_else(|| self.node.member("timeout"))
    }

    /// In the agent's own unit.
    pub fn timeout(&self) -> Option<f64> {
        self.timeout_field()?.node.scalar().as_f64()
    }

    /// Whether it asks not to be waited for.
    pub fn is_detached(&self) -> bool {
        self.flag("async") == Some(true) || self.flag("blocking") == Some(false)
    }

    /// What it does, for a list: the command line, URL, prompt, MCP tool or name.
    pub fn summary(&self) -> String {
        let other = ["url", "prompt", "tool", "powershell", "name"];
        let other = || other.iter().find_map(|key| self.text(key)).unwrap_or_default().to_owned();
        self.command_line().unwrap_or_else(other)
    }
}
