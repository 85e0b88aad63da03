//! What keeps an agent from calling this hookwright.

use hookwright_rules::Event;

use super::installation::{Build, Installation};
use crate::agents::codex::trust::{Records, Standing};
use crate::agents::{Agent, Scope};
use crate::doctor::{Code, Finding};
use crate::places::Places;
use crate::probe;
use crate::rulebook::Rulebook;

pub fn check(places: &Places, all: &[Installation], book: &Rulebook) -> Vec<Finding> {
    let mut findings = Vec::from_iter(not_installed(places, all));
    findings.extend(probe::left_behind(places).map(left_probe));
    for it in all {
        let checks = [program(it, places), wrong_agent(it), codex_trust(it, places)];
        findings.extend(checks.into_iter().flatten());
    }
    for same_agent in
        Agent::ALL.map(|agent| Vec::from_iter(all.iter().filter(|it| it.agent == agent)))
    {
        findings.extend(missing_events(&same_agent, book));
        findings.extend(twice(&same_agent, places));
    }
    findings
}

/// People who only check their own hooks need no hookwright, so this is a note.
fn not_installed(places: &Places, all: &[Installation]) -> Option<Finding> {
    let lacks_it =
        |agent: &Agent| agent.is_present(places) && all.iter().all(|it| it.agent != *agent);
    let agents: Vec<_> = Agent::ALL.into_iter().filter(lacks_it).collect();
    let titles: Vec<_> = agents.iter().map(|agent| agent.title()).collect();
    let (first, whom) = match agents.first() {
        Some(first) => (*first, titles.join(", ")),
        None if all.is_empty() => (Agent::Claude, "any agent".into()),
        None => return None,
    };
    let names: String = agents.iter().map(|agent| format!(" {agent}")).collect();
    let finding =
        Finding::new(Code::NotInstalled, &first.install_file(Scope::User, places).path, 1)
            .says(format!(
                "hookwright is not registered with {whom}, so its rules do not act there."
            ))
            .fix(format!("If you want them, run `hookwright install{names}`."));
    Some(finding.note())
}

fn left_probe(site: probe::Site) -> Finding {
    Finding::new(Code::ProbeLeft, &site.settings, 1)
        .says("A probe was killed and left its hook here. It records nothing, and slows each call.")
        .fix("Run `hookwright probe --clean`.")
        .warning()
}

fn program(it: &Installation, places: &Places) -> Option<Finding> {
    let (title, program) = (it.agent.title(), places.show(&it.program));
    let finding = it.finding(Code::OtherProgram).fix(it.reinstall());
    match it.build {
        Build::This => None,
        Build::Unknown => Some(
            it.finding(Code::CouldNotVerify)
                .note()
                .says(format!("Where {program} is depends on {title}'s environment."))
                .fix("Run `hookwright doctor --canary`."),
        ),
        Build::Other => Some(finding.warning().says(format!(
            "{title} calls {program}, which is not the build that you are running. \
             It may judge otherwise than `try` and `test` do."
        ))),
        Build::Missing => {
            Some(finding.says(format!("{program} is not installed, so no rule acts in {title}.")))
        }
    }
}

fn wrong_agent(it: &Installation) -> Option<Finding> {
    let mut named = it.entries.iter().filter_map(|entry| Some((entry, entry.ours.as_ref()?.agent)));
    let (entry, named) = named.find(|(_, named)| *named != it.agent)?;
    let finding = Finding::new(Code::WrongAgent, &it.file, entry.line).says(format!(
        "hookwright is called with `--agent {named}` by {}, whose events and answers differ.",
        it.agent.title()
    ));
    Some(finding.fix(it.reinstall()))
}

fn codex_trust(it: &Installation, places: &Places) -> Option<Finding> {
    let records = (it.agent == Agent::Codex).then(|| Records::open(places).ok())??;
    if it.scope == Scope::Project && !records.trusts_project(&places.root) {
        let finding = it.finding(Code::NotTrusted).warning();
        let finding = finding.says("Codex does not trust this project, so it skips this file.");
        return Some(finding.fix("Start `codex` here once, and trust the project."));
    }
    let skipped =
        it.entries.iter().filter(|entry| records.standing_of(entry) != Some(Standing::Trusted));
    let skipped: Vec<_> = skipped.collect();
    let events: Vec<_> = skipped.iter().map(|entry| entry.event.as_str()).collect();
    let finding = Finding::new(Code::NotTrusted, &it.file, skipped.first()?.line).says(format!(
        "Codex skips hookwright on {}: its config.toml does not record the entry as trusted and on.",
        if skipped.len() == it.entries.len() { "every event".into() } else { events.join(", ") }
    ));
    Some(finding.fix(it.reinstall()))
}

/// An entry written by hand often names one event only.
fn missing_events(same_agent: &[&Installation], book: &Rulebook) -> Option<Finding> {
    let first = same_agent.first()?;
    let has_rules = |event: &Event| book.in_force().any(|rule| rule.on.contains(event));
    let is_missing = |event: &Event| {
        first.agent.native_event(*event).is_some() && !same_agent.iter().any(|it| it.covers(*event))
    };
    let missing = Event::ALL.into_iter().filter(is_missing).filter(has_rules);
    let missing: Vec<_> = missing.map(Event::name).collect();
    let finding = first.finding(Code::NotInstalled).warning().says(format!(
        "hookwright is not registered for {}, so the rules for that do not act in {}.",
        missing.join(", "),
        first.agent.title()
    ));
    (!missing.is_empty()).then(|| finding.fix(first.reinstall()))
}

fn twice(same_agent: &[&Installation], places: &Places) -> Option<Finding> {
    let [first, second, ..] = same_agent else { return None };
    let (one, other) = (&first.entries[0], &second.entries[0]);
    let is_same = one.ours == other.ours && one.handler.command() == other.handler.command();
    let is_merged = first.agent.profile().merges_twins && is_same;
    let finding = second.finding(Code::RegisteredTwice).note().says(format!(
        "hookwright is registered in {} too, so {} has each event judged twice.",
        places.show(&first.file),
        first.agent.title()
    ));
    (!is_merged).then(|| finding.fix("If a rule's command must run only once, uninstall one."))
}
