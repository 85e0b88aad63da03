//! Refusals by exit code that do not reach the agent.

use crate::agents::Agent;
use crate::doctor::hook::{Hook, is_refusal};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{Act, Condition, Fate, HOLE, Sink, Step, Value};
use crate::doctor::{Code, Finding, mentions};

/// How an order, a refusal, a script's own failure and mere advice are usually worded.
const FORBIDDING: &str = "never |do not|don't|before you";
pub const REFUSING: &str = "block|not allowed|denied|deny|refus|forbid|prohibit|not permitted|off limits|\
                        off-limits|protected|rejected|disallow|must not|may not";
const FAILING: &str = "not found|not installed|missing|cannot write|cannot read|cannot open|could not|\
                       couldn't|failed to|unable to|invalid json|usage|is required|\
                       unreadable|unexpected|malformed";
pub const ADVISING: &str = "warn|note:|notice|heads up|heads-up|remind|consider|tip:|hint|fyi|advis|\
                        non-blocking|not block|not a block|never block|n't block|without blocking";

const EXIT_WITH_2: &str = "Exit with 2, and write the reason to stderr.";

pub fn check(hook: &Hook<'_>) -> Vec<Finding> {
    let exits = hook.trace.with_history().filter(|(step, _)| matches!(step.act, Act::Exit(..)));
    let findings = exits.filter_map(|(step, earlier)| {
        let exit = Exit { hook, step, earlier };
        exit.does_not_block().or_else(|| exit.swallowed()).or_else(|| exit.reason_lost())
    });
    let mut findings: Vec<_> = findings.collect();
    findings.dedup_by_key(|finding| finding.code);
    findings
}

/// A guard that announces a refusal, and has no way to end but with success.
pub fn only_says_so(hook: &Hook<'_>) -> Option<Finding> {
    let trace = &hook.trace;
    let may_refuse = trace.has(|act| match act {
        Act::Exit(code, _) => *code != Some(0),
        Act::Print(Sink::Stdout, value) => value.spelt().trim_start().starts_with([HOLE, '{']),
        _ => matches!(act, Act::Run(_) | Act::Stumble(..)),
    });
    let may_fail = mentions(&trace.text, "false|return 1|return 2|exitcode|raise|throw");
    if hook.moment != Moment::BeforeTool
        || may_refuse
        || may_fail
        || !trace.gaps.is_empty()
        || mentions(&trace.text, ADVISING)
    {
        return None;
    }
    let announces = |step: &&Step| {
        let Act::Print(Sink::Stdout | Sink::Stderr, text) = &step.act else { return false };
        step.stands_in(|it| it == Condition::Matched)
            && mentions(&text.spelt(), "blocked|not allowed|denied|refus|forbidden")
            && !mentions(&text.spelt(), "would|will be|may be|dry|audit|observ|log")
    };
    let step = trace.steps.iter().find(announces)?;
    let finding = hook.finding_at(Code::ExitDoesNotBlock, &step.at).warning();
    Some(
        finding
            .says("This announces a refusal and then exits with 0, so the call goes ahead.")
            .fix(EXIT_WITH_2),
    )
}

struct Exit<'a> {
    hook: &'a Hook<'a>,
    step: &'a Step,
    earlier: &'a [Step],
}

