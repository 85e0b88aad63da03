//! Finding and reading the file that a word of a command names.

use super::trace::{Act, Fate, Sink, Spot, Stumble};
use super::tracer::Tracer;
use super::value::{HOLE, Value};
use crate::agents::find_program;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_SCRIPT: u64 = 512 << 10;

/// A word of a command, after expansion.
#[derive(Debug, Clone, Default)]
pub struct Word {
    pub value: Value,
    pub written: String,
    /// The variables in it that the shell splits, each with whether its value has a blank.
    pub unquoted: Vec<(String, bool)>,
    /// The variables in it that have no value and no default.
    pub unset: Vec<String>,
    /// The line on which it starts.
    pub line: usize,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { value: Value::text(text), written: text.into(), ..Self::default() }
    }

    /// Its text, or the empty string if some of it is not known.
    pub fn text(&self) -> &str {
        self.value.known().unwrap_or_default()
    }

    pub fn is_flag(&self) -> bool {
        self.text().starts_with('-')
    }
}

pub fn find_on_path(tracer: &mut Tracer<'_>, program: &Word) {
    let name = program.text();
    let knows_path = !tracer.variables.contains_key("PATH");
    // A hook that stands down without jq does nothing, however politely.
    let is_expected = name != "jq" && tracer.looked_for.iter().any(|it| it == name);
    if knows_path && !is_expected && !name.is_empty() && find_program(name.as_ref()).is_none() {
        let is_hushed =
            tracer.exit_fate == Fate::Examined && tracer.streams.errors == Sink::Discarded;
        let fate = if is_hushed { Fate::Swallowed } else { tracer.exit_fate };
        tracer.stumble(Stumble::MissingProgram(name.into()), fate);
    }
}

/// The file that `word` names, if it is known and there.
pub fn locate(tracer: &mut Tracer<'_>, word: &Word, interpreter: Option<&str>) -> Option<PathBuf> {
    let fate = tracer.exit_fate;
    note_splitting(tracer, word);
    if let Some(name) = word.unset.first().filter(|_| word.value.spelt().starts_with(HOLE)) {
        tracer.stumble(Stumble::UnsetInPath(name.clone()), fate);
    }
    let Some(path) = word.value.known().and_then(|text| resolve(tracer, text)) else {
        tracer.gap(format!("{} could not be located", word.written));
        return None;
    };
    if !path.is_file() {
        let missing = Stumble::MissingScript { path, interpreter: interpreter.map(str::to_owned) };
        if word.text().starts_with(['~', '$']) {
            tracer.stumble(Stumble::Unexpanded(word.text().into()), fate);
        } else if !tracer.looked_for.iter().any(|it| it == word.text()) {
            tracer.stumble(missing, fate);
        }
        return None;
    }
    let follows_agent = tracer.moved_to.is_none() && tracer.surroundings.cwd_varies;
    if follows_agent && Path::new(word.text()).is_relative() {
        tracer.stumble(
            Stumble::Relative { word: word.written.clone(), path: word.text().into() },
            fate,
        );
    }
    Some(path)
}

pub fn change_folder(tracer: &mut Tracer<'_>, folder: Option<&Word>) {
    folder.inspect(|folder| note_splitting(tracer, folder));
    let known = folder.and_then(|folder| folder.value.known());
    tracer.moved_to = Some(known.and_then(|folder| resolve(tracer, folder)));
}

pub fn resolve(tracer: &Tracer<'_>, path: &str) -> Option<PathBuf> {
    let cwd = if path.starts_with('/') { Path::new("/") } else { tracer.cwd()? };
    Some(cwd.join(path).components().collect())
}

pub fn note_splitting(tracer: &mut Tracer<'_>, word: &Word) {
    for (variable, splits_here) in word.unquoted.iter().cloned() {
        let unquoted = Stumble::Unquoted { word: word.written.clone(), variable, splits_here };
        tracer.stumble(unquoted, tracer.exit_fate);
    }
}

/// The text of a script. A compiled program, or a very large script, has none.
pub fn read(tracer: &mut Tracer<'_>, path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let size = fs::File::open(path).and_then(|file| file.take(MAX_SCRIPT).read_to_end(&mut bytes));
    if !size.is_ok_and(|size| (size as u64) < MAX_SCRIPT) || bytes.contains(&0) {
        tracer.record(Act::Run(path.display().to_string()));
        return None;
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    tracer.trace.text.extend(["\n", &text]);
    tracer.at = Spot { file: Some(path.into()), line: 1 };
    Some(text)
}
