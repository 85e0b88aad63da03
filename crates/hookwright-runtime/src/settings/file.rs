//! Finding and parsing settings files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use serde_json::Value;

use crate::dialect::Place;
use crate::plugins::sorted_entries;
use crate::{Dialect, Folders, json};

const LARGEST_FILE: u64 = 16 << 20;

/// Who is in control of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    User,
    /// Whoever wrote the repository, so it needs trust.
    Project,
    Managed,
}

/// The files that a dialect looks for, in order. They need not exist.
pub(crate) fn files(folders: &Folders, dialect: Dialect) -> Vec<(PathBuf, Scope)> {
    let mut files: Vec<(PathBuf, Scope)> = Vec::new();
    for place in dialect.table().files {
        let (paths, scope) = match place {
            Place::Claude(name) => (vec![folders.claude.join(name)], Scope::User),
            Place::Home(name) => (vec![folders.home.join(name)], Scope::User),
            Place::Project(name) => (vec![folders.project.join(name)], Scope::Project),
            Place::Repository(name) => {
                let root = folders.project.ancestors().find(|folder| folder.join(".git").exists());
                (root.iter().map(|root| root.join(name)).collect(), Scope::Project)
            }
            Place::Managed => (managed_files(&folders.managed), Scope::Managed),
        };
        for path in paths {
            // The project may be the home, or the root of its repository.
            if files.iter().all(|(earlier, _)| *earlier != path) {
                files.push((path, scope));
            }
        }
    }
    files
}

fn managed_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = sorted_entries(&folder.join("managed-settings.d"));
    files.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    files.insert(0, folder.join("managed-settings.json"));
    files
}

/// The object in a file: `null` if the file is missing or empty, or what is wrong with it.
pub(crate) fn read(path: &Path, dialect: Dialect) -> Result<Value, String> {
    let bytes = match bytes(path) {
        Ok(bytes) => bytes,
        Err(error) if is_absent(&error) => return Ok(Value::Null),
        Err(error) => return Err(error.to_string()),
    };
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err("it is saved as UTF-16, and must be UTF-8".to_owned());
    }
    let text = json::repair(&bytes);
    let value = match serde_json::from_str(&text) {
        Ok(value) => value,
        Err(_) if text.trim().is_empty() => Value::Null,
        Err(error) if dialect.table().strict_settings => return Err(error.to_string()),
        Err(_) => with_comments(&text)?,
    };
    match value {
        Value::Object(_) | Value::Null => Ok(value),
        _ => Err("it must hold a JSON object".to_owned()),
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// A repository can make a settings file a link to a pipe or to an endless device.
fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(io::Error::other("it must be a regular file of at most 16 MiB"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn with_comments(text: &str) -> Result<Value, String> {
    jsonc_parser::parse_to_serde_value(text, &crate::json::WITH_COMMENTS)
        .map_err(|error| error.to_string())
}
