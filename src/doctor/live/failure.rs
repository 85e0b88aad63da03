//! Tells a script's own crash from a failure for want of something in the scratch copy.

use hookwright_rules::secrets;
use hookwright_runtime::process::End;

use super::verdict::{Run, Runs};
use crate::doctor::protocol::Moment;
use crate::doctor::script::Act;
use crate::doctor::{Code, Finding, mentions};
use crate::terminal::shortened;

const QUOTE_WIDTH: usize = 160;

/// Errors in the code, whatever its input.
const BUGS: &str = "nameerror|syntaxerror|indentationerror|unboundlocalerror|re.error|\
    patternerror|referenceerror|unbound variable|parameter not set|syntax error|compile error|\
    bad substitution|illegal option|err_require_esm";
/// Errors that a sample may cause, unless it is known to be complete.
const DATA_BUGS: &str = "keyerror|typeerror|attributeerror|indexerror|jsondecodeerror|jq: error";
/// Errors that may only show that a text built from patterns makes no sense.
const NONSENSE: &str = "indexerror|jsondecodeerror|jq: error|nonetype|of null";
const MISSING_MODULE: &str = "modulenotfounderror|cannot find module|cannot find package";
const WANTS: &str = "not found|no such file|traceback";

const DEBUG: &str = "Run it by hand on this event, and correct the error.";
const ALLOW_FAILURE: &str = "Add `|| true` to a grep that may find nothing, and to `((n++))`.";
const INSTALL: &str =
    "Check that what it needs is installed. The scratch copy lacks your home and what git ignores.";

pub fn of(runs: &Runs<'_>, run: &Run) -> Option<Finding> {
    let (hook, stderr) = (runs.hook, run.finished.stderr.text());
    let End::Exited(code) = run.finished.end else { return None };
    let is_telling =
        |line: &&str| [BUGS, DATA_BUGS, MISSING_MODULE].iter().any(|it| mentions(line, it));
    let said = stderr.lines().find(is_telling).or(stderr.lines().last()).unwrap_or_default();
    let quote = secrets::mask(said).replace(&format!("{}/", runs.root.display()), "");
    let quote = shortened(quote.trim(), QUOTE_WIDTH);
    let outcome = if hook.blocks_with(code.into()) { "it blocks" } else { hook.moment.unblocked() };
    let finding = |kind, message: String| hook.finding_at(kind, &runs.spot()).says(message);
    if is_crash(runs, run, code, said) {
        return Some(finding(Code::Crash, format!("It crashed, so {outcome}: {quote}")).fix(DEBUG));
    }
    if code == 1 && stderr.is_empty() && ends_early(runs, run) {
        let message = format!("`set -e` ended it before it could decide, so {outcome}.");
        return Some(finding(Code::Crash, message).fix(ALLOW_FAILURE).warning());
    }
    let lacks_module = mentions(said, MISSING_MODULE);
    let is_wanting = lacks_module
        || mentions(&stderr, WANTS)
        || !run.sample.provokes && !mentions(&stderr, "block");
    if code == 0 || code == 2 || said.is_empty() || !is_wanting {
        return None;
    }
    let message = format!("It failed with exit {code}: {quote}");
    // The module may lie where the scratch copy does not reach.
    let has_packages =
        ["node_modules", ".venv"].iter().any(|it| hook.places.root.join(it).exists())
            || [".local/lib", "Library/Python"].iter().any(|it| hook.places.home.join(it).exists())
            || mentions(&hook.trace.text, "sys.path.|pythonpath|node_path");
    Some(match lacks_module && !has_packages && hook.moment.is_gate() {
        true => finding(Code::Crash, message).fix(INSTALL).warning(),
        false => finding(Code::CouldNotVerify, message).fix(INSTALL).note(),
    })
}

fn is_crash(runs: &Runs<'_>, run: &Run, code: i32, said: &str) -> bool {
    let (hook, trace) = (runs.hook, &runs.hook.trace);
    let is_early = matches!(hook.moment, Moment::BeforeTool | Moment::Prompt);
    let is_whole =
        run.sample.is_whole && !trace.fields().any(|(_, path)| path[0] == "transcript_path");
    let is_persons = |name: &str| said.contains(name) && std::env::var_os(name).is_some();
    match code {
        0 => hook.is_guard() && run.finished.stderr.text().contains("compile error"),
        // A linter's report may well speak of a syntax error.
        2 if run.sample.provokes || !is_early => false,
        _ if trace.has(|act| matches!(act, Act::ReadUnset(name) if is_persons(name))) => false,
        _ if run.sample.provokes && mentions(said, NONSENSE) => false,
        _ if mentions(said, BUGS) || is_whole && mentions(said, DATA_BUGS) => true,
        _ => hook.is_guard() && !run.sample.provokes && lacks_own_file(runs, said),
    }
}

/// Whether the error is about a file that the script names, and that the real project lacks too.
fn lacks_own_file(runs: &Runs<'_>, said: &str) -> bool {
    let Some((_, rest)) = said.split_once(&format!("{}/", runs.root.display())) else {
        return false;
    };
    let path = rest.split(['\'', ':']).next().unwrap_or(rest);
    mentions(said, "no such file")
        && runs.hook.trace.text.contains(path.rsplit('/').next().unwrap_or(path))
        && !runs.hook.places.root.join(path).exists()
}

/// Whether `set -e` is all that can have ended a guard without a word.
fn ends_early(runs: &Runs<'_>, run: &Run) -> bool {
    let trace = &runs.hook.trace;
    let last_line = trace.text.trim_end().lines().last().unwrap_or_default();
    let has_other_cause = last_line.contains("&&")
        || last_line.ends_with('}')
        || trace
            .has(|act| matches!(act, Act::Run(_) | Act::ReadFile | Act::Exit(None | Some(1), _)));
    runs.hook.is_guard()
        && trace.text.contains("set -e")
        && !has_other_cause
        && (!run.sample.provokes || runs.refused() == 0)
}
