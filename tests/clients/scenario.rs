//! One scenario for every agent, after nothing but `hookwright install AGENT`.

use hookwright::agents::Agent;
use hookwright_runtime::process::End;

use crate::harness::{Seen, Session, Step, edit, isolated, read, say, shell, write};
use crate::support::Project;

/// Would run `touch injected` if it ever reached a shell as code.
const HOSTILE_NAME: &str = "a b;$(touch injected)`touch injected`'\".txt";

/// A made-up GitHub token, in two parts so that no scanner takes it for a leak.
pub const TOKEN: [&str; 2] = ["ghp_", "k3Jd8sLq0ZxW7vYb2NcR5tHm9PfA4uEg6TiO"];

macro_rules! for_each_agent {
    ($($test:ident),*) => {$(
        mod $test {
            for_each_agent!(@ $test: claude Claude, codex Codex, gemini Gemini, copilot Copilot, opencode OpenCode);
        }
    )*};
    (@ $test:ident: $($name:ident $agent:ident),*) => {$(
        #[test]
        #[ignore = "needs the real clients"]
        fn $name() {
            super::isolated(|| super::$test(super::Agent::$agent));
        }
    )*};
}

for_each_agent!(
    every_verdict_acts,
    a_turn_is_held_and_then_let_go,
    a_prompt_is_refused,
    a_script_for_claude_code_guards_every_tool,
    nothing_is_approved,
    a_missing_program_locks_nothing
);

fn installed(agent: Agent) -> Project {
    let project = Project::named("my project").rules(include_str!("scenario.toml"));
    project.write("migrations/001.sql", "create table a;\n");
    project.write("work.md", "committed\n");
    project.write("build.log", format!("logged in with {}\nLAST-LINE\n", TOKEN.concat()));
    project.write_executable("guard.sh", include_str!("guard.sh"));
    project.commit();
    for command in [&["trust", "--yes"][..], &["install", agent.name()]] {
        let done = project.hookwright(command);
        assert_eq!(done.code, 0, "{done}");
    }
    project
}

fn assert_finished(seen: &Seen) {
    assert!(seen.end == End::Exited(0) && seen.steps_left == 0, "{seen}");
}

fn every_verdict_acts(agent: Agent) {
    play_every_verdict(Session::new(agent, &installed(agent)));
}

#[test]
#[ignore = "needs the real clients"]
fn every_verdict_acts_in_codexs_code_mode() {
    isolated(|| {
        let project = installed(Agent::Codex);
        let session = Session::new(Agent::Codex, &project);
        play_every_verdict(Session { model: Some("gpt-6.3-astra"), ..session });
    });
}

fn play_every_verdict(session: Session<'_>) {
    let Session { agent, project, .. } = session;
    // Gemini CLI itself rejects a name with a double quote.
    let hostile_name = HOSTILE_NAME.replace('"', if agent == Agent::Gemini { "" } else { "\"" });
    project.write("work.md", "uncommitted\n");
    let seen = session.run([
        shell("git reset --hard"),
        write("migrations/002.sql", "drop table a;\n"),
        read("migrations/001.sql"),
        edit("migrations/001.sql", "create table a;", "create table b;"),
        shell("echo 'drop table a;' > migrations/003.sql"),
        shell("touch deployed"),
        shell("touch old-name"),
        shell("touch ordinary"),
        shell("ls no-such-file"),
        shell("cat build.log"),
        read("build.log"),
        write(&hostile_name, "text\n"),
    ]);
    assert_finished(&seen);
    let exists = |name: &str| project.path(name).exists();
    let told = |text: &str| seen.model.matches(text).count();

    // refuses: by a pack, through the file tools and the shell, and with `ask`
    assert_eq!(project.read("work.md"), "uncommitted\n");
    assert!(told("hookwright (git.") > 0, "{seen}");
    assert_eq!(project.git(&["status", "--porcelain", "migrations"]), "");
    for file in ["001", "002", "003"] {
        assert!(told(&format!("FROZEN migrations/{file}.sql")) > 0, "{file}: {seen}");
    }
    assert!(!exists("deployed") && told("ASKED") > 0, "{seen}");

    // rewrites: a command, and a result
    assert!(exists("new-name") && !exists("old-name"), "{seen}");
    assert!(told(TOKEN[1]) == 0 && told("LAST-LINE") == 2, "{seen}");

    // injects, nudges, arms
    for text in
        ["INJECTED-AT-START", "INJECTED-WITH-PROMPT", "NUDGED-ON-PROMPT", "NUDGED-ONCE-ARMED"]
    {
        assert_eq!(told(text), 1, "{text}: {seen}");
    }

    // observes
    assert!(told("LINT-42") > 0 && !exists("injected"), "{seen}");
    assert_eq!(project.read("linted.log"), format!("{hostile_name}\n"));
    assert_eq!(project.read("failures.log"), "ls no-such-file\n");

    // warns: `codex exec` shows no warnings, so there the journal is the witness
    assert!(exists("ordinary") && told("WARNED") == 0, "{seen}");
    assert!(seen.person.contains("WARNED") || agent == Agent::Codex, "{seen}");
    assert!(project.hookwright(&["log", "--json"]).stdout.contains("heads-up"));
}

