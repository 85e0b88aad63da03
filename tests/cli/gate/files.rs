//! The kinds of file and of change.

use std::fs;

use super::*;

#[test]
fn a_first_commit_needs_no_rule_file() {
    let project = Project::new();
    project.write("a.py", leak());
    assert_eq!(findings(&staged(&project, &["--json"])), ["a.py [1] secrets.write"]);
}

#[test]
fn deleting_renaming_and_a_new_mode_are_writes() {
    let changes: [&[&str]; 3] = [
        &["rm", "migrations/001.sql"],
        &["mv", "migrations/001.sql", "migrations/first.sql"],
        &["update-index", "--chmod=+x", "migrations/001.sql"],
    ];
    for change in changes {
        let project = project();
        project.git(change);
        let done = project.hookwright(&["gate", "--json"]);
        assert_eq!(findings(&done), ["migrations/001.sql [] frozen"], "{change:?}");
    }
}

#[test]
fn what_was_there_before_is_not_added() {
    let project = project();
    project.write("old.py", format!("{}a\nb\nc\n", leak()));
    project.write("gone.py", leak());
    project.commit();
    project.git(&["mv", "app.js", "main.js"]);
    project.write("old.py", format!("a\r\nb\r\nc\r\napi_{}", leak()));
    fs::remove_file(project.path("gone.py")).unwrap();
    assert_eq!(staged(&project, &[]).code, 0);
}

#[test]
fn a_new_key_between_its_old_header_and_footer_is_found() {
    let project = project();
    let key =
        |body: &str| format!("-----BEGIN {0}-----\n{body}\n-----END {0}-----\n", "PRIVATE KEY");
    project.write("key.pem", key("..."));
    project.commit();
    project
        .write("key.pem", key("MC4CAQAwBQYDK2VwBCIEIGp3Zq8Xv1Lm7Nd2Rt9Wy4Bc6Fg5Hs0Ua8EkJ3oTzQ1x"));
    assert_eq!(findings(&staged(&project, &["--json"])), ["key.pem [2] secrets.write"]);
}

#[test]
fn text_is_read_however_it_was_saved() {
    let project = project();
    let text = "\u{feff}debugger;\r\n";
    project.write(".gitattributes", "*.js -diff\n");
    project.write("bom.js", text);
    project.write("latin.js", b"caf\xe9\ndebugger;");
    project.write("wide.js", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(
        findings(&staged(&project, &["--json"])),
        ["bom.js [1] no-debugger", "latin.js [2] no-debugger", "wide.js [1] no-debugger"]
    );
}

#[test]
fn a_binary_file_and_a_submodule_are_judged_by_their_paths() {
    let project = project();
    project.write("image.js", b"\0\ndebugger;\n".repeat(9000));
    project.write("migrations/001.sql", b"\0\x01");
    project.git(&["add", "-A"]);
    project.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},lib", "1".repeat(40)),
    ]);
    let done = project.hookwright(&["gate", "--json"]);
    assert_eq!(findings(&done), ["migrations/001.sql [] frozen"]);
    assert_eq!(done.json()["could_not_verify"], serde_json::json!([]));
}

#[test]
fn odd_names_are_judged_and_shown_as_text() {
    let project = project();
    let names = ["-n.js", ":a b c d e.js", "ü \"q\".js", "two\nlines.js", "\x1b[2J.js", "*.js"];
    names.iter().for_each(|name| project.write(name, "debugger;\n"));
    project.write(&format!("{TOKEN}.js"), "debugger;\n");
    let done = staged(&project, &[]);
    assert!(done.stdout.ends_with("FAILED: 7 refusals in 7 staged files\n"), "{done}");
    assert!(done.stdout.contains(r"two\nlines.js:1") && !done.stdout.contains('\x1b'), "{done}");
}

#[test]
fn an_ignored_file_that_was_forced_in_is_judged() {
    let project = project();
    project.write(".gitignore", ".env\n");
    project.write(".env", leak());
    project.git(&["add", "--force", ".env"]);
    assert_eq!(findings(&staged(&project, &["--json"])), [".env [1] secrets.write"]);
}

#[test]
fn a_merge_answers_only_for_its_own_lines() {
    let project = project();
    project.git(&["switch", "-qc", "other"]);
    project.write("migrations/001.sql", "accepted there\n");
    project.write("app.js", "other();\n debugger;\n");
    project.commit();
    project.git(&["switch", "-q", "main"]);
    project.write("app.js", "main();\n");
    project.commit();
    project.finish(project.command("git").args(["merge", "other"]), "");
    assert_eq!(project.hookwright(&["gate"]).code, 3);

    project.write("app.js", "main();\nother();\n debugger;\n\tdebugger;\n");
    assert_eq!(findings(&staged(&project, &["--json"])), ["app.js [4] no-debugger"]);
}

#[test]
fn more_files_start_no_more_git_processes() {
    let starts = |files| {
        let project = project();
        (0..files).for_each(|n| project.write(&format!("src/{n}.js"), format!("f({n});\n")));
        project.git(&["add", "-A"]);
        let mut command = project.command(PROGRAM);
        let done = project.finish(command.arg("gate").env("GIT_TRACE", project.path("~/log")), "");
        assert_eq!(done.code, 0, "{done}");
        project.read("~/log").matches("built-in: git").count()
    };
    assert_eq!([starts(1), starts(200)], [4, 4]);
}
