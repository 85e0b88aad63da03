use std::fs;

use super::*;

fn discover(files: &[(&str, &str)]) -> Discovery {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().to_owned();
    for (name, text) in files {
        fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
        fs::write(home.join(name), text).unwrap();
    }
    let (config, state) = (home.join(".config/hookwright"), home.join("state"));
    let mut found = Discovery::load(&Places { root: home.join("p"), home, config, state });
    found.registrations.retain(|it| it.source.path.starts_with(folder.path()));
    found.problems.retain(|it| it.source.path.starts_with(folder.path()));
    found
}

fn rows(found: &Discovery) -> Vec<String> {
    let row = |it: &Registration| {
        let (Source { agent, kind, .. }, matcher) = (&it.source, it.matcher.as_deref());
        let (matcher, handler) = (matcher.unwrap_or("-"), it.handler.summary());
        format!("{agent} {kind:?} {} {} {matcher} {handler}", it.line, it.event)
    };
    found.registrations.iter().map(row).collect()
}

fn faults(text: &str) -> Vec<String> {
    let found = discover(&[("p/.claude/settings.json", text)]);
    found.problems.iter().map(|it| format!("{}: {}", it.line, it.fault)).collect()
}

const GROUP: &str = "\u{feff}{\"hooks\": {\"Stop\": [{\"hooks\": [\r\n{\"command\": \"a\"}]}]}}";

#[test]
fn every_kind_of_source_is_read_with_its_lines() {
    let skill = "---\ndescription: Use when: always\nhooks:\n  PreToolUse:\n    - matcher: Bash\n      \
                 hooks:\n        - type: command\n          command: ./a.sh\nmodel: x\n---\nhooks: no";
    let toml = "[hooks.state.x]\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = 'b'\n";
    let flat = r#"{"hooks": {"preToolUse": [{"exec": "c d", "args": ["e"], "matcher": "bash"}]}}"#;
    let found = discover(&[
        ("p/.claude/settings.json", GROUP),
        ("p/.waibee/settings.json", GROUP),
        ("p/.claude/skills/s/SKILL.md", skill),
        ("p/.claude/agents/team/a.md", skill),
        ("p/.claude/skills/x/.claude-plugin/plugin.json", r#"{"name":"x","hooks": "./more.json"}"#),
        ("p/.claude/skills/x/more.json", GROUP),
        ("p/.codex/config.toml", toml),
        ("p/.github/hooks/a.json", flat),
        ("p/.opencode/plugin/a.ts", "\n'tool.execute.before': () => {}"),
    ]);
    assert_eq!(found.problems, []);
    assert_eq!(
        rows(&found),
        [
            "claude Settings 2 Stop - a",
            "claude Waibee 2 Stop - a",
            "claude Skill 8 PreToolUse Bash ./a.sh",
            "claude Subagent 8 PreToolUse Bash ./a.sh",
            "claude Plugin 2 Stop - a",
            "codex Settings 4 Stop - b",
            "copilot Settings 1 preToolUse bash 'c d' e",
            "opencode Plugin 2 tool.execute.before - a.ts",
        ]
    );
}

#[test]
fn parked_handlers_and_our_own_are_marked() {
    let text = r#"{"hooks": {"Stop": [{"hooks": []}, {
        "hooks": [{"command": "hookwright hook --agent claude"}],
        "disabledHooks": [{"command": "a"}, {"command": "b"}]}]}}"#;
    let found = discover(&[("p/.claude/settings.json", text)]);
    let marks = found.registrations.iter().map(|it| (it.ours.is_some(), it.parked));
    assert_eq!(marks.collect::<Vec<_>>(), [(true, false), (false, true), (false, true)]);
    assert_eq!(found.registrations[2].position, Position { group: Some(1), handler: 1 });
}

#[test]
fn problems_are_values_with_lines() {
    assert_eq!(faults("{\"a\": [1,\n]}"), ["1: is not strict JSON: a trailing comma"]);
    assert_eq!(faults("{\n// no\n}"), ["2: is not strict JSON: a comment"]);
    assert_eq!(faults("{\n\"Stop\": []}"), ["2: has Stop outside \"hooks\""]);
    assert_eq!(faults(r#"{"hooks": []}"#), ["1: has a list where an object of events belongs"]);
    assert_eq!(
        faults("{\"hooks\": {\"Stop\": [],\n\"Stop\": [{\"command\": \"a\"}]}}"),
        [
            "2: has a second \"Stop\", which replaces the one on line 1",
            "2: has a Stop handler outside any group"
        ]
    );
    assert!(faults("{\n\n\"a\" 1}")[0].starts_with("3: cannot be parsed"));
    assert!(faults(&"[".repeat(100_000))[0].contains("nesting"));
    assert_eq!(faults(""), [""; 0]);
}