fn a_turn_is_held_and_then_let_go(agent: Agent) {
    let project = installed(agent);
    let session = Session::new(agent, &project);

    let seen =
        session.run([write("a.rs", "\n"), say("finished"), shell("touch fixed"), say("now")]);
    assert_finished(&seen);
    assert!(seen.model.contains("NOT-DONE") && !seen.model.contains("refusal 2"), "{seen}");

    let seen = session.run([shell("rm fixed; touch b.rs"), say("waiting for you"), say("held")]);
    assert_eq!(seen.steps_left, 1, "{seen}");

    // Three refusals are the limit, with or without tool calls between them.
    let stubborn = [shell("touch c.rs"), say("one"), shell("ls"), say("two"), say("three")];
    let seen = session.run(stubborn.into_iter().chain([say("four"), say("never asked for")]));
    assert_eq!((seen.end, seen.steps_left), (End::Exited(0), 1), "{seen}");
}

fn a_prompt_is_refused(agent: Agent) {
    let project = installed(agent);
    let seen =
        Session { prompt: "forbidden words", ..Session::new(agent, &project) }.run([say("yes")]);
    assert_eq!(seen.steps_left, 1, "{seen}");
    assert!(seen.person.contains("PROMPT-REFUSED") || agent == Agent::Codex, "{seen}");
}

fn a_script_for_claude_code_guards_every_tool(agent: Agent) {
    let project = installed(agent);
    let seen = Session::new(agent, &project).run([
        shell("touch guarded"),
        write("guarded.md", "text\n"),
        read("work.md"),
        edit("work.md", "committed", "TODO"),
        write("free.md", "text\n"),
    ]);
    assert_finished(&seen);
    assert_eq!(project.git(&["status", "--porcelain"]), "?? free.md\n", "{seen}");
    for what in ["command", "write", "edit"] {
        assert!(seen.model.contains(&format!("SCRIPT-REFUSED the {what}")), "{what}: {seen}");
    }
}

#[test]
#[ignore = "needs the real clients"]
fn rules_and_scripts_see_each_file_of_a_patch() {
    isolated(|| {
        let models = [
            (Agent::Codex, "gpt-5.5"),
            (Agent::Copilot, "gpt-5.3-codex"),
            (Agent::OpenCode, "gpt-5"),
        ];
        for (agent, model) in models {
            let project = installed(agent);
            let after_a_harmless_file =
                |section| Step::Patch(format!("*** Add File: first.md\n+text\n{section}"));
            let seen = Session { model: Some(model), ..Session::new(agent, &project) }.run([
                after_a_harmless_file("*** Delete File: migrations/001.sql\n"),
                after_a_harmless_file("*** Add File: guarded.md\n+text\n"),
                after_a_harmless_file("*** Update File: work.md\n@@\n-committed\n+TODO\n"),
                Step::Patch("*** Add File: free.md\n+text\n".into()),
            ]);
            assert_finished(&seen);
            assert_eq!(project.git(&["status", "--porcelain"]), "?? free.md\n", "{agent}: {seen}");
            for reason in ["FROZEN migrations/001.sql", "REFUSED the write", "REFUSED the edit"] {
                assert!(seen.model.contains(reason), "{agent}, {reason}: {seen}");
            }
        }
    });
}

/// Neither silence nor a rewrite may carry a call past the agent's own permissions.
fn nothing_is_approved(agent: Agent) {
    let project = installed(agent);
    let steps = || [shell("touch silent"), shell("echo rewrite-me")];
    let made = || ["silent", "rewritten"].map(|name| project.path(name).exists());

    let seen = Session { withheld: Some("touch"), ..Session::new(agent, &project) }.run(steps());
    assert_finished(&seen);
    assert_eq!(made(), [false, false], "{seen}");

    let seen = Session::new(agent, &project).run(steps());
    assert_eq!(made(), [true, true], "{seen}");
}

fn a_missing_program_locks_nothing(agent: Agent) {
    let project = Project::new();
    let program = project.path("~/my tools/hookwright");
    std::fs::create_dir(program.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(crate::support::PROGRAM, &program).unwrap();
    let done = project.finish(project.command(&program).args(["install", agent.name()]), "");
    assert_eq!(done.code, 0, "{done}");
    std::fs::remove_file(program).unwrap();

    let seen = Session::new(agent, &project).run([shell("touch ordinary")]);
    assert_finished(&seen);
    assert!(project.path("ordinary").exists(), "{seen}");
    assert!(seen.person.contains("not installed") || agent == Agent::Codex, "{seen}");
}
