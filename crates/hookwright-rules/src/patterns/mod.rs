//! The four pattern languages of rules: commands, paths, names and text.

mod command;
mod path;
mod text;

pub use command::CommandPattern;
pub use path::{Anchors, PathPatterns};
pub use text::{TextPattern, TextStyle};

/// Whether a tool, agent, branch or marker matches one of `globs`. `Edit|Write` is two globs, and
/// `release/*` also covers `release/1/fix`.
pub fn name_matches(globs: &[String], name: &str) -> bool {
    let matches = |glob: &str| {
        let glob = glob.trim();
        fast_glob::glob_match(glob, name)
            || glob.ends_with('*')
                && leading_parts(name).any(|part| fast_glob::glob_match(glob, part))
    };
    // As in gitignore, the last pattern that matches decides.
    let has_a_say = |glob: &&String| glob.strip_prefix('!').unwrap_or(glob).split('|').any(matches);
    globs.iter().rfind(has_a_say).is_some_and(|glob| !glob.starts_with('!'))
}

/// `a` and `a/b` of `a/b/c`.
fn leading_parts(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_whole() {
        let matches = |globs: &[&str], name| {
            name_matches(&globs.iter().map(|glob| glob.to_string()).collect::<Vec<_>>(), name)
        };
        assert!(matches(&["Edit|Write"], "Write") && !matches(&["Edit"], "MultiEdit"));
        assert!(matches(&["release/*"], "release/1/fix") && matches(&["*"], "feature/x"));
        assert!(!matches(&["main"], "feature/main") && !matches(&["main"], "main/next"));
        assert!(matches(&["*", "!main"], "next") && !matches(&["*", "!main"], "main"));
    }
}
