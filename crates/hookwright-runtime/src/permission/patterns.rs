//! What stands between the brackets of a rule, for each kind of tool.

use std::path::{Component, Path, PathBuf};

use super::{Call, Line};

/// Whether a simple command of the line fits `git push *`, the older `git push:*`, or exact words.
pub(super) fn runs(specifier: &str, line: &Line) -> bool {
    let specifier = &specifier.split_whitespace().collect::<Vec<_>>().join(" ");
    let stem = stem(specifier);
    line.commands.iter().any(|command| match stem {
        Some(stem) => wildcard(stem, command) || wildcard(&format!("{stem} *"), command),
        None => wildcard(specifier, command),
    })
}

/// Like [`runs`], and also where an unknown value could make it so.
pub(super) fn may_run(specifier: &str, line: &Line) -> bool {
    let only_program = stem(specifier).filter(|stem| !stem.contains([' ', '*']));
    let could_fit = |program: &String| only_program.is_none_or(|named| named == program);
    line.opaque || runs(specifier, line) || line.open_ended.iter().any(could_fit)
}

/// The words before a final "and any arguments".
fn stem(specifier: &str) -> Option<&str> {
    specifier.strip_suffix(":*").or_else(|| specifier.strip_suffix(" *"))
}

/// Whether the main argument of a tool other than the shell fits.
pub(super) fn fits_input(specifier: &str, call: &Call<'_>) -> bool {
    if let Some(path) = call.text(&["file_path", "notebook_path", "path"]) {
        return fits_path(specifier, Path::new(path), call);
    }
    if let Some(domain) = specifier.strip_prefix("domain:") {
        let fits = |url| wildcard(&domain.to_lowercase(), &host(url).to_lowercase());
        return call.text(&["url"]).is_some_and(fits);
    }
    call.text(&["subagent_type", "skill"]).is_some_and(|name| wildcard(specifier, name))
}

fn host(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let address = authority.rsplit('@').next().unwrap_or(authority);
    address.split(':').next().unwrap_or(address)
}

/// Gitignore style, from the root (`//`), the home (`~/`), the project (`/`) or else the `cwd`.
/// Letter case does not count, and braces mean only themselves.
pub(super) fn fits_path(specifier: &str, path: &Path, call: &Call<'_>) -> bool {
    let folders = call.folders;
    let anchors = [("//", Path::new("/")), ("~/", &folders.home), ("/", &folders.project)];
    let anchored = anchors.iter().find_map(|(mark, base)| {
        Some((*base, specifier.strip_prefix(mark)?.trim_end_matches('/').to_owned()))
    });
    let (base, glob) = anchored.unwrap_or_else(|| {
        let glob = specifier.trim_start_matches("./").trim_end_matches('/');
        (call.cwd, if glob.contains('/') { glob.to_owned() } else { format!("**/{glob}") })
    });
    let glob = glob.to_lowercase().replace('{', r"\{").replace('}', r"\}");
    let path = without_dots(&call.cwd.join(path));
    let mut folders_up = path.strip_prefix(base).into_iter().flat_map(Path::ancestors);
    folders_up.any(|part| {
        !part.as_os_str().is_empty()
            && fast_glob::glob_match(&glob, part.to_string_lossy().to_lowercase())
    })
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// Whether all of `text` fits `pattern`, in which `*` stands for anything.
pub(super) fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    let after_each =
        |text| middle.split('*').try_fold(text, |text: &str, part| Some(text.split_once(part)?.1));
    between.and_then(after_each).is_some()
}
