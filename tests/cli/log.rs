//! `hookwright log`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{PROGRAM, Project, bash};

const JOURNAL: &str = "~/.local/state/hookwright/journal/2026-03-02.jsonl";

/// A project whose journal holds two sessions, a damaged line and another project's entry.
fn journalled() -> Project {
    let project = Project::new();
    let rows = [
        ("claude", "aaaa1111", "git push -f", "deny", Some("git.force-push")),
        ("claude", "aaaa1111", "git status", "none", None),
        ("codex", "bbbb2222", "git push -f", "deny", Some("git.force-push")),
        ("claude", "aaaa1111", "git push -f", "deny", Some("git.force-push")),
        ("codex", "bbbb2222", "npm install \u{1b}[2J", "rewrite", Some("use-pnpm")),
        ("codex", "elsewhere", "ls", "none", None),
    ];
    let line = |(minute, (agent, session, subject, decision, rule))| {
        let root = if session == "elsewhere" { &project.home } else { &project.root };
        let entry = json!({
            "version": 1, "time": format!("2026-03-02T12:0{minute}:00Z"), "agent": agent,
            "session": session, "project": root, "event": "PreToolUse", "tool": "Bash",
            "subject": subject, "decision": decision, "rules": Vec::from_iter(rule),
            "micros": 500 + minute * 100,
        });
        format!("{entry}\n")
    };
    let lines: String = rows.into_iter().enumerate().map(line).collect();
    project.write(JOURNAL, format!("{{\"version\":1,\"ti\n{lines}"));
    project
}

#[test]
fn entries_are_listed_as_plain_text() {
    insta::assert_snapshot!(journalled().hookwright(&["log", "-n", "4"]), @r"
    exit 0
    The last 4 of 5 entries. --limit shows more.
    03-02 12:01:00  claude   aaaa1111   0.6 ms  -        PreToolUse Bash git status
    03-02 12:02:00  codex    bbbb2222   0.7 ms  deny     PreToolUse Bash git push -f  [git.force-push]
    03-02 12:03:00  claude   aaaa1111   0.8 ms  deny     PreToolUse Bash git push -f  [git.force-push]
    03-02 12:04:00  codex    bbbb2222   0.9 ms  rewrite  PreToolUse Bash npm install \u{1b}[2J  [use-pnpm]
    ");
    insta::assert_snapshot!(Project::new().hookwright(&["log"]), @r"
    exit 0
    The journal is empty: no agent has called hookwright. `hookwright doctor` checks the set-up.
    ");
}

#[test]
fn filters_narrow_the_list() {
    let project = journalled();
    let filters = [
        ("", 5),
        ("--all-projects", 6),
        ("--fired", 4),
        ("--rule git", 3),
        ("--rule use-pnpm", 1),
        ("--decision rewrite,none", 2),
        ("--agent codex --decision deny", 1),
        ("--session aaaa", 3),
        ("--since 2026-03-02T12:01:00Z --until 2026-03-02T12:03:00Z", 2),
        ("--since 1h", 0),
    ];
    for (filter, count) in filters {
        let args: Vec<_> = ["log", "--json"].into_iter().chain(filter.split_whitespace()).collect();
        assert_eq!(project.hookwright(&args).json().as_array().unwrap().len(), count, "{filter}");
    }
}

#[test]
fn stats_count_a_call_as_sent_again_only_in_its_own_session() {
    let project = journalled();
    insta::assert_snapshot!(project.hookwright(&["log", "--stats"]), @r"
    exit 0
    5 events judged: median 0.7 ms, slowest 0.9 ms, 3.5 ms in all.

    Rule            Fired  Sent again      Median     Slowest
    git.force-push      3           1      0.7 ms      0.8 ms
    use-pnpm            1           0      0.9 ms      0.9 ms
    ");
    let stats = project.hookwright(&["log", "--stats", "--json", "--agent", "codex"]).json();
    assert_eq!([&stats["rules"][0]["fired"], &stats["rules"][0]["sent_again"]], [1, 0]);
}

#[test]
fn follow_shows_what_the_hook_decides_from_then_on() {
    let project = journalled();
    let mut command = project.command(PROGRAM);
    let mut log =
        command.args(["log", "-f", "-n1", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(log.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let mut seen = vec![next()];
    for command in ["git push --force", "pwd"] {
        project.hook(bash(command));
        seen.push(next());
    }
    log.kill().unwrap();
    log.wait().unwrap();
    assert_eq!(seen[0]["decision"], "rewrite");
    assert_eq!([&seen[1]["subject"], &seen[2]["subject"]], ["git push --force", "pwd"]);
    assert_eq!(seen[1]["rules"][0], "git.force-push");
}

#[test]
fn a_misspelt_rule_gets_a_suggestion() {
    let project = Project::new();
    project.hook(bash("git commit --no-verify"));
    let done = project.hookwright(&["log", "--rule", "git.no-verfy"]);
    assert_eq!(done.stdout, "No entries match. Did you mean `--rule git.no-verify`?\n");
}
