//! What the packs make of a session's earlier calls.

use serde_json::{Value, json};

use super::{fixture, objection};
use crate::support::{Project, bash, tool};

const PASSWORD: &str = "q7Zp2Lx9Vt4Kw8Rn3Jd6";

fn write(project: &Project, name: &str, content: &str) -> Value {
    tool("Write", json!({ "file_path": project.path(name), "content": content }))
}

fn read(project: &Project, name: &str) -> Value {
    tool("Read", json!({ "file_path": project.path(name) }))
}

#[track_caller]
fn passes(project: &Project, event: Value) {
    assert_eq!(objection(project, event), None);
}

#[track_caller]
fn is_stopped(project: &Project, event: Value, words: &str) {
    let reason = objection(project, event).unwrap_or_default();
    assert!(reason.contains(words), "{reason:?}");
}

/// Sends a harmless command, and then runs it in the throw-away project.
#[track_caller]
fn run(project: &Project, command: &str) {
    passes(project, bash(command));
    let done = project.finish(project.command("sh").args(["-ec", command]), "");
    assert_eq!(done.code, 0, "{done}");
}

#[test]
fn a_scratch_file_is_the_sessions_own_and_no_others() {
    let project = fixture();
    passes(&project, write(&project, "probe.py", "print(1)"));
    project.write("probe.py", "print(1)");
    passes(&project, write(&project, "probe.py", "print(2)"));
    passes(&project, bash("echo 'print(3)' > probe.py"));
    passes(&project, bash("rm probe.py"));
    is_stopped(&project, bash("rm probe.py notes.txt"), "untracked work in notes.txt");

    let mut other = bash("rm probe.py");
    other["session_id"] = "another".into();
    is_stopped(&project, other, "untracked work in probe.py");
}

#[test]
fn so_is_what_its_commands_made() {
    let project = fixture();
    for (making, removing) in [
        ("echo 1 > out.json", "rm out.json"),
        ("mkdir trial && echo 1 > trial/a.txt", "rm -r trial"),
        ("mkdir -p deep/er && cp README.md deep/er/", "rm -r deep"),
        ("cp -r src src-copy", "rm -rf src-copy"),
        ("cp src/main.rs main.keep", "rm main.keep"),
        ("echo 1 > first.txt", "echo 2 > first.txt"),
        ("mv first.txt second.txt", "rm second.txt"),
        ("git clone -q . checkout", "rm -rf checkout"),
        ("mkdir ../trial && echo 1 > ../trial/a.txt", "rm -rf ../trial"),
    ] {
        run(&project, making);
        passes(&project, bash(removing));
    }
}

#[test]
fn work_does_not_become_scratch_by_being_moved() {
    let project = fixture();
    run(&project, "mv notes.txt ideas.txt");
    is_stopped(&project, bash("rm ideas.txt"), "ideas.txt");
    run(&project, "mkdir attic && mv src/new.rs attic/");
    is_stopped(&project, bash("rm -r attic"), "attic/new.rs");
}

#[test]
fn a_file_is_replaced_only_once_it_has_been_read() {
    let project = fixture();
    is_stopped(&project, write(&project, "notes.txt", "done"), "untracked work in notes.txt");
    is_stopped(&project, write(&project, "notes.txt", "done"), "Read the file");
    passes(&project, read(&project, "notes.txt"));
    passes(&project, write(&project, "notes.txt", "done"));
    is_stopped(&project, bash("rm notes.txt"), "untracked work in notes.txt");

    passes(&project, bash("cat src/main.rs"));
    passes(&project, bash("echo 'fn main() {}' > src/main.rs"));
}

#[test]
fn a_read_that_was_refused_or_showed_no_values_does_not_count() {
    let project = fixture();
    is_stopped(&project, read(&project, ".env"), "credentials in .env");
    passes(&project, bash("cut -d= -f1 .env"));
    is_stopped(&project, write(&project, ".env", "API_KEY="), "ignored local data in .env");
}

#[test]
fn an_env_file_that_the_session_wrote_may_be_read_back() {
    let project = fixture();
    run(&project, "mkdir web && echo PORT=80 > web/.env");
    passes(&project, bash("cat web/.env"));
    is_stopped(&project, bash("cat .env"), "credentials in .env");
}

#[test]
fn a_masked_result_is_not_written_back() {
    let project = fixture();
    let mut result = bash("cat config.ini");
    result["hook_event_name"] = "PostToolUse".into();
    result["tool_response"] = json!({ "stdout": format!("password = {PASSWORD}\nport = 80\n") });
    let answer = project.hook(result).json();
    let masked = answer["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap();
    assert_eq!(masked, "password = [hookwright masked password]\nport = 80\n");

    project.write("config.ini", format!("password = {PASSWORD}\nport = 80\n"));
    passes(&project, read(&project, "config.ini"));
    is_stopped(&project, write(&project, "config.ini", masked), "in place of a real value");
    let edit = json!({
        "file_path": project.path("config.ini"),
        "old_string": "port = 80",
        "new_string": "port = 8080",
    });
    passes(&project, tool("Edit", edit));
}
