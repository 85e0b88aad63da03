//! The bodies of private keys in PEM, OpenSSH, PGP and PuTTY form.
//!
//! Between the lines of a body may stand line numbers, quotes, `\n` or comment marks, so a body is
//! read as long runs of base64 with short gaps between them.

use std::ops::Range;

use memchr::memmem;

use super::bytes::{BASE64, ahead, contains};
use super::rare::Rare;
use super::{Secret, looks};

pub const HEADERS: [(&str, &str); 2] =
    [("PRIVATE KEY", "-----END"), ("Private-Lines:", "Private-MAC")];
const SHORTEST_LINE: usize = 40;
/// Leaves room for headers such as `Proc-Type`, and for a path that `grep` puts before each line.
const LONGEST_GAP: usize = 240;

pub fn find(text: &[u8], rare: &Rare<'_>, found: &mut Vec<Secret>) {
    for (header, footer) in HEADERS {
        let mut covered = 0;
        for start in rare.starts(header) {
            let opens = || header != HEADERS[0].0 || is_opening(text, start);
            if start >= covered
                && opens()
                && let Some(span) = body(text, start + header.len(), footer)
            {
                covered = span.end;
                if is_real(text, &span) {
                    found.push(Secret { kind: "private key", span });
                }
            }
        }
    }
}

fn is_opening(text: &[u8], start: usize) -> bool {
    let before = &text[start.saturating_sub(24)..start];
    contains(before, "BEGIN ") && contains(ahead(text, start, 24), "--")
}

fn is_real(text: &[u8], body: &Range<usize>) -> bool {
    let cut_short = contains(ahead(text, body.end, 12), "...") && body.len() < 200;
    !cut_short && looks::plausible(&text[body.clone()])
}

fn body(text: &[u8], from: usize, footer: &str) -> Option<Range<usize>> {
    let mut body = next_line(text, from, footer)?;
    while let Some(line) = next_line(text, body.end, footer) {
        body.end = line.end;
    }
    // The last line may be short. It ends where the footer's line starts.
    let rest = ahead(text, body.end, LONGEST_GAP);
    if let Some(gap) = memmem::find(rest, footer.as_bytes()).map(|footer| &rest[..footer]) {
        let line_break = memchr::memrchr(b'\n', gap).or_else(|| memmem::rfind(gap, b"\\n"));
        let last = &gap[..line_break.unwrap_or(gap.len())];
        let last = memmem::rfind(last, b"\\n").map_or(last, |escape| {
            if last[escape + 2..].iter().any(|&byte| BASE64.has(byte) && byte != b'+') {
                last
            } else {
                &last[..escape]
            }
        });
        if !contains(last, "...") {
            body.end += last.iter().rposition(|&byte| BASE64.has(byte)).map_or(0, |end| end + 1);
        }
    }
    Some(body)
}

fn next_line(text: &[u8], from: usize, footer: &str) -> Option<Range<usize>> {
    let mut start = from;
    while start < text.len().min(from + LONGEST_GAP) {
        if text[start..].starts_with(footer.as_bytes()) {
            return None;
        }
        if text[start] == b'\\' {
            start += 2;
            continue;
        }
        let end = BASE64.end(text, start);
        if end - start >= SHORTEST_LINE {
            return Some(start..end);
        }
        start = end.max(start + 1);
    }
    None
}
