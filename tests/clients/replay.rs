//! Replaying a real session gives the counts of its script, and what the live hook decided.

use hookwright::agents::Agent;
use serde_json::{Value, json};

use crate::harness::{Session, edit, isolated, read, say, shell, write};
use crate::support::Project;

const RULES: &str = r#"
[rules.frozen]
verdict = "refuses"
when.writes = "migrations/**"
message = "Frozen."

[rules.advice]
verdict = "nudges"
when.prompt = "^tidy up$"
message = "Plan first."

[rules.welcome]
verdict = "injects"
message = "Welcome."

[rules.arm]
verdict = "arms"
when.runs = "touch armed"
marker = "armed"

[rules.once-armed]
verdict = "warns"
when.marker = "armed"
when.runs = "ls"
once = "session"
message = "Armed."

[rules.failure]
verdict = "warns"
when.failed = true
when.output = "no-such-file"
message = "It failed."

[rules.hold]
verdict = "refuses"
on = "Stop"
run = "test -e fixed"
message = "Finish it."
"#;

/// A made-up GitHub token, in two parts so that no scanner takes it for a leak.
const TOKEN: [&str; 2] = ["ghp_", "k3Jd8sLq0ZxW7vYb2NcR5tHm9PfA4uEg6TiO"];

for_each_agent!(replay_agrees_with_the_live_hook);

fn replay_agrees_with_the_live_hook(agent: Agent) {
    let project = Project::named("my project").rules(RULES);
    project.write("migrations/001.sql", "one\ntwo\nthree\n");
    project.commit();
    for command in [&["trust", "--yes"][..], &["install", agent.name()]] {
        assert_eq!(project.hookwright(command).code, 0);
    }
    let seen = Session::new(agent, &project).run([
        shell("ls"),
        read("migrations/001.sql"),
        edit("migrations/001.sql", "one", "1"),
        edit("migrations/001.sql", "one", "1"),
        shell("sed -i s/one/1/ migrations/001.sql"),
        shell(&format!("git push --force https://{}@host.invalid/x", TOKEN.concat())),
        write("notes.txt", "text\n"),
        shell("touch armed"),
        shell("ls no-such-file"),
        shell("ls"),
        say("nearly"),
        shell("touch fixed"),
        say("all green"),
    ]);
    assert_eq!(seen.steps_left, 0, "{seen}");

    let done = project.hookwright(&["reach", "--json"]);
    assert!(!done.stdout.contains(TOKEN[1]), "{done}");
    let report = done.json();
    let events = json!({
        "SessionStart": 1, "UserPromptSubmit": 1, "PreToolUse": 11, "PostToolUse": 7, "Stop": 2,
    });
    assert_eq!(report["events"], events, "{done}");
    assert_eq!(report["agents"], json!({ agent.name(): 1 }));
    assert_eq!(report["routes"]["writes"], json!({ "file_tool": 3, "shell": 3 }));
    assert_eq!([&report["refusals"]["total"], &report["refusals"]["sent_again"]], [4, 1]);
    assert_eq!(report["distributions"]["lines_per_read"]["max"], 3);
    assert_eq!([&report["skipped"]["damaged"], &report["skipped"]["unknown"]], [0, 0]);

    let live = project.hookwright(&["log", "--stats", "--json"]).json();
    let fired = |report: &Value, id: &Value| {
        let mut rules = report["rules"].as_array().unwrap().iter();
        rules.find(|rule| rule["id"] == *id).map_or(0, |rule| rule["fired"].as_u64().unwrap())
    };
    for rule in report["rules"].as_array().unwrap() {
        let (id, unknown) = (&rule["id"], rule["unknown"].as_u64().unwrap());
        let (replayed, live) = (fired(&report, id), fired(&live, id));
        assert!((replayed..=replayed + unknown).contains(&live), "{live} live: {rule:#}");
        // Only `hold` hangs on a command.
        assert!(
            rule["built_in"] == true || live > 0 && (unknown == 0) == (id != "hold"),
            "{rule:#}"
        );
    }
}
