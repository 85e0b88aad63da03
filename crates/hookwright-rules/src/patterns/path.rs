//! Gitignore-style patterns for paths.

use std::ops::Range;
use std::path::{Path, PathBuf};

use fast_glob::glob_match;
use serde::{Deserialize, Serialize};

use super::leading_parts;

const GLOB_SYNTAX: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// The folders that patterns start from.
#[derive(Debug, Clone, Copy)]
pub struct Anchors<'a> {
    pub root: &'a str,
    pub home: Option<&'a str>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PathPatterns(Vec<PathPattern>);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct PathPattern {
    base: Base,
    glob: String,
    /// The bytes of `glob` before any wildcard.
    plain_length: usize,
    /// If there are none such: parts of `glob` of which every matching path holds one.
    literals: Vec<Range<usize>>,
    is_exception: bool,
    /// `build/` and `build/**` speak of what is in a folder.
    contents_only: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Base {
    /// The project root, or with `../` so many folders above it.
    Root(usize),
    /// A leading slash: the project root for a path in the project, else the file system's.
    Slash,
    Home,
}

/// A path, and the same from the project root and from the home, where it lies in them.
struct Subject<'a> {
    path: &'a str,
    in_root: Option<&'a str>,
    in_home: Option<&'a str>,
    whole_folder: bool,
}

impl PathPatterns {
    pub fn new(patterns: &[String]) -> Self {
        Self(patterns.iter().map(|pattern| PathPattern::new(pattern)).collect())
    }

    /// `path` is absolute. With `whole_folder`, what is in it is meant too.
    pub fn matches(&self, path: &str, whole_folder: bool, anchors: Anchors<'_>) -> bool {
        let (in_root, in_home) =
            (below(path, anchors.root), anchors.home.and_then(|it| below(path, it)));
        let subject = Subject { path, in_root, in_home, whole_folder };
        let matches = |pattern: &PathPattern| pattern.matches(&subject, anchors.root);
        // The last pattern that matches decides, so exceptions need a look only after a match.
        let last = self.0.iter().rposition(|pattern| !pattern.is_exception && matches(pattern));
        last.is_some_and(|last| !self.0[last..].iter().any(|it| it.is_exception && matches(it)))
    }

    /// The places in `folder` below which something could match.
    pub fn search_starts(&self, folder: &Path, anchors: Anchors<'_>) -> Vec<PathBuf> {
        let wanted = self.0.iter().filter(|pattern| !pattern.is_exception);
        let mut starts: Vec<PathBuf> = wanted
            .flat_map(|pattern| pattern.fixed_parts(anchors))
            .filter_map(|fixed| match () {
                () if fixed.starts_with(folder) => Some(fixed),
                () => folder.starts_with(fixed).then(|| folder.to_owned()),
            })
            .collect();
        starts.sort();
        starts.dedup_by(|later, earlier| later.starts_with(earlier));
        starts
    }
}

impl PathPattern {
    fn new(pattern: &str) -> Self {
        let is_exception = pattern.starts_with('!');
        let pattern = &pattern[usize::from(is_exception)..];
        let (base, rest) = match pattern.split_once('/') {
            Some(("~", rest)) => (Base::Home, rest),
            Some(("", rest)) => (Base::Slash, rest.trim_start_matches('/')),
            Some((".", rest)) => (Base::Root(0), rest),
            None if pattern == "~" => (Base::Home, ""),
            None if pattern == "." => (Base::Root(0), ""),
            _ => {
                let rest = pattern.trim_start_matches("../");
                (Base::Root((pattern.len() - rest.len()) / 3), rest)
            }
        };
        let folder = rest.strip_suffix("/**").or_else(|| rest.strip_suffix('/'));
        let is_name = rest == pattern && !pattern.trim_end_matches('/').contains('/');
        let glob = match folder.unwrap_or(rest) {
            "" | "**" => "**".to_owned(),
            name if is_name => format!("**/{name}"),
            glob => glob.to_owned(),
        };
        let contents_only = folder.is_some() && glob != "**";
        let plain_length = plain_start(&glob).len();
        let literals = if plain_length == 0 { literals(&glob) } else { Vec::new() };
        Self { base, plain_length, literals, glob, is_exception, contents_only }
    }

    fn matches(&self, subject: &Subject<'_>, root: &str) -> bool {
        let Subject { path, in_root, in_home, whole_folder } = *subject;
        let matches = |relative| self.matches_relative(relative, whole_folder);
        let from_top = || below(path, "/").is_some_and(matches);
        match self.base {
            Base::Root(0) => in_root.is_some_and(matches),
            Base::Root(up) => {
                above(root, up).and_then(|base| below(path, base)).is_some_and(matches)
            }
            Base::Home => in_home.is_some_and(matches),
            // Spelling out the project's own place names its files too.
            Base::Slash => in_root.map_or_else(from_top, |relative| {
                matches(relative) || self.spells_out(root) && from_top()
            }),
        }
    }

    fn spells_out(&self, folder: &str) -> bool {
        let folder = folder.trim_matches('/');
        folder.is_empty() || below(&self.glob, folder).is_some()
    }

    fn matches_relative(&self, path: &str, whole_folder: bool) -> bool {
        if self.glob == "**" {
            return true;
        }
        let may_match = match self.plain_length {
            0 => self.literals.iter().any(|literal| holds(path, &self.glob[literal.clone()])),
            length => path.bytes().take(length).eq(self.glob[..length].bytes()),
        };
        may_match
            && ((whole_folder || !self.contents_only) && glob_match(&self.glob, path)
                || leading_parts(path).any(|parent| glob_match(&self.glob, parent)))
    }

