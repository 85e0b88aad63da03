use hookwright_rules::Refusal::Deny;
use hookwright_rules::{Effect, Event, Memory};
use serde_json::json;

use crate::support::*;

#[test]
fn injected_text_comes_from_the_message_a_file_and_a_command() {
    let rule =
        || Fake::rule("injects", "message = 'Notes:'\nfile = 'RULES.md'\nrun = 'git status'");
    let start = event(Event::SessionStart);
    let mut world = Fake { result: finished(true, "clean\n"), ..rule().with_files(&["RULES.md"]) };
    assert_eq!(world.send(&start).context, ["Notes:\nBe brief.\nclean"]);
    let without_file = Fake { result: finished(true, ""), ..rule() }.send(&start);
    assert!(
        without_file.context.is_empty()
            && without_file.warnings[0].contains("RULES.md cannot be read")
    );
}

#[test]
fn an_observer_runs_once_per_file_and_speaks_only_on_failure() {
    let mut world = Fake {
        result: finished(true, "fine"),
        ..Fake::rule("observes", "when.writes = '*.py'\nrun = 'lint {path}'")
    };
    let action = after(shell("touch a.py ./-b.py c.txt; rm gone.py"), json!(""));
    assert!(world.send(&action).context.is_empty());
    assert_eq!(
        world.jobs.take().iter().map(|job| job.env[0].1.as_str()).collect::<Vec<_>>(),
        ["a.py", "./-b.py"]
    );
    world.result = finished(false, "E1\n");
    let decision = world.send(&action);
    assert!(decision.context[0].ends_with("failed:\nE1\nE1") && decision.objection.is_none());
}

#[test]
fn on_stop_an_observer_gets_the_files_that_remain_and_tells_the_person() {
    let rule = || {
        Fake::rule("observes", "when.changed = '*.rs'\nrun = 'fmt {files}'").with_files(&["a.rs"])
    };
    let mut world =
        Fake { changed: vec!["a.rs", "gone.rs"], result: finished(false, ""), ..rule() };
    let decision = world.send(&event(Event::Stop));
    assert_eq!((decision.context.len(), decision.warnings.len()), (0, 1));
    assert_eq!(world.jobs.take()[0].args, ["a.rs"]);
    assert_eq!(
        Fake { changed: vec!["gone.rs"], ..rule() }.send(&event(Event::Stop)),
        Default::default()
    );
}

#[test]
fn detached_commands_and_notifications_are_left_to_the_caller() {
    let mut world = Fake::new(
        "[rules.a]\nverdict = 'observes'\non = 'Stop'\nrun = 'x'\nasync = true\n\
         [rules.b]\nverdict = 'warns'\non = 'Stop'\nmessage = 'Done in {event.cwd}.'\nnotify = true",
    );
    let decision = world.send(&event(Event::Stop));
    assert!(
        matches!(&decision.effects[..], [Effect::Detach(_), Effect::Notify(text)] if text == "Done in /h/p.")
    );
    assert!(world.jobs.take().is_empty());
}

#[test]
fn once_holds_for_a_turn_or_a_session() {
    for (once, expected) in [("turn", [1, 0, 1]), ("session", [1, 0, 0])] {
        let mut world =
            Fake::rule("nudges", &format!("when.runs = 'ls'\nmessage = 'x'\nonce = '{once}'"));
        let mut heard = [0; 3];
        for (call, heard) in heard.iter_mut().enumerate() {
            if call == 2 {
                world.send(&prompt("next"));
            }
            *heard = world.send(&shell("ls")).context.len();
        }
        assert_eq!(heard, expected);
    }
}

#[test]
fn a_marker_arms_another_rule() {
    let mut world = Fake::new(
        "[rules.a]\nverdict = 'arms'\nwhen.prompt = '^/review'\nmarker = 'review'\n\
         [rules.b]\nverdict = 'refuses'\nwhen.marker = 'review'\nwhen.writes = '**'",
    );
    assert_eq!(world.refusal(&write("a", "")), None);
    let armed = world.send(&prompt("/review this"));
    assert!(armed.context.is_empty() && armed.warnings.is_empty());
    assert_eq!(world.refusal(&write("a", "")), Some(Deny));
}

#[test]
fn a_session_knows_what_it_made_or_read_but_not_what_it_moved_or_was_denied() {
    let mut world = Fake::rule("refuses", "when.runs = 'false'").with_files(&["old", "other"]);
    for line in
        ["cat old > new", "mv other moved", "touch denied; false", "gen -o other --output=out"]
    {
        world.send(&shell(line));
    }
    world.memories.sort_by_key(|memory| format!("{memory:?}"));
    assert_eq!(
        world.memories,
        [
            Memory::Created("/h/p/new".into()),
            Memory::Created("/h/p/out".into()),
            Memory::Read("/h/p/old".into())
        ]
    );
}

#[test]
fn a_logged_command_is_one_line_of_plain_text() {
    let mut world = Fake::rule("observes", "on = 'PreToolUse'\nlog = 'commands.log'");
    let effects = world.send(&shell("echo \x1b[2J\r\nls")).effects;
    let is_plain = |effect: &Effect| matches!(effect, Effect::Log { line, .. } if line == r"echo \u{1b}[2J\r\nls");
    assert!(effects.iter().any(is_plain), "{effects:?}");
}
