//! Puts each change to the rules as the tool call that would have made it.

use std::collections::HashSet;

use hookwright_rules::{Action, Event, Firing, Rule, RuleSet, ToolCall, decide, secrets};
use serde_json::json;

use super::addition::Addition;
use super::blobs::Blobs;
use super::changes::{Change, Kind};
use super::world::{Committed, Looks, Setting};
use super::{Finding, Report, Skip};

/// No agent has this name, so an `unless.agent` excuses no commit.
const AGENT: &str = "gate";
const MAX_LINES: usize = 10;

/// The rules of today, or those that only the starting commit has.
pub struct Group {
    rules: RuleSet,
    /// The commit's name.
    from: Option<String>,
    looks: Looks,
}

impl Group {
    /// A command gets the files as they are now, new ones included. `exists` asks what was there.
    pub fn split(rules: &[Rule], from: Option<&str>) -> [Self; 2] {
        let looks_of = |rule: &Rule| match rule.when.exists.or(rule.unless.exists) {
            None if starts_something(rule) => Looks::After,
            _ => Looks::Before,
        };
        [Looks::Before, Looks::After].map(|looks| Self {
            rules: RuleSet::new(rules.iter().filter(|rule| looks_of(rule) == looks)),
            from: from.map(str::to_owned),
            looks,
        })
    }

    /// Its rules that only look for credentials.
    pub fn about_credentials(&self) -> Self {
        let only_looks = |rule: &&Rule| rule.when.secrets == Some(true) && !starts_something(rule);
        let rules = RuleSet::new(self.rules.iter().filter(only_looks));
        Self { rules, from: self.from.clone(), looks: self.looks }
    }
}

pub struct Judge<'a> {
    setting: &'a Setting<'a>,
    blobs: &'a Blobs,
    report: &'a mut Report,
    /// Each is reported once, though it is in the range's net change and in one of its commits.
    credentials: HashSet<String>,
}

impl<'a> Judge<'a> {
    pub fn new(setting: &'a Setting<'a>, blobs: &'a Blobs, report: &'a mut Report) -> Self {
        Self { setting, blobs, report, credentials: HashSet::new() }
    }

    /// Of a file that cannot be read, the path is still judged.
    pub fn file(&mut self, groups: &[Group], change: &Change) {
        let file = self.setting.places.show(&change.path);
        let (before, after) = self.texts(change).unwrap_or_else(|error| {
            self.report.skip(Skip::new(&file, error));
            Default::default()
        });
        let mut addition = Addition::between(&before, &after);
        if change.commit.is_some() {
            addition.credentials.retain(|it| !self.credentials.contains(it.value));
            if addition.credentials.is_empty() {
                return;
            }
        }
        let action = self.action(Event::PreToolUse, Some(call(change, &addition.text)));
        let earlier = before.first().map_or("", String::as_str);
        for (rule, finding) in self.refusals(groups, &action, Some((change, earlier))) {
            let mut finding =
                Finding { file: Some(masked(&file)), commit: change.commit.clone(), ..finding };
            if rule.when.secrets == Some(true) {
                // The rules saw an old credential on a line that changed otherwise.
                if addition.credentials.is_empty() {
                    continue;
                }
                self.credentials.extend(addition.credentials.iter().map(|it| it.value.to_owned()));
                let named = addition.credentials.iter().take(MAX_LINES);
                (finding.lines, finding.credentials) = named.map(|it| (it.line, it.kind)).unzip();
            } else if !rule.when.content.is_empty() && !starts_something(rule) {
                finding.lines = self.offending_lines(rule, change, &addition, earlier);
            }
            self.report.findings.push(finding);
        }
    }

    /// The changes together, as the end of a turn.
    pub fn whole(&mut self, groups: &[Group]) {
        let action = self.action(Event::Stop, None);
        let refusals = self.refusals(groups, &action, None);
        self.report.findings.extend(refusals.into_iter().map(|(_, finding)| finding));
    }

    fn texts(&self, change: &Change) -> anyhow::Result<(Vec<String>, String)> {
        let before = change.before.iter().map(|blob| self.blobs.text(blob));
        let after = change.after.as_ref().map(|blob| self.blobs.text(blob)).transpose()?;
        Ok((before.collect::<Result<_, _>>()?, after.unwrap_or_default()))
    }

    fn action(&self, event: Event, tool: Option<ToolCall>) -> Action {
        Action { tool, ..Action::new(event, AGENT, &self.setting.places.root) }
    }

    /// One per rule, even if both of its forms refuse.
    fn refusals<'g>(
        &mut self,
        groups: &'g [Group],
        action: &Action,
        file: Option<(&Change, &str)>,
    ) -> Vec<(&'g Rule, Finding)> {
        let mut refusals: Vec<(&Rule, Finding)> = Vec::new();
        for Group { rules, from, looks } in groups {
            let world = Committed::new(self.setting, action, file, *looks);
            let decision = decide(rules, action, &world);
            for id in &decision.unknown {
                self.report.skip(Skip::new(id, world.doubt_about(id)));
            }
            for Firing { rule: id, message, .. } in decision.fired {
                let is_repeat = refusals.iter().any(|(rule, _)| rule.id == id);
                let rule = rules.iter().find(|rule| rule.id == id && !is_repeat);
                let message = masked(&message.unwrap_or_default());
                let finding = Finding { rule: id, message, from: from.clone(), ..<_>::default() };
                refusals.extend(rule.map(|rule| (rule, finding)));
            }
        }
        refusals
    }

    /// The new lines that break `rule` on their own.
    fn offending_lines(
        &self,
        rule: &Rule,
        change: &Change,
        addition: &Addition<'_>,
        earlier: &str,
    ) -> Vec<usize> {
        let rules = RuleSet::new([rule]);
        let offends = |(_, line): &&(usize, &str)| {
            let action = self.action(Event::PreToolUse, Some(call(change, line)));
            let world =
                Committed::new(self.setting, &action, Some((change, earlier)), Looks::Before);
            decide(&rules, &action, &world).objection.is_some()
        };
        addition.lines.iter().filter(offends).take(MAX_LINES).map(|line| line.0).collect()
    }
}

fn call(change: &Change, text: &str) -> ToolCall {
    let path = change.path.to_string_lossy();
    match change.kind {
        Kind::Added => ToolCall::new("Write", json!({ "file_path": path, "content": text })),
        Kind::Modified => ToolCall::new(
            "Edit",
            json!({ "file_path": path, "old_string": "", "new_string": text }),
        ),
        Kind::Deleted => ToolCall::new("Delete", json!({ "file_path": path })),
    }
}

fn starts_something(rule: &Rule) -> bool {
    rule.run.is_some() || rule.script.is_some()
}

fn masked(text: &str) -> String {
    secrets::mask(text).into_owned()
}
