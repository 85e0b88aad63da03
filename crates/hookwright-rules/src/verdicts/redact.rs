//! Masks the credentials in a tool's result and keeps its shape.

use std::borrow::Cow;

use serde_json::Value;

use crate::secrets;

/// `None` if there is nothing to mask, which is nearly always, and then nothing is copied.
pub fn masked(value: &Value) -> Option<Value> {
    let mut copy = None;
    match value {
        Value::String(text) => {
            if let Cow::Owned(masked) = secrets::mask(text) {
                copy = Some(masked.into());
            }
        }
        Value::Array(items) => {
            for (index, item) in
                items.iter().enumerate().filter_map(|(at, it)| Some((at, masked(it)?)))
            {
                copy.get_or_insert_with(|| value.clone())[index] = item;
            }
        }
        // Its base64 may spell a token by chance, and a mask would ruin the picture.
        Value::Object(_) if is_picture(value) => {}
        Value::Object(fields) => {
            for (name, field) in fields.iter().filter_map(|(name, it)| Some((name, masked(it)?))) {
                copy.get_or_insert_with(|| value.clone())[name] = field;
            }
        }
        _ => {}
    }
    copy
}

/// As Claude Code's Read, the model's API and MCP servers give one.
fn is_picture(value: &Value) -> bool {
    let marks = || [&value["file"]["base64"], &value["source"]["data"], &value["mimeType"]];
    value["type"] == "image" && marks().iter().any(|mark| mark.is_string())
}
