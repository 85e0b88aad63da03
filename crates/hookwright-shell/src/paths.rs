//! Path arithmetic that needs no disk.

use std::path::{Component, Path, PathBuf};

/// The absolute form of `path` as seen from `cwd`, with `.` and `..` taken out.
pub fn resolve(cwd: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::with_capacity(cwd.as_os_str().len() + path.as_os_str().len() + 1);
    for component in cwd.components().chain(path.components()) {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
    }
    resolved
}

/// What follows the last `/`.
pub fn base_name(path: &str) -> &str {
    // Words are short, and `rsplit` takes long to start.
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}