impl Exit<'_> {
    /// What is printed on the way to it, the latest first.
    fn prints(&self) -> impl Iterator<Item = (&Step, Sink, &Value)> {
        self.earlier.iter().rev().filter(|it| it.goes_with(self.step)).filter_map(|it| {
            match &it.act {
                Act::Print(sink, value) => Some((it, *sink, value)),
                _ => None,
            }
        })
    }

    /// Whether a run that ends here may have printed something.
    fn may_speak(&self) -> bool {
        let ends = |print: &Step| {
            self.earlier
                .iter()
                .any(|it| matches!(it.act, Act::Exit(..)) && it.branches == print.branches)
        };
        self.earlier.iter().rev().any(|it| matches!(it.act, Act::Print(..)) && !ends(it))
    }

    fn has_json_refusal(&self) -> bool {
        self.prints().any(|(step, ..)| is_refusal(step))
    }

    fn does_not_block(&self) -> Option<Finding> {
        let (hook, step) = (self.hook, self.step);
        let code = step.exit_code().filter(|&code| code != 0 && !hook.blocks_with(code))?;
        let is_obeyed =
            self.has_json_refusal() && (hook.is_claude() || hook.agent == Agent::Gemini);
        let reads = |it: &Step| it.act == Act::ReadStdin;
        let is_before_event = !self.earlier.iter().any(reads) && hook.trace.steps.iter().any(reads);
        if !hook.moment.is_gate()
            || is_before_event
            || is_obeyed
            || step.stands_in(|it| it == Condition::Rescue)
        {
            return None;
        }
        let message = step.message(self.earlier);
        let only_logs = hook.trace.has(|act| matches!(act, Act::Print(Sink::File, _)))
            && !hook.trace.has(|act| matches!(act, Act::Run(_) | Act::ReadFile));
        // A logger, or a guard that knows how to block, failing on something other than the event.
        let is_mishap = (only_logs || hook.refusals().any(|it| !it.goes_with(step)))
            && !step.stands_in(Condition::is_on_event)
            && !step.branches.is_empty();
        let is_guard = if is_mishap || mentions(&message, ADVISING) {
            false
        } else if mentions(&message, REFUSING)
            || mentions(&message, FORBIDDING)
            || self.has_json_refusal()
        {
            !mentions(&message, FAILING) || step.stands_in(|it| it == Condition::Matched)
        } else {
            let last = step.branches.iter().rfind(|branch| branch.condition != Condition::Routine);
            last.is_some_and(|it| {
                it.condition == Condition::Matched || it.condition.is_on_event() && self.may_speak()
            }) && hook.refusals().next().is_none()
                && !mentions(&message, FAILING)
                && !mentions(&hook.trace.text, ADVISING)
        };
        is_guard.then(|| {
            hook.finding_at(Code::ExitDoesNotBlock, &step.at)
                .says(format!(
                    "This refuses with exit {code}, which {} takes as a failed hook, so {}.",
                    hook.reader(),
                    hook.moment.unblocked()
                ))
                .fix(EXIT_WITH_2)
        })
    }

    fn swallowed(&self) -> Option<Finding> {
        let hook = self.hook;
        let is_lost = match self.step.act {
            Act::Exit(Some(2), Fate::Swallowed) => true,
            Act::Exit(Some(2), Fate::Becomes(code)) => !hook.blocks_with(code),
            _ => false,
        };
        let at = if self.step.at.file.is_some()
            && mentions(hook.entry.handler.command()?, "|| |; |tee ")
        {
            &Default::default()
        } else {
            &self.step.at
        };
        (is_lost && hook.moment.is_gate() && !self.has_json_refusal()).then(|| {
            hook.finding_at(Code::ExitSwallowed, at)
                .says(format!(
                    "The guard ends with 2, but a pipe, a later command, `||`, a bare `except` \
                     or a bare `main()` loses that status, so {}.",
                    hook.moment.unblocked()
                ))
                .fix(
                    "Let the guard's status be the hook's: run it last and outside any pipe. \
                     In Python, catch only `Exception` and write `sys.exit(main())`.",
                )
        })
    }

    fn reason_lost(&self) -> Option<Finding> {
        let hook = self.hook;
        let reads_stderr = matches!(hook.agent, Agent::Claude | Agent::Codex | Agent::Gemini);
        let is_told = self.prints().any(|(_, sink, _)| {
            sink == Sink::Stderr || sink == Sink::Stdout && hook.agent == Agent::Gemini
        });
        let has_json = self.has_json_refusal() && hook.agent != Agent::Codex;
        if self.step.exit_code() != Some(2)
            || !reads_stderr
            || !hook.can_block()
            || is_told
            || has_json
        {
            return None;
        }
        let own = self.prints().filter(|(it, ..)| self.step.leads_to(it)).map(|(_, sink, _)| sink);
        let may_speak = !hook.trace.gaps.is_empty()
            || self.earlier.iter().any(|it| matches!(it.act, Act::Run(_)));
        let cause = match own.min_by_key(|sink| *sink != Sink::Stdout) {
            Some(Sink::Stdout) => "The reason goes to stdout, but exit 2 passes on only stderr.",
            Some(Sink::Discarded) => "The reason is thrown away with stderr.",
            _ if may_speak || hook.agent == Agent::Claude => return None,
            _ => "This exits with 2 and gives no reason.",
        };
        let effect = match hook.agent {
            Agent::Claude => {
                "The model is stopped without being told why, and tries again blindly.".into()
            }
            _ => format!(
                "{} then ignores the refusal, and {}.",
                hook.reader(),
                hook.moment.unblocked()
            ),
        };
        let finding =
            hook.finding_at(Code::ReasonLost, &self.step.at).says(format!("{cause} {effect}"));
        Some(
            finding.fix("Write the reason to stderr: `>&2`, `file=sys.stderr` or `console.error`."),
        )
    }
}
