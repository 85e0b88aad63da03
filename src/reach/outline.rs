//! The report as a person reads it. The terminal and the page show the same outline.

use indicatif::{DecimalBytes, HumanCount};
use jiff::Timestamp;

use super::distribution::Distribution;
use super::refusals::{Answers, PATIENCE};
use super::report::{Report, RuleReport};
use super::tally::{Example, FileRoutes};
use crate::agents::Agent;
use crate::terminal::count;

pub struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Text(String),
    Warning(String),
    Table(Table),
    Chart(Chart),
}

pub struct Table {
    pub headings: &'static [&'static str],
    /// How many columns hold words. Those after them hold numbers.
    pub words: usize,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub cells: Vec<String>,
    pub notes: Vec<Note>,
}

pub enum Note {
    Fact(String),
    /// Where it is from, and the person's or the agent's own text.
    Example(String, String),
    Advice(String),
}

pub struct Chart {
    pub title: &'static str,
    pub summary: String,
    pub bars: Vec<(String, u64)>,
}

impl Chart {
    /// Each bar's label, its length out of `width`, and its figures.
    pub fn scaled(&self, width: u64) -> impl Iterator<Item = (&str, u64, String)> {
        let counts = || self.bars.iter().map(|(_, count)| *count);
        let (most, total) = (counts().max().unwrap_or(0).max(1), counts().sum());
        let scale = move |count: u64| (count * width).div_ceil(most);
        self.bars.iter().map(move |(label, count)| (&**label, scale(*count), share(*count, total)))
    }
}

pub fn sections(report: &Report) -> Vec<Section> {
    let sections = if report.verified {
        vec![
            ("History", history(report)),
            ("Rules", rules(&report.rules)),
            ("Routes", routes(report)),
            ("Past refusals, by any hook", refusals(report)),
            ("Distributions", distributions(report)),
        ]
    } else {
        vec![("COULD NOT VERIFY", emptiness(report))]
    };
    sections.into_iter().map(|(title, blocks)| Section { title, blocks }).collect()
}

fn emptiness(report: &Report) -> Vec<Block> {
    let text = match report.since {
        Some(since) => {
            format!("No session has an event since {}. Try an earlier --since.", date(since))
        }
        None if report.transcripts > 0 => "The transcripts hold no events.".to_owned(),
        None => {
            "No transcripts were found. Name files or folders, or try --all-projects.".to_owned()
        }
    };
    [Block::Text(text)].into_iter().chain(omissions(report)).collect()
}

fn history(report: &Report) -> Vec<Block> {
    let title = |name| Agent::from_name(name).map_or(name, |agent| agent.title());
    let agents = list(report.agents.iter().map(|(name, sessions)| (title(name), *sessions)));
    let dates = match report.first.map(date).zip(report.last.map(date)) {
        Some((first, last)) if first == last => format!(" on {first}"),
        Some((first, last)) => format!(" from {first} to {last}"),
        None => String::new(),
    };
    let sessions = count(report.sessions as usize, "session");
    let transcripts = count(report.transcripts as usize, "transcript");
    let size = DecimalBytes(report.bytes);
    let events = list(report.events.iter().map(|(event, count)| (event.name(), *count)));
    let lines = [
        format!("{sessions}{dates}, in {transcripts} ({size}): {agents}."),
        format!("Events: {events}."),
    ];
    lines.into_iter().map(Block::Text).chain(omissions(report)).collect()
}

fn omissions(report: &Report) -> Vec<Block> {
    let skipped = report.skipped;
    let kinds = [
        ("cut off or damaged", skipped.damaged),
        ("unknown", skipped.unknown),
        ("too long", skipped.too_long),
    ];
    let lines = [
        ("Records skipped", list(kinds)),
        ("Records mended", list([("invalid Unicode", skipped.mended)])),
        ("Counted once", list([("repeats in resumed or copied sessions", report.repeated)])),
    ];
    let lines = lines.into_iter().filter(|(_, list)| !list.is_empty());
    let unreadable = report
        .unreadable
        .iter()
        .map(|file| format!("Could not read {}: {}.", file.path, file.reason));
    lines
        .map(|(what, list)| Block::Text(format!("{what}: {list}.")))
        .chain(unreadable.map(Block::Warning))
        .collect()
}

fn rules(rules: &[RuleReport]) -> Vec<Block> {
    let is_shown =
        |rule: &&RuleReport| !rule.built_in || rule.fired + rule.unknown > 0 || rules.len() == 1;
    let mut shown: Vec<_> = rules.iter().filter(is_shown).collect();
    shown.sort_by_key(|rule| (rule.built_in, std::cmp::Reverse(rule.fired)));
    let mut blocks = Vec::new();
    if !shown.is_empty() {
        let headings =
            &["Rule", "Verdict", "Event", "Reached", "Fired", "Unknown", "/session", "/week"];
        blocks.push(Block::Table(Table {
            headings,
            words: 3,
            rows: shown.iter().copied().map(rule).collect(),
        }));
    }
    if shown.len() < rules.len() {
        let quiet = count(rules.len() - shown.len(), "built-in rule");
        blocks.push(Block::Text(format!("{quiet} would have stayed silent.")));
    }
    if shown.iter().any(|rule| rule.unknown > 0) {
        let text = "Unknown: neither fired nor passed. It hangs on a command, or on a fact that the past \
            does not hold, such as the state of git.";
        blocks.push(Block::Text(text.to_owned()));
    }
    blocks
}

