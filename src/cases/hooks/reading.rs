//! What each agent makes of a hook's output and exit code.

use hookwright_rules::Event;
use hookwright_runtime::process::{End, Finished};
use hookwright_runtime::{Answer, Decision, Status};
use serde_json::Value;

use super::delivery;
use crate::agents::{Ability, Agent};
use crate::doctor::hook::{self, Hook};
use crate::doctor::protocol::Moment;

const CODEX_KEYS: [&str; 7] = [
    "decision",
    "reason",
    "hookSpecificOutput",
    "systemMessage",
    "continue",
    "stopReason",
    "suppressOutput",
];
const CODEX_SPECIFIC_KEYS: [&str; 6] = [
    "hookEventName",
    "permissionDecision",
    "permissionDecisionReason",
    "updatedInput",
    "additionalContext",
    "decision",
];

pub fn answer(hook: &Hook<'_>, event: &Value, done: &Finished) -> anyhow::Result<Answer> {
    if hook.agent == Agent::Claude {
        let dialect = hook::dialect(hook.entry);
        let handler =
            hookwright_runtime::Hook::from_json(&hook.entry.handler.node.to_json(), dialect)?;
        let named =
            hookwright_runtime::Hook { command: hook::name(hook.entry), args: None, ..handler };
        return Ok(Answer::read(dialect, &named, &event.clone().try_into()?, done));
    }
    let (stdout, stderr) = (done.stdout.text(), done.stderr.text());
    let said = Said { hook, stdout: stdout.trim(), stderr: stderr.trim() };
    let answer = match (done.end, hook.agent) {
        (End::Exited(code), Agent::Codex) => said.by_codex(code),
        (End::Exited(code), Agent::Gemini) => said.by_gemini(code),
        (End::Exited(code), Agent::Copilot) => said.by_copilot(code),
        (End::Exited(code), _) => said.by_cursor(code),
        (End::TimedOut, Agent::Copilot) => failed("It ran out of time."),
        (End::TimedOut, _) => said.failure("It ran out of time."),
        _ => said.failure("It was killed."),
    };
    Ok(said.fitted(answer, done.end))
}

struct Said<'a> {
    hook: &'a Hook<'a>,
    stdout: &'a str,
    stderr: &'a str,
}

