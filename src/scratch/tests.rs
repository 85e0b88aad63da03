use std::os::unix::fs::symlink;

use super::*;
use crate::world::git::Git;

fn given(text: &str) -> Given {
    toml::from_str(text).unwrap()
}

fn git(scratch: &Scratch, line: &str) -> String {
    Git::at(&scratch.places.root).text(line.split(' ')).unwrap()
}

#[test]
fn a_project_without_commits_is_a_repository_on_the_given_branch() {
    let scratch = Scratch::new(&given("branch = 'fix/a'\nfiles.'notes.txt' = ''")).unwrap();
    assert_eq!(git(&scratch, "status -sb"), "## No commits yet on fix/a\n?? notes.txt\n");
}

#[test]
fn files_are_written_between_the_commit_and_the_git_commands() {
    let scratch = Scratch::new(&given(
        r#"committed = { "a" = "1", "b" = "1" }
           files = { "a" = "2", "b" = "2", "~/.bashrc" = "" }
           git = ["add b", "git branch spike"]
           branch = "spike""#,
    ))
    .unwrap();
    assert_eq!(git(&scratch, "status -sb"), "## spike\n M a\nM  b\n");
    assert!(scratch.places.home.join(".bashrc").is_file());
}

#[test]
fn a_given_cannot_write_elsewhere_or_run_a_program() {
    for text in [
        "files.'../../x' = ''",
        "files.'/x' = ''",
        "files.'.git/config' = ''",
        "git = '-c alias.x=!true x'",
        "git = 'config core.fsmonitor true'",
        "git = 'stash list --output=x'",
        "lines.big = 9999999999",
    ] {
        assert!(Scratch::new(&given(text)).is_err(), "{text}");
    }
}

#[test]
fn a_copy_has_the_files_but_no_remote_and_no_way_back() {
    let original = Scratch::new(&given(
        r#"committed = { ".gitignore" = "ignored*", "run.sh" = '#!/bin/sh' }
           files = { "new" = "", "ignored" = "", "ignored-hook" = "", "~/outside" = "kept" }
           git = "remote add origin ../origin.git""#,
    ))
    .unwrap();
    symlink(original.path("new"), original.path("link")).unwrap();
    symlink(original.path("~/outside"), original.path("away")).unwrap();

    let also = [original.path("ignored-hook")];
    let copy = Scratch::copy_of(&original.places, &also, &Given::default()).unwrap();
    assert_eq!(git(&copy, "ls-files"), ".gitignore\naway\nlink\nnew\nrun.sh\n");
    assert_eq!(git(&copy, "remote"), "");
    assert!(copy.path("ignored-hook").exists() && !copy.path("ignored").exists());

    let (before, untouched) = (copy.snapshot(), original.snapshot());
    copy.write("link", "changed").unwrap();
    copy.write("away", "changed").unwrap();
    assert_eq!(copy.snapshot().differences(&before).count(), 2);
    assert_eq!(original.snapshot().differences(&untouched).count(), 0);
}
