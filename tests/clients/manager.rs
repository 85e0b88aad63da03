//! Whether the agents obey what `hookwright hooks` writes.

use hookwright::agents::Agent;

use crate::harness::{Session, isolated, shell};
use crate::support::Project;

fn hooks(project: &Project, args: &[&str]) -> String {
    let done = project.hookwright(&[&["hooks", "--json"], args].concat());
    assert_eq!(done.code, 0, "{done}");
    done.json()["id"].as_str().unwrap().to_owned()
}

fn an_added_hook_runs_and_a_disabled_one_does_not(
    agent: Agent,
    file: &str,
    event: &str,
    tool: &str,
) {
    let project = Project::new();
    let [first, _] = ["first", "second"].map(|name| {
        let command = format!("echo {name} >> '{}'", project.path("ran.log").display());
        let file = project.path(file);
        hooks(
            &project,
            &[
                "add",
                "--event",
                event,
                "--matcher",
                tool,
                "--command",
                &command,
                "--file",
                file.to_str().unwrap(),
            ],
        )
    });
    for (change, expected) in [
        (None, "first second"),
        (Some("disable"), "second"),
        (Some("enable"), "first second"),
        (Some("remove"), "second"),
    ] {
        change.inspect(|change| drop(hooks(&project, &[change, &first])));
        project.write("ran.log", "");
        let seen = Session::new(agent, &project).run([shell("ls")]);
        let mut ran: Vec<_> = project.read("ran.log").lines().map(str::to_owned).collect();
        ran.sort();
        assert_eq!(ran.join(" "), expected, "after {change:?}: {seen}");
    }
}

macro_rules! in_each_client {
    ($($name:ident: $agent:ident, $file:literal, $event:literal, $tool:literal;)*) => {$(
        #[test]
        #[ignore = "needs the real clients"]
        fn $name() {
            isolated(|| an_added_hook_runs_and_a_disabled_one_does_not(Agent::$agent, $file, $event, $tool));
        }
    )*};
}

in_each_client! {
    claude_code_obeys: Claude, ".claude/settings.json", "PreToolUse", "Bash";
    codex_obeys: Codex, "~/.codex/hooks.json", "PreToolUse", "Bash";
    gemini_obeys: Gemini, ".gemini/settings.json", "BeforeTool", "run_shell_command";
    copilot_obeys: Copilot, "~/.copilot/hooks/mine.json", "preToolUse", "bash";
}
