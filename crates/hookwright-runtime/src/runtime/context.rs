//! Context that is too long to hand to the model whole.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::Answer;

const PREVIEW: usize = 2000;

/// Moves context of more than `limit` characters to a file, and leaves its path and a preview.
pub(super) fn shorten(answer: &mut Answer, limit: usize) {
    let Some(text) = &mut answer.context else { return };
    if text.chars().nth(limit).is_none() {
        return;
    }
    match save(text) {
        Ok(path) => {
            let preview = &text[..text.floor_char_boundary(PREVIEW)];
            *text = format!("The whole text is in {}. It begins:\n{preview}", path.display());
        }
        Err(error) => answer.problems.push(format!("Long context could not be saved: {error}.")),
    }
}

fn save(text: &str) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("hook-context-").suffix(".txt").tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file.keep()?.1)
}
