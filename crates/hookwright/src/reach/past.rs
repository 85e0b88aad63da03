//! The world of a past moment: what its transcript holds, and nothing of today's disk.

use std::path::{Path, PathBuf};

use hookwright_rules::{Destruction, Fact, Loss, Memory, Unknown, World};
use hookwright_shell::{FileKind, Machine};

use crate::history::{FileFacts, Transcript};
use crate::places::Places;

/// Where a session worked.
pub struct Site {
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Site {
    /// A session of another project, or from another machine, is judged where it started.
    pub fn of(transcript: &Transcript, places: &Places, roots: &[PathBuf]) -> Self {
        let start = transcript.folder.as_ref().unwrap_or(&places.root);
        let ours = roots.iter().filter(|root| start.starts_with(root)).max();
        let home = match ours {
            None if !start.starts_with(&places.home) => start.ancestors().find(|it| is_home(it)),
            _ => None,
        };
        Self { root: ours.unwrap_or(start).clone(), home: home.unwrap_or(&places.home).to_owned() }
    }

    pub fn show(&self, path: &Path) -> String {
        hookwright_rules::show_path(path, &self.root, Some(&self.home))
    }
}

fn is_home(folder: &Path) -> bool {
    matches!(folder.parent().and_then(Path::to_str), Some("/home" | "/Users"))
}

#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub site: &'a Site,
    pub memory: &'a [Memory],
    pub branch: Option<&'a str>,
    pub context_tokens: Option<u64>,
    /// The file that the call names, and what its result tells about it.
    pub file: Option<(&'a Path, FileFacts)>,
    /// The turn has called a tool that can change files.
    pub may_have_changed: bool,
}

impl Past<'_> {
    fn facts(&self, path: &Path) -> Option<FileFacts> {
        self.file.filter(|(named, _)| *named == path).map(|(_, facts)| facts)
    }
}

impl Machine for Past<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        (name == "HOME").then(|| self.site.home.to_string_lossy().into_owned())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(if self.facts(path)?.existed? { FileKind::File } else { FileKind::Missing })
    }
}

impl World for Past<'_> {
    fn root(&self) -> &Path {
        &self.site.root
    }

    fn branch(&self, folder: &Path) -> Fact<Option<String>> {
        let branch = self.branch.filter(|_| folder.starts_with(self.root())).ok_or(Unknown)?;
        Ok((branch != "HEAD").then(|| branch.to_owned()))
    }

    fn loss(&self, destruction: &Destruction<'_>) -> Fact<Option<Loss>> {
        match destruction.access.and_then(|access| self.kind(&access.path)) {
            Some(FileKind::Missing) => Ok(None),
            _ => Err(Unknown),
        }
    }

    fn changed(&self) -> Fact<Vec<PathBuf>> {
        if self.may_have_changed { Err(Unknown) } else { Ok(Vec::new()) }
    }

    fn lines(&self, path: &Path) -> Fact<u64> {
        self.facts(path).and_then(|facts| facts.total_lines).ok_or(Unknown)
    }

    fn context_tokens(&self) -> Fact<u64> {
        self.context_tokens.ok_or(Unknown)
    }

    fn recall(&self) -> &[Memory] {
        self.memory
    }
}
