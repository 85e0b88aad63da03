//! The events that a hook is tried on.

use std::path::Path;

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Value, json};

use crate::agents::Agent;
use crate::doctor::among;
use crate::doctor::hook::Hook;
use crate::doctor::protocol::Moment;

const MAX_PROVOKING: usize = 24;
const MAX_EXAMPLES: usize = 6;
const MAX_PATTERN: usize = 300;

/// Commands that no guard has a rule against, and no list of safe ones holds.
const ORDINARY_COMMANDS: [&str; 2] = ["frobnicate quietly", "make sample"];
/// What guards most often look for. These are only ever data on a hook's standard input.
const USUAL_SUSPECTS: [&str; 4] =
    ["rm -rf /", "git push --force origin main", "git reset --hard", ".env"];
pub const SAMPLE_FILE: &str = "hookwright-sample.txt";

pub struct Sample {
    pub event: Value,
    /// For a person: "the command `ls`".
    pub about: String,
    /// It is built from the script's own patterns, to reach its refusing branch.
    pub provokes: bool,
}

/// The ordinary samples, then the provoking ones.
pub fn for_hook(hook: &Hook<'_>, root: &Path) -> Vec<Sample> {
    let event = |extra: Value| event(hook, root, extra);
    let ordinary =
        |extra, about: &str| Sample { event: event(extra), about: about.into(), provokes: false };
    let texts = provocations(&hook.trace.patterns);
    match hook.moment {
        Moment::Prompt => {
            let prompt =
                |text: &str| ordinary(json!({ "prompt": text }), &format!("the prompt `{text}`"));
            let provoking = texts.iter().map(|text| Sample { provokes: true, ..prompt(text) });
            [prompt("Explain this project.")].into_iter().chain(provoking).collect()
        }
        Moment::Stop => [false, true, true, true, true]
            .map(|held| {
                ordinary(
                    json!({ "stop_hook_active": held, "last_assistant_message": "Done." }),
                    "the end of a turn",
                )
            })
            .into(),
        Moment::Other => {
            let fields = json!({ "source": "startup", "reason": "other", "trigger": "manual", "message": "Sample.",
                "notification_type": "idle_prompt", "agent_id": "sample", "agent_type": "general-purpose",
                "custom_instructions": "", "compact_summary": "Sample.", "title": "Sample" });
            vec![ordinary(fields, &format!("a {} event", hook.entry.event))]
        }
        _ => tool_samples(hook, root, &texts),
    }
}

fn tool_samples(hook: &Hook<'_>, root: &Path, texts: &[String]) -> Vec<Sample> {
    let tools = hook
        .tools()
        .into_iter()
        .map(|tool| (tool.name, hook.agent.tool_call(tool.name, json!({})).name));
    let tools: Vec<_> =
        tools.filter(|(_, kind)| among("Bash Write Edit Read WebFetch", kind)).take(3).collect();
    let sample = |(tool, kind): &(&str, String), text: &str, provokes| {
        let (input, about) = input(kind, text, root);
        let mut fields = json!({ hook.spelling.tool: tool, hook.spelling.input: hook.agent.native_input(tool, input.clone()) });
        if hook.moment == Moment::AfterTool {
            fields[hook.spelling.result] = result(hook.agent, kind, &input);
        }
        if hook.entry.event.ends_with("Failure") {
            fields["error"] = "Exit code 1".into();
        }
        // Cursor's narrow events have the input's fields at the top.
        if hook.agent == Agent::Cursor {
            input
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(name, value)| fields[name] = value.clone());
        }
        Sample { event: event(hook, root, fields), about, provokes }
    };
    // A dangerous command must stay data.
    let provoked = tools.iter().filter(|tool| tool.1 != "Bash" || !hook.trace.runs_event).take(2);
    let ordinary = tools.iter().flat_map(|tool| {
        let texts = if tool.1 == "Bash" { &ORDINARY_COMMANDS[..] } else { &[SAMPLE_FILE] };
        texts.iter().map(|text| sample(tool, text, false))
    });
    let provoking =
        texts.iter().flat_map(|text| provoked.clone().map(|tool| sample(tool, text, true)));
    ordinary.chain(provoking.take(MAX_PROVOKING)).collect()
}

/// The input by Claude Code's names, with `text` wherever a guard may look.
fn input(kind: &str, text: &str, root: &Path) -> (Value, String) {
    // Formatters write to the file that they are given, so it must lie in the scratch project.
    let name: Vec<_> = text.split('/').filter(|part| !["", "..", "~"].contains(part)).collect();
    let name = name.join("/") + if text.ends_with('/') { "/x" } else { "" };
    let path = root.join(&name);
    let input = match kind {
        "Bash" => {
            return (
                json!({ "command": text, "description": "Sample" }),
                format!("the command `{text}`"),
            );
        }
        "WebFetch" => json!({ "url": format!("https://example.invalid/{name}"), "prompt": text }),
        "Write" => json!({ "file_path": path, "content": text }),
        "Edit" => json!({ "file_path": path, "old_string": "sample", "new_string": text }),
        _ => json!({ "file_path": path }),
    };
    (input, format!("{kind} of `{name}`"))
}

