//! Any patch is read without a panic, into absolute paths and no more text than it holds.

#![no_main]

use std::path::{Component, Path};

use hookwright_rules::{ToolCall, file_accesses};

libfuzzer_sys::fuzz_target!(|patch: &str| {
    let call = ToolCall::new("apply_patch", serde_json::json!({ "command": patch }));
    let accesses = file_accesses(&call, Path::new("/project"));
    for access in &accesses {
        assert!(access.path.is_absolute());
        assert!(access.path.components().all(|part| part != Component::ParentDir));
    }
    let added: usize = accesses.iter().filter_map(|it| it.content.as_ref()).map(String::len).sum();
    assert!(added <= patch.len());
});
