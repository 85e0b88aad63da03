//! Cheap tests that must pass before a rule can act, so that most rules are never even decoded.

use hookwright_shell::Access;
use serde::{Deserialize, Serialize};

use super::compile::{command_patterns, path_conditions, text_patterns};
use super::subject::Kinds;
use crate::Rule;
use crate::patterns::{CommandPattern, PathPatterns, TextPattern};
use crate::scene::{Scene, TextSource};

#[derive(Debug, Serialize, Deserialize)]
pub enum Trigger {
    Tool(Vec<String>),
    Runs(Vec<CommandPattern>),
    /// Some command runs another's output.
    Evaluates,
    Path(Kinds, PathPatterns),
    /// Some command writes text that the line spells out.
    Content,
    Text(TextSource, Vec<Vec<u8>>),
}

impl Trigger {
    pub fn all_of(rule: &Rule) -> Vec<Self> {
        let mut triggers = Self::of_steps(rule);
        for (source, patterns) in text_patterns(&rule.when) {
            let literals: Option<Vec<_>> = patterns.iter().map(TextPattern::literals).collect();
            triggers.extend(literals.map(|literals| Self::Text(source, literals.concat())));
        }
        triggers
    }

    /// Those on tools, commands and paths, which are quick to make.
    pub fn of_steps(rule: &Rule) -> Vec<Self> {
        let when = &rule.when;
        let mut triggers = Vec::new();
        if !when.tool.is_empty() {
            triggers.push(Self::Tool(when.tool.to_vec()));
        }
        if let Some(patterns) = commands_needed(rule) {
            triggers.push(Self::Runs(command_patterns(&patterns)));
        }
        if !when.evaluates.is_empty() {
            triggers.push(Self::Evaluates);
        }
        if !when.content.is_empty()
            || when.secrets == Some(true) && *rule.on == [crate::Event::PreToolUse]
        {
            triggers.push(Self::Content);
        }
        let main_path = path_conditions(when).next();
        triggers
            .extend(main_path.map(|(kinds, globs)| Self::Path(kinds, PathPatterns::new(globs))));
        triggers
    }

    pub fn passes(&self, scene: &Scene<'_>) -> bool {
        match self {
            Self::Tool(globs) => scene.tool_matches(globs),
            Self::Runs(patterns) => scene
                .commands()
                .iter()
                .any(|command| CommandPattern::any_matches(patterns, command)),
            Self::Evaluates => scene.commands().iter().any(|command| !command.evaluates.is_empty()),
            Self::Path(kinds, patterns) => {
                let may_match = |access: &Access| {
                    Scene::covers_contents(access) || scene.access_matches(patterns, access)
                };
                scene.accesses().filter(|access| kinds.include(access.kind)).any(may_match)
            }
            Self::Content => scene.accesses().any(|access| access.content.is_some()),
            Self::Text(source, literals) => scene.mentions(source, literals),
        }
    }
}

fn commands_needed(rule: &Rule) -> Option<Vec<String>> {
    if !rule.when.runs.is_empty() {
        Some(rule.when.runs.to_vec())
    } else if !rule.when.pushes.is_empty() {
        Some(vec!["git push".to_owned()])
    } else if !rule.replace.is_empty() && rule.set.is_empty() {
        let program = |words: &String| crate::verdicts::replaced_program(words).map(str::to_owned);
        rule.replace.keys().map(program).collect()
    } else {
        None
    }
}