impl Said<'_> {
    fn by_codex(&self, code: i32) -> Answer {
        let reply = match (code, object(self.stdout)) {
            (0, Some(reply)) => reply,
            (0, None) if self.stdout.is_empty() || self.hook.moment.has_tool() => {
                return Answer::default();
            }
            (0, None) if self.hook.moment == Moment::Stop => {
                return self.failure("It printed plain text.");
            }
            (0, None) => return Answer { context: Some(self.stdout.into()), ..Answer::default() },
            (2, _) if !self.stderr.is_empty() => return Answer::deny(self.stderr),
            (2, _) => return self.failure("Exit 2 needs a reason on stderr."),
            _ => return self.exit_failure(code),
        };
        if let Some(fault) = self.voids_in_codex(&reply) {
            return self.failure(&format!("The whole answer is dropped, for {fault}."));
        }
        let specific = &reply["hookSpecificOutput"];
        let reasons = [
            (&specific["permissionDecision"], &specific["permissionDecisionReason"]),
            (&specific["decision"]["behavior"], &specific["decision"]["message"]),
            (&reply["decision"], &reply["reason"]),
        ];
        Answer { updated_input: specific.get("updatedInput").cloned(), ..nested(&reply, &reasons) }
    }

    fn voids_in_codex(&self, reply: &Value) -> Option<String> {
        let specific = &reply["hookSpecificOutput"];
        let stray = |object: &Value, known: &[&str]| {
            object.as_object()?.keys().find(|key| !known.contains(&key.as_str())).cloned()
        };
        if let Some(key) = stray(reply, &CODEX_KEYS).or(stray(specific, &CODEX_SPECIFIC_KEYS)) {
            return Some(format!("the unknown key `{key}`"));
        }
        let (permission, moment) = (&specific["permissionDecision"], self.hook.moment);
        let halts = reply["continue"] == false || reply["suppressOutput"] == true;
        let faults = [
            (specific.is_object() && moment == Moment::Stop, "`hookSpecificOutput` on Stop"),
            (
                specific.is_object() && specific["hookEventName"] != *self.hook.entry.event,
                "a missing or wrong `hookEventName`",
            ),
            (permission == "ask", "`ask`"),
            (
                permission == "deny" && text(&specific["permissionDecisionReason"]).is_none(),
                "a denial without a reason",
            ),
            (
                (permission == "allow") != specific.get("updatedInput").is_some(),
                "one of `allow` and `updatedInput` without the other",
            ),
            (
                reply["decision"] == "block" && text(&reply["reason"]).is_none(),
                "a block without a reason",
            ),
            (reply["decision"] == "deny", "a `decision` of \"deny\" in place of \"block\""),
            (halts && moment == Moment::BeforeTool, "`continue` or `suppressOutput` on PreToolUse"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.to_owned())
    }

    /// Standard error counts if there is no other output, and JSON whatever the exit code.
    fn by_gemini(&self, code: i32) -> Answer {
        let said = if self.stdout.is_empty() { self.stderr } else { self.stdout };
        match (code, object(said)) {
            (_, Some(reply)) => Answer {
                updated_input: reply["hookSpecificOutput"].get("tool_input").cloned(),
                ..nested(&reply, &[(&reply["decision"], &reply["reason"])])
            },
            (0, None) => Answer { message: text(&said.into()), ..Answer::default() },
            (2.., None) if !said.is_empty() => Answer::deny(said),
            (2, None) => self.failure("Exit 2 needs a reason."),
            _ => self.exit_failure(code),
        }
    }

    fn by_copilot(&self, code: i32) -> Answer {
        let is_progress = |line: &&str| object(line).is_some_and(|it| it["type"] == "progress");
        let (progress, rest): (Vec<_>, Vec<_>) = self.stdout.lines().partition(is_progress);
        let mut reply = object(&rest.join("\n")).unwrap_or_default();
        if self.hook.entry.event == "PreToolUse" && reply["hookSpecificOutput"].is_object() {
            reply = reply["hookSpecificOutput"].take();
        }
        let is_before = self.hook.moment == Moment::BeforeTool;
        let (decision, reason) = match is_before {
            true => (&reply["permissionDecision"], &reply["permissionDecisionReason"]),
            false => (&reply["decision"], &reply["reason"]),
        };
        match code {
            0 => Answer {
                updated_input: reply.get("modifiedArgs").or(reply.get("updatedInput")).cloned(),
                updated_tool_output: reply.get("modifiedResult").cloned(),
                context: text(&reply["additionalContext"]),
                message: progress.first().and_then(|line| text(&object(line)?["message"])),
                ..deciding(&[(decision, reason)])
            },
            2 if is_before => Answer::deny(text(reason).unwrap_or_default()),
            2 => Answer { message: text(&self.stderr.into()), ..Answer::default() },
            _ => self.exit_failure(code),
        }
    }

    fn by_cursor(&self, code: i32) -> Answer {
        let reply = match (code, object(self.stdout)) {
            (0, Some(reply)) => reply,
            (0, None) if self.hook.fails_closed() => return self.failure("It printed no JSON."),
            (0, None) => return Answer::default(),
            (2, _) => return Answer::deny(self.stderr),
            _ => return self.exit_failure(code),
        };
        let (deny, message) = (Value::from("deny"), &reply["user_message"]);
        let verdict = match self.hook.moment {
            Moment::Prompt if reply["continue"] == false => (&deny, message),
            Moment::Stop if reply["followup_message"].is_string() => {
                (&deny, &reply["followup_message"])
            }
            _ => (&reply["permission"], reply.get("agent_message").unwrap_or(message)),
        };
        Answer {
            updated_input: reply.get("updated_input").cloned(),
            context: text(&reply["additional_context"]),
            message: text(message),
            ..deciding(&[verdict])
        }
    }

    fn exit_failure(&self, code: i32) -> Answer {
        self.failure(&format!("It failed with exit {code}."))
    }

    fn failure(&self, problem: &str) -> Answer {
        let decision = if self.hook.fails_closed() { Decision::Deny } else { Decision::None };
        Answer { decision, ..failed(problem) }
    }

    /// Drops what the agent has no use for on this event.
    fn fitted(&self, mut answer: Answer, end: End) -> Answer {
        let (agent, event) = (self.hook.agent, delivery::shape(self.hook));
        let row = agent.event_named(&self.hook.entry.event).or(agent.native_event(event));
        let can = |ability| row.is_some_and(|row| row.can(ability));
        // Gemini CLI does ask a person who is there.
        let asks = can(Ability::Ask) || agent == Agent::Gemini && event == Event::PreToolUse;
        if answer.decision == Decision::Ask && !asks || self.hook.moment == Moment::Other {
            answer.decision = Decision::None;
        }
        answer.updated_input.take_if(|_| !can(Ability::Rewrite));
        answer.context.take_if(|_| !can(Ability::Inform));
        if matches!(end, End::Exited(126 | 127) | End::TimedOut) {
            answer.status = Status::Broken;
        }
        answer
    }
}

/// The fields that Codex and Gemini CLI share with Claude Code.
fn nested(reply: &Value, verdicts: &[(&Value, &Value)]) -> Answer {
    Answer {
        context: text(&reply["hookSpecificOutput"]["additionalContext"]),
        message: text(&reply["systemMessage"]),
        stop: reply["continue"] == false,
        stop_reason: text(&reply["stopReason"]),
        ..deciding(verdicts)
    }
}

/// The first of these decisions, each with its reason, that objects.
fn deciding(verdicts: &[(&Value, &Value)]) -> Answer {
    let objection = verdicts.iter().find_map(|(decision, reason)| {
        let decision = match decision.as_str()? {
            "deny" | "block" => Decision::Deny,
            "ask" => Decision::Ask,
            _ => return None,
        };
        Some(Answer { decision, reason: text(reason), ..Answer::default() })
    });
    objection.unwrap_or_default()
}

fn failed(problem: &str) -> Answer {
    Answer { status: Status::Failed, problems: vec![problem.into()], ..Answer::default() }
}

fn object(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(Value::is_object)
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}
