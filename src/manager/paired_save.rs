//! Saving two files that must agree, when only one can be replaced at a time.
//!
//! A note of both texts is written first. If the program is killed between the files, the next
//! start finds the note and writes the second.

use std::fs;
use std::path::PathBuf;

use hookwright_runtime::edit::TextFile;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::places::Places;

#[derive(Serialize, Deserialize)]
struct Note {
    first: PathBuf,
    first_text: String,
    second: PathBuf,
    second_old_text: String,
    second_text: String,
}

/// Gives each file its text, or on an error leaves both as they were.
pub fn save(
    places: &Places,
    first: (&TextFile, &str),
    second: (&TextFile, &str),
) -> anyhow::Result<()> {
    write_note(places, first, second)?;
    let mut file = first.0.clone();
    let saved = file.save(first.1).and_then(|()| {
        second.0.clone().save(second.1).or_else(|error| {
            if first.0.exists() { file.save(first.0.text()) } else { file.delete() }.and(Err(error))
        })
    });
    fs::remove_file(note_file(places))?;
    Ok(saved?)
}

pub fn is_pending(places: &Places) -> bool {
    note_file(places).exists()
}

/// Completes an interrupted [`save`], unless either file has been changed since.
pub fn finish(places: &Places) -> anyhow::Result<()> {
    let Some(text) = files::read_if_present(&note_file(places))? else { return Ok(()) };
    if let Ok(note) = serde_json::from_str::<Note>(&text)
        && TextFile::open(note.first).is_ok_and(|first| first.text() == note.first_text)
        && let Ok(mut second) = TextFile::open(note.second)
        && second.text() == note.second_old_text
    {
        second.save(&note.second_text)?;
    }
    Ok(fs::remove_file(note_file(places))?)
}

fn write_note(
    places: &Places,
    first: (&TextFile, &str),
    second: (&TextFile, &str),
) -> anyhow::Result<()> {
    let note = Note {
        first: first.0.path().into(),
        first_text: first.1.into(),
        second: second.0.path().into(),
        second_old_text: second.0.text().into(),
        second_text: second.1.into(),
    };
    Ok(files::write_private(&note_file(places), &serde_json::to_vec(&note)?)?)
}

fn note_file(places: &Places) -> PathBuf {
    places.state.join("manager/pending.json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_save_is_finished_only_if_it_stopped_between_the_files() {
        for (at_kill, expected) in [
            (["old", "old"], ["old", "old"]),
            (["new", "old"], ["new", "new"]),
            (["new", "theirs"], ["new", "theirs"]),
            (["theirs", "old"], ["theirs", "old"]),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let at = |name: &str| folder.path().join(name);
            let places = Places { root: at("p"), home: at("h"), config: at("c"), state: at("s") };
            let paths = [at("first"), at("second")];
            let [first, second] = paths.each_ref().map(|path| {
                fs::write(path, "old").unwrap();
                TextFile::open(path).unwrap()
            });
            write_note(&places, (&first, "new"), (&second, "new")).unwrap();
            paths.iter().zip(at_kill).for_each(|(path, text)| fs::write(path, text).unwrap());

            finish(&places).unwrap();
            assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), expected);
            assert!(!is_pending(&places));
        }
    }
}
