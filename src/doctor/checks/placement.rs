//! Guards that are registered where no refusal can take effect.

use hookwright_rules::Event;

use super::exits::{ADVISING, REFUSING};
use crate::agents::Agent;
use crate::doctor::hook::{self, Hook, is_refusal};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{Act, Fate, Step, Value};
use crate::doctor::{Code, Finding, among, mentions};

/// How a hook speaks that knows the deed is done.
const FEEDBACK: &str = "feedback|revert|undo|restore|you ran|you just|you changed|you edited|already|\
                        remember|forget| too.|also |restart|regenerate|\
                        was changed|was edited|was modified|cannot block|can't block";
const GUARD_NAMES: &str = "block|protect|guard|deny|prevent|forbid|no-|no_";
/// What nobody wants to hear about only afterwards.
const DANGERS: &str = "rm -r|--force|--hard|drop |destroy|sudo|.pem|.ssh|id_rsa";
const WRITTEN_TEXT: &str = "content new_string file_text new_str edits";

pub fn check(hook: &Hook<'_>) -> Option<Finding> {
    detached(hook).or_else(|| {
        let (step, earlier) = hook.trace.with_history().find(|(step, _)| is_refusal(step))?;
        let message = step.message(earlier) + &reason_of(step);
        match hook.moment {
            _ if hook.is_shared => None,
            Moment::AfterTool => after_the_deed(hook, &message),
            _ => unblockable(hook, step, &message),
        }
    })
}

fn detached(hook: &Hook<'_>) -> Option<Finding> {
    let handler = &hook.entry.handler;
    let is_async = handler.flag("async") == Some(true) && handler.flag("asyncRewake") != Some(true)
        || hook.is_waibee() && handler.is_detached();
    let announces = hook.trace.has(|act| match act {
        Act::Print(_, Value::Object(answer)) => answer.get("async") == Some(&Value::Bool(true)),
        _ => false,
    });
    let fix = if hook.trace.has(|act| *act == Act::Exit(Some(2), Fate::Detached)) {
        "Remove the `&`."
    } else if announces && hook.refusals().next().is_some() {
        r#"Do not print {"async": true}."#
    } else if is_async && hook.refusals().next().is_some() {
        "Remove `async`."
    } else {
        return None;
    };
    let message = format!(
        "`{}` refuses, but it runs in the background and nothing waits for it, so {}.",
        hook::name(hook.entry),
        hook.moment.unblocked()
    );
    hook.moment.is_gate().then(|| hook.finding(Code::DetachedGuard).says(message).fix(fix))
}

fn after_the_deed(hook: &Hook<'_>, message: &str) -> Option<Finding> {
    // A check of what the tool did looks at the files or the result. A guard needs neither.
    let is_result = |name: &String| {
        name == hook.spelling.result || name == "error" || among(WRITTEN_TEXT, name)
    };
    let looks = hook.trace.has(|act| matches!(act, Act::Run(_) | Act::ReadFile))
        || hook.trace.fields().any(|(_, path)| path.iter().any(is_result));
    let lines = hook.trace.text.lines().map(str::trim_start);
    let comments = lines.filter(|line| {
        line.starts_with("# ") || line.starts_with("//") || line.starts_with("\"\"\"")
    });
    let (name, words) = (hook::name(hook.entry), comments.chain([message]).collect::<String>());
    let seems_guard = mentions(&words, REFUSING)
        || mentions(&words, "prevent")
        || mentions(&name, GUARD_NAMES)
        || hook.trace.patterns.iter().any(|it| mentions(it, DANGERS) || it.ends_with(".env"));
    let knows = mentions(&words, FEEDBACK) || mentions(&words, ADVISING);
    let before = hook.agent.native_event(Event::PreToolUse)?.name;
    (seems_guard && !knows && !looks && hook.trace.gaps.is_empty()).then(|| {
        hook.finding(Code::GuardTooLate)
            .says(format!(
                "`{name}` refuses on {}, when the tool has already run. It prevents nothing.",
                hook.entry.event
            ))
            .fix(format!("Register it for {before}."))
    })
}

fn unblockable(hook: &Hook<'_>, refusal: &Step, message: &str) -> Option<Finding> {
    let (code, fix) = match (hook.agent, hook.moment) {
        _ if hook.can_block() => return None,
        (_, Moment::Permission | Moment::Prompt | Moment::Stop)
            if hook.refusals().any(|it| it.exit_code().is_none()) =>
        {
            return None;
        }
        (Agent::Copilot, Moment::Prompt | Moment::Stop) => {
            (Code::UnsupportedAnswer, r#"Answer {"decision": "block", "reason": …}."#)
        }
        (Agent::Claude, moment)
            if hook.is_claude()
                && (moment == Moment::Permission
                    || refusal.exit_code().is_none()
                    || mentions(message, REFUSING)) =>
        {
            (
                Code::GuardTooLate,
                "Register it for an event that can be blocked, such as PreToolUse or UserPromptSubmit.",
            )
        }
        _ => return None,
    };
    let how = if refusal.exit_code().is_some() { "exit 2" } else { "a decision" };
    let message = format!("This refuses with {how}, which blocks nothing on {}.", hook.entry.event);
    let finding = if code == Code::GuardTooLate {
        hook.finding(code)
    } else {
        hook.finding_at(code, &refusal.at)
    };
    Some(finding.says(message).fix(fix))
}

fn reason_of(refusal: &Step) -> String {
    let Act::Print(_, Value::Object(answer)) = &refusal.act else { return String::new() };
    answer.get("reason").map(Value::spelt).unwrap_or_default()
}
