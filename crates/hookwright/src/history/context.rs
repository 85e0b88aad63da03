//! The size of a running session's context, from the end of its transcript.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde_json::Value;

use crate::agents::Agent;

/// How much of the end is read, in turn. One tool result can take several megabytes.
const TAILS: [u64; 4] = [32 << 10, 512 << 10, 4 << 20, 32 << 20];

/// The tokens in the context at the model's last answer, if the transcript says.
pub fn context_tokens(agent: Agent, transcript: &Path) -> Option<u64> {
    let file = File::open(transcript).ok()?;
    let length = file.metadata().ok()?.len();
    for size in TAILS {
        let mut tail = vec![0; size.min(length) as usize];
        file.read_exact_at(&mut tail, length.saturating_sub(size)).ok()?;
        let found = tail.rsplit(|&byte| byte == b'\n').find_map(|line| tokens(agent, line));
        if found.is_some() || size >= length {
            return found;
        }
    }
    None
}

fn tokens(agent: Agent, line: &[u8]) -> Option<u64> {
    let (pointer, fields): (_, &[_]) = match agent {
        Agent::Claude => (
            "/message/usage",
            &[
                "input_tokens",
                "cache_creation_input_tokens",
                "cache_read_input_tokens",
                "output_tokens",
            ],
        ),
        Agent::Codex => ("/payload/info/last_token_usage", &["total_tokens"]),
        Agent::Gemini => ("/tokens", &["total"]),
        Agent::Copilot => ("/data/usage", &["inputTokens", "outputTokens"]),
        Agent::OpenCode | Agent::Cursor => return None,
    };
    let record: Value = hookwright_runtime::json::parse(line).ok()?;
    let usage = record.pointer(pointer)?;
    Some(fields.iter().filter_map(|field| usage[field].as_u64()).sum()).filter(|&sum| sum > 0)
}
