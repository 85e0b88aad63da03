//! The tables in `docs/agents.md`, which come from the tables in the code.

use hookwright::agents::{Ability, Agent, NativeEvent};
use hookwright_rules::Event;

use crate::support::assert_generated;

const PAGE: &str = include_str!("../../../docs/agents.md");

fn table(corner: &str, rows: impl IntoIterator<Item = (String, [String; 6])>) -> String {
    let head = (corner.to_owned(), Agent::ALL.map(|agent| agent.title().to_owned()));
    let rule = ("---".to_owned(), Agent::ALL.map(|_| "---".to_owned()));
    let line =
        |(first, cells): (String, [String; 6])| format!("| {first} | {} |\n", cells.join(" | "));
    [head, rule].into_iter().chain(rows).map(line).collect()
}

fn word(ability: &Ability) -> &'static str {
    match ability {
        Ability::Refuse => "refuse",
        Ability::Ask => "ask",
        Ability::Rewrite => "rewrite",
        Ability::Mask => "mask",
        Ability::Inform => "inform",
        Ability::InformLater => "inform later",
        Ability::Warn => "warn",
    }
}

fn abilities(row: Option<&NativeEvent>) -> String {
    match row.map(|row| row.abilities) {
        None => "no event".into(),
        Some([]) => "observe".into(),
        Some(abilities) => abilities.iter().map(word).collect::<Vec<_>>().join(", "),
    }
}

/// The agent's event for a tool call that failed, which may be its usual one.
fn failure(agent: Agent) -> Option<&'static NativeEvent> {
    agent.profile().events.iter().rfind(|row| row.event == Event::PostToolUse)
}

fn support() -> String {
    let version = |agent: Agent| agent.profile().tested_version.unwrap_or("**not run**").to_owned();
    let mut rows = vec![("Tested client".to_owned(), Agent::ALL.map(version))];
    for event in Event::ALL {
        rows.push((
            event.to_string(),
            Agent::ALL.map(|agent| abilities(agent.native_event(event))),
        ));
        if event == Event::PostToolUse {
            rows.push((
                format!("{event}, tool error"),
                Agent::ALL.map(|agent| abilities(failure(agent))),
            ));
        }
    }
    table("", rows)
}

fn tools() -> String {
    let natives = |agent: Agent, name: &str| {
        let own =
            agent.tool_names().filter(|tool| tool.1 == name).map(|tool| format!("`{}`", tool.0));
        match agent {
            Agent::Claude if name != "apply_patch" => format!("`{name}`"),
            _ => own.collect::<Vec<_>>().join(", "),
        }
    };
    let names =
        ["Bash", "Read", "Write", "Edit", "apply_patch", "Grep", "Glob", "WebFetch", "Agent"];
    table(
        "In a rule",
        names.map(|name| (format!("`{name}`"), Agent::ALL.map(|agent| natives(agent, name)))),
    )
}

fn fill(page: &str, name: &str, table: &str) -> String {
    let start = format!("<!-- generated: {name} -->\n");
    let (before, rest) = page.split_once(&start).unwrap();
    format!("{before}{start}{table}{}", &rest[rest.find("<!-- end -->").unwrap()..])
}

#[test]
fn the_page_on_agents_is_up_to_date() {
    assert_generated(
        "docs/agents.md",
        &fill(&fill(PAGE, "support", &support()), "tools", &tools()),
    );
}
