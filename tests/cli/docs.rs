//! The manual's examples work, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{PROGRAM, Project, repository};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    pages.chain([repository().join("README.md")]).map(read).collect()
}

fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let events: Vec<_> = Parser::new(page).collect();
    let block = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))), Event::Text(code)] => {
            (**name == *language).then(|| code.to_string())
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

#[test]
fn every_rule_file_passes_its_own_cases() {
    let mut count = 0;
    for (path, page) in pages() {
        for example in code_blocks(&page, "toml") {
            let done = Project::new().rules(&example).hookwright(&["test", "--trust"]);
            assert_eq!(done.code, 0, "{}:\n{example}\n{done}", path.display());
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn the_readme_shows_what_the_program_prints() {
    let page = fs::read_to_string(repository().join("README.md")).unwrap();
    let project = Project::new();
    project.write("src/main.rs", "fn main() {}\n");
    project.commit();
    project.write("src/main.rs", "fn main() { work() }\n");
    let session = code_blocks(&page, "console").concat();
    assert!(session.starts_with("$ hookwright"));
    for step in session.split("$ hookwright").skip(1) {
        let (arguments, shown) = step.split_once('\n').unwrap();
        let arguments = shlex::split(arguments).unwrap();
        let done = project.finish(project.command(PROGRAM).args(arguments), "");
        assert_eq!(done.stdout.trim(), shown.trim());
    }
}

/// The anchors that a forge gives to the page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let page = fs::read_to_string(page).unwrap();
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut dead = Vec::new();
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            if !(file.contains("://") || target.exists() && has_anchor()) {
                dead.push(format!("{}: {dest_url}", path.display()));
            }
        }
    }
    assert_eq!(dead, Vec::<String>::new());
}
