//! A made-up machine, and the case files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use hookwright_shell::{Analysis, Entry, FileKind, Machine, analyse};

pub const PROJECT: &str = "/home/dev/project";

/// What is in the project.
const FILES: &str = ".env .git/HEAD README.md a.txt b.txt build/out.o docs/guide.md \
    src/lib.rs src/main.rs src/util/mod.rs web/dist/app.js";

pub struct Fixture;

impl Machine for Fixture {
    fn variable(&self, name: &str) -> Option<String> {
        (name == "HOME").then(|| "/home/dev".into())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let kind = |file: &str| {
            let file = Path::new(PROJECT).join(file);
            let kind = if file == path { FileKind::File } else { FileKind::Folder };
            file.starts_with(path).then_some(kind)
        };
        let other = if path == "/tmp" { FileKind::Folder } else { FileKind::Missing };
        Some(FILES.split(' ').find_map(kind).unwrap_or(other))
    }

    fn list(&self, folder: &Path) -> Option<Vec<Entry>> {
        let child = |file: &str| {
            let file = Path::new(PROJECT).join(file);
            let name = file.strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned();
            Some((name.clone(), self.kind(&folder.join(name))?))
        };
        let children: BTreeMap<_, _> = FILES.split(' ').filter_map(child).collect();
        Some(children.into_iter().map(|(name, kind)| Entry { name, kind }).collect())
    }
}

pub fn read(line: &str) -> Analysis {
    analyse(line, Path::new(PROJECT), &Fixture)
}

pub fn case_file(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    std::fs::read_to_string(path).unwrap()
}

/// The rows of a text file of cases, without its headings. `⏎` stands for a line break.
pub fn rows(name: &str) -> Vec<String> {
    let text = case_file(name);
    let rows = text.lines().filter(|row| !row.is_empty() && !row.starts_with("## "));
    rows.map(|row| row.replace('⏎', "\n")).collect()
}

/// Whether `name` is that of a stub program: `K` or `N`, and a number.
pub fn is_stub(name: &str) -> bool {
    name.strip_prefix(['K', 'N'])
        .is_some_and(|number| !number.is_empty() && number.bytes().all(|b| b.is_ascii_digit()))
}

pub fn stubs_listed(analysis: &Analysis) -> BTreeSet<String> {
    let programs = analysis.commands.iter().map(|command| command.program());
    programs.filter(|name| is_stub(name)).map(String::from).collect()
}

pub fn assert_no_failures(failures: &[String]) {
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}
