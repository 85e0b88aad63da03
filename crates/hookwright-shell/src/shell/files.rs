//! Turns a word into a path, and notes what a command does to it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Call, Change, Shell};
use crate::{Access, AccessKind, FileKind, Word, holes, resolve};

/// No system opens a longer path.
const LONGEST_PATH: usize = 4096;

/// An [`Access`] whose path is still text.
#[derive(Clone)]
pub struct Touch<'a> {
    pub kind: AccessKind,
    pub path: &'a str,
    pub span: Range<usize>,
    pub recursive: bool,
    pub content: Option<&'a str>,
}

impl<'a> Touch<'a> {
    pub fn new(kind: AccessKind, word: &'a Word) -> Self {
        Self { kind, path: &word.text, span: word.span.clone(), recursive: false, content: None }
    }

    /// For a path that is a part of the word, or made from it.
    pub fn at(self, path: &'a str) -> Self {
        Self { path, ..self }
    }

    pub fn recursive(self, recursive: bool) -> Self {
        Self { recursive, ..self }
    }

    pub fn content(self, content: Option<&'a str>) -> Self {
        Self { content, ..self }
    }
}

impl Shell<'_> {
    /// The path on this machine that `text` names, if that can be told.
    pub fn path(&mut self, text: &str) -> Option<PathBuf> {
        if text.is_empty() || text.len() > LONGEST_PATH || holes::any(text) {
            return None;
        }
        let cwd = if text.starts_with('/') { Path::new("") } else { self.scope.cwd.as_deref()? };
        let path = resolve(cwd, Path::new(text));
        // Each ancestor may be looked up, and each look-up compares whole paths.
        let length = path.as_os_str().len();
        self.spend(length * (path.components().count() / 4 + self.scope.mounts.len()))
            .then_some(())?;
        if !self.scope.remote {
            return Some(path);
        }
        // In a container, the working directory is known only as a folder of this machine.
        self.scope.mounts.iter().rev().find_map(|(inside, outside)| {
            let folder = if text.starts_with('/') { inside } else { outside };
            Some(resolve(outside, path.strip_prefix(folder).ok()?))
        })
    }

    pub fn is_folder(&mut self, text: &str) -> bool {
        self.path(text).is_some_and(|path| self.disk.is_folder(&path))
    }

    pub fn is_missing(&mut self, text: &str) -> bool {
        self.path(text).is_some_and(|path| self.disk.is_missing(&path))
    }

    /// The text of a file that the line itself provides: one that it wrote, or standard input.
    pub fn text_of(&mut self, text: &str) -> Option<Rc<str>> {
        match text {
            "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0" => self.input.clone(),
            "/dev/null" => Some("".into()),
            _ => self.path(text).and_then(|path| self.disk.text(&path)),
        }
    }

    pub fn make_folder(&mut self, text: &str, change: Change) {
        match self.path(text) {
            Some(path) => self.disk.make_folder(&path, change),
            None => self.disk.disturbed |= !self.scope.remote,
        }
        self.disk.disturbed |= self.in_doubt;
    }

    pub fn touch(&mut self, call: Call<'_>, touch: Touch<'_>) {
        if touch.path.is_empty() || is_stream(touch.path) {
            return;
        }
        let mut path = self.path(touch.path);
        // `rm -r link/` empties the folder that the link leads to.
        if touch.kind == AccessKind::Delete && touch.recursive && touch.path.ends_with('/') {
            let link = path.as_deref().filter(|it| self.disk.kind(it) == Some(FileKind::Link));
            path = link.and_then(|link| self.machine.real_path(link)).or(path);
        }
        if self.scope.remote && path.is_none() {
            return;
        }
        if touch.kind.writes() {
            self.disk.disturbed |= self.in_doubt || path.is_none();
            path.iter().for_each(|path| self.apply(path, &touch));
        }
        let is_resolved = path.is_some();
        let access = Access {
            kind: touch.kind,
            path: path.unwrap_or_else(|| self.show(touch.path).into()),
            recursive: touch.recursive,
            content: touch.content.and_then(|text| self.show_known(text)),
            span: touch.span,
        };
        if let Some(command) = self.commands.get_mut(call.index) {
            if is_resolved { &mut command.accesses } else { &mut command.unresolved }.push(access);
        }
    }

    fn apply(&mut self, path: &Path, touch: &Touch<'_>) {
        let change = match touch.kind {
            AccessKind::Delete if !touch.recursive && self.disk.is_folder(path) => {
                // Whether this works depends on the program and on what the folder holds.
                self.disk.disturbed = true;
                return;
            }
            AccessKind::Delete | AccessKind::MoveAway => Change::Removed,
            _ if touch.recursive && self.disk.is_missing(path) => Change::FilledFolder,
            _ if touch.recursive => return,
            AccessKind::Replace => Change::File(touch.content.map(Rc::from)),
            _ => match (self.disk.text(path), touch.content) {
                (Some(old), Some(added)) if self.spend(old.len()) => {
                    Change::File(Some([&old, added].concat().into()))
                }
                (None, added) if self.disk.is_missing(path) => Change::File(added.map(Rc::from)),
                (None, Some(added)) if self.disk.is_file(path) => {
                    Change::File(Some([&self.unknown(""), "\n", added].concat().into()))
                }
                _ => return,
            },
        };
        self.disk.set(path, change);
    }
}

/// Whether `path` names a stream or a harmless device, not stored data.
fn is_stream(path: &str) -> bool {
    path.strip_prefix("/dev/").is_some_and(|name| {
        matches!(
            name,
            "null" | "zero" | "stdin" | "stdout" | "stderr" | "tty" | "random" | "urandom"
        ) || (name.split_once('/').is_some_and(|(kind, _)| matches!(kind, "fd" | "tcp" | "udp"))
            && !name.contains(".."))
    })
}
