//! Text in the cells of a Markdown table.

use std::hash::Hasher;

use xxhash_rust::xxh3::Xxh3;

use crate::terminal::one_line;

/// `text` as a code span on one line.
pub fn code(text: &str) -> String {
    let text = flat(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// `text` as a cell in which nothing but its code spans is markup.
pub fn cell(text: &str) -> String {
    let (text, mut cell) = (flat(text), String::new());
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let span = code_span(rest);
        match span {
            Some(span) => cell += &span.replace('|', "\\|"),
            None if "\\`*_[]<>|&~$".contains(first) => cell.extend(['\\', first]),
            None => cell.push(first),
        }
        rest = &rest[span.map_or(first.len_utf8(), str::len)..];
    }
    cell
}

/// Like [`cell`], with an unseen checksum by which [`is_typed`] knows it again.
pub fn signed_cell(text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { signed(&cell(text)) }
}

/// Whether a person wrote or changed the cell.
pub fn is_typed(cell: &str) -> bool {
    let text = cell.rsplit_once(" <!--").map_or(cell, |(text, _)| text);
    !cell.is_empty() && signed(text) != cell
}

/// The cells of one line, as they are written.
pub fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let bars = line.match_indices('|').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
    let (mut cells, mut start) = (Vec::new(), 0);
    for end in bars {
        cells.push(line[start..end].trim().to_owned());
        start = end + 1;
    }
    cells.extend((start < line.len()).then(|| line[start..].trim().to_owned()));
    cells
}

pub fn line(cells: &[impl AsRef<str>]) -> String {
    let cells = cells.iter().map(|cell| match cell.as_ref() {
        "" => " |".to_owned(),
        cell => format!(" {cell} |"),
    });
    format!("|{}", cells.collect::<String>())
}

/// Four hex digits that stay the same when a formatter changes spaces or escapes.
pub fn checksum(text: &str) -> String {
    let mut hasher = Xxh3::new();
    let telling = text.bytes().filter(|byte| !b" \\".contains(byte));
    telling.for_each(|byte| hasher.write_u8(byte));
    format!("{:04x}", hasher.finish() as u16)
}

fn signed(cell: &str) -> String {
    format!("{cell} <!--{}-->", checksum(cell))
}

fn flat(text: &str) -> String {
    one_line(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// The code span at the start of `text`: a run of backticks, up to the next run as long.
fn code_span(text: &str) -> Option<&str> {
    let run = |at: usize| text[at..].bytes().take_while(|&byte| byte == b'`').count();
    let fence = Some(run(0)).filter(|&fence| fence > 0)?;
    let mut at = fence;
    loop {
        at += text[at..].find('`')?;
        let length = run(at);
        at += length;
        if length == fence {
            return Some(&text[..at]);
        }
    }
}
