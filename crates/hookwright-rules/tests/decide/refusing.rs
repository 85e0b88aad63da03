use hookwright_rules::Refusal::{Ask, Deny};
use hookwright_rules::{Action, Event, JobResult};

use crate::support::*;

fn done_gate() -> Fake {
    let gate = Fake::rule(
        "refuses",
        "on = 'Stop'\nwhy = 'Tests pass.'\nwhen.changed = '*.rs'\nrun = 'cargo test'",
    );
    Fake { changed: vec!["src/lib.rs"], result: finished(false, "1 failed"), ..gate }
}

fn reason(world: &mut Fake, action: &Action) -> Option<String> {
    world.send(action).objection.map(|objection| objection.reason)
}

#[test]
fn the_strictest_answer_wins_and_names_its_rule() {
    let mut world = Fake::new(
        "[rules.soft]\nverdict = 'refuses'\nask = true\nwhen.runs = 'rm'\n\
         [rules.hard]\nverdict = 'refuses'\nwhen.deletes = 'a'\nmessage = 'Keep {path}.'",
    );
    assert_eq!(world.refusal(&shell("rm b")), Some(Ask));
    assert_eq!(reason(&mut world, &shell("rm a")).unwrap(), "hookwright (hard): Keep a.");
}

#[test]
fn a_failed_command_is_quoted_by_its_end() {
    let output: String = (1..=100).map(|number| format!("line {number}\n")).collect();
    let mut world = Fake {
        result: finished(false, &output),
        ..Fake::rule("refuses", "when.runs = 'git commit'\nrun = 'lint'")
    };
    let reason = reason(&mut world, &shell("git commit")).unwrap();
    assert!(
        reason.contains("`lint` failed")
            && reason.ends_with("line 100")
            && !reason.contains("line 60\n")
    );
    world.result = finished(true, "");
    assert_eq!(world.send(&shell("git commit")), Default::default());
}

#[test]
fn a_broken_command_denies_a_call_but_holds_no_turn() {
    let broken = Some(JobResult::Broken("could not start".into()));
    let mut guard = Fake { result: broken.clone(), ..Fake::rule("refuses", "run = 'guard'") };
    assert_eq!(guard.refusal(&shell("ls")), Some(Deny));
    let decision = Fake { result: broken, ..done_gate() }.send(&event(Event::Stop));
    assert_eq!(decision.objection, None);
    assert!(decision.warnings[0].contains("could not start"));
}

#[test]
fn the_stop_gate_varies_its_message_and_then_lets_go() {
    let (mut world, stop) = (done_gate(), event(Event::Stop));
    let mut reasons = Vec::new();
    while let Some(reason) = reason(&mut world, &stop) {
        assert!(reason.contains("1 failed") && !reasons.contains(&reason));
        // As Gemini CLI and Copilot CLI do. It must not count as a new turn.
        world.send(&prompt(&reason));
        reasons.push(reason);
    }
    assert_eq!(reasons.len(), 3);
    assert!(world.send(&stop).warnings[0].contains("ends after 3 refusals"));
    world.send(&prompt("Try again."));
    assert_eq!(reason(&mut world, &stop).as_ref(), reasons.first());
}

#[test]
fn the_stop_gate_holds_no_idle_or_waiting_turn() {
    let stop = event(Event::Stop);
    let waiting =
        Action { last_message: Some("I am waiting for your go-ahead.".into()), ..stop.clone() };
    assert_eq!(done_gate().send(&waiting), Default::default());
    assert_eq!(Fake { changed: vec!["README.md"], ..done_gate() }.send(&stop), Default::default());
    assert_eq!(Fake::rule("refuses", "on = 'Stop'").send(&stop), Default::default());
}
