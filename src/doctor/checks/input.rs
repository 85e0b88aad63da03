//! Hooks that run and never see the event.

use crate::agents::Agent;
use crate::doctor::hook::Hook;
use crate::doctor::protocol::{self, Moment, Tool};
use crate::doctor::script::{Act, Spot, Step};
use crate::doctor::{Code, Finding, among, mentions};

/// The names that people try for each part of an event.
const TOOL: &str = "tool_name toolName tool";
const INPUT: &str = "tool_input toolInput toolArgs tool_args tool_params tool_parameters input inputs \
                     parameters params arguments args";
const RESULT: &str = "tool_response toolResponse tool_result toolResult tool_output toolOutput output \
                      result response stdout exit_code";
const PROMPT: &str = "prompt user_prompt userPrompt user_message userMessage user_input message \
                      prompt_text input text content";
/// Variables that are the event's only in a hook that has no other way to see it.
const BARE_NAMES: &str = "FILE FILE_PATH FILEPATH file file_path filePath COMMAND PROMPT ARGUMENTS";
const STATUS: &str = "exit_code exitCode returncode return_code";
const STOP_FLAG: &str = "stop_hook_active stopHookActive";
const INPUT_FIELDS: [&str; 3] = [
    "command cmd",
    "file_path filePath filepath path file filename file_name target_file notebook_path",
    "content contents new_string newString new_str new_content file_text new_source text",
];

pub fn check(hook: &Hook<'_>) -> Vec<Finding> {
    let checks = [elsewhere, read_twice, wrong_field, wrong_tool_name];
    checks.iter().filter_map(|check| check(hook)).collect()
}

