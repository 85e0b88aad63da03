//! What one hook said, and what its exit status means.

mod reply;
pub(crate) mod shapes;

use serde_json::Value;

use crate::process::{Captured, End, Finished};
use crate::{Decision, Dialect, Event, EventRules, Hook, Status};

/// How much of a hook's standard error, and of its command, is quoted.
const LONGEST_REASON: usize = 16 << 10;
const LONGEST_QUOTE: usize = 500;

/// One hook's answer to one event. The default is "no objection".
///
/// ```
/// use hookwright_runtime::{Answer, Decision};
///
/// assert_eq!(Answer::deny("Not on a Friday.").decision, Decision::Deny);
/// let note = Answer { context: Some("The build is red.".into()), ..Answer::default() };
/// assert_eq!(note.decision, Decision::None);
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    /// How the hook fared.
    pub status: Status,
    /// Its decision.
    pub decision: Decision,
    /// The reason for it.
    pub reason: Option<String>,
    /// New arguments for the call.
    pub updated_input: Option<Value>,
    /// A new result of the call.
    pub updated_tool_output: Option<Value>,
    /// Text for the model.
    pub context: Option<String>,
    /// It said `continue: false`.
    pub stop: bool,
    /// Its `stopReason`.
    pub stop_reason: Option<String>,
    /// Its `systemMessage`, for the person.
    pub message: Option<String>,
    /// What went wrong with the hook, each as a sentence that names it.
    pub problems: Vec<String>,
}

impl Answer {
    /// Refuses the event.
    pub fn deny(reason: impl Into<String>) -> Self {
        let reason = Some(reason.into());
        Self { status: Status::Denied, decision: Decision::Deny, reason, ..Self::default() }
    }

    /// Reads what a finished hook printed and how it ended, as `dialect` would.
    pub fn read(dialect: Dialect, hook: &Hook, event: &Event, finished: &Finished) -> Self {
        match dialect.event(event.name()) {
            Some(rules) => Reading { dialect, rules, hook, event }.answer(finished),
            None => Self::default(),
        }
    }

    /// The answer of something that should have judged the event and could not.
    pub(crate) fn broken(problem: String, rules: &EventRules) -> Self {
        let denial = if rules.broken_denies { Self::deny(&problem) } else { Self::default() };
        Self { status: Status::Broken, problems: vec![problem], ..denial }
    }

    /// Drops what the event has no use for, and sees that a denial has a reason.
    pub(crate) fn fitted(mut self, hook: &str, rules: &EventRules) -> Self {
        let before_call = matches!(rules.name, "PreToolUse" | "PermissionRequest");
        let denies = rules.can_deny && self.decision == Decision::Deny;
        if !before_call && !denies {
            (self.decision, self.reason) = (Decision::None, None);
        }
        self.updated_input.take_if(|_| !before_call);
        self.updated_tool_output.take_if(|_| rules.name != "PostToolUse");
        self.context.take_if(|text| !rules.takes_context || text.trim().is_empty());
        self.reason.take_if(|text| text.trim().is_empty());
        self.stop &= rules.can_stop;
        if rules.context_holds_turn && self.context.is_some() && self.decision == Decision::None {
            (self.decision, self.reason) = (Decision::Deny, self.context.clone());
        }
        if self.decision == Decision::Deny {
            self.reason.get_or_insert_with(|| sentence(hook, "denied this and gave no reason."));
        }
        if matches!(self.status, Status::Ok | Status::Denied) {
            self.status = if self.decision == Decision::Deny { Status::Denied } else { Status::Ok };
        }
        self
    }
}

/// "The hook `NAME` did this."
pub(crate) fn sentence(hook: &str, predicate: &str) -> String {
    format!("The hook `{}` {predicate}", clipped(hook, LONGEST_QUOTE))
}

/// Whether a line of output is `{"async":true}`.
pub(crate) fn asks_to_detach(line: &[u8]) -> bool {
    serde_json::from_slice::<Value>(line).is_ok_and(|value| value["async"] == true)
}

/// One hook's run on one event.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub dialect: Dialect,
    pub rules: &'a EventRules,
    pub hook: &'a Hook,
    pub event: &'a Event,
}

