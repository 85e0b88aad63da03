//! Says so when rules that someone counts on are not acting.

use std::path::Path;

use hookwright_rules::{
    Action, Decision, Effect, Event, Memory, Refusal, ToolCall, World, file_accesses,
};
use hookwright_shell::{Command, GitCall, analyse};

use crate::rulebook::{Broken, InForce};

/// Programs with which a rule file that never loaded may be read and repaired.
const REPAIR_PROGRAMS: [&str; 12] =
    ["cat", "head", "tail", "nl", "grep", "rg", "sed", "tee", "echo", "printf", "ls", "cd"];

/// The off switch is mentioned at the start of each session.
pub fn off(action: &Action, reminders: impl IntoIterator<Item = String>) -> Decision {
    let reminders = reminders.into_iter().filter(|_| action.event == Event::SessionStart);
    Decision { warnings: reminders.collect(), ..Decision::default() }
}

pub fn add(decision: &mut Decision, in_force: &InForce, action: &Action, world: &dyn World) {
    for broken in &in_force.broken {
        report_broken(decision, broken, action, world);
    }
    let (names, digest) = &in_force.untrusted;
    if names.is_empty() {
        return;
    }
    // At the start, where it may scroll past, and once more when work begins or the entries change.
    if action.event != Event::SessionStart {
        let told = Memory::Spoke(format!("untrusted {digest:x}"));
        if world.recall().contains(&told) {
            return;
        }
        decision.effects.push(Effect::Remember(told));
    }
    decision.warnings.push(format!(
        "hookwright skips what is not trusted in this project's hookwright.toml: {}. Review it with `hookwright trust`.",
        names.join(", ")
    ));
}

fn report_broken(decision: &mut Decision, broken: &Broken, action: &Action, world: &dyn World) {
    if !matches!(action.event, Event::SessionStart | Event::UserPromptSubmit | Event::PreToolUse) {
        return;
    }
    let consequence = match broken.has_last_good {
        true => "Its last good rules stay in force until it is repaired.",
        false => "Until it is repaired, only reading and editing that file is possible.",
    };
    let notice = format!("hookwright cannot load {}. {consequence}", broken.error);
    decision.warnings.push(notice.clone());
    match &action.tool {
        Some(call) if !broken.has_last_good && !repairs(call, &broken.file, &action.cwd, world) => {
            decision.object(Refusal::Deny, &notice);
            decision.input = None;
        }
        _ => decision.context.push(notice),
    }
}

fn repairs(call: &ToolCall, file: &Path, cwd: &Path, world: &dyn World) -> bool {
    let is_file = |path: &Path| world.real_path(path) == world.real_path(file);
    let Some(line) = call.command() else {
        let accesses = file_accesses(call, cwd);
        return !accesses.is_empty() && accesses.iter().all(|access| is_file(&access.path));
    };
    let analysis = analyse(line, cwd, world);
    let checks_it = |command: &Command| {
        let subcommand = command.args().first().map(|word| word.text.as_str());
        command.program() == "hookwright" && matches!(subcommand, Some("test" | "doctor" | "try"))
    };
    let compares_or_restores_it = |command: &Command| {
        let Some(GitCall { globals, subcommand, args, cwd: Some(cwd) }) = GitCall::of(command)
        else {
            return false;
        };
        let args: Vec<_> = args.iter().filter(|word| word.text != "--").collect();
        matches!(&*subcommand.text, "diff" | "restore" | "checkout")
            && globals.flags.is_empty()
            && matches!(args[..], [path] if is_file(&cwd.join(&path.text)))
    };
    let names_it = |command: &Command| checks_it(command) || compares_or_restores_it(command);
    let is_harmless = |command: &Command| {
        (REPAIR_PROGRAMS.contains(&command.program()) || names_it(command))
            && command.unresolved.is_empty()
            && command.accesses.iter().all(|access| is_file(&access.path))
    };
    let concerns_it = |command: &Command| !command.accesses.is_empty() || names_it(command);
    analysis.gaps.is_empty()
        && analysis.commands.iter().all(is_harmless)
        && analysis.commands.iter().any(concerns_it)
}