fn rule(rule: &RuleReport) -> Row {
    let counts =
        [rule.reached, rule.fired, rule.unknown].map(|count| HumanCount(count).to_string());
    let rates = [format!("{:.2}", rule.per_session), format!("{:.1}", rule.per_week)];
    let events: Vec<_> = rule.on.iter().map(|event| event.name()).collect();
    let cells = [rule.id.clone(), rule.verdict.to_string(), events.join(", ")]
        .into_iter()
        .chain(counts)
        .chain(rates);
    let example = |outcome: &str, Example { time, agent, text, .. }: &Example| {
        Note::Example(
            format!("{outcome:7} {} {agent:8}", time.map(date).unwrap_or_default()),
            text.clone(),
        )
    };
    let mut notes = Vec::new();
    if rule.tools.len() > 1 {
        let tools = list(rule.tools.iter().map(|(tool, count)| (&**tool, *count)));
        notes.push(Note::Fact(format!("By tool: {tools}.")));
    }
    notes.extend(rule.examples.iter().map(|it| example("fired", it)));
    let room = 3usize.saturating_sub(rule.examples.len()).max(1);
    notes.extend(rule.unknown_examples.iter().take(room).map(|it| example("unknown", it)));
    notes.extend(rule.advice.iter().map(|advice| Note::Advice(advice.message.clone())));
    Row { cells: cells.collect(), notes }
}

fn routes(report: &Report) -> Vec<Block> {
    let files =
        |routes: &FileRoutes| vec![("file tool", routes.file_tool), ("shell", routes.shell)];
    let counts = &report.routes.prompts;
    let mut prompts = vec![
        ("typed", counts.typed),
        ("slash command", counts.slash_command),
        ("headless", counts.headless),
    ];
    prompts.extend((counts.unrecorded > 0).then_some(("not recorded", counts.unrecorded)));
    let charts = [
        ("Calls that write files", files(&report.routes.writes)),
        ("Calls that read files", files(&report.routes.reads)),
        ("Prompts", prompts),
    ];
    let chart = |(title, bars): (_, Vec<(&str, u64)>)| {
        let total: u64 = bars.iter().map(|(_, count)| count).sum();
        let bars =
            bars.into_iter().filter(|_| total > 0).map(|(label, count)| (label.to_owned(), count));
        let summary = if total == 0 { "none".to_owned() } else { HumanCount(total).to_string() };
        Block::Chart(Chart { title, summary, bars: bars.collect() })
    };
    charts.into_iter().map(chart).collect()
}

fn refusals(report: &Report) -> Vec<Block> {
    let all = report.refusals.answers;
    if all.total == 0 {
        return vec![Block::Text("None.".to_owned())];
    }
    let row = |reason: &str, Answers { total, sent_again, got_round, moved_on }| {
        let shares = [sent_again, got_round, moved_on].map(|count| share(count, total));
        let cells = [reason.to_owned(), HumanCount(total).to_string()].into_iter().chain(shares);
        Row { cells: cells.collect(), notes: Vec::new() }
    };
    let reasons = &report.refusals.reasons;
    let mut rows: Vec<_> = reasons.iter().map(|it| row(&it.reason, it.answers)).collect();
    rows.extend((reasons.len() > 1).then(|| row("All", all)));
    let headings = &["Reason", "Refused", "Sent again", "Got round", "Moved on"];
    let meaning = format!(
        "Got round: within {PATIENCE} calls, another call reached the same file or command."
    );
    let mut blocks = vec![Block::Table(Table { headings, words: 1, rows }), Block::Text(meaning)];
    if (all.sent_again + all.got_round) * 4 >= all.total {
        let text = "Where the agent comes back for the same thing, a rewrite saves the round trip.";
        blocks.push(Block::Warning(text.to_owned()));
    }
    blocks
}

fn distributions(report: &Report) -> Vec<Block> {
    let all = &report.distributions;
    let number = |value| HumanCount(value).to_string();
    vec![
        chart("Lines per read", &all.lines_per_read, number),
        chart("Context tokens at each prompt", &all.context_tokens, number),
        chart("Commands sent to the background", &all.background_ms, time),
        chart("Time in hooks", &all.hook_ms, time),
    ]
}

fn chart(title: &'static str, values: &Distribution, show: fn(u64) -> String) -> Block {
    let summary = match (values.median, values.p90, values.max) {
        (Some(median), Some(p90), Some(max)) => {
            format!("median {}, 9 in 10 up to {}, most {}", show(median), show(p90), show(max))
        }
        _ => "none recorded".to_owned(),
    };
    let bars =
        values.buckets.iter().map(|bucket| (format!("≤ {}", show(bucket.up_to)), bucket.count));
    Block::Chart(Chart { title, summary, bars: bars.collect() })
}

fn time(milliseconds: u64) -> String {
    match milliseconds {
        0..1000 => format!("{milliseconds} ms"),
        _ => format!("{} s", (milliseconds / 100) as f64 / 10.0),
    }
}

fn date(time: Timestamp) -> String {
    crate::time::local(time).date().to_string()
}

fn share(part: u64, whole: u64) -> String {
    format!("{} ({:.0}%)", HumanCount(part), 100.0 * part as f64 / whole.max(1) as f64)
}

/// "Bash 12, Edit 3", without the zeros.
fn list<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>) -> String {
    let counts = counts.into_iter().filter(|(_, count)| *count > 0);
    counts
        .map(|(name, count)| format!("{name} {}", HumanCount(count)))
        .collect::<Vec<_>>()
        .join(", ")
}
