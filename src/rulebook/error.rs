//! A rule file that does not load.

use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use hookwright_rules::format::{Mistake, normalise};

use crate::places::Places;

#[derive(Debug, Clone)]
pub struct LoadError {
    pub file: PathBuf,
    pub mistake: Mistake,
    /// The rules of its last good text stay in force.
    pub has_last_good: bool,
    shown_path: String,
    text: String,
}

impl LoadError {
    pub fn new(places: &Places, file: &Path, text: &str, mistake: Mistake) -> Self {
        let (shown_path, text) = (places.show(file), normalise(text).into_owned());
        Self { file: file.to_owned(), mistake, has_last_good: false, shown_path, text }
    }

    /// With an excerpt of the file, as rustc would show it.
    pub fn render(&self) -> String {
        let Mistake { message, span, help, .. } = &self.mistake;
        let excerpt = Snippet::source(&self.text).path(&self.shown_path);
        let report = Level::ERROR
            .primary_title(message)
            .element(excerpt.annotation(AnnotationKind::Primary.span(span.clone())))
            .elements(help.iter().map(|help| Level::HELP.message(crate::terminal::plain(help))));
        Renderer::styled().render(&[report])
    }
}

impl std::fmt::Display for LoadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Mistake { message, line, help, .. } = &self.mistake;
        write!(f, "{}:{line}: {message}", self.shown_path)?;
        help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for LoadError {}
