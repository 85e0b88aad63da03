//! Permission rules. The expectations for `if` on shell commands were measured on Claude Code.

use hookwright_runtime::Folders;
use hookwright_runtime::permission::{Call, PermissionRule, deny_rules};
use serde_json::{Value, json};

use crate::support::Project;

/// Whether the rule selects the call as an `if`, and whether it covers it as a deny rule.
fn judge(rule: &str, tool: &str, input: Value) -> (bool, bool) {
    let folders = Folders::new("/home/dev/app", "/home/dev");
    let call = Call { tool, input: &input, cwd: &folders.project, folders: &folders };
    let rule = PermissionRule::parse(rule).unwrap();
    (rule.selects(&call), rule.covers(&call))
}

fn on_shell(rule: &str, line: &str) -> (bool, bool) {
    judge(rule, "Bash", json!({ "command": line }))
}

#[test]
fn a_command_is_found_behind_lists_assignments_and_wrappers() {
    let lines = [
        "touch",
        "ls && A=1 touch x",
        "timeout 5 touch x",
        "echo $(touch x)",
        "echo x | xargs touch",
        "sudo -n touch x",
        "'touch' x > y",
        "for i in a; do echo $i; done",
    ];
    for (rule, line) in
        ["Bash(touch *)", "Bash(touch:*)"].iter().flat_map(|r| lines.map(|l| (r, l)))
    {
        assert!(on_shell(rule, line).0, "{rule} on {line}");
    }
    assert_eq!(on_shell("Bash(ls)", "ls -a"), (false, false));
    assert_eq!(on_shell("Bash(ls *)", "lsof -i"), (false, false));
    assert_eq!(on_shell("Bash(git * main)", "git push origin main"), (true, true));
}

#[cfg(feature = "shell")]
#[test]
fn a_command_is_missed_where_claude_code_misses_it() {
    let lines = [
        r#"sh -c "touch x""#,
        "/usr/bin/touch x",
        "eval 'touch x'",
        "find . -name q -exec touch {} +",
        "echo touch x",
        "echo $FOO",
        "for i in a; do echo b; done",
    ];
    for line in lines {
        assert_eq!(on_shell("Bash(touch *)", line), (false, false), "{line}");
    }
    assert_eq!(on_shell("Bash(* x)", "echo $FOO"), (true, false));
}

#[cfg(feature = "shell")]
#[test]
fn a_path_rule_covers_shell_commands() {
    assert_eq!(on_shell("Read(./.env)", "cat .env"), (false, true));
    assert_eq!(on_shell("Read(./.env)", "cat README.md"), (false, false));
    assert_eq!(on_shell("Edit(/src/**)", "echo > src/lib.rs"), (false, true));
}

#[test]
fn paths_match_as_in_gitignore() {
    let cases = [
        ("Read(*.rs)", "/home/dev/app/src/lib.rs", true),
        ("Read(/src/**)", "/home/dev/app/src/a/b.rs", true),
        ("Read(/src/*.rs)", "/home/dev/app/src/a/b.rs", false),
        ("Read(./secrets/)", "/home/dev/app/secrets/key", true),
        ("Read(~/.ssh/**)", "/home/dev/app/../.ssh/id", true),
        ("Read(//etc/*)", "/etc/hosts", true),
        ("Read(/etc/*)", "/etc/hosts", false),
    ];
    for (rule, path, expected) in cases {
        assert_eq!(
            judge(rule, "Read", json!({ "file_path": path })),
            (expected, expected),
            "{rule}"
        );
    }
    assert_eq!(judge("Write(*.rs)", "Write", json!({ "file_path": "a.rs" })), (true, false));
}

#[test]
fn other_tools_match_by_server_domain_or_name() {
    assert!(judge("mcp__db", "mcp__db__query", json!({})).1);
    assert!(judge("mcp__db__*", "mcp__db__query", json!({})).1);
    assert!(!judge("mcp__db", "mcp__dba__query", json!({})).1);
    let fetch = |url| judge("WebFetch(domain:example.com)", "WebFetch", json!({ "url": url })).1;
    assert!(fetch("https://Example.com:443/a") && !fetch("https://example.com@example.org/"));
    assert!(judge("Task(Explore)", "Agent", json!({ "subagent_type": "Explore" })).1);
}

#[test]
fn deny_rules_add_up_from_the_files_that_load() {
    let project = Project::new();
    let denying = |rule| json!({ "permissions": { "deny": [rule, "Bash(oops"] } });
    project.write("~/.claude/settings.json", denying("Bash(rm *)"));
    project.write(".claude/settings.json", format!("// dropped\n{}", denying("Read")));
    project.write(".claude/settings.local.json", denying("WebFetch"));
    let rules: Vec<_> = deny_rules(&project.folders).iter().map(ToString::to_string).collect();
    assert_eq!(rules, ["Bash(rm *)", "WebFetch"]);
}
