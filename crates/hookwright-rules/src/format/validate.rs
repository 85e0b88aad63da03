//! Finds rules that would load and then do nothing, or not what they say.

use serde_json::Value;

use super::Conditions;
use super::mistake::Fault;
use crate::Verdict::{self, *};
use crate::patterns::{CommandPattern, TextPattern, TextStyle, name_matches};
use crate::{Rule, placeholders};

const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "copilot", "opencode", "cursor"];
const TOOLS: &str =
    "Bash Read Write Edit MultiEdit NotebookEdit Grep Glob WebFetch WebSearch Agent Skill";

/// Keys that only some verdicts use.
const USED_BY: [(&str, &[Verdict]); 13] = [
    ("ask", &[Refuses]),
    ("max_refusals", &[Refuses]),
    ("gate", &[Refuses]),
    ("run", &[Refuses, Injects, Observes]),
    ("script", &[Refuses, Rewrites, Injects, Observes, Warns, Nudges]),
    ("async", &[Observes]),
    ("log", &[Observes]),
    ("file", &[Injects]),
    ("replace", &[Rewrites]),
    ("set", &[Rewrites]),
    ("redact", &[Rewrites]),
    ("notify", &[Warns]),
    ("marker", &[Arms]),
];

const NEVER_EMPTY: [&str; 8] = ["on", "run", "script", "file", "log", "marker", "replace", "set"];

pub(super) fn rule(rule: &Rule, keys: &Value) -> Result<(), Fault> {
    let has = |key: &str| keys.get(key).is_some_and(|value| *value != false);
    let verdict = rule.verdict;
    if let Some((key, users)) =
        USED_BY.iter().find(|(key, users)| has(key) && !users.contains(&verdict))
    {
        let users: Vec<_> = users.iter().map(|user| format!("`{user}`")).collect();
        let help = match *key {
            "marker" => "to act on a marker, write `when.marker`".to_owned(),
            _ => format!("it goes with {}", users.join(" or ")),
        };
        return Err(
            Fault::new(key, format!("a rule that {verdict} does not use `{key}`")).help(help)
        );
    }
    if let Some(key) = NEVER_EMPTY.into_iter().find(|key| is_empty(&keys[key])) {
        return Err(
            Fault::new(key, format!("`{key}` is empty")).help("fill it in, or remove the line")
        );
    }
    let means = means_of(verdict);
    if !means.is_empty() && !means.iter().any(|key| has(key)) {
        let keys: Vec<_> =
            means.iter().filter(|&&key| key != "why").map(|key| format!("`{key}`")).collect();
        return Err(Fault::new(
            "verdict",
            format!("a rule that {verdict} needs {}", keys.join(" or ")),
        ));
    }
    commands(rule, &has)?;
    for (side, conditions) in [("when", &rule.when), ("unless", &rule.unless)] {
        no_empty_list(&keys[side], side)?;
        patterns(conditions, &keys[side]).map_err(|mut fault| {
            fault.key.insert(0, side.to_owned());
            fault
        })?;
    }
    tool_fits(&rule.when)?;
    let has_placeholder = |value: &Value| value.as_str().is_some_and(|it| it.contains("{command}"));
    if rule.set.values().any(has_placeholder) {
        return Err(Fault::new("set", "`set` takes no placeholders")
            .help("to put words before a command, write `replace = { make = \"nice make\" }`"));
    }
    match rule.replace.keys().find(|words| words.trim().is_empty()) {
        Some(_) => Err(Fault::new("replace", "there are no words to replace")),
        None => Ok(()),
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(table) => table.is_empty(),
        _ => false,
    }
}

