//! `--write`.

use super::*;

fn edit(project: &Project, from: &str, to: &str) {
    let text = project.read(PAGE);
    assert!(text.contains(from), "{text}");
    project.write(PAGE, text.replace(from, to));
}

#[test]
fn a_scripts_verdict_is_for_a_person_to_give() {
    let project = project();
    assert_eq!([write(&project).code, check(&project).code], [0, 1]);
    edit(&project, "| ? |", "|   observes |");
    edit(&project, "Rule |\n", "Rule |\r\n");
    let typed = project.read(PAGE);
    assert_eq!(write(&project).stdout, "docs/HOOKS.md is up to date.\n");
    assert_eq!((check(&project).code, project.read(PAGE)), (0, typed));
}

#[test]
fn written_cells_follow_the_configuration_and_typed_ones_stay() {
    let project = project();
    write(&project);
    edit(&project, "Applied migrations", "Our migrations");
    edit(&project, "Runs in Claude Code.", r"Stops `a \| b`");
    let rules =
        RULES.replace("refuses", "warns").replace("gate = true", "").replace("never", "rarely");
    project.write("hookwright.toml", rules.replace("migrations/**", "db/**"));
    project.write(SETTINGS, settings(&[("PostToolUse", "Edit", &format!("bash {GUARD}"))]));
    write(&project);
    insta::assert_snapshot!(project.read(PAGE));
}

#[test]
fn a_row_goes_with_its_hook_unless_a_person_wrote_in_it() {
    let project = project();
    write(&project);
    edit(&project, "Runs in", "Keeps watch in");
    project.write("hookwright.toml", "");
    project.write(SETTINGS, "{}");
    write(&project);
    let page = project.read(PAGE);
    assert!(!page.contains("frozen") && page.contains("Keeps watch"), "{page}");
}

#[test]
fn only_the_table_changes_and_it_keeps_its_own_columns() {
    let project = Project::new().rules(RULES);
    let (before, after) =
        ("\u{feff}# Guide\r\n\r\n## Hook inventory\r\n\r\nOurs:\r\n\r\n", "\r\nThe end");
    let table = "| Owner | Hook |\r\n|:-:|---|\r\n| db team | frozen |\r\n| ops |  cron  |\r\n";
    project.write("AGENTS.md", [before, table, after].concat());
    write(&project);
    let text = project.read("AGENTS.md");
    let table = text.strip_prefix(before).and_then(|it| it.strip_suffix(after)).expect(&text);
    let lines: Vec<_> = table.split_terminator("\r\n").collect();
    assert_eq!(lines[0], "| Owner | Hook | Event | Verdict | Does | Rule |");
    assert!(lines[2].starts_with("| db team | frozen | PreToolUse | refuses | Denies"), "{table}");
    assert_eq!(lines[3..], ["| ops |  cron  |"]);
    assert!(!project.path(PAGE).exists());
}

#[test]
fn a_page_without_the_table_or_the_heading_gains_them() {
    let pages = [
        ("Intro", "Intro\n\n## Hook inventory\n\n| Hook", " |\n"),
        ("# Hook inventory", "# Hook inventory\n\n| Hook", " |\n"),
        ("# Hook inventory\nProse\n", "# Hook inventory\n\n| Hook", " |\n\nProse\n"),
    ];
    for (text, start, end) in pages {
        let project = Project::new().rules(RULES);
        project.write(PAGE, text);
        write(&project);
        let page = project.read(PAGE);
        assert!(page.starts_with(start) && page.ends_with(end), "{page}");
        assert_eq!(check(&project).code, 0);
    }
}

#[test]
fn markup_stays_text_and_credentials_stay_out() {
    let project = Project::new().rules(
        r#"
        [rules."a|b`c"]
        verdict = "warns"
        why = "<b>One</b> | *two*\n[three](x) `4|5` ` \\"
        when.prompt = 'x\||`y`'
        [hooks.post]
        registered = "curl"
        verdict = "observes"
        "#,
    );
    let command = "curl -u me:hunter2 x.example | cat";
    project.write(SETTINGS, settings(&[("Stop", "", command)]));
    write(&project);
    insta::assert_snapshot!(project.read(PAGE));
    assert_eq!((check(&project).code, write(&project).stdout.contains("up to date")), (0, true));
}

#[test]
fn nothing_is_written_where_it_would_be_of_no_use() {
    let empty = Project::new();
    assert_eq!([write(&empty).code, check(&empty).code], [0, 0]);
    let ignoring = project();
    ignoring.write(".gitignore", "docs\n");
    assert!(write(&ignoring).stderr.contains("git ignores docs/HOOKS.md"));
    assert!(!empty.path("docs").exists() && !ignoring.path("docs").exists());
}

#[test]
fn a_page_in_another_encoding_is_read_and_left_alone() {
    let project = Project::new().rules(RULES);
    let text = "\u{feff}# Hook inventory\n|Hook|Verdict|\n|-|-|\n|frozen|refuses|";
    project.write("a.md", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(check(&project).code, 0);
    assert!(write(&project).stderr.contains("not UTF-8"));
}
