//! What the agents' file tools do to files.

use std::path::Path;

use hookwright_shell::AccessKind::{self, *};
use hookwright_shell::{Access, resolve};
use serde_json::{Value, json};

use super::patch;
use crate::ToolCall;

pub const PATCH: &str = "apply_patch";

/// The tool, the input field that holds its path, and what it does there.
const FILE_TOOLS: [(&str, &str, AccessKind); 14] = [
    ("Read", "file_path", Read),
    ("Grep", "path", Search),
    ("Write", "file_path", Replace),
    ("Edit", "file_path", Modify),
    ("MultiEdit", "file_path", Modify),
    ("NotebookRead", "notebook_path", Read),
    ("NotebookEdit", "notebook_path", Modify),
    ("Delete", "file_path", Delete),
    ("mcp__filesystem__read_file", "path", Read),
    ("mcp__filesystem__read_text_file", "path", Read),
    ("mcp__filesystem__write_file", "path", Replace),
    ("mcp__filesystem__edit_file", "path", Modify),
    ("mcp__filesystem__move_file", "source", MoveAway),
    ("mcp__filesystem__move_file", "destination", Modify),
];

/// What a file tool or a patch would do to files. A shell call gives nothing here.
pub fn file_accesses(call: &ToolCall, cwd: &Path) -> Vec<Access> {
    accesses(call, cwd, &|| None)
}

pub(super) fn accesses(
    call: &ToolCall,
    cwd: &Path,
    home: &dyn Fn() -> Option<String>,
) -> Vec<Access> {
    if call.name == PATCH {
        return patch::accesses(call.text("command").unwrap_or_default(), cwd);
    }
    let rows = FILE_TOOLS.iter().filter(|(tool, ..)| *tool == call.name);
    rows.filter_map(|&(_, field, kind)| {
        let named = call.text(field)?;
        let in_home =
            named.strip_prefix("~/").and_then(|rest| Some(Path::new(&home()?).join(rest)));
        Some(Access {
            kind,
            path: resolve(cwd, in_home.as_deref().unwrap_or(named.as_ref())),
            recursive: kind == Search || kind.deletes(),
            content: kind.writes().then(|| added_text(&call.input)).flatten(),
            span: 0..0,
        })
    })
    .collect()
}

/// The tool that Claude Code would use for this part of a patch.
pub(super) fn patch_tool(access: &Access) -> &'static str {
    if access.kind == Replace { "Write" } else { "Edit" }
}

pub(super) fn as_call(access: &Access) -> ToolCall {
    let (path, text) =
        (access.path.to_string_lossy(), access.content.as_deref().unwrap_or_default());
    let input = match access.kind {
        Replace => json!({ "file_path": path, "content": text }),
        _ => json!({ "file_path": path, "old_string": "", "new_string": text }),
    };
    ToolCall::new(patch_tool(access), input)
}

fn added_text(input: &Value) -> Option<String> {
    if let Some(edits) = input["edits"].as_array() {
        return Some(edits.iter().filter_map(added_text).collect::<Vec<_>>().join("\n"));
    }
    let text = |fields: &[&str]| fields.iter().find_map(|&field| input[field].as_str());
    let new = text(&["content", "new_string", "new_source", "newText"])?;
    let Some(old) = text(&["old_string", "oldText"]) else { return Some(new.to_owned()) };
    // An edit repeats the lines around its change, and those are not being added.
    let mut kept: Vec<_> = old.lines().map(|line| (line.len(), line)).collect();
    kept.sort_unstable();
    let added = new.lines().filter(|&line| kept.binary_search(&(line.len(), line)).is_err());
    Some(added.collect::<Vec<_>>().join("\n"))
}
