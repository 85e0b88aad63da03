//! The shapes in which Claude Code accepts a replacement for a tool's result.

use serde_json::Value;

use crate::Event;

type Required = (&'static str, fn(&Value) -> bool);

const BASH: [Required; 3] = [
    ("/stdout", Value::is_string),
    ("/stderr", Value::is_string),
    ("/interrupted", Value::is_boolean),
];
const READ_TEXT: [Required; 5] = [
    ("/file/filePath", Value::is_string),
    ("/file/content", Value::is_string),
    ("/file/numLines", Value::is_number),
    ("/file/startLine", Value::is_number),
    ("/file/totalLines", Value::is_number),
];

pub(super) fn fits(output: &Value, event: &Event) -> bool {
    let has = |fields: &[Required]| {
        fields.iter().all(|(pointer, is_right)| output.pointer(pointer).is_some_and(is_right))
    };
    match event.tool_name().unwrap_or_default() {
        "Bash" => has(&BASH),
        "Read" if output["type"] == "text" => has(&READ_TEXT),
        "Read" => output["type"].is_string() && output["file"].is_object(),
        tool => tool.starts_with("mcp__") || output.is_object(),
    }
}
