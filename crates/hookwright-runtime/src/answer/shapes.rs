//! The shapes in which Claude Code accepts a replacement for a tool's input or result.

use serde_json::Value;

use crate::Event;

type Field = (&'static str, fn(&Value) -> bool);

const BASH: [Field; 3] = [
    ("/stdout", Value::is_string),
    ("/stderr", Value::is_string),
    ("/interrupted", Value::is_boolean),
];
const READ_TEXT: [Field; 5] = [
    ("/file/filePath", Value::is_string),
    ("/file/content", Value::is_string),
    ("/file/numLines", Value::is_number),
    ("/file/startLine", Value::is_number),
    ("/file/totalLines", Value::is_number),
];

/// Each tool's required and optional arguments.
const INPUTS: [(&str, &[Field], &[Field]); 4] = [
    (
        "Bash",
        &[("/command", Value::is_string)],
        &[("/timeout", is_numeric), ("/description", Value::is_string)],
    ),
    ("Read", &[PATH], &[("/offset", is_numeric), ("/limit", is_numeric)]),
    ("Write", &[PATH, ("/content", Value::is_string)], &[]),
    ("Edit", &[PATH, ("/old_string", Value::is_string), ("/new_string", Value::is_string)], &[]),
];
const PATH: Field = ("/file_path", Value::is_string);

/// The name of an argument that is missing or of the wrong type.
pub(crate) fn wrong_argument(input: &Value, event: &Event) -> Option<&'static str> {
    let (_, required, optional) = INPUTS.iter().find(|row| Some(row.0) == event.tool_name())?;
    let given = optional.iter().filter(|(pointer, _)| input.pointer(pointer).is_some());
    let wrong = required.iter().chain(given).find(|field| !has(input, field));
    wrong.map(|(pointer, _)| &pointer[1..])
}

fn is_numeric(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(|text| text.parse::<f64>().is_ok())
}

fn has(value: &Value, (pointer, is_right): &Field) -> bool {
    value.pointer(pointer).is_some_and(is_right)
}

pub(super) fn fits_result(output: &Value, event: &Event) -> bool {
    let has_all = |fields: &[Field]| fields.iter().all(|field| has(output, field));
    match event.tool_name().unwrap_or_default() {
        "Bash" => has_all(&BASH),
        "Read" if output["type"] == "text" => has_all(&READ_TEXT),
        "Read" => output["type"].is_string() && output["file"].is_object(),
        tool => tool.starts_with("mcp__") || output.is_object(),
    }
}
