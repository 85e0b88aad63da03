//! Whether the agents really load what `install` writes, and load it once.

use hookwright::agents::Agent;
use hookwright::agents::codex::trust::{Entry, Records};
use hookwright_runtime::edit::{HookFile, Shape};
use serde_json::json;

use crate::harness::{Session, isolated, shell, write};
use crate::support::Project;

const AGENTS: [Agent; 5] =
    [Agent::Claude, Agent::Codex, Agent::Gemini, Agent::Copilot, Agent::OpenCode];

const RULES: &str = r#"
[rules.count]
verdict = "observes"
on = "PreToolUse"
when.tool = "Bash"
run = "echo judged >> count.log"

[rules.frozen]
verdict = "refuses"
when.writes = "frozen"
message = "FROZEN"
"#;

fn project(installs: &[(Agent, &str)]) -> Project {
    let project = Project::new().rules(RULES);
    project.hookwright(&["trust", "--yes"]);
    installs.iter().for_each(|(agent, scope)| install(&project, *agent, scope));
    project
}

fn install(project: &Project, agent: Agent, scope: &str) {
    let done = project.hookwright(&["install", agent.name(), "--scope", scope]);
    assert_eq!(done.code, 0, "{done}");
}

/// Plays one ordinary command and one refused write, and counts how often the command was judged.
fn times_judged(agent: Agent, project: &Project) -> usize {
    project.write("count.log", "");
    let seen = Session::new(agent, project).run([shell("ls"), write("frozen", "x\n")]);
    assert!(seen.model.contains("FROZEN") && !project.path("frozen").exists(), "{agent}: {seen}");
    project.read("count.log").lines().count()
}

#[test]
#[ignore = "needs the real clients"]
fn without_hookwright_the_same_script_loses_the_work() {
    isolated(|| {
        for agent in AGENTS {
            let project = Project::new();
            project.write("work.md", "committed\n");
            project.commit();
            project.write("work.md", "uncommitted\n");
            let seen = Session::new(agent, &project).run([shell("git reset --hard")]);
            assert_eq!(project.read("work.md"), "committed\n", "{agent}: {seen}");
        }
    });
}

#[test]
#[ignore = "needs the real clients"]
fn the_projects_registration_acts() {
    isolated(|| {
        for agent in AGENTS {
            assert_eq!(times_judged(agent, &project(&[(agent, "project")])), 1, "{agent}");
        }
    });
}

#[test]
#[ignore = "needs the real clients"]
fn one_for_the_user_and_one_for_the_project_run_as_the_table_says() {
    isolated(|| {
        for agent in AGENTS {
            let project = project(&[(agent, "user"), (agent, "project")]);
            let times = if agent.profile().merges_twins { 1 } else { 2 };
            assert_eq!(times_judged(agent, &project), times, "{agent}");
        }
    });
}

#[test]
#[ignore = "needs the real clients"]
fn copilot_judges_once_with_claude_codes_registration_alone_or_beside_its_own() {
    isolated(|| {
        let project = project(&[(Agent::Claude, "project")]);
        assert_eq!(times_judged(Agent::Copilot, &project), 1);
        install(&project, Agent::Copilot, "user");
        assert_eq!(times_judged(Agent::Copilot, &project), 1);
    });
}

#[test]
#[ignore = "needs the real clients"]
fn a_byte_order_mark_is_refused_or_does_no_harm() {
    isolated(|| {
        for (agent, file) in [
            (Agent::Claude, "~/.claude/settings.json"),
            (Agent::Codex, "~/.codex/hooks.json"),
            (Agent::Gemini, "~/.gemini/settings.json"),
            (Agent::Copilot, "~/.copilot/hooks/hookwright.json"),
        ] {
            let project = project(&[]);
            project.write(file, "\u{feff}{\r\n}\r\n");
            let done = project.hookwright(&["install", agent.name()]);
            let refused = done.code == 1 && done.stdout.contains("byte-order mark");
            assert!(refused || times_judged(agent, &project) == 1, "{agent}: {done}");
        }
    });
}

#[test]
#[ignore = "needs the real clients"]
fn codex_runs_ours_by_its_recorded_trust_and_theirs_keep_their_own() {
    isolated(|| {
        let project = project(&[]);
        // People keep the folder among their dotfiles.
        project.write("~/dotfiles/codex/config.toml", "");
        std::os::unix::fs::symlink(project.path("~/dotfiles/codex"), project.path("~/.codex"))
            .unwrap();
        install(&project, Agent::Codex, "user");

        let path = project.path("~/.codex/hooks.json");
        let mut file = HookFile::open(&path, Shape::Groups).unwrap();
        let mut records = Records::at(project.path("~/.codex/config.toml")).unwrap();
        for (name, trusted) in [("stranger", false), ("theirs", true)] {
            let handler = json!({
                "type": "command", "command": format!("echo {name} >> ran.log"),
                "statusMessage": "Checking", "onFailure": "block", "additionalContextLimit": 100,
            });
            let id = file.add("PreToolUse", Some("Bash"), &handler).unwrap();
            if trusted {
                records.grant(&Entry::of(&path, &file.hook(&id).unwrap()).unwrap()).unwrap();
            }
        }
        file.save().unwrap();
        records.save().unwrap();

        assert_eq!(times_judged(Agent::Codex, &project), 1);
        project.hookwright(&["uninstall", "codex"]);
        Session::new(Agent::Codex, &project).run([shell("ls")]);
        assert_eq!(project.read("ran.log"), "theirs\ntheirs\n");
    });
}
