//! The folder from which the paths of a call start, where that is not the one that the agent names.

use std::fs;
use std::path::PathBuf;

use hookwright_rules::{Action, Event};
use xxhash_rust::xxh3::xxh3_64;

use crate::files;
use crate::places::Places;
use crate::session::Session;

/// The action with its folder spelt as the project root is, if a link leads there.
pub fn without_links(action: &Action, places: &Places) -> Option<Action> {
    let elsewhere = Some(&action.cwd).filter(|cwd| !cwd.starts_with(&places.root))?;
    let cwd = elsewhere.canonicalize().ok().filter(|cwd| cwd.starts_with(&places.root))?;
    Some(Action { cwd, ..action.clone() })
}

/// After a call, Claude Code names the folder that its `cd` led to. So this notes the folder before
/// such a call, and after it gives the action as it began.
pub fn recover(action: &Action, places: &Places) -> Option<Action> {
    let line = action.tool.as_ref()?.command()?;
    let mut words = line.split(|c: char| !c.is_alphanumeric());
    words.find(|word| matches!(*word, "cd" | "pushd" | "popd"))?;
    let (file, call) = (Session::of(places, action).start_file(), xxh3_64(line.as_bytes()));
    if action.event == Event::PreToolUse {
        // Without the note, the folder that the agent names is the best guess.
        _ = files::write_private(&file, &serde_json::to_vec(&(call, &action.cwd)).ok()?);
        return None;
    }
    let (noted, cwd): (u64, PathBuf) = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
    (noted == call && cwd != action.cwd).then(|| Action { cwd, ..action.clone() })
}
