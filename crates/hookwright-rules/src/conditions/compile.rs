//! Turns the keys of `when` and `unless` into checks, the cheapest first.

use super::Matcher;
use super::check::Check;
use super::subject::{Kinds, Selection};
use crate::format::{Conditions, List};
use crate::patterns::{CommandPattern, PathPatterns, TextPattern, TextStyle};
use crate::scene::TextSource;
use crate::{Rule, Verdict};

/// The rank of a check by what it costs: nothing, a look at the disk, a regex, or starting git.
const FREE: u8 = 0;
const DISK: u8 = 1;
const SCAN: u8 = 2;
const GIT: u8 = 3;

impl Matcher {
    pub fn new(rule: &Rule) -> Self {
        let Rule { when, unless, .. } = rule;
        let main = path_conditions(when).next();
        let mut checks = Vec::new();
        for (conditions, wanted) in [(when, true), (unless, false)] {
            let mut add = |cost, check, holds: bool| checks.push((cost, check, holds == wanted));
            add_plain(conditions, rule.verdict, &mut add);
            // The main path condition is met by how subjects are selected.
            for (kinds, globs) in path_conditions(conditions).skip(usize::from(wanted)) {
                let sibling = main.is_some_and(|(main, _)| main.excludes(kinds));
                add(FREE, Check::Path { kinds, patterns: PathPatterns::new(globs), sibling }, true);
            }
        }
        if !when.changed.is_empty() || !unless.changed.is_empty() {
            let every_file = ["**".to_owned()];
            let wanted = PathPatterns::new(if when.changed.is_empty() {
                &every_file
            } else {
                &when.changed
            });
            checks.push((
                GIT,
                Check::Changed { wanted, excused: PathPatterns::new(&unless.changed) },
                true,
            ));
        }
        checks.sort_by_key(|(cost, ..)| *cost);
        let checks = checks.into_iter().map(|(_, check, wanted)| (check, wanted)).collect();
        Self { checks, selection: selection(rule) }
    }
}

fn selection(Rule { when, unless, .. }: &Rule) -> Selection {
    if let Some((kinds, globs)) = path_conditions(when).next() {
        let within_folders = when.within != Some(false) && unless.within != Some(true);
        return Selection::Matching { kinds, patterns: PathPatterns::new(globs), within_folders };
    }
    let mut kinds: Vec<_> = path_conditions(unless).map(|(kinds, _)| kinds).collect();
    let asks_of_paths =
        |it: &&Conditions| it.exists.is_some() || it.tracked.is_some() || !it.holds.is_empty();
    if kinds.is_empty() && [when, unless].iter().any(asks_of_paths) {
        kinds.push(Kinds::Touches);
    }
    if kinds.is_empty() {
        return Selection::Commands;
    }
    // A write can lose work or add text, whatever kinds of path `unless` excuses.
    let always_command = when.loses_work == Some(true);
    if always_command || when.secrets == Some(true) || !when.content.is_empty() {
        kinds.push(Kinds::Writes);
    }
    Selection::Paths { kinds, always_command }
}

fn add_plain(conditions: &Conditions, verdict: Verdict, add: &mut dyn FnMut(u8, Check, bool)) {
    type FromList = fn(&[String]) -> Check;
    let lists: [(u8, &List, FromList); 8] = [
        (FREE, &conditions.tool, |globs| Check::Tool(globs.to_vec())),
        (FREE, &conditions.agent, |globs| Check::Agent(globs.to_vec())),
        (FREE, &conditions.runs, |patterns| Check::Runs(command_patterns(patterns))),
        (FREE, &conditions.evaluates, |patterns| Check::Evaluates(command_patterns(patterns))),
        (DISK, &conditions.marker, |globs| Check::Marker(globs.to_vec())),
        (DISK, &conditions.branch, |globs| Check::Branch(globs.to_vec())),
        (SCAN, &conditions.holds, |patterns| {
            Check::Holds(patterns.iter().map(|it| TextPattern::new(it, TextStyle::Lines)).collect())
        }),
        (GIT, &conditions.pushes, |globs| Check::Pushes(globs.to_vec())),
    ];
    for (cost, list, check) in lists.into_iter().filter(|(_, list, _)| !list.is_empty()) {
        add(cost, check(list), true);
    }
    let by_shell = verdict != Verdict::Rewrites;
    let limits = [
        (FREE, conditions.prompt_under.map(Check::PromptUnder)),
        (SCAN, conditions.lines_over.map(|limit| Check::LinesOver { limit, by_shell })),
        (SCAN, conditions.context_over.map(Check::ContextOver)),
    ];
    for (cost, check) in limits {
        check.into_iter().for_each(|check| add(cost, check, true));
    }
    for (source, patterns) in text_patterns(conditions) {
        add(SCAN, Check::Text(source, patterns), true);
    }
    let switches = [
        (FREE, Check::Failed, conditions.failed),
        (FREE, Check::Background, conditions.background),
        (FREE, Check::Within, conditions.within),
        (DISK, Check::Exists, conditions.exists),
        (SCAN, Check::Secrets, conditions.secrets),
        (GIT, Check::Tracked, conditions.tracked),
        (GIT, Check::Reveals, conditions.reveals),
        (GIT, Check::LosesWork, conditions.loses_work),
    ];
    for (cost, check, holds) in switches {
        if let Some(holds) = holds {
            add(cost, check, holds);
        }
    }
}

pub(super) fn command_patterns(patterns: &[String]) -> Vec<CommandPattern> {
    patterns.iter().filter_map(|pattern| CommandPattern::parse(pattern)).collect()
}

/// The first is the rule's main one.
pub(super) fn path_conditions(conditions: &Conditions) -> impl Iterator<Item = (Kinds, &List)> {
    let Conditions { deletes, replaces, writes, touches, reads, .. } = conditions;
    [
        (Kinds::Deletes, deletes),
        (Kinds::Replaces, replaces),
        (Kinds::Writes, writes),
        (Kinds::Reads, reads),
        (Kinds::Touches, touches),
    ]
    .into_iter()
    .filter(|(_, globs)| !globs.is_empty())
}

pub(super) fn text_patterns(conditions: &Conditions) -> Vec<(TextSource, Vec<TextPattern>)> {
    let fixed = [
        (TextSource::Content, TextStyle::Lines, &conditions.content),
        (TextSource::Received, TextStyle::Plain, &conditions.receives),
        (TextSource::Prompt, TextStyle::AnyCase, &conditions.prompt),
        (TextSource::Output, TextStyle::Lines, &conditions.output),
        (TextSource::LastMessage, TextStyle::Plain, &conditions.last_message),
    ];
    type Named = fn(String) -> TextSource;
    let tables: [(Named, _); 3] = [
        (TextSource::Input, &conditions.input),
        (TextSource::Event, &conditions.event),
        (TextSource::Env, &conditions.env),
    ];
    let named = tables.into_iter().flat_map(|(source, table)| {
        table.iter().map(move |(name, list)| (source(name.clone()), TextStyle::Plain, list))
    });
    let used = fixed.into_iter().chain(named).filter(|(.., list)| !list.is_empty());
    used.map(|(source, style, list)| {
        (source, list.iter().map(|it| TextPattern::new(it, style)).collect())
    })
    .collect()
}
