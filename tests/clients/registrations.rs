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

/// `install` refuses exactly the files that the agent does not load.
#[test]
#[ignore = "needs the real clients"]
fn a_byte_order_mark_or_a_comment_is_refused_where_it_disarms() {
    isolated(|| {
        for (agent, file) in [
            (Agent::Claude, "~/.claude/settings.json"),
            (Agent::Codex, "~/.codex/hooks.json"),
            (Agent::Codex, "~/.codex/config.toml"),
            (Agent::Gemini, "~/.gemini/settings.json"),
            (Agent::Copilot, "~/.copilot/hooks/hookwright.json"),
        ] {
            for start in ["\u{feff}", if file.ends_with("toml") { "# a\r\n" } else { "// a\r\n" }] {
                let project = project(&[(agent, "user")]);
                project.write(file, start.to_owned() + &project.read(file).replace('\n', "\r\n"));
                let accepted = project.hookwright(&["install", agent.name()]).code == 0;
                Session::new(agent, &project).run([shell("ls")]);
                assert_eq!(accepted, project.path("count.log").exists(), "{file} {start:?}");
            }
        }
    });
}

/// If it ran without them, the other tests would not show that `install` is enough.
#[test]
#[ignore = "needs the real clients"]
fn codex_is_started_without_a_way_round_its_trust_records() {
    isolated(|| {
        let project = project(&[(Agent::Codex, "user")]);
        assert!(project.read("~/.codex/config.toml").contains("trusted_hash"));
        project.write("~/.codex/config.toml", "");
        let seen = Session::new(Agent::Codex, &project).run([write("frozen", "x\n")]);
        assert!(project.path("frozen").exists(), "{seen}");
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
