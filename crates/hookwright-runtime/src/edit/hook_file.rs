//! The hooks of one settings file.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Document, Error, Hook, HookId, Invalid, Shape, TextFile, listing, tree};

const NEW_FLAT_FILE: &str = "{\n  \"version\": 1\n}\n";

/// A settings file that is open for editing. Nothing is written until [`save`](Self::save).
#[derive(Debug, Clone)]
pub struct HookFile {
    file: TextFile,
    shape: Shape,
    document: Document,
    saved: String,
}

impl HookFile {
    /// Reads the file. A missing one has no hooks, and one that does not parse is
    /// [`Error::Invalid`].
    pub fn open(path: impl Into<PathBuf>, shape: Shape) -> Result<Self, Error> {
        let file = TextFile::open(path)?;
        let text = match (file.text(), shape) {
            ("", Shape::Flat) => NEW_FLAT_FILE,
            (text, _) => text,
        };
        let document = Document::parse(text).map_err(|fault| file.invalid(fault))?;
        Ok(Self { saved: document.text().to_owned(), file, shape, document })
    }

    /// The file as last read or saved. Use it for a [backup](TextFile::back_up).
    pub fn file(&self) -> &TextFile {
        &self.file
    }

    /// The text with all edits so far.
    pub fn text(&self) -> &str {
        self.document.text()
    }

    /// Whether [`save`](Self::save) has anything to write.
    pub fn is_edited(&self) -> bool {
        self.text() != self.saved
    }

    /// Every hook, by event. A disabled one stands where enabling would put it.
    pub fn hooks(&self) -> Vec<Hook> {
        listing::list(&self.document, self.shape)
    }

    /// The hook with this id.
    pub fn hook(&self, id: &HookId) -> Result<Hook, Error> {
        let found = self.hooks().into_iter().find(|hook| hook.id == *id);
        found.ok_or_else(|| Error::NoSuchHook(id.clone()))
    }

    /// Adds a hook after the others of its event, so that none of them changes position.
    ///
    /// `handler` is an object such as `{"type": "command", "command": "./guard.sh"}`.
    pub fn add(
        &mut self,
        event: &str,
        matcher: Option<&str>,
        handler: &Value,
    ) -> Result<HookId, Error> {
        let mut entry = serde_json::Map::new();
        entry.extend(matcher.map(|matcher| ("matcher".to_owned(), json!(matcher))));
        match self.shape {
            Shape::Groups => entry.extend([("hooks".to_owned(), json!([handler]))]),
            Shape::Flat => entry.extend(handler.as_object().cloned().unwrap_or_default()),
        }
        let (shape, known) = (self.shape, self.hooks());
        self.edit(|document| {
            document.push(&tree::join("/hooks", event), &entry.into())?;
            let mut ids = listing::list(document, shape).into_iter().map(|hook| hook.id);
            ids.find(|id| known.iter().all(|hook| hook.id != *id))
                .ok_or_else(|| Invalid { line: 1, message: format!("{handler} is not a handler") })
        })
    }

    /// Keeps the hook in the file, where no agent reads it. A disabled hook is left as it is.
    pub fn disable(&mut self, id: &HookId) -> Result<(), Error> {
        let hook = self.hook(id)?;
        self.edit(|document| hook.lists.disable(document, hook.rank))
    }

    /// Puts a disabled hook back in its old place. An enabled hook is left as it is.
    pub fn enable(&mut self, id: &HookId) -> Result<(), Error> {
        let hook = self.hook(id)?;
        self.edit(|document| hook.lists.enable(document, hook.rank))
    }

    /// Deletes the hook, and its group and event if they held nothing else.
    pub fn remove(&mut self, id: &HookId) -> Result<(), Error> {
        let hook = self.hook(id)?;
        self.edit(|document| hook.lists.remove(document, hook.rank))
    }

    /// Makes any other change to the JSON: all of it, or on an error none of it.
    pub fn edit<T>(
        &mut self,
        change: impl FnOnce(&mut Document) -> Result<T, Invalid>,
    ) -> Result<T, Error> {
        let mut draft = self.document.clone();
        let result = change(&mut draft).map_err(|fault| self.file.invalid(fault))?;
        self.document = draft;
        Ok(result)
    }

    /// Writes the edits, if there are any, as [`TextFile::save`] does.
    pub fn save(&mut self) -> Result<(), Error> {
        if self.is_edited() {
            self.file.save(self.document.text())?;
            self.saved = self.text().to_owned();
        }
        Ok(())
    }
}