    /// The paths that the pattern spells out before its first wildcard.
    fn fixed_parts<'a>(&'a self, anchors: Anchors<'a>) -> impl Iterator<Item = PathBuf> {
        let bases = match self.base {
            Base::Root(up) => [above(anchors.root, up), None],
            Base::Home => [anchors.home, None],
            Base::Slash => [Some(anchors.root), Some("/")],
        };
        let fixed = || self.glob.split('/').take_while(|part| !part.contains(GLOB_SYNTAX));
        bases.into_iter().flatten().map(move |base| [base].into_iter().chain(fixed()).collect())
    }
}

fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Paths are short, and `str::contains` is slow on those.
fn holds(path: &str, part: &str) -> bool {
    let Some(&first) = part.as_bytes().first() else { return true };
    path.as_bytes()
        .windows(part.len())
        .any(|window| window[0] == first && window == part.as_bytes())
}

fn above(folder: &str, levels: usize) -> Option<&str> {
    Path::new(folder).ancestors().nth(levels)?.to_str()
}

/// What every match starts with. A last slash is left out, since `a/**/` matches `a`.
fn plain_start(glob: &str) -> &str {
    let plain = glob.split(GLOB_SYNTAX).next().filter(|_| !glob.starts_with('!'));
    plain.unwrap_or_default().trim_end_matches('/')
}

/// The longest plain text before any choice or, if all are longer, that of each choice in `{a,b}`.
fn literals(glob: &str) -> Vec<Range<usize>> {
    let longest = |part: &str| {
        let certain = &part[..part.find(['[', '{', '\\']).unwrap_or(part.len())];
        let run = certain.split(['*', '?', '/']).max_by_key(|run| run.len()).unwrap_or_default();
        let start = glob.find(run).unwrap_or_default();
        start..start + run.len()
    };
    let group = glob.split_once('{').and_then(|(_, rest)| Some(rest.split_once('}')?.0));
    let is_plain = |group: &&str| !group.contains('{') && !glob.contains(['[', '\\']);
    let choices: Vec<_> = group.filter(is_plain).unwrap_or("").split(',').map(longest).collect();
    let start = longest(glob);
    if choices.iter().all(|choice| choice.len() > start.len()) { choices } else { vec![start] }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANCHORS: Anchors = Anchors { root: "/h/p [1]", home: Some("/h") };

    fn patterns(list: &str) -> PathPatterns {
        PathPatterns::new(&list.split(", ").map(str::to_owned).collect::<Vec<_>>())
    }

    fn matches(list: &str, path: &str) -> bool {
        let path = Path::new(ANCHORS.root).join(path);
        patterns(list).matches(path.to_str().unwrap(), false, ANCHORS)
    }

    #[test]
    fn patterns_read_as_in_gitignore() {
        let cases = [
            ("*.sql", "db/a.sql", "/tmp/a.sql"),
            ("*.{pem,key}", "a/b.key", "a/pem.txt"),
            ("{,old/}data", "data", "new/data"),
            ("{a{one,two},three}", "atwo", "two"),
            (".env", "web/.env", ".env.example"),
            ("migrations/**", "migrations/2020/a.sql", "old/migrations/a.sql"),
            ("migrations", "old/migrations/a.sql", "migrations2/a.sql"),
            ("build/", "web/build/a.js", "scripts/build"),
            ("./Makefile", "Makefile", "web/Makefile"),
            ("/dist", "dist/a.js", "web/dist/a.js"),
            ("**/*.{js,ts}", "a.ts", "a.rs"),
            ("**", ".git/config", "/h/p [1]x/a"),
            ("~/.ssh/**", "/h/.ssh/config", ".ssh/config"),
            ("/etc/**", "/etc/hosts", "/etcetera/hosts"),
            ("/**/.env", "/srv/.env", "/srv/env"),
            ("/h/**", "/h/notes", "a"),
            ("db/**/*.sql", "db/a.sql", "db2/a.sql"),
            ("db/v?/a", "db/v1/a/b", "db/w1/a"),
            ("../shared/**", "/h/shared/a", "shared/a"),
            (".env*, !.env.example", ".env.local", ".env.example"),
            ("données/é*", "données/été.txt", "donnees/été.txt"),
        ];
        for (pattern, inside, outside) in cases {
            assert!(matches(pattern, inside), "{pattern} should match {inside}");
            assert!(!matches(pattern, outside), "{pattern} should not match {outside}");
        }
    }

    #[test]
    fn a_folder_matches_its_contents_pattern_only_as_a_whole() {
        let frozen = patterns("migrations/**");
        assert!(frozen.matches("/h/p [1]/migrations", true, ANCHORS));
        assert!(!frozen.matches("/h/p [1]/migrations", false, ANCHORS));
    }

    #[test]
    fn a_search_starts_at_the_fixed_part_of_a_pattern() {
        let starts = |list, folder| patterns(list).search_starts(Path::new(folder), ANCHORS);
        assert_eq!(starts("db/old/*.sql", "/h"), [Path::new("/h/p [1]/db/old")]);
        assert_eq!(starts("*.sql, db/**", "/h/p [1]/db"), [Path::new("/h/p [1]/db")]);
        assert!(starts("db/**", "/h/p [1]/target").is_empty());
    }
}
