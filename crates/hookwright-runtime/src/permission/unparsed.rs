//! A command line read without the shell parser: plain words, or else unclear.

use super::{Call, Line};

pub(super) fn read_line(text: &str, _call: &Call<'_>) -> Line {
    const MOST_WORDS: usize = 64;
    let opaque = text.contains(['\'', '"', '\\', '$', '`', '(', '{', '<', '>']);
    let mut line = Line { opaque, ..Line::default() };
    for command in text.split([';', '&', '|', '\n']) {
        let words: Vec<_> = command.split_whitespace().collect();
        line.opaque |= words.len() > MOST_WORDS;
        // Any word may be the program behind a wrapper such as `timeout 5`.
        let starts = 0..words.len().min(MOST_WORDS);
        line.commands.extend(starts.map(|start| words[start..].join(" ")));
    }
    line
}