fn blind(hook: &Hook<'_>) -> &'static str {
    if hook.refusals().next().is_some() {
        "so the guard lets everything through"
    } else {
        "so the hook has nothing to work on"
    }
}

/// The event is looked for in a variable, an argument or a template.
fn elsewhere(hook: &Hook<'_>) -> Option<Finding> {
    let (trace, has_tool) = (&hook.trace, hook.moment.has_tool());
    let reads_stdin = trace.has(|act| *act == Act::ReadStdin);
    let is_blind =
        (has_tool || hook.moment == Moment::Prompt) && !reads_stdin && trace.gaps.is_empty();
    let in_script = trace.with_history().find_map(|(step, earlier)| match &step.act {
        Act::ReadUnset(name) => {
            let stdin_is_unused = || {
                step.branches.is_empty()
                    && trace.fields().next().is_none()
                    && earlier.iter().any(|it| it.act == Act::ReadStdin)
            };
            let is_lost = protocol::seems_to_hold_event(name)
                && (trace.gaps.is_empty() || name.starts_with("CLAUDE_"))
                && (!reads_stdin || stdin_is_unused());
            (is_lost || is_blind && among(BARE_NAMES, name))
                .then(|| (step.at.clone(), format!("sets no ${name}")))
        }
        Act::ReadMissingArgument if is_blind && step.at.file.is_some() => {
            hook.refusals().next().map(|_| (step.at.clone(), "passes no arguments".into()))
        }
        _ => None,
    });
    let has_template = is_blind
        && mentions(&hook.entry.handler.summary(), "{{tool|{{ tool|{{file|{{ file|${tool_input.");
    let (at, lack) =
        in_script.or(has_template.then(|| (Spot::default(), "fills in no templates".into())))?;
    let example = format!("jq -r '.{}.command'", hook.spelling.input);
    Some(
        hook.finding_at(Code::InputNotOnStdin, &at)
            .says(format!("{} {lack}, {}.", hook.reader(), blind(hook)))
            .fix(format!("Read the event as JSON from standard input, as in {example}.")),
    )
}

fn read_twice(hook: &Hook<'_>) -> Option<Finding> {
    hook.trace.with_history().find_map(|(step, earlier)| {
        let first = || {
            earlier
                .iter()
                .find(|it| matches!(it.act, Act::ReadStdin | Act::DrainStdin) && it.leads_to(step))
        };
        let (cause, fix) = match step.act {
            Act::ReadStdin => (
                format!("Standard input was already read{}", place_of(first()?, step)),
                "Read it once into a variable, and use that.",
            ),
            Act::ReadOwnSource => (
                "Standard input holds this code itself and not the event".into(),
                "Put the code in a file of its own, or pass it with -c.",
            ),
            _ => return None,
        };
        let finding = hook.finding_at(Code::StdinReadTwice, &step.at).fix(fix);
        Some(finding.says(format!("{cause}. This read gets nothing, {}.", blind(hook))))
    })
}

fn place_of(first: &Step, second: &Step) -> String {
    match (&first.at.file, first.at.file == second.at.file) {
        (Some(_), true) => format!(" on line {}", first.at.line),
        (Some(file), false) => format!(" by {}", file.file_name().unwrap_or_default().display()),
        (None, _) => " earlier in the command".into(),
    }
}

fn wrong_field(hook: &Hook<'_>) -> Option<Finding> {
    // Cursor's narrow events have fields of their own.
    if hook.agent == Agent::Cursor && !hook.entry.event.contains("ToolUse") {
        return None;
    }
    let reads = |path: &str| hook.trace.fields().any(|(_, read)| read.join(".") == path);
    hook.trace.fields().find_map(|(step, path)| {
        let right = match path {
            [name] => meant_at_top(hook, name, &reads)?,
            [input, name] if input == hook.spelling.input => meant_in_input(hook, name, &reads)?,
            [result, name] if result == "tool_response" && among(STATUS, name) => {
                meant_for_status(hook)?
            }
            _ => return None,
        };
        let finding = hook.finding_at(Code::WrongInputField, &step.at);
        let message = format!(
            "This {} event has no `{}`, {}.",
            hook.entry.event,
            path.join("."),
            blind(hook)
        );
        Some(finding.says(message).fix(right))
    })
}

/// The repair for reading `name`, if the event lacks it and the script has no fallback.
fn meant_at_top(hook: &Hook<'_>, name: &str, reads: &dyn Fn(&str) -> bool) -> Option<String> {
    let (moment, spelling) = (hook.moment, hook.spelling);
    let serves_others = hook.is_shared || reads("hook_event_name");
    let has_result = moment == Moment::AfterTool && !hook.entry.event.ends_with("Failure");
    let right = match moment {
        Moment::Prompt if among(PROMPT, name) => "prompt",
        Moment::Stop if among(STOP_FLAG, name) => "stop_hook_active",
        _ if !moment.has_tool() => {
            let is_lost = moment != Moment::Other && name == spelling.input && !serves_others;
            return (is_lost && !reads("prompt")).then(|| {
                "Register the hook for a tool event, or read this event's own fields.".into()
            });
        }
        _ if among(TOOL, name) => spelling.tool,
        _ if among(INPUT, name) => spelling.input,
        _ if among(RESULT, name) && has_result => spelling.result,
        _ if INPUT_FIELDS.iter().any(|names| among(names, name)) && !reads(spelling.input) => {
            return Some(format!("Read `{}.{name}`.", spelling.input));
        }
        _ => return None,
    };
    (!reads(right)).then(|| format!("Read `{right}`."))
}

fn meant_in_input(hook: &Hook<'_>, name: &str, reads: &dyn Fn(&str) -> bool) -> Option<String> {
    let (tools, input) = (hook.tools(), hook.spelling.input);
    let matcher = hook.entry.matcher.as_deref().unwrap_or_default();
    let is_sent = |field: &str| tools.iter().any(|tool| tool.has(field));
    let knows_all = !tools.is_empty()
        && tools.iter().copied().all(Tool::knows_fields)
        && !matcher.contains("mcp");
    let synonyms = INPUT_FIELDS.iter().find(|names| among(names, name)).filter(|_| knows_all)?;
    let sent: Vec<_> = synonyms.split(' ').filter(|field| is_sent(field)).collect();
    if sent.iter().any(|field| reads(&format!("{input}.{field}"))) {
        return None;
    }
    let reads_others = hook.trace.fields().any(|(_, path)| path.len() > 1 && is_sent(&path[1]));
    let compared = compared_tools(hook);
    let awaits_another = !compared.is_empty()
        && compared.iter().all(|(_, name)| tools.iter().all(|tool| tool.name != *name));
    match sent.first() {
        Some(field) => Some(format!("Read `{input}.{field}`.")),
        None if reads_others || reads(hook.spelling.tool) && !awaits_another => None,
        None => {
            let fields: Vec<_> = tools[0].required().collect();
            Some(format!(
                "Check the matcher: the input of {} has {}.",
                tools[0].name,
                fields.join(", ")
            ))
        }
    }
}

fn meant_for_status(hook: &Hook<'_>) -> Option<String> {
    let mut others =
        hook.trace.fields().filter(|(_, path)| path.len() > 1 && path[0] == "tool_response");
    let is_only_clue = others.all(|(_, path)| among(STATUS, &path[1])) && !hook.is_shared;
    (hook.is_claude() && is_only_clue && hook.refusals().next().is_some())
        .then(|| "A command that fails raises PostToolUseFailure. Register the hook there, and read `error`.".into())
}

/// The names that the script compares the tool's with.
fn compared_tools<'h>(hook: &'h Hook<'_>) -> Vec<(&'h Step, &'h str)> {
    let compared = hook.trace.steps.iter().filter_map(|step| match &step.act {
        Act::Compare(path, name) if path == &[hook.spelling.tool] => Some((step, name.as_str())),
        _ => None,
    });
    compared.collect()
}

fn wrong_tool_name(hook: &Hook<'_>) -> Option<Finding> {
    let compared = compared_tools(hook);
    let tools = protocol::tools(hook.agent);
    let is_sent = |name: &str| tools.iter().any(|tool| tool.name == name);
    if hook.spelling.result == "tool_result" || compared.iter().any(|(_, name)| is_sent(name)) {
        return None;
    }
    compared.iter().find_map(|(step, name)| {
        let same = tools.iter().map(|tool| tool.name).find(|tool| tool.eq_ignore_ascii_case(name));
        let meant = same.or_else(|| protocol::counterpart(hook.agent, name))?;
        let message = format!(
            "{} calls this tool `{meant}`, so the test for `{name}` never holds.",
            hook.reader()
        );
        Some(
            hook.finding_at(Code::WrongToolName, &step.at)
                .says(message)
                .fix(format!("Compare with `{meant}`.")),
        )
    })
}
