//! JSON answers that the agent drops or misreads.

mod agents;
mod schema;

use crate::agents::Agent;
use crate::doctor::hook::{Hook, is_refusal};
use crate::doctor::script::{Act, Condition, HOLE, Object, Sink, Step, Value};
use crate::doctor::{Code, Finding, mentions};

const SPECIFIC: &str = "hookSpecificOutput";
/// A kind of finding, what is wrong, and the repair.
type Fault = (Code, String, String);

pub fn check(hook: &Hook<'_>) -> Vec<Finding> {
    let findings = hook.trace.with_history().filter_map(|(step, earlier)| {
        let Act::Print(sink, Value::Object(top @ Object { identity: None, .. })) = &step.act else {
            return not_json(hook, step);
        };
        let specific =
            if let Some(Value::Object(it)) = top.get(SPECIFIC) { Some(it) } else { None };
        let answer = Answer { hook, step, top, specific };
        let (code, cause, fix) = match sink {
            Sink::Stdout => answer.other_output(earlier).or_else(|| answer.fault())?,
            Sink::Stderr => answer.on_stderr()?,
            _ => return None,
        };
        let finding = hook.finding_at(code, &step.at).fix(fix);
        Some(match is_refusal(step) && !answer.also_exits() {
            true => finding
                .says(format!("{cause} The refusal is lost, and {}.", hook.moment.unblocked())),
            false => finding.says(cause),
        })
    });
    findings.collect()
}

/// Output that is meant as an answer, and cannot be parsed.
fn not_json(hook: &Hook<'_>, step: &Step) -> Option<Finding> {
    let keys = match &step.act {
        Act::Print(Sink::Stdout, Value::Object(it)) => {
            it.members.iter().map(|it| it.0.as_str()).collect()
        }
        Act::Print(Sink::Stdout, text) => {
            text.known().filter(|it| it.trim_start().starts_with('{'))?.to_owned()
        }
        _ => return None,
    };
    let mut prints =
        hook.trace.steps.iter().filter(|it| matches!(it.act, Act::Print(Sink::Stdout, _)));
    let is_whole = prints.all(|it| std::ptr::eq(it, step) || !it.goes_with(step));
    let is_lines = hook.agent == Agent::Copilot && keys.trim().contains('\n');
    (is_whole && !is_lines && mentions(&keys, "decision|hookspecificoutput")).then(|| {
        hook.finding_at(Code::InvalidAnswer, &step.at)
            .says(format!("This answer is not valid JSON, so {}.", hook.moment.unblocked()))
            .fix("Build it with jq, json.dumps or JSON.stringify.")
    })
}

struct Answer<'a> {
    hook: &'a Hook<'a>,
    step: &'a Step,
    top: &'a Object,
    specific: Option<&'a Object>,
}

fn has(object: &Object, key: &str) -> bool {
    object.get(key).is_some_and(|value| *value != Value::Nothing)
}

impl Answer<'_> {
    fn inner(&self, key: &str) -> Option<&Value> {
        self.specific?.get(key).filter(|value| **value != Value::Nothing)
    }

    fn decides(&self, word: &str) -> bool {
        self.inner("permissionDecision").is_some_and(|decision| decision.may_be(word))
    }

    fn also_exits(&self) -> bool {
        self.hook.trace.steps.iter().any(|it| it.exit_code() == Some(2) && it.goes_with(self.step))
    }

    fn is_answer(&self) -> bool {
        [SPECIFIC, "decision", "permissionDecision", "systemMessage", "continue"]
            .iter()
            .any(|key| has(self.top, key))
    }

    /// Other output that stands on stdout whenever this answer does.
    fn other_output(&self, earlier: &[Step]) -> Option<Fault> {
        let is_output = |it: &&Step| match &it.act {
            Act::Print(Sink::Stdout, Value::Text(text)) => {
                !text.trim().is_empty() && !text.trim_start().starts_with([HOLE, '{'])
            }
            Act::Print(Sink::Stdout, Value::Object(other)) => !has(other, "async"),
            Act::Print(Sink::Stdout, Value::Match) => {
                self.step.stands_in(|it| it == Condition::Matched)
            }
            _ => false,
        };
        let later = self.hook.trace.steps[earlier.len() + 1..].iter();
        let later = later.take_while(|it| !matches!(it.act, Act::Exit(..) | Act::Leave));
        let other =
            earlier.iter().chain(later).filter(is_output).find(|it| it.leads_to(self.step))?;
        let place = match &other.at.file {
            _ if other.at == self.step.at => "Something else".into(),
            Some(file) => format!("{}:{}", self.hook.places.show(file), other.at.line),
            None => "The command line".into(),
        };
        let cause = format!(
            "{place} also prints to stdout, so {} does not read this answer as JSON.",
            self.hook.reader()
        );
        let fix = "Print one answer, and send everything else to stderr.".into();
        (self.is_answer() && self.hook.agent != Agent::Copilot && !self.also_exits()).then_some((
            Code::TextBeforeJson,
            cause,
            fix,
        ))
    }

    fn on_stderr(&self) -> Option<Fault> {
        let is_decision = self.inner("permissionDecision").is_some()
            || self.top.get("decision").is_some_and(|it| it.may_be("block"));
        let has_other = self.hook.refusals().next().is_some();
        let cause = "This answer goes to stderr, where it is not read.".into();
        (is_decision && !has_other && self.hook.agent != Agent::Gemini)
            .then(|| (Code::MisplacedField, cause, "Print it to stdout.".into()))
    }

    fn fault(&self) -> Option<Fault> {
        // A script that serves several agents picks its answer by something that is not known.
        if self.hook.is_shared
            && self.step.stands_in(|it| matches!(it, Condition::Other | Condition::Tested))
        {
            return None;
        }
        let checks: &[fn(&Self) -> Option<Fault>] = match self.hook.agent {
            Agent::Claude if self.hook.is_waibee() => &[Self::misplaced, Self::partial_input],
            Agent::Claude => &[
                Self::misplaced,
                Self::wrong_event,
                Self::event_name,
                Self::invalid,
                Self::partial_input,
                Self::misnamed,
                Self::claude,
            ],
            Agent::Codex => {
                &[Self::misplaced, Self::wrong_event, Self::event_name, Self::invalid, Self::codex]
            }
            Agent::Gemini => &[Self::gemini],
            Agent::Copilot => &[Self::copilot],
            Agent::Cursor => &[Self::cursor],
            Agent::OpenCode => &[],
        };
        checks.iter().find_map(|check| check(self))
    }

    /// Whether the script also has an answer for which `test` holds, as one for several agents does.
    fn has_twin(&self, test: impl Fn(&Object) -> bool) -> bool {
        self.hook
            .trace
            .has(|act| matches!(act, Act::Print(Sink::Stdout, Value::Object(it)) if test(it)))
    }
}
