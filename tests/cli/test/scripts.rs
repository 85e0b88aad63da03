//! Scripts described under `[hooks.ID]`, in Claude Code.

use super::*;

const DENIAL: &str = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"No."}}"#;

fn on_deploy(then: &str) -> String {
    format!("grep -q deploy || exit 0; {then}")
}

#[test]
fn a_guard_that_exits_1_fails() {
    let keys = format!(
        "{BOTH_SIDES}\non_error = 'deny'\nmust_reach = [{{ read = 'a' }}]\nmust_skip = ['ls']"
    );
    insta::assert_snapshot!(test(&described(&GUARD.replace("exit 2", "exit 1"), &keys)));
}

#[test]
fn a_hook_that_always_exits_0_is_judged_on_its_output() {
    let answers = [
        (format!("echo '{DENIAL}'"), "pp"),
        (format!("echo '{}'", DENIAL.replace("deny", "ask")), "pp"),
        (format!("echo '{}'", DENIAL.replace("deny", "allow")), "fp"),
        (format!("echo checking; echo '{DENIAL}'"), "fp"),
        (format!("echo '{DENIAL}' >&2"), "fp"),
        (format!("echo '{}'", DENIAL.replace("hookEventName", "event")), "fp"),
        ("echo BLOCKED".to_owned(), "fp"),
    ];
    for (answer, expected) in answers {
        assert_eq!(results(&described(&on_deploy(&answer), BOTH_SIDES)), expected, "{answer}");
    }
}

