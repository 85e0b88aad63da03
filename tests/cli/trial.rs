use crate::support::{Project, assert_generated};

const RULES: &str = r#"
[rules.use-pnpm]
verdict = "rewrites"
why = "This repository uses pnpm."
replace = { "npm install" = "pnpm install" }

[rules.frozen]
verdict = "refuses"
why = "Applied migrations never change."
when.writes = "migrations/**"
message = "{path} is frozen. Add a new migration instead."

[rules.lint]
verdict = "refuses"
when.runs = "git commit"
run = "touch ran"
"#;

#[test]
fn a_refusal_shows_its_words_its_loss_and_the_way_forward() {
    let project = Project::new().rules(RULES);
    project.write("notes.txt", "only copy");
    let shown =
        ["ls && sed -i s/a/b/ migrations/1.sql", "rm notes.txt", "npm install", "git commit", "ls"]
            .map(|line| format!("$ {line}\n{}", project.hookwright(&["try", "--trust", line])));
    insta::assert_snapshot!(shown.join("\n"));
    assert!(!project.path("ran").exists());
    assert!(!project.path("~/.local/state/hookwright/journal").exists());
}

#[test]
fn untrusted_rules_are_previewed_apart() {
    let report = Project::new().rules(RULES).hookwright(&["try", "--json", "npm install"]).json();
    assert_eq!(report["decision"], "none");
    assert_eq!(report["onceTrusted"]["updatedInput"]["command"], "pnpm install");
}

#[test]
fn a_mistake_is_shown_in_its_line() {
    let project = Project::new().rules(&RULES.replace("when.writes", "when.wirtes"));
    insta::assert_snapshot!(project.hookwright(&["try", "--edit", "a"]));
}

#[test]
fn the_schema_is_current() {
    assert_generated("docs/hookwright.schema.json", &Project::new().hookwright(&["schema"]).stdout);
}

#[test]
fn completions_and_the_manual_know_the_commands() {
    for args in
        [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]]
    {
        assert!(Project::new().hookwright(args).stdout.contains("doctor"), "{args:?}");
    }
}

#[test]
fn rules_that_act_after_the_call_are_named() {
    let project = Project::new().rules(
        "[rules.format]\nverdict = 'observes'\nwhen.writes = '*.py'\nrun = 'touch ran {files}'",
    );
    for (file, is_named) in [("new.py", true), ("README.md", false)] {
        let shown = project.hookwright(&["try", "--trust", "--write", file]).stdout;
        assert_eq!(shown.contains("Acts after the call: format"), is_named, "{shown}");
    }
    assert!(!project.path("ran").exists());
}
