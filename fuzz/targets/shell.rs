//! Any text is analysed without a panic, and all that the analysis points at is there.

#![no_main]

use std::path::Path;

use hookwright_shell::{Entry, FileKind, Machine, analyse};

/// Every folder holds `a.txt`, and those near the root also hold `src`.
struct Tree;

impl Machine for Tree {
    fn variable(&self, name: &str) -> Option<String> {
        (name == "HOME").then(|| "/src".into())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(match path.file_name().and_then(|name| name.to_str()) {
            Some("a.txt") => FileKind::File,
            None | Some("src") if path.components().count() < 5 => FileKind::Folder,
            _ => FileKind::Missing,
        })
    }

    fn list(&self, folder: &Path) -> Option<Vec<Entry>> {
        let entry =
            |name: &str| Some(Entry { name: name.into(), kind: self.kind(&folder.join(name))? });
        ["a.txt", "src"].into_iter().map(entry).collect()
    }
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    let analysis = analyse(line, Path::new("/src"), &Tree);
    for command in &analysis.commands {
        let words = command.words.iter().chain(&command.assignments).map(|word| &word.span);
        let accesses = command.accesses.iter().chain(&command.unresolved).map(|it| &it.span);
        let mut spans = words.chain(accesses).chain([&command.span]);
        assert!(spans.all(|span| line.get(span.clone()).is_some()));
        assert!(command.accesses.iter().all(|access| access.path.is_absolute()));
        assert!(command.evaluates.iter().all(|at| *at < analysis.commands.len()));
    }
});
