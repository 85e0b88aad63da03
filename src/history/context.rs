//! The size of a running session's context, from the end of its transcript.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use hookwright_runtime::json;
use memchr::memmem;

use super::record::line_reader;
use super::session::Session;
use crate::agents::Agent;

/// How much of the end is read, in turn. One tool result can take several megabytes.
const TAILS: [u64; 6] = [32 << 10, 128 << 10, 512 << 10, 2 << 20, 8 << 20, 32 << 20];

/// A record that tells or resets the size holds one of these, outside any string.
const SIGNS: [&str; 3] = ["okens\"", "\"compacted\"", "compaction_complete\""];

/// The tokens in the context at the model's last answer, if the transcript says.
pub fn context_tokens(agent: Agent, transcript: &Path) -> Option<u64> {
    find_last(transcript, |line| size_after(agent, line))?
}

/// What `read` makes of the last line of `transcript` that it makes anything of.
pub fn find_last<T>(transcript: &Path, read: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
    let file = File::open(transcript).ok()?;
    let length = file.metadata().ok()?.len();
    for size in TAILS {
        let mut tail = vec![0; size.min(length) as usize];
        file.read_exact_at(&mut tail, length.saturating_sub(size)).ok()?;
        let found = lines_backwards(&tail).find_map(&read);
        if found.is_some() || size >= length {
            return found;
        }
    }
    None
}

fn lines_backwards(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut end = text.len();
    let starts = memchr::memrchr_iter(b'\n', text).chain([0]);
    starts.map(move |start| &text[start..std::mem::replace(&mut end, start)])
}

/// `None` if this record leaves the size as it was. After a compaction it may be unknown.
fn size_after(agent: Agent, line: &[u8]) -> Option<Option<u64>> {
    const UNCHANGED: Option<u64> = Some(u64::MAX);
    SIGNS.iter().find_map(|sign| memmem::find(line, sign.as_bytes()))?;
    let mut session = Session::new(agent, PathBuf::new());
    session.context_tokens = UNCHANGED;
    line_reader(agent)?.read(&json::repair(line), &mut session).ok()?;
    (session.context_tokens != UNCHANGED).then_some(session.context_tokens)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn size(agent: Agent, records: &[Value]) -> Option<u64> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        std::fs::write(
            &file,
            lines + r#"{"type":"assistant","message":{"usage":{"input_tokens":9"#,
        )
        .unwrap();
        context_tokens(agent, file.path())
    }

    fn answer(cached: u64) -> Value {
        let usage = json!({ "input_tokens": cached.min(2), "cache_read_input_tokens": cached });
        json!({ "type": "assistant", "message": { "usage": usage } })
    }

    #[test]
    fn the_last_real_answer_counts_even_behind_a_long_result() {
        let result = json!({ "type": "user", "toolUseResult": "x".repeat(5 << 20) });
        assert_eq!(size(Agent::Claude, &[answer(10), answer(500), answer(0), result]), Some(502));
        assert_eq!(size(Agent::Claude, &[]), None);
    }

    #[test]
    fn a_compaction_replaces_the_size() {
        let metadata = json!({ "preTokens": 502, "postTokens": 40 });
        let boundary =
            json!({ "type": "system", "subtype": "compact_boundary", "compactMetadata": metadata });
        assert_eq!(size(Agent::Claude, &[answer(500), boundary]), Some(40));
        let usage =
            json!({ "type": "token_usage_record", "payload": { "usage": { "total_tokens": 7 } } });
        assert_eq!(size(Agent::Codex, std::slice::from_ref(&usage)), Some(7));
        assert_eq!(size(Agent::Codex, &[usage, json!({ "type": "compacted" })]), None);
    }
}
