//! Settings files that their agent cannot load as they were meant.

use super::nearest;
use crate::agents::Agent;
use crate::discovery::{Discovery, Document, Fault, Member, Problem, Source, SourceKind};
use crate::doctor::{Code, Finding, Repair, among, hook, mentions};

/// How many of the hooks that are lost with a file are named.
const NAMED: usize = 5;

pub fn check(found: &Discovery) -> Vec<Finding> {
    let problems = found.problems.iter().filter_map(|problem| finding(problem, found));
    let keys = found.documents.iter().filter_map(|it| {
        foreign_key(it, found)
            .or_else(|| wrong_permissions(it, found))
            .or_else(|| misplaced_hooks(it))
    });
    problems.chain(keys).collect()
}

/// The sentence for a file that is rejected as a whole.
pub fn whole_file_lost(source: &Source, found: &Discovery) -> String {
    let lost = found.active().filter(|entry| entry.source == *source);
    let mut names: Vec<_> = lost.map(|entry| format!("`{}`", hook::name(entry))).collect();
    names.dedup();
    let more = names.len().saturating_sub(NAMED);
    names.truncate(NAMED);
    names.extend((more > 0).then(|| format!("{more} more")));
    match names.is_empty() {
        true => format!("{} drops the whole file.", source.reader()),
        false => format!(
            "{} drops the whole file, so none of its hooks run: {}.",
            source.reader(),
            names.join(", ")
        ),
    }
}

/// The sentence for an entry under `event` that breaks the schema.
pub fn entry_lost(source: &Source, event: &str, found: &Discovery) -> String {
    let is_fatal = match (source.agent, source.kind) {
        (Agent::Claude, SourceKind::Settings) => among("PreToolUse PermissionRequest", event),
        (agent, _) => agent == Agent::Codex,
    };
    if is_fatal { whole_file_lost(source, found) } else { format!("{} skips it.", source.reader()) }
}

fn finding(Problem { source, line, fault }: &Problem, found: &Discovery) -> Option<Finding> {
    let at = |code| Finding::new(code, &source.path, *line);
    let whole = || format!("The file {fault}. {}", whole_file_lost(source, found));
    let entry = |event: &str| format!("The file {fault}. {}", entry_lost(source, event, found));
    Some(match fault {
        Fault::Unreadable(_) => {
            at(Code::InvalidFile).says(whole()).fix("Save it as UTF-8, and make it readable.")
        }
        Fault::Syntax(_) => at(Code::InvalidFile).says(whole()).fix("Correct the syntax here."),
        Fault::ByteOrderMark if tolerates(source, "a byte-order mark") => return None,
        Fault::ByteOrderMark => at(Code::InvalidFile)
            .says(whole())
            .fix("Save it as plain UTF-8.")
            .repair(Repair::DropByteOrderMark),
        Fault::LooseJson(liberty) if tolerates(source, liberty) => return None,
        Fault::LooseJson(liberty) => {
            let repair = (liberty == "a trailing comma").then_some(Repair::DropTrailingCommas);
            at(Code::InvalidFile).says(whole()).fix("Remove it.").repair(repair)
        }
        Fault::DuplicateKey { .. } => at(Code::DuplicateKey)
            .says(format!("The file {fault}. What stands in the first is never loaded."))
            .fix("Merge the two into one."),
        Fault::EventOutsideHooks(event) => at(Code::EventOutsideHooks)
            .says(format!("The file {fault}, so its hooks never run."))
            .fix(format!(r#"Wrap it: {{"hooks": {{"{event}": […]}}}}."#)),
        Fault::HandlerOutsideGroup(event) => at(Code::HandlerOutsideGroup).says(entry(event)).fix(
            r#"Wrap it in a group: {"matcher": …, "hooks": [{"type": "command", "command": …}]}."#,
        ),
        Fault::GroupInFlatList(_) if source.agent != Agent::Cursor => return None,
        Fault::GroupInFlatList(event) => at(Code::InvalidEntry)
            .says(entry(event))
            .fix("Put the handlers directly in the event's list."),
        Fault::WrongShape { event, expected, .. } => at(Code::InvalidEntry)
            .says(
                event
                    .as_deref()
                    .map_or_else(|| format!("The file {fault}, so none of its hooks run."), entry),
            )
            .fix(format!("Make it {expected}.")),
    })
}

fn tolerates(source: &Source, liberty: &str) -> bool {
    // How strict Cursor's reader is has not been measured.
    source.kind == SourceKind::Waibee
        || source.agent == Agent::Cursor
        || liberty == "a comment" && source.agent.profile().json.comments
}

fn foreign_key(Document { source, root }: &Document, found: &Discovery) -> Option<Finding> {
    let mut members =
        root.members().iter().filter(|_| source.agent == Agent::Codex && source.is_json());
    let foreign = members.find(|member| !among("hooks description", &member.key))?;
    Some(
        Finding::new(Code::InvalidFile, &source.path, foreign.line)
            .says(format!(
                "\"{}\" is not a key that Codex accepts here. {}",
                foreign.key,
                whole_file_lost(source, found)
            ))
            .fix(r#"Keep only "hooks" and "description" at the top."#),
    )
}

/// A table of events under a misspelt key, or one level too deep.
fn misplaced_hooks(Document { source, root }: &Document) -> Option<Finding> {
    let is_misspelt = |it: &&Member| {
        it.key != "hooks" && !it.key.starts_with('_') && nearest(&it.key, ["hooks"]).is_some()
    };
    let nested = root
        .members()
        .iter()
        .filter(|it| it.key != "hooks" && it.key.chars().all(char::is_alphabetic));
    let nested = nested
        .filter(|it| !mentions(&it.key, "disable|park"))
        .filter_map(|it| it.node.member("hooks"));
    let holds_events =
        |it: &&Member| source.agent.event_names().any(|event| it.node.get(event).is_some());
    let table = root.members().iter().filter(is_misspelt).chain(nested).find(holds_events)?;
    Some(
        Finding::new(Code::EventOutsideHooks, &source.path, table.line)
            .says(format!(
                "{} looks only under \"hooks\" at the top of the file, so these hooks never run.",
                source.reader()
            ))
            .fix("Move the events there."),
    )
}

fn wrong_permissions(Document { source, root }: &Document, found: &Discovery) -> Option<Finding> {
    let is_claudes = (source.agent, source.kind) == (Agent::Claude, SourceKind::Settings);
    let mut lists = root.get("permissions").filter(|_| is_claudes)?.members().iter();
    let wrong = lists.find(|it| among("allow ask deny", &it.key) && !it.node.is_list())?;
    Some(
        Finding::new(Code::InvalidFile, &source.path, wrong.line)
            .says(format!(
                "`permissions.{}` is not a list. {}",
                wrong.key,
                whole_file_lost(source, found)
            ))
            .fix("Put it in square brackets."),
    )
}
