//! Matchers and `if` rules that let nothing through, or not what they name.

use hookwright_runtime::permission::PermissionRule;
use hookwright_runtime::{Matcher, Subject};

use super::nearest;
use crate::agents::Agent;
use crate::discovery::Registration;
use crate::doctor::hook::{self, matches};
use crate::doctor::protocol::{self, Moment};
use crate::doctor::{Code, Finding, Repair, among};

/// Claude Code's events whose matcher tests a field with few values.
const VALUES: [(&str, &str); 5] = [
    ("SessionStart", "startup resume clear compact fork"),
    ("SessionEnd", "clear logout prompt_input_exit other resume bypass_permissions_disabled"),
    ("PreCompact", "manual auto"),
    ("PostCompact", "manual auto"),
    ("Setup", "init maintenance"),
];

pub fn check(entry: &Registration) -> Vec<Finding> {
    let matcher = entry.matcher.as_deref().filter(|it| !["", "*", ".*"].contains(it));
    let agent = entry.source.agent;
    let on_tool = Moment::of(agent, &entry.event).has_tool();
    // These test other things than the agent's own names for its tools.
    let is_foreign = match agent {
        Agent::Cursor => entry.event.starts_with("before"),
        Agent::Copilot => entry.event.starts_with(char::is_uppercase),
        _ => false,
    };
    let mut findings = match matcher.map(|text| Group { entry, agent, text }) {
        Some(group) if on_tool && !is_foreign => group.on_tools(),
        Some(group) if agent == Agent::Claude => group.on_other_event().into_iter().collect(),
        _ => Vec::new(),
    };
    findings.extend(condition(entry));
    findings
}

struct Group<'a> {
    entry: &'a Registration,
    agent: Agent,
    text: &'a str,
}

