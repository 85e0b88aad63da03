//! Carries out what a decision asks for besides its answer.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use hookwright_rules::{Action, Decision, Effect, Event, Memory};
use hookwright_runtime::process;
use jiff::Timestamp;

use crate::files;
use crate::places::Places;
use crate::session::Session;
use crate::world::changes::Baseline;
use crate::world::jobs;

pub fn apply(decision: &mut Decision, action: &Action, places: &Places, watches_changes: bool) {
    let effects = std::mem::take(&mut decision.effects);
    let mut memories = Vec::new();
    for effect in &effects {
        let outcome = match effect {
            Effect::Remember(memory) => {
                memories.push(memory);
                Ok(())
            }
            Effect::Detach(job) => {
                jobs::detach(job, action, places).map_err(|it| (format!("start {}", job.rule), it))
            }
            Effect::Log { file, line } => {
                log(file, line).map_err(|it| (format!("write {}", places.show(file)), it))
            }
            // A machine without a desktop has no such program, and the warning is shown anyway.
            Effect::Notify(message) => process::detach(notification(message), &[]).or(Ok(())),
        };
        if let Err((task, error)) = outcome {
            decision.warnings.push(format!("hookwright could not {task}: {error}"));
        }
    }
    let session = Session::of(places, action);
    let starts_turn = memories.contains(&&Memory::TurnStarted)
        || action.event == Event::SessionStart && !session.turn_file().exists();
    if watches_changes && starts_turn {
        // Without a baseline every uncommitted change counts, which errs towards checking.
        _ = Baseline::take(&places.root).map(|baseline| baseline.save(&session.turn_file()));
    }
    if let Err(error) = session.remember(&memories) {
        report_forgetting(decision, &memories, &error);
    }
}

fn report_forgetting(decision: &mut Decision, memories: &[&Memory], error: &io::Error) {
    // Refusals that cannot be counted would hold the turn for ever.
    if memories.iter().any(|memory| matches!(memory, Memory::HeldTurn { .. })) {
        decision.warnings.extend(decision.objection.take().map(|objection| objection.reason));
    }
    if memories.iter().any(|memory| matches!(memory, Memory::HeldTurn { .. } | Memory::Marker(_))) {
        decision.warnings.push(format!("hookwright cannot write its state folder: {error}"));
    }
}

fn log(file: &Path, line: &str) -> io::Result<()> {
    files::append_private(file)?.write_all(format!("{:.0} {line}\n", Timestamp::now()).as_bytes())
}

/// The message is an argument, and so never AppleScript.
fn notification(message: &str) -> Command {
    let (program, args): (_, &[&str]) = if cfg!(target_os = "macos") {
        const SHOW: &str = "display notification (item 1 of argv) with title \"hookwright\"";
        ("osascript", &["-e", "on run argv", "-e", SHOW, "-e", "end run", "--"])
    } else {
        ("notify-send", &["--", "hookwright"])
    };
    let mut command = Command::new(program);
    command.args(args).arg(message);
    command
}