impl Reading<'_> {
    pub fn answer(&self, finished: &Finished) -> Answer {
        let table = self.dialect.table();
        let first_line = finished.stdout.bytes.split(|byte| *byte == b'\n').next();
        let detached = self.hook.detached
            || table.detaches_on_request && first_line.is_some_and(asks_to_detach);
        let answer = match finished.end {
            End::Exited(code) if !detached => self.exited(code, finished),
            End::TimedOut if !detached => self.broken(&format!(
                "did not finish in {} s. Make it faster, or raise its `timeout`.",
                self.hook.timeout.unwrap_or(self.rules.timeout).as_secs_f64()
            )),
            End::Signalled(signal) if !detached => {
                self.failed(Answer::default(), &format!("was killed by signal {signal}."))
            }
            End::Cancelled => self.failed(Answer::default(), "was cancelled."),
            _ => Answer { status: Status::Detached, ..Answer::default() },
        };
        self.conclude(answer)
    }

    /// The answer of a hook that the system would not start.
    pub fn not_started(&self, error: &std::io::Error) -> Answer {
        let repair = "Check that it exists and can be run, or remove the hook.";
        self.conclude(self.broken(&format!("could not be started: {error}. {repair}")))
    }

    fn conclude(&self, mut answer: Answer) -> Answer {
        if self.hook.detached && answer.status == Status::Broken {
            answer.decision = Decision::None;
        } else if matches!(answer.status, Status::Failed | Status::Broken)
            && self.hook.denies_on_failure
            && !self.rules.ends_turn
            && answer.decision != Decision::Deny
        {
            (answer.decision, answer.reason) = (Decision::Deny, Some(answer.problems.join("\n")));
        }
        answer.fitted(&self.hook.to_string(), self.rules)
    }

    fn exited(&self, code: i32, finished: &Finished) -> Answer {
        let said = match code {
            0 => return self.output(&finished.stdout, self.rules.takes_plain_text),
            _ if self.dialect.table().reads_json_on_failure => self.output(&finished.stdout, false),
            _ => Answer::default(),
        };
        let stderr = finished.stderr.text();
        let quote = match clipped(stderr.trim(), LONGEST_QUOTE) {
            quote if quote.is_empty() => quote,
            quote => format!(" It said: {quote}"),
        };
        let repair = match code {
            2 if self.rules.can_deny => return self.denied(said, stderr.trim()),
            126 => "could not be run (exit 126). Make it executable with `chmod +x`.",
            127 => "was not found (exit 127). Correct its path, install it, or remove the hook.",
            _ => return self.failed(said, &format!("failed with exit {code}.{quote}")),
        };
        let broken = self.broken(&format!("{repair}{quote}"));
        if self.dialect.table().reads_json_on_failure {
            return Answer { status: Status::Broken, problems: broken.problems, ..said };
        }
        broken
    }

    fn denied(&self, mut said: Answer, stderr: &str) -> Answer {
        let stderr = clipped(stderr, LONGEST_REASON);
        let from_stderr = if self.dialect.table().strict_answers {
            format!(
                "[{}]: {}",
                self.hook,
                if stderr.is_empty() { "No stderr output" } else { &stderr }
            )
        } else {
            stderr
        };
        let from_json = said.reason.take().filter(|_| said.decision == Decision::Deny);
        let reason = Some(from_json.unwrap_or(from_stderr));
        Answer { status: Status::Denied, decision: Decision::Deny, reason, ..said }
    }

    fn output(&self, stdout: &Captured, takes_plain_text: bool) -> Answer {
        let text = stdout.text();
        let text = text.trim_start_matches('\u{feff}').trim();
        let plain =
            || Answer { context: takes_plain_text.then(|| text.to_owned()), ..Answer::default() };
        if !text.starts_with('{') {
            return plain();
        }
        match crate::json::parse(text.as_bytes()) {
            Ok(reply) => self.reply(&reply),
            Err(error) if stdout.truncated && error.is_eof() => {
                self.broken("gave an answer that is too long to be read. Make it print less.")
            }
            Err(_) if !text.ends_with('}') => plain(),
            Err(error) => {
                self.failed(Answer::default(), &format!("printed invalid JSON: {error}."))
            }
        }
    }

    fn reply(&self, reply: &Value) -> Answer {
        let (mut answer, faults) = reply::read(reply, self.event, self.dialect);
        if self.dialect.table().strict_answers && !faults.is_empty() {
            let problem = format!("gave an answer that is void: {}.", faults.join("; "));
            return self.failed(Answer::default(), &problem);
        }
        let mut ignored = faults;
        if self.dialect.table().strict_answers
            && answer
                .updated_tool_output
                .take_if(|new| !shapes::fits_result(new, self.event))
                .is_some()
        {
            ignored.push("`updatedToolOutput` must have the shape of `tool_response`".into());
        }
        ignored.iter().fold(answer, |answer, fault| {
            self.failed(answer, &format!("gave a field that was ignored: {fault}."))
        })
    }

    fn failed(&self, mut said: Answer, problem: &str) -> Answer {
        said.problems.push(sentence(&self.hook.to_string(), problem));
        Answer { status: Status::Failed, ..said }
    }

    fn broken(&self, problem: &str) -> Answer {
        Answer::broken(sentence(&self.hook.to_string(), problem), self.rules)
    }
}

/// `text`, with an ellipsis in place of what is past `limit` bytes.
fn clipped(text: &str, limit: usize) -> String {
    let kept = &text[..text.floor_char_boundary(limit)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}