#[test]
fn each_verdict_has_its_own_way_to_fire() {
    let specific = |fields: &str| {
        format!(r#"echo '{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{fields}}}}}'"#)
    };
    let deeds = [
        ("refuses", "exit 2".to_owned()),
        ("rewrites", specific(r#""updatedInput":{"command":"make plan"}"#)),
        ("injects", specific(r#""additionalContext":"Mind.""#)),
        ("warns", r#"echo '{"systemMessage":"Mind."}'"#.to_owned()),
        ("arms", "touch \"$TMPDIR/armed\"".to_owned()),
    ];
    for (verdict, _) in &deeds {
        for (kind, deed) in &deeds {
            let project = described(&on_deploy(deed), &BOTH_SIDES.replace("refuses", verdict));
            assert_eq!(
                results(&project),
                if kind == verdict { "pp" } else { "fp" },
                "{verdict}: {deed}"
            );
        }
    }
}

#[test]
fn an_observer_fires_by_speaking_or_by_writing() {
    let keys = "verdict = 'observes'\nmust_fire = [{ write = 'a', content = 'deploy' }]\nmust_pass = [{ write = 'a' }]";
    let scripts = [
        (GUARD, "pp"),
        ("cat >> ~/.claude/log", "pp"),
        ("echo formatted > a", "pf"),
        ("mkdir .cache; touch .cache/x", "fp"),
        ("exit 1", "ff"),
    ];
    for (body, expected) in scripts {
        let project = described(body, keys);
        register(&project, "PostToolUse", "Edit|Write", COMMAND);
        assert_eq!(results(&project), expected, "{body}");
    }
}

#[test]
fn a_crash_is_quoted_by_its_last_lines_without_credentials() {
    let token = concat!("ghp_", "k3Jd8Zq1Xv7Lm2Np9Rt4Wy6Bc5Fg0Hs8Ua1E");
    let body = format!("printf '%s\\n' 1 2 3 4 5 {token} >&2; exit 3");
    insta::assert_snapshot!(test(&described(&body, "verdict = 'refuses'\nmust_pass = ['ls']")));
}

#[test]
fn expect_is_held_against_the_reason() {
    let cases = "verdict = 'refuses'\nmust_fire = [{ shell = 'deploy', expect = 'No deploys' }, { shell = 'deploy', expect = 'Ask' }]";
    assert_eq!(results(&described(GUARD, cases)), "pf");
}

#[test]
fn on_error_is_held_to_malformed_input() {
    let strict = r#"case "$(cat)" in '{'*'}') exit 0;; esac; exit 2"#;
    let scripts = [
        (strict, "deny", "pp"),
        (strict, "allow", "ff"),
        ("exit 1", "allow", "pp"),
        ("exit 1", "deny", "ff"),
    ];
    for (body, promise, expected) in scripts {
        let project = described(body, &format!("verdict = 'refuses'\non_error = '{promise}'"));
        assert_eq!(results(&project), expected, "{body} {promise}");
    }
}

#[test]
fn a_sound_script_fails_if_the_agent_would_not_heed_it() {
    let handler = |more: serde_json::Value| {
        let mut handler = json!({ "type": "command", "command": COMMAND });
        handler.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        handler
    };
    let files = [
        settings("PreToolUse", "bash", handler(json!({}))),
        settings("PreToolUse", "Bash", handler(json!({ "async": true }))),
        settings("PreToolUse", "Bash", handler(json!({ "if": "Bash(git *)" }))),
        settings("PreToolUse", "Bash", handler(json!({ "command": format!("{COMMAND} || true") }))),
        settings("PreToolUse", "Bash", handler(json!({ "command": "./guard.sh" }))),
        settings("PostToolUse", "Bash", handler(json!({}))),
        settings("Stop", "", handler(json!({}))),
        "{}".to_owned(),
    ];
    let reports = files.map(|file| {
        let project = described(GUARD, "verdict = 'refuses'\nmust_fire = ['make deploy']");
        project.write(".claude/settings.json", file);
        let done = test(&project);
        assert_eq!(done.code, 1, "{done}");
        // Shells word "not found" differently.
        let lines =
            done.stdout.lines().filter(|it| it.starts_with("  ") && !it.contains("./guard.sh"));
        lines.map(|line| format!("{line}\n")).collect::<String>()
    });
    insta::assert_snapshot!(reports.concat());
}

#[test]
fn hooks_that_are_never_loaded_fail() {
    let project = described(GUARD, BOTH_SIDES);
    project.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    assert_eq!(results(&project), "fpp");
}

#[test]
fn each_case_starts_from_its_own_set_up() {
    let body = r#"
        [ -e left ] && exit 1
        touch left
        [ "$(cat kept)" = kept ] || exit 1
        [ -e lock ] || [ "$MODE" = strict ] || [ "$(git branch --show-current)" = release ] || exit 0
        echo spoilt > kept; exit 2"#;
    let keys = r#"verdict = "refuses"
        must_fire = [
          { shell = "ls", given.files = { lock = "" } },
          { shell = "ls", given.branch = "release" },
          { shell = "ls", given.env = { MODE = "strict" } },
        ]
        must_pass = ["ls", { shell = "ls", given.files = { other = "" } }, "ls"]"#;
    let project = described(body, keys);
    project.write("kept", "kept");
    assert_passes(&project);
}

#[test]
fn the_real_project_home_and_remotes_are_out_of_reach() {
    let body = r#"touch ~/made "$CLAUDE_PROJECT_DIR/made"; rm -f hookwright.toml; test -z "$(git remote)""#;
    let project = described(body, "");
    let keys =
        format!("verdict = 'observes'\nmust_fire = ['touch {}/ran']", project.root.display());
    let project = project.rules(&format!("[hooks.guard]\nregistered = 'guard.sh'\n{keys}"));
    register(
        &project,
        "PreToolUse",
        "",
        &format!("cd {0} && {0}/{SCRIPT}", project.root.display()),
    );
    project.git(&["remote", "add", "origin", "../elsewhere"]);
    project.commit();
    assert_passes(&project);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    assert!(!project.path("~/made").exists());
}

#[test]
fn a_script_runs_only_while_its_command_is_trusted() {
    let project = described(GUARD, BOTH_SIDES);
    insta::assert_snapshot!(project.hookwright(&["test"]));
    assert!(project.hookwright(&["trust"]).stdout.contains("testing guard runs"));
    assert_eq!(project.hookwright(&["test"]).code, 0);
    register(&project, "PreToolUse", "Bash", &format!("{COMMAND} --new"));
    assert_eq!(project.hookwright(&["test"]).code, 3);
}

#[test]
fn a_personal_script_needs_trust_only_where_the_project_has_a_say() {
    let (project, keys) =
        (Project::new(), format!("[hooks.g]\nregistered = 'guard.sh'\n{BOTH_SIDES}"));
    project.write_executable("~/.claude/hooks/guard.sh", &format!("#!/bin/sh\n{GUARD}"));
    let handler = json!({ "type": "command", "command": "~/.claude/hooks/guard.sh" });
    project.write("~/.claude/settings.json", settings("PreToolUse", "", handler));
    project.write("~/.config/hookwright/hookwright.toml", &keys);
    assert_eq!(project.hookwright(&["test"]).code, 0);
    project.write(".claude/settings.json", r#"{"env": {"BASH_ENV": "./x"}}"#);
    assert_eq!(project.hookwright(&["test"]).code, 3);
}

#[test]
fn prompts_stops_and_other_events_reach_their_hooks() {
    let events = [
        ("UserPromptSubmit", "", "refuses", "{ prompt = 'deploy' }", "{ prompt = 'look' }"),
        ("Stop", "", "refuses", "{ last_message = 'deploy' }", "{ changed = 'a' }"),
        (
            "PostToolUseFailure",
            "",
            "nudges",
            "{ shell = 'ls', failed = true, output = 'deploy' }",
            "'deploy'",
        ),
        (
            "ConfigChange",
            "",
            "refuses",
            "{ event = { hook_event_name = 'ConfigChange', source = 'deploy' } }",
            "{}",
        ),
        (
            "PreToolUse",
            "mcp__.*",
            "refuses",
            "{ event = { tool_name = 'mcp__deploy__go', tool_input = {} } }",
            "'deploy'",
        ),
    ];
    for (event, matcher, verdict, fires, passes) in events {
        let keys = format!("verdict = '{verdict}'\nmust_fire = [{fires}]\nmust_pass = [{passes}]");
        let project = described(GUARD, &keys);
        register(&project, event, matcher, COMMAND);
        assert_passes(&project);
    }
}

#[test]
fn a_handler_that_is_no_command_could_not_verify() {
    let project = described(GUARD, BOTH_SIDES);
    let handler = json!({ "type": "prompt", "prompt": "Act like guard.sh" });
    project.write(".claude/settings.json", settings("PreToolUse", "", handler));
    assert_eq!(test(&project).code, 3);
}
