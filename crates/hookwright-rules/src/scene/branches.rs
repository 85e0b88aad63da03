//! The branches that a command line checks out on its way.

use std::path::{Path, PathBuf};

use hookwright_shell::{Command, FileKind, GitCall, Machine, Options};

const NEW_BRANCH: &str = "-b -B -c -C --create --force-create --orphan";

/// Each change of branch in a line: the command's index, its folder and the branch.
pub struct BranchChanges(Vec<(usize, PathBuf, String)>);

impl BranchChanges {
    pub fn of(line: &[Command], machine: &dyn Machine) -> Self {
        let change = |(index, command)| {
            let call = GitCall::of(command)?;
            let branch = switched_to(&call, machine)?.to_owned();
            Some((index, call.cwd?, branch))
        };
        Self(line.iter().enumerate().filter_map(change).collect())
    }

    /// The branch that the commands before `index` leave checked out in `folder`, if they change it.
    pub fn before(&self, index: usize, folder: &Path) -> Option<&str> {
        let earlier = &self.0[..self.0.partition_point(|(at, ..)| *at < index)];
        earlier.iter().rfind(|(_, cwd, _)| folder.starts_with(cwd)).map(|(.., name)| name.as_str())
    }
}

fn switched_to<'a>(call: &GitCall<'a>, machine: &dyn Machine) -> Option<&'a str> {
    let options = Options::parse(call.args, NEW_BRANCH);
    let is_path = |name: &str| {
        let kind = call.cwd.as_ref().and_then(|cwd| machine.kind(&cwd.join(name)));
        kind.is_some_and(|kind| kind != FileKind::Missing)
    };
    match (&*call.subcommand.text, &options.operands[..]) {
        ("checkout" | "switch", _) if options.has(NEW_BRANCH) => options.value(NEW_BRANCH),
        ("checkout", [name]) if options.separator.is_some() || is_path(&name.text) => None,
        // Where `-` or an unknown word leads cannot be told.
        ("checkout" | "switch", [name]) => (name.known && name.text != "-").then_some(&name.text),
        ("branch", [name]) if options.has("-m -M --move") => Some(&name.text),
        _ => None,
    }
}