/// Some conditions hold only for a shell call, or only for a tool that writes.
fn tool_fits(when: &Conditions) -> Result<(), Fault> {
    let only_reads =
        |tool: &String| tool.split('|').all(|it| matches!(it, "Read" | "Grep" | "Glob"));
    let (is_shell, writes) = (name_matches(&when.tool, "Bash"), !when.tool.iter().all(only_reads));
    let demands = [
        ("runs", &when.runs, is_shell),
        ("pushes", &when.pushes, is_shell),
        ("writes", &when.writes, writes),
        ("deletes", &when.deletes, writes),
        ("content", &when.content, writes),
    ];
    match demands.iter().find(|(_, list, fits)| !fits && !list.is_empty() && !when.tool.is_empty())
    {
        Some((key, ..)) => {
            let message = format!("`when.{key}` can never hold for {}", when.tool.join(" or "));
            Err(Fault::new(&format!("when.{key}"), message).help("remove `when.tool`"))
        }
        None => Ok(()),
    }
}

/// A rule needs one of these keys to have anything to do.
fn means_of(verdict: Verdict) -> &'static [&'static str] {
    match verdict {
        Refuses => &[],
        Rewrites => &["replace", "set", "redact", "script"],
        Injects => &["message", "file", "run", "script"],
        Observes => &["run", "log", "script"],
        Warns | Nudges => &["message", "why", "script"],
        Arms => &["marker"],
    }
}

fn commands(rule: &Rule, has: &dyn Fn(&str) -> bool) -> Result<(), Fault> {
    if has("run") && has("script") {
        return Err(Fault::new("script", "a rule has `run` or `script`, not both"));
    }
    let starts_something = has("run") || has("script");
    if let Some(key) =
        ["cwd", "timeout", "async"].into_iter().find(|key| has(key) && !starts_something)
    {
        return Err(Fault::new(key, format!("`{key}` has no effect without `run` or `script`")));
    }
    if rule.timeout.is_some_and(|seconds| !(1..=Rule::MAX_TIMEOUT).contains(&seconds)) {
        let message = format!("`timeout` is in seconds, from 1 to {}", Rule::MAX_TIMEOUT);
        return Err(Fault::new("timeout", message));
    }
    let has_paths = rule.on.iter().any(|event| event.has_tool()) || !rule.when.changed.is_empty();
    if rule.run.as_deref().is_some_and(placeholders::needs_paths) && !has_paths {
        return Err(Fault::new("run", "this would never run: the event has no paths to fill in")
            .help("add `when.changed = \"**\"`, or act on a tool call"));
    }
    Ok(())
}

/// An empty list reads as "nothing matches", yet a condition that is left out matches everything.
fn no_empty_list(value: &Value, key: &str) -> Result<(), Fault> {
    match value {
        Value::Array(items) if items.is_empty() => {
            Err(Fault::new(key, format!("`{key}` is an empty list"))
                .help("add an item, or remove the line"))
        }
        Value::Object(table) => {
            table.iter().try_for_each(|(name, it)| no_empty_list(it, &format!("{key}.{name}")))
        }
        _ => Ok(()),
    }
}

fn patterns(conditions: &Conditions, keys: &Value) -> Result<(), Fault> {
    let Conditions { runs, evaluates, reads, writes, deletes, touches, changed, .. } = conditions;
    type Test = fn(&str) -> Option<(String, Option<String>)>;
    let lists: [(&str, &[String], Test); 13] = [
        ("runs", runs, command_fault),
        ("evaluates", evaluates, command_fault),
        ("reads", reads, path_fault),
        ("writes", writes, path_fault),
        ("deletes", deletes, path_fault),
        ("replaces", &conditions.replaces, path_fault),
        ("touches", touches, path_fault),
        ("changed", changed, path_fault),
        ("tool", &conditions.tool, tool_fault),
        ("agent", &conditions.agent, agent_fault),
        ("branch", &conditions.branch, glob_fault),
        ("pushes", &conditions.pushes, glob_fault),
        ("marker", &conditions.marker, glob_fault),
    ];
    for (key, items, test) in lists {
        if !items.is_empty() && items.iter().all(|item| item.starts_with('!')) {
            return Err(Fault::new(key, "a list of exceptions alone matches nothing")
                .help("put \"**\" first"));
        }
        if let Some((item, (message, help))) =
            items.iter().find_map(|item| Some((item, test(item)?)))
        {
            return Err(Fault { help, ..Fault::new(key, message).item(item) });
        }
    }
    ["content", "holds", "receives", "prompt", "output", "last_message", "input", "event", "env"]
        .into_iter()
        .try_for_each(|key| expressions(&keys[key], key))
}

