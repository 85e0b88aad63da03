//! What a project is made of. Only names and manifests are read, and nothing of the project is run.

mod node;
mod python;
mod stacks;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::places::Places;
use crate::reach::Thresholds;
use crate::world::git::{self, Repository};

const DEEPEST: usize = 5;
const MOST_ENTRIES: usize = 100_000;
/// How far down a part of the project may have its manifest: `apps/web`.
const DEEPEST_STACK: usize = 2;

const GENERATED: &str = "generated __generated__ vendor third_party dist";
const MIGRATIONS: [&str; 3] = ["migrations", "db/migrate", "alembic/versions"];
/// What is in these says nothing about the project itself.
const FOREIGN: &str = "node_modules target build out venv __pycache__ deps _build \
    test tests testdata fixtures example examples samples templates docs";
const LOCK_FILES: &str = "Cargo.lock package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb \
    deno.lock uv.lock poetry.lock pdm.lock Pipfile.lock go.sum Gemfile.lock composer.lock mix.lock \
    pubspec.lock Package.resolved packages.lock.json flake.lock";

#[derive(Debug)]
pub struct Survey {
    pub(super) places: Places,
    pub(super) stacks: Vec<Stack>,
    /// By name, wherever they are.
    pub(super) lock_files: Vec<String>,
    /// Folders, from the project root.
    pub(super) generated: Vec<String>,
    pub(super) migrations: Vec<String>,
    thresholds: OnceCell<Thresholds>,
}

/// One language in one folder.
#[derive(Debug)]
pub(super) struct Stack {
    pub name: &'static str,
    /// From the project root; empty for the root.
    pub folder: String,
    pub formatter: Option<Tool>,
    pub tests: Option<Tool>,
    /// Commands that usually end soon, as `runs` patterns.
    pub checks: &'static [&'static str],
}

/// A command that the project is known to use.
#[derive(Debug)]
pub(super) struct Tool {
    pub command: String,
    /// Of the files that it is about, joined by commas. Empty for all files.
    pub extensions: &'static str,
}

impl Survey {
    pub fn of(places: &Places) -> Self {
        let mut survey = Self {
            places: places.clone(),
            stacks: Vec::new(),
            lock_files: Vec::new(),
            generated: Vec::new(),
            migrations: Vec::new(),
            thresholds: OnceCell::new(),
        };
        let walk = WalkDir::new(&places.root).max_depth(DEEPEST).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(|entry| entry.depth() == 0 || is_own(entry));
        for _ in 0..MOST_ENTRIES {
            match walk.next() {
                Some(Ok(entry)) if !survey.note(&entry) => walk.skip_current_dir(),
                Some(_) => {}
                None => break,
            }
        }
        if survey.stacks.iter().all(|stack| stack.tests.is_none()) {
            survey.stacks.extend(stacks::task_runner(&Folder(places.root.clone())));
        }
        survey
    }

    /// The languages, each with its folder unless that is the root.
    pub fn stack_names(&self) -> Vec<String> {
        let name = |stack: &Stack| match stack.folder.as_str() {
            "" => stack.name.to_owned(),
            folder => format!("{} in {folder}", stack.name),
        };
        self.stacks.iter().map(name).collect()
    }

    pub(super) fn has_lock_file(&self, name: &str) -> bool {
        self.lock_files.iter().any(|found| found == name)
    }

    /// Measured when first needed, since that reads the whole history.
    pub(super) fn thresholds(&self) -> &Thresholds {
        self.thresholds.get_or_init(|| Thresholds::measure(&self.places))
    }

    /// Returns false for a folder that is not worth entering.
    fn note(&mut self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path().strip_prefix(&self.places.root).unwrap_or(entry.path());
        let relative = path.to_string_lossy().into_owned();
        if !entry.file_type().is_dir() {
            if is_listed(LOCK_FILES, &name) && !self.has_lock_file(&name) {
                self.lock_files.push(name);
            }
            return true;
        }
        if MIGRATIONS.iter().any(|ending| path.ends_with(ending)) {
            self.migrations.push(relative);
            return false;
        }
        if entry.depth() > 0 && is_listed(GENERATED, &name) {
            self.generated.extend(is_kept(entry.path()).then_some(relative));
            return false;
        }
        if entry.depth() <= DEEPEST_STACK {
            self.note_stacks(entry.path(), &relative);
        }
        true
    }

    /// A member of a workspace is left to the tools of the folder above it.
    fn note_stacks(&mut self, path: &Path, relative: &str) {
        for stack in stacks::detect(&Folder(path.to_owned())) {
            let is_member = self.stacks.iter().any(|outer| {
                outer.name == stack.name && Path::new(relative).starts_with(&outer.folder)
            });
            if !is_member && (relative.is_empty() || is_kept(path)) {
                self.stacks.push(Stack { folder: relative.to_owned(), ..stack });
            }
        }
    }
}

impl Stack {
    pub fn glob(&self, tool: &Tool) -> String {
        let name = match tool.extensions {
            several if several.contains(',') => format!("*.{{{several}}}"),
            one => format!("*.{one}"),
        };
        if self.folder.is_empty() { name } else { format!("{}/**/{name}", self.folder) }
    }

    /// A path that [`Self::glob`] matches.
    pub fn example(&self, tool: &Tool) -> String {
        let extension = tool.extensions.split(',').next().unwrap_or_default();
        Path::new(&self.folder).join(format!("example.{extension}")).display().to_string()
    }

    /// For the id of a rule: `rust`, or `node-apps-web`.
    pub fn label(&self) -> String {
        let words = format!("{} {}", self.name, self.folder).trim_end().to_lowercase();
        let spell = |c: char| match c {
            _ if c.is_ascii_alphanumeric() || c == '_' => c.to_string(),
            _ if c.is_ascii() => "-".to_owned(),
            _ => format!("{:x}", u32::from(c)),
        };
        words.chars().map(spell).collect()
    }
}

/// Not hidden or foreign, and with a name that means only itself in a glob.
fn is_own(entry: &DirEntry) -> bool {
    entry.file_name().to_str().is_some_and(|name| {
        !name.starts_with('.')
            && !is_listed(FOREIGN, name)
            && !name.contains(|c: char| c.is_control() || "*?[]{}!|\\$^".contains(c))
    })
}

/// A folder that git ignores is build output or a download, and is rightly replaced at will.
fn is_kept(folder: &Path) -> bool {
    Repository::around(folder).is_none() || git::would_track(&folder.join("example"))
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

/// A folder that may hold a manifest.
struct Folder(PathBuf);

impl Folder {
    /// Whether it holds any of these names, which are split by spaces and may be globs.
    fn has(&self, names: &str) -> bool {
        names.split_whitespace().any(|name| {
            if !name.contains('*') {
                return self.0.join(name).exists();
            }
            let mut entries = self.0.read_dir().into_iter().flatten().flatten();
            entries.any(|entry| fast_glob::glob_match(name, entry.file_name().as_encoded_bytes()))
        })
    }

    /// The text of these files, as far as they are there.
    fn read(&self, names: &str) -> String {
        let files = names.split_whitespace().map(|name| self.0.join(name));
        let texts = files.filter(|path| path.is_file()).filter_map(|path| std::fs::read(path).ok());
        let text = texts.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        text.map(|text| hookwright_rules::format::normalise(&text).into_owned()).collect()
    }
}