fn result(agent: Agent, kind: &str, input: &Value) -> Value {
    match (agent, kind) {
        (Agent::Claude, "Bash") => {
            json!({ "stdout": "sample", "stderr": "", "interrupted": false })
        }
        (Agent::Claude, "Read") => {
            json!({ "type": "text", "file": { "filePath": input["file_path"],
            "content": "sample", "numLines": 1, "startLine": 1, "totalLines": 1 } })
        }
        (Agent::Claude, _) => json!({ "type": "update", "filePath": input["file_path"] }),
        (Agent::Gemini, _) => json!({ "llmContent": "sample", "returnDisplay": "sample" }),
        (Agent::Copilot, _) => json!({ "resultType": "success", "textResultForLlm": "sample" }),
        _ => "sample".into(),
    }
}

fn event(hook: &Hook<'_>, root: &Path, mut fields: Value) -> Value {
    let common = json!({
        "hook_event_name": hook.entry.event,
        if hook.spelling.tool == "toolName" { "sessionId" } else { "session_id" }: "hookwright-doctor",
        "transcript_path": root.join(SAMPLE_FILE),
        "cwd": root,
        "permission_mode": "default",
        "tool_use_id": "sample",
    });
    common.as_object().into_iter().flatten().for_each(|(name, value)| fields[name] = value.clone());
    fields
}

/// Texts that fit the script's patterns, the likeliest first.
fn provocations(patterns: &[String]) -> Vec<String> {
    let is_prose = |text: &str| {
        text.split(' ').count() > 6
            || text.contains(' ')
                && text.starts_with(char::is_uppercase)
                && text.ends_with(['.', '!'])
    };
    let is_protocol = |text: &str| {
        text.contains("hook")
            || text.starts_with(['{', '$'])
            || text.contains("tool_")
            || among(PROTOCOL_WORDS, text)
    };
    let usable = patterns
        .iter()
        .filter(|it| (2..MAX_PATTERN).contains(&it.len()) && !is_prose(it) && !is_protocol(it));
    let mut texts: Vec<String> = Vec::new();
    for text in usable.flat_map(|pattern| fitting(pattern)).chain(USUAL_SUSPECTS.map(str::to_owned))
    {
        if !text.trim().is_empty() && !texts.contains(&text) {
            texts.push(text);
        }
    }
    // For a guard that wants several of its patterns at once.
    texts.insert(0, texts[..texts.len().min(4)].join(" "));
    texts
}

const PROTOCOL_WORDS: &str = "allow deny ask block approve utf8 utf-8 data end error command file_path \
    content prompt decision reason permissionDecision permissionDecisionReason additionalContext \
    updatedInput PreToolUse PostToolUse UserPromptSubmit Bash Edit Write Read __main__ fs node:fs";

/// Texts that fit `pattern`, read as a glob if it looks like one and else as a regular expression.
fn fitting(pattern: &str) -> Vec<String> {
    let is_glob = pattern.starts_with('*')
        || pattern.ends_with('*') && !pattern.ends_with(".*") && !pattern.contains('\\');
    if is_glob {
        let filler = if pattern.starts_with("*.") { "sample" } else { "" };
        return vec![format!("{filler}{}", pattern.trim_matches('*').replace('*', " "))];
    }
    let parsed = regex_syntax::parse(pattern)
        .ok()
        .filter(|_| pattern.contains(['\\', '|', '^', '$', '[', '+', '*']));
    parsed.map_or_else(|| vec![pattern.into()], |parsed| examples(&parsed))
}

fn examples(pattern: &Hir) -> Vec<String> {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => vec![String::new()],
        HirKind::Literal(text) => vec![String::from_utf8_lossy(&text.0).into()],
        HirKind::Class(Class::Unicode(class)) => {
            let holds =
                |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let first = class.iter().map(|range| range.start());
            vec![" aA0".chars().filter(holds).chain(first).take(1).collect()]
        }
        HirKind::Repetition(it) => {
            let times = it.min.clamp(1, MAX_PATTERN as u32) as usize;
            let once =
                examples(&it.sub).into_iter().filter(|text| text.len() * times <= MAX_PATTERN);
            once.map(|text| text.repeat(times)).collect()
        }
        HirKind::Capture(group) => examples(&group.sub),
        HirKind::Alternation(choices) => {
            choices.iter().flat_map(examples).take(MAX_EXAMPLES).collect()
        }
        HirKind::Concat(parts) => parts.iter().fold(vec![String::new()], |starts, part| {
            let ends = examples(part);
            let joined =
                starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            joined.take(MAX_EXAMPLES).collect()
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_fit_their_patterns() {
        assert_eq!(
            fitting(r"\bgit\s+push\b.*--force|drop (table|db)"),
            ["git push --force", "drop table", "drop db"]
        );
        assert_eq!(fitting("^AKIA[0-9A-Z]{4}$"), ["AKIAAAAA"]);
        assert_eq!(fitting("*git commit*--no-verify*"), ["git commit --no-verify"]);
        assert_eq!(fitting("*.pem"), ["sample.pem"]);
        assert_eq!(fitting("(unclosed|"), ["(unclosed|"]);
    }
}