fn expressions(value: &Value, key: &str) -> Result<(), Fault> {
    match value {
        Value::String(source) => match TextPattern::new(source, TextStyle::Plain).fault() {
            Some(fault) => {
                Err(Fault::new(key, format!("invalid regular expression: {fault}")).item(source))
            }
            None => Ok(()),
        },
        Value::Array(items) => items.iter().try_for_each(|item| expressions(item, key)),
        Value::Object(table) => {
            table.iter().try_for_each(|(name, it)| expressions(it, &format!("{key}.{name}")))
        }
        _ => Ok(()),
    }
}

fn command_fault(pattern: &str) -> Option<(String, Option<String>)> {
    let Some(parsed) = CommandPattern::parse(pattern) else {
        return Some(("expected a command, with its quotes closed".to_owned(), None));
    };
    if pattern.starts_with('^') || [r"\s", r"\b", " .* "].iter().any(|it| pattern.contains(it)) {
        let help = "write the program and its words, as in `git push --force|-f`";
        return Some((
            "expected a command, not a regular expression".to_owned(),
            Some(help.to_owned()),
        ));
    }
    let is_operator =
        |word: &&String| matches!(word.as_str(), "|" | "||" | "&&" | ";" | "&" | ">" | ">>" | "<");
    let help =
        "list commands as separate items, and join alternatives without spaces: `-f|--force`";
    if parsed.words().first().is_some_and(|program| program.starts_with('-')) {
        return Some((
            "a pattern starts with the program".to_owned(),
            Some("write `*` for any".to_owned()),
        ));
    }
    let operator = parsed.words().iter().find(is_operator)?;
    Some((
        format!("a pattern is one simple command, so `{operator}` never matches"),
        Some(help.to_owned()),
    ))
}

fn glob_fault(glob: &str) -> Option<(String, Option<String>)> {
    match fast_glob::validate(glob) {
        Err(error) => Some((format!("invalid glob: {error}"), None)),
        Ok(()) => {
            glob.trim().is_empty().then(|| ("an empty pattern matches nothing".to_owned(), None))
        }
    }
}

fn path_fault(glob: &str) -> Option<(String, Option<String>)> {
    let escapes_plain = glob
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || c == '.'));
    let help = if escapes_plain || glob.starts_with('^') || glob.ends_with('$') {
        "write a glob with forward slashes, such as `src/**/*.rs`"
    } else if glob.contains('|') {
        "write a list: [\"a\", \"b\"]"
    } else if glob.starts_with('$') {
        "variables are not expanded; patterns start at the project root, or at `~`"
    } else {
        return glob_fault(glob);
    };
    Some(("this is not a gitignore-style glob".to_owned(), Some(help.to_owned())))
}

fn tool_fault(glob: &str) -> Option<(String, Option<String>)> {
    let known = TOOLS.split(' ');
    let miscased = glob
        .split('|')
        .find_map(|name| known.clone().find(|it| *it != name && it.eq_ignore_ascii_case(name)));
    let help = match miscased {
        Some(name) => format!("did you mean `{name}`?"),
        None if glob.contains('(') => {
            "name the tool alone, and put the rest in `runs` or `writes`".to_owned()
        }
        None if glob.contains(".*") => "names take globs: write `*`, not `.*`".to_owned(),
        None => return glob_fault(glob),
    };
    Some((format!("no tool is called `{glob}`"), Some(help)))
}

fn agent_fault(glob: &str) -> Option<(String, Option<String>)> {
    let globs = [glob.trim_start_matches('!').to_owned()];
    let is_known = AGENTS.iter().any(|agent| name_matches(&globs, agent));
    (!is_known).then(|| {
        (
            format!("no agent is called `{glob}`"),
            Some(format!("expected one of {}", AGENTS.join(", "))),
        )
    })
}
