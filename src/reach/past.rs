//! The world of a past moment: what its transcript holds, and nothing of today's disk.

use std::path::{Path, PathBuf};

use hookwright_rules::{Destruction, Fact, Loss, Memory, Unknown, World};
use hookwright_shell::{Access, AccessKind, Command, FileKind, GitCall, Machine};

use super::site::Site;
use crate::history::FileFacts;
use crate::session::KnownFiles;
use crate::world::push::Push;

#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub site: &'a Site,
    pub memory: &'a [Memory],
    pub files: &'a KnownFiles,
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
        (name == "HOME").then(|| self.site.places.home.to_string_lossy().into_owned())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(if self.facts(path)?.existed? { FileKind::File } else { FileKind::Missing })
    }
}

impl World for Past<'_> {
    fn root(&self) -> &Path {
        &self.site.places.root
    }

    fn branch(&self, folder: &Path) -> Fact<Option<String>> {
        let branch = self.branch.filter(|_| folder.starts_with(self.root())).ok_or(Unknown)?;
        Ok((branch != "HEAD").then(|| branch.to_owned()))
    }

    /// Only what needs no look at git or the disk.
    fn loss(&self, step: &Destruction<'_>) -> Fact<Option<Loss>> {
        let lost = |what: &str| Ok(Some(Loss { what: what.to_owned() }));
        let Some(Access { kind, path, recursive, .. }) = step.access else {
            let forces = push(step.line, step.index).is_some_and(|push| push.forces());
            return if forces { lost("commits that only the remote had") } else { Err(Unknown) };
        };
        let zones = self.site.zones();
        let is_own = self.files.made(path) || *kind == AccessKind::Replace && self.files.read(path);
        if *recursive && zones.holds_work(path) {
            lost("a whole project or home")
        } else if is_own
            || self.kind(path) == Some(FileKind::Missing)
            || zones.is_scratch(path)
            || zones.is_cache(path)
        {
            Ok(None)
        } else {
            Err(Unknown)
        }
    }

    fn pushed_branches(&self, line: &[Command], index: usize) -> Fact<Vec<String>> {
        push(line, index).map_or(Some(Vec::new()), |push| push.named()).ok_or(Unknown)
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

    fn session_made(&self, path: &Path) -> bool {
        self.files.made(path)
    }

    fn recall(&self) -> &[Memory] {
        self.memory
    }
}

fn push(line: &[Command], index: usize) -> Option<Push<'_>> {
    Push::of(&GitCall::of(line.get(index)?)?)
}
