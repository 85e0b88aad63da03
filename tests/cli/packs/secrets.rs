//! Model-labelled file contents. Every credential in them is made up.

use serde_json::json;

use super::{assert_judged, fixture, json_lines};
use crate::support::tool;

#[test]
fn a_write_is_stopped_exactly_when_it_holds_a_credential() {
    let project = fixture();
    let cases =
        ["secrets.jsonl", "secrets-blind.jsonl"].into_iter().flat_map(json_lines).map(|case| {
            let parts = case["content_parts"].as_array().unwrap();
            let content: String = parts.iter().map(|part| part.as_str().unwrap()).collect();
            let path = project.path(case["path"].as_str().unwrap());
            (
                tool("Write", json!({ "file_path": path, "content": content })),
                case["expect"] == "stop",
            )
        });
    assert_judged(&project, cases);
}
