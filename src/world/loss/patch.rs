//! Whether a change lives on in the working tree although its commits do not: a stash that was
//! applied, or a branch that was squashed or rebased into this one.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

/// Make git print a patch in the form that [`is_applied`] reads, whatever the person's settings.
pub const PLAIN: [&str; 7] = [
    "--patch",
    "--unified=0",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-relative",
    "--no-prefix",
];

/// Whether the files under `top` hold every line that `patch` adds. Other lines may have changed
/// since, as they do when a conflict is settled.
pub fn is_applied(patch: &str, top: &Path) -> bool {
    format!("\n{patch}").split("\ndiff --git ").skip(1).all(|file| file_is_applied(file, top))
}

fn file_is_applied(patch: &str, top: &Path) -> bool {
    let (header, hunks) = patch.split_once("\n@@").unwrap_or((patch, ""));
    let name = |mark| header.lines().find_map(|line| line.strip_prefix(mark)).map(str::trim_end);
    let name = match (name("--- "), name("+++ ")) {
        (Some(deleted), Some("/dev/null")) => return !top.join(deleted).exists(),
        (_, Some(name)) => name,
        // An empty file or a new mode holds nothing; what a binary file holds is not shown.
        _ => return !header.contains("\nBinary files "),
    };
    let Ok(bytes) = fs::read(top.join(name)) else { return false };
    let text = String::from_utf8_lossy(&bytes);
    let present: HashSet<_> = text.lines().map(str::trim).collect();
    let marked =
        |mark| hunks.lines().filter_map(move |line| line.strip_prefix(mark)).map(str::trim);
    match marked('+').next() {
        Some(_) => marked('+').all(|line| present.contains(line)),
        None => marked('-').any(|line| !present.contains(line)),
    }
}
