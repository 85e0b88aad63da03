//! Plays one scripted session in a temporary project that has six everyday hooks.
//!
//! ```sh
//! cargo run -p hookwright-runtime --example agent
//! ```

mod agent;
mod everyday;

use agent::{Agent, Entry, Step};
use hookwright_runtime::{Builder, Folders};
use serde_json::json;

fn main() -> std::io::Result<()> {
    let home = tempfile::tempdir()?;
    let project = home.path().join("project");
    everyday::install(&project)?;

    // A real agent starts from `Runtime::builder(project)`, and asks the person before it trusts.
    let hooks = Builder::new(Folders::new(&project, home.path())).trust(|_| true).load();
    let mut agent = Agent::new(hooks, project);
    let steps = vec![
        Step::Call("Write", json!({ "file_path": "notes.txt", "content": "A plan.\n" })),
        Step::Call("Write", json!({ "file_path": "migrations/001.sql", "content": "" })),
        Step::Delegate(vec![Step::Call("Bash", json!({ "command": "cat notes.txt" }))]),
        Step::Compact,
    ];
    agent.session("Write a plan.", steps);

    for entry in agent.log {
        let (reader, text) = match entry {
            Entry::ToModel(text) => ("model", text),
            Entry::ToPerson(text) => ("person", text),
            Entry::Held(call) => ("held", call),
        };
        println!("{reader:>6} | {}", text.trim_end().replace('\n', "\n       | "));
    }
    Ok(())
}
