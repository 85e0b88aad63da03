//! `--check`, on tables that people wrote.

use super::*;

const HEAD: &str = "| Hook | Event | Verdict |\n|---|---|---|\n";
const FROZEN: &str = "| frozen | PreToolUse | refuses |\n";
const GUARDS: &str = "| guard.sh | PreToolUse | refuses |\n";

fn page(rows: &[&str]) -> String {
    format!("## Hook inventory\n\n{HEAD}{}", rows.concat())
}

fn code_with(text: &str) -> i32 {
    let project = project();
    project.write("CONTRIBUTING.md", text);
    check(&project).code
}

#[test]
fn each_fault_is_named_where_it_can_be_repaired() {
    let project = project();
    let hooks = [("PreToolUse", "Bash", GUARD), ("Stop", "", GUARD), ("Stop", "", "make check")];
    project.write(SETTINGS, settings(&hooks));
    let without_a_page = check(&project);
    let rows = [
        "| frozen | PreToolUse | warns |\n",
        "| guard.sh | PreToolUse | blocks |\n",
        "| make check | Setup | refuses |\n",
    ];
    project.write("README.md", page(&rows));
    insta::assert_snapshot!(format!("{without_a_page}\n{}", check(&project)));
}

#[test]
fn a_table_counts_however_it_is_written() {
    let plain = page(&[FROZEN, GUARDS]);
    let pages = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace("## Hook inventory", "2 – HOOK Inventory").replacen("\n\n", "\n===\n", 1),
        plain.replace("\n|", "\n> |"),
        plain.replacen("\n\n", "\n\n| Verdict | Means |\n|-|-|\n| refuses | no |\n\n### All\n", 1),
        page(&[FROZEN, "| [`hooks/guard.sh`](x) | `PreToolUse` on Bash | **Refuses** (asks) |"]),
        page(&[FROZEN, GUARDS, "| a git hook | commit | whatever |"]),
        "# Hook inventory\nVerdict | Who | Hooks\n-|-|-\nrefuses | me | frozen\nwarns | you | guard.sh".into(),
    ];
    pages.iter().for_each(|text| assert_eq!(code_with(text), 0, "{text}"));
}

#[test]
fn nothing_but_a_row_of_that_table_counts() {
    let pages = [
        page(&[FROZEN, "\nguard.sh refuses on PreToolUse.\n"]),
        page(&[FROZEN, "\n## Retired\n\n", HEAD, GUARDS]),
        page(&[FROZEN, "| other.sh | PreToolUse | refuses, like guard.sh |"]),
        page(&[FROZEN, "| old-guard.sh | PreToolUse | refuses |"]),
        page(&[FROZEN, "| <!-- guard.sh --> | PreToolUse | refuses |"]),
        page(&[FROZEN, "| guard.sh | PreToolUse | never refuses |"]),
        page(&["| frozen-too | PreToolUse | refuses |\n", GUARDS]),
        format!("```\n{}```", page(&[FROZEN, GUARDS])),
        format!("## Hook inventory\n\n## Other\n\n{HEAD}{FROZEN}{GUARDS}"),
    ];
    pages.iter().for_each(|text| assert_eq!(code_with(text), 1, "{text}"));
}

#[test]
fn a_table_without_a_hook_column_is_named_as_the_cause() {
    let project = project();
    project.write(PAGE, page(&[FROZEN, GUARDS]).replace("| Hook |", "| Script |"));
    let done = check(&project);
    assert!(done.code == 1 && done.stdout.contains("no table with a Hook column"), "{done}");
}

#[test]
fn one_row_serves_one_script_on_each_event_that_it_names() {
    let project = project();
    project.write("a.md", page(&[FROZEN, "| guard.sh | PreToolUse, Stop | refuses |"]));
    let code_with = |event, command| {
        project.write(SETTINGS, settings(&[("PreToolUse", "", GUARD), (event, "", command)]));
        check(&project).code
    };
    assert_eq!(code_with("Stop", GUARD), 0);
    assert_eq!(code_with("PostToolUse", GUARD), 1);
    assert_eq!(code_with("PreToolUse", "tools/guard.sh"), 1);
}

#[test]
fn an_ignored_page_does_not_count_and_ignored_settings_are_personal() {
    let project = project();
    project.write("notes/a.md", page(&[FROZEN]));
    project.write(".gitignore", "notes\n.claude\n");
    assert_eq!(check(&project).code, 1);
    project.write(".gitignore", ".claude\n");
    assert_eq!(check(&project).to_string(), "exit 0\nok: notes/a.md has the project's 1 hook\n");
}

#[test]
fn of_several_pages_the_projects_own_is_read() {
    let project = project();
    project.write("a.md", page(&["| example | Stop | warns |"]));
    project.write("sub/hookwright.toml", "");
    project.write("sub/a.md", page(&[FROZEN, GUARDS]));
    project.write("wiki/team/HOOKS.MD", page(&[FROZEN]));
    assert!(check(&project).stdout.contains("FAILED: wiki/team/HOOKS.MD lacks"));
}

#[test]
fn a_script_that_nothing_registers_is_advice() {
    let project = project();
    project.write(PAGE, page(&[FROZEN, GUARDS]));
    project.write(".claude/hooks/guard.sh", ". ./common.sh");
    ["common.sh", "forgotten.py", "README.md"]
        .iter()
        .for_each(|name| project.write(&format!(".claude/hooks/{name}"), ""));
    assert_eq!(
        check(&project).to_string(),
        "exit 0\nnote: .claude/hooks/forgotten.py:1: nothing registers this script\n\
         ok: docs/HOOKS.md has the project's 2 hooks\n"
    );
}

#[test]
fn settings_that_cannot_be_read_could_not_verify_and_lose_no_row() {
    let project = project();
    write(&project);
    let before = project.read(PAGE);
    project.write(SETTINGS, "{\"hooks\": ");
    assert_eq!([check(&project).code, write(&project).code], [3, 3]);
    assert_eq!(project.read(PAGE), before);
}
