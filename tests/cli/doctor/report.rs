//! What `doctor` prints, and its page in the manual.

use hookwright::doctor::Code;

use super::{cases, doctor, faults};
use crate::support::{Project, assert_generated};

#[test]
fn a_finding_has_a_code_a_place_an_effect_and_a_repair() {
    let project = cases::project(
        r#"on claude PreToolUse Bash
on claude PreToolUse edit: true
on claude UserPromptSubmit: python3 "$CLAUDE_PROJECT_DIR/gone.py"
on claude PreToolUse Read: "$CLAUDE_PROJECT_DIR/gone.sh"
on claude Stop: ruby "$CLAUDE_PROJECT_DIR/stop.rb"
--- guard.sh
#!/bin/sh
if grep -q sudo; then
  echo "sudo is not allowed" >&2
  exit 1
fi
--- stop.rb
exit 0
--- .claude/settings.local.json
{"hooks": {"PreToolUse": [{"hooks": [
  {"type": "command", "command": "true first"},
  {"command": "true second"}]}]}}"#,
    );
    insta::assert_snapshot!(doctor(&project, &[]));
}

#[test]
fn what_cannot_be_read_is_not_a_pass() {
    let project = cases::project("on claude PreToolUse Bash\n--- guard.rb\n#!/usr/bin/env ruby");
    let done = doctor(&project, &[]);
    assert!(done.code == 3 && done.stdout.contains("COULD NOT VERIFY"), "{done}");
}

#[test]
fn a_space_in_the_projects_path_breaks_only_an_unquoted_hook() {
    let project = Project::named("my café");
    project.write_executable("log.sh", "#!/bin/sh\n");
    let handler = |command| serde_json::json!({ "type": "command", "command": command });
    let hooks =
        [handler("\"$CLAUDE_PROJECT_DIR/log.sh\" a"), handler("$CLAUDE_PROJECT_DIR/log.sh b")];
    let settings = serde_json::json!({ "hooks": { "Stop": [{ "hooks": hooks }] } });
    project.write(".claude/settings.json", settings.to_string());
    let done = doctor(&project, &["--json"]);
    assert_eq!(faults(&done), ["unquoted-path"]);
    assert_eq!(done.json()["findings"][0]["severity"], "error");
}

#[test]
fn a_scripts_text_cannot_steer_the_terminal() {
    let project = cases::project("on claude Stop: \"$CLAUDE_PROJECT_DIR/\u{1b}[2Jgone.sh\"");
    let done = doctor(&project, &[]);
    assert!(done.code == 1 && !done.stdout.contains('\u{1b}'), "{done}");
}

#[test]
fn scripts_made_to_exhaust_the_reader_are_not_verified() {
    let doubling = |line: fn(usize) -> String| (1..60).map(line).collect::<String>();
    let scripts = [
        ("sh", "{ ".repeat(9_000) + &":; } ".repeat(9_000)),
        ("sh", doubling(|n| format!("f{n}() {{ f{0}; f{0}; }}\n", n - 1)) + "f0() { :; }; f59"),
        ("sh", "sh \"$0\"; sh \"$0\"".into()),
        ("python3", format!("x = {}", "[".repeat(100_000))),
        ("python3", doubling(|n| format!("def f{n}():\n f{0}(); f{0}()\n", n - 1)) + "f59()"),
        ("node", format!("x = a{}", ".b".repeat(100_000))),
    ];
    for (interpreter, script) in scripts {
        let command = format!("on claude Stop: {interpreter} \"$CLAUDE_PROJECT_DIR/hook\"");
        let project = cases::project(&format!("{command}\n--- hook\n{script}"));
        let done = doctor(&project, &[]);
        assert_eq!(done.code, 3, "{script:.40}: {done}");
    }
}

#[test]
fn the_manual_lists_every_code() {
    let page = include_str!("../../../docs/doctor.md");
    let (before, rest) = page.split_once("## Codes\n").unwrap();
    let after = &rest[rest.find("\n## ").unwrap()..];
    let mut text = format!("{before}## Codes\n");
    for (family, codes) in Code::FAMILIES {
        text += &format!("\n| {family} | |\n|---|---|\n");
        text.extend(codes.iter().map(|(code, meaning)| {
            format!("| `{}` | {} |\n", code.name(), meaning.replace('|', "\\|"))
        }));
    }
    assert_generated("docs/doctor.md", &(text + after));
}
