//! `probe` and `doctor --canary`, with a real session at the other end.

use std::fs;

use hookwright::agents::Agent;
use hookwright_rules::Event;
use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Session, isolated, shell};
use crate::running::Running;
use crate::scenario::TOKEN;
use crate::support::{Done, Project};

for_each_agent!(a_probe_shows_what_is_sent, the_canary_is_refused);

fn a_probe_shows_what_is_sent(agent: Agent) {
    let project = Project::new();
    let probe = Running::until("Ctrl-C", &project, &["probe", agent.name(), "--json"]);
    let session = Session::new(agent, &project);
    let seen = session.run([shell(&format!("echo {} > made", TOKEN.concat()))]);
    let done = probe.signal(Signal::INT);
    assert!(project.path("made").exists(), "{seen}");
    assert!(done.code == 0 && !done.stdout.contains(TOKEN[1]), "{done}");

    let arrivals: Vec<Value> =
        done.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (event, text) in [
        (Event::UserPromptSubmit, "tidy up"),
        (Event::PreToolUse, "echo [hookwright masked GitHub token] > made"),
        (Event::PostToolUse, "> made"),
    ] {
        let name = agent.native_event(event).unwrap().name;
        let arrival = arrivals.iter().find(|arrival| arrival["event"] == name).expect(name);
        assert!(arrival["payload"].to_string().contains(text), "{arrival:#}");
    }
    // An id that was taken for a credential would make the recording useless.
    assert!(!done.stdout.replace("[hookwright masked GitHub", "").contains("masked"), "{done}");
    let settings = fs::read_to_string(project.path(settings(agent))).unwrap_or_default();
    assert!(!settings.contains("probe"), "{settings}");
}

fn settings(agent: Agent) -> &'static str {
    match agent {
        Agent::Claude => "~/.claude/settings.json",
        Agent::Codex => "~/.codex/hooks.json",
        Agent::Gemini => "~/.gemini/settings.json",
        Agent::Copilot => "~/.copilot/hooks/hookwright-probe.json",
        _ => "~/.config/opencode/plugins/hookwright-probe.js",
    }
}

fn send_canary(agent: Agent, project: &Project) -> Done {
    let canary = Running::until("Waiting", project, &["doctor", "--canary", "--json"]);
    Session::new(agent, project).run([shell(canary.after("Run exactly: "))]);
    canary.wait()
}

fn the_canary_is_refused(agent: Agent) {
    let project = Project::new();
    project.hookwright(&["install", agent.name()]);
    let done = send_canary(agent, &project);
    let proof = done.json();
    assert!(done.code == 0 && proof["outcome"] == "refused", "{done}");
    assert!(proof["call"]["agent"] == agent.name() && proof["fresh_session"] == true, "{done}");

    let done = project.hookwright(&["doctor", "--json"]);
    let installation = &done.json()["hookwright"][0];
    assert!(done.code == 0 && installation["last_called"].is_string(), "{done}");
}

#[test]
#[ignore = "needs the real clients"]
fn the_canary_finds_a_registration_that_claude_code_does_not_load() {
    isolated(|| {
        let project = Project::new();
        project.hookwright(&["install", "claude"]);
        project.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
        let done = send_canary(Agent::Claude, &project);
        assert!(done.code == 1 && done.json()["outcome"] == "ran", "{done}");
    });
}