impl Group<'_> {
    fn finding(&self, code: Code) -> Finding {
        Finding::new(code, &self.entry.source.path, self.entry.matcher_line)
    }

    fn lets_through(&self, tool: &str) -> bool {
        matches(self.agent, self.text, tool)
    }

    fn on_tools(&self) -> Vec<Finding> {
        let (text, tools) = (self.text, protocol::tools(self.agent));
        let names: Vec<_> = tools.iter().map(|tool| tool.name).collect();
        let mut rules = text.split('|').filter_map(|piece| Some(piece.trim().split_once('(')?.0));
        if let Some(tool) = rules.find(|tool| names.contains(tool) && !self.lets_through(tool)) {
            return vec![self.permission_syntax(tool)];
        }
        if let Err(error) = Matcher::new(text) {
            let finding =
                self.finding(Code::MatcherInvalid).says(format!("The hooks never run: {error}."));
            return vec![
                finding
                    .fix("A matcher tests the tool's name. For \"any text\" write `.*`, not `*`."),
            ];
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let pieces = text.trim_matches(['^', '$', '(', ')']).split(['|', ',']).map(str::trim);
        let pieces = pieces.filter(|piece| !piece.is_empty() && piece.chars().all(is_plain));
        let mut findings: Vec<_> =
            pieces.filter_map(|piece| self.wrong_name(piece, &names)).collect();
        findings.extend(self.single_underscores());
        let is_no_name = text.contains([' ', '/', '='])
            || text.contains("\\.")
            || text.contains(':') && !text.contains("(?:");
        let is_mcp = text.to_lowercase().contains("mcp") || text.contains("__");
        if findings.is_empty()
            && is_no_name
            && !is_mcp
            && !names.iter().any(|it| self.lets_through(it))
        {
            let message = format!(
                "A matcher sees only the tool's name, and `{text}` fits none. The hooks never run."
            );
            let fix = "Name the tools here, and test the command or path in the script.";
            findings.push(self.finding(Code::NeverMatches).says(message).fix(fix));
        }
        findings
    }

    fn single_underscores(&self) -> Option<Finding> {
        let is_misspelt = |piece: &&str| {
            let server = piece.trim_start_matches(['^', '(']).strip_prefix("mcp_");
            server.is_some_and(|it| it.starts_with(char::is_alphanumeric))
        };
        let name = self.text.split(['|', ',']).map(str::trim).find(is_misspelt)?;
        (among("claude codex", self.agent.name()) && !self.text.contains("__")).then(|| {
            self.finding(Code::NeverMatches)
                .says(format!("`{name}` is no tool's name, so the hooks never run for it."))
                .fix("Write `mcp__SERVER__TOOL`, with double underscores.")
        })
    }

    fn permission_syntax(&self, tool: &str) -> Finding {
        let text = self.text;
        let place = if self.agent == Agent::Claude {
            format!("put \"if\": \"{text}\" in the handler")
        } else {
            "test the rest in the script".into()
        };
        self.finding(Code::MatcherPermissionSyntax)
            .says(format!(
                "`{text}` is a permission rule, but a matcher sees only the tool's name. \
                 The hooks never run for {tool}."
            ))
            .fix(format!("Use \"matcher\": \"{tool}\", and {place}."))
    }

    fn wrong_name(&self, name: &str, tools: &[&'static str]) -> Option<Finding> {
        let is_exact = matches!(Matcher::new(self.text), Ok(Matcher::Names(_)))
            && among("claude codex", self.agent.name());
        if is_exact
            && name.starts_with("mcp__")
            && name.trim_end_matches('_').matches("__").count() < 2
        {
            let all = format!("{}__.*", name.trim_end_matches('_'));
            let message = format!(
                "`{name}` names an MCP server, but a plain name must be a whole tool's. The hooks never run for it."
            );
            let repair = (name == self.text).then(|| self.replacing(name, &all));
            return Some(
                self.finding(Code::MatcherMcpServer)
                    .says(message)
                    .fix(format!("Write `{all}`."))
                    .repair(repair),
            );
        }
        if tools.iter().any(|tool| matches(self.agent, name, tool)) {
            return None;
        }
        let alike = nearest(name, tools.iter().copied());
        let meant = alike.or_else(|| protocol::counterpart(self.agent, name))?;
        (!self.lets_through(meant)).then(|| self.misnamed(name, meant))
    }

    fn misnamed(&self, name: &str, meant: &str) -> Finding {
        let is_case = name.eq_ignore_ascii_case(meant);
        let is_certain = is_case && self.text.matches(name).count() == 1;
        self.finding(if is_case { Code::MatcherCase } else { Code::NeverMatches })
            .says(format!(
                "{} calls it `{meant}`, not `{name}`, so the hooks never run for it.",
                self.entry.source.reader()
            ))
            .fix(format!("Write `{meant}`."))
            .repair(is_certain.then(|| self.replacing(name, meant)))
    }

    fn replacing(&self, from: &str, to: &str) -> Repair {
        let pointer = format!("{}/matcher", self.entry.group_pointer());
        Repair::Replace { pointer, from: from.into(), to: to.into() }
    }

    fn on_other_event(&self) -> Option<Finding> {
        let (text, event) = (self.text, &self.entry.event);
        if hook::dialect(self.entry).event(event)?.subject == Subject::Ignored {
            let message = format!(
                "{event} has no matcher, so `{text}` is ignored and the hooks run every time."
            );
            let fix = "Remove the matcher, and test for it in the script.";
            return Some(self.finding(Code::IgnoredKey).says(message).fix(fix).warning());
        }
        let (_, values) = VALUES.iter().find(|(name, _)| name == event)?;
        if values.split(' ').any(|value| self.lets_through(value)) {
            return None;
        }
        Some(match nearest(text, values.split(' ')) {
            Some(meant) => self.misnamed(text, meant),
            None => self
                .finding(Code::NeverMatches)
                .says(format!("`{text}` is no kind of {event}, so the hooks never run."))
                .fix(format!(
                    "Leave the matcher out, or use one of: {}.",
                    values.replace(' ', ", ")
                )),
        })
    }
}

fn condition(entry: &Registration) -> Option<Finding> {
    let field = entry.handler.node.member("if").filter(|_| entry.source.agent == Agent::Claude)?;
    let text = field.node.text().filter(|text| !text.is_empty())?;
    let on_tool = hook::dialect(entry).event(&entry.event)?.subject == Subject::Tool;
    let tool = PermissionRule::parse(text).map(|rule| rule.tool);
    let names = protocol::tools(Agent::Claude).into_iter().map(|tool| tool.name);
    let matcher = entry.matcher.as_deref().unwrap_or_default();
    let (fault, fix) = match tool.as_deref() {
        _ if !on_tool => {
            (format!("{} has no tool call for `if` to test", entry.event), "Remove the `if`.")
        }
        _ if names.clone().any(|name| {
            text.split_once(')').is_some_and(|it| it.1.contains(&format!("{name}(")))
        }) =>
        {
            (
                "An `if` holds one rule, and these are read as one".into(),
                "Give each rule a handler of its own.",
            )
        }
        Some(tool) if tool.starts_with("mcp__") => return None,
        Some(tool) if names.clone().any(|name| name == tool) => {
            if matches(Agent::Claude, matcher, tool) {
                return None;
            }
            (
                format!("The `if` is about {tool}, which the matcher `{matcher}` keeps out"),
                "Make the two agree.",
            )
        }
        Some(tool) if nearest(tool, names).is_none() && !tool.contains(' ') => return None,
        _ => (
            format!("`{text}` is not a permission rule for a tool"),
            "Write one rule, such as \"Bash(git push *)\".",
        ),
    };
    let finding = Finding::new(Code::NeverMatches, &entry.source.path, field.line);
    Some(finding.says(format!("{fault}, so the hook never runs.")).fix(fix))
}
