//! `hookwright log`.

mod stats;

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use hookwright_rules::{nearest, packs};
use jiff::Timestamp;

use crate::agents::Agent;
use crate::cli::{Global, Status};
use crate::journal::{self, Entry, Outcome};
use crate::places::Places;
use crate::terminal::{self, ACCENT, BAD, CAUTION, FAINT, one_line, shortened};
use crate::time;

const SHOWN_BY_DEFAULT: usize = 50;
const SHOWN_BEFORE_FOLLOWING: usize = 10;
const POLL: Duration = Duration::from_millis(200);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only where these rules or packs acted
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    rule: Vec<String>,
    /// Only where some rule acted
    #[arg(long)]
    fired: bool,
    /// Only these decisions
    #[arg(long, value_delimiter = ',')]
    decision: Vec<Outcome>,
    /// Only these agents
    #[arg(long, value_delimiter = ',')]
    agent: Vec<Agent>,
    /// Only the session with this id, or this start of one
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only since then: 90m, 7d, 2027-01-31
    #[arg(long, value_name = "TIME", value_parser = time::parse)]
    since: Option<Timestamp>,
    /// Only before then
    #[arg(long, value_name = "TIME", value_parser = time::parse)]
    until: Option<Timestamp>,
    /// Every project, not just this one
    #[arg(long)]
    all_projects: bool,
    /// Show the last N entries [default: 50, or all with --json]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// Keep showing new entries; with --json, one object a line
    #[arg(long, short)]
    follow: bool,
    /// Per rule: how often it fired, how often the call was sent again, and the time taken
    #[arg(long, conflicts_with_all = ["follow", "limit"])]
    stats: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    if args.follow {
        args.follow(&places, global.json)?;
    } else if args.stats {
        let entries = journal::read(&places).map(|entry| (args.selects(&entry, &places), entry));
        let stats = stats::Stats::of(entries, |id| args.names(id));
        if global.json {
            terminal::print_json(&stats)?
        } else {
            stats.write(&mut terminal::stdout())?
        }
    } else {
        args.list(&places, global.json)?;
    }
    Ok(Status::Holds)
}

impl Args {
    fn selects(&self, entry: &Entry, places: &Places) -> bool {
        let needs_rule = self.fired || !self.rule.is_empty();
        (self.all_projects || Path::new(&entry.project) == places.root)
            && (!needs_rule || entry.rules.iter().any(|id| self.names(id)))
            && (self.decision.is_empty() || self.decision.contains(&entry.decision))
            && (self.agent.is_empty() || self.agent.iter().any(|agent| agent.name() == entry.agent))
            && self.session.as_ref().is_none_or(|id| entry.session.starts_with(id))
            && self.since.is_none_or(|since| entry.time >= since)
            && self.until.is_none_or(|until| entry.time < until)
    }

    fn names(&self, id: &str) -> bool {
        self.rule.is_empty() || self.rule.iter().any(|name| packs::covers(name, id))
    }

    fn list(&self, places: &Places, json: bool) -> anyhow::Result<()> {
        let limit = self.limit.unwrap_or(if json { usize::MAX } else { SHOWN_BY_DEFAULT });
        let (entries, total) =
            last(journal::read(places).filter(|it| self.selects(it, places)), limit);
        if json {
            return terminal::print_json(&entries);
        }
        let mut out = terminal::stdout();
        if total == 0 {
            writeln!(out, "{}", self.emptiness(places))?;
        } else if total > entries.len() {
            writeln!(
                out,
                "{FAINT}The last {} of {total} entries. --limit shows more.{FAINT:#}",
                entries.len()
            )?;
        }
        Ok(entries.iter().try_for_each(|entry| self.write(entry, &mut out))?)
    }

    fn emptiness(&self, places: &Places) -> String {
        if journal::files(places).is_empty() {
            let advice = "`hookwright doctor` checks the set-up.";
            return format!("The journal is empty: no agent has called hookwright. {advice}");
        }
        let ids: BTreeSet<_> = journal::read(places).flat_map(|entry| entry.rules).collect();
        let unseen = self.rule.iter().filter(|name| !ids.iter().any(|id| packs::covers(name, id)));
        match unseen.filter_map(|name| nearest(name, ids.iter().map(String::as_str))).next() {
            Some(id) => format!("No entries match. Did you mean `--rule {}`?", one_line(id)),
            None => "No entries match. Other projects' entries need --all-projects.".to_owned(),
        }
    }

    fn follow(&self, places: &Places, json: bool) -> anyhow::Result<()> {
        let mut tail = journal::Tail::default();
        let mut limit = self.limit.unwrap_or(SHOWN_BEFORE_FOLLOWING);
        let mut out = terminal::stdout();
        loop {
            let news = tail.news(places).filter(|entry| self.selects(entry, places));
            for entry in last(news, std::mem::replace(&mut limit, usize::MAX)).0 {
                if json {
                    writeln!(out, "{}", serde_json::to_string(&entry)?)?;
                } else {
                    self.write(&entry, &mut out)?;
                }
            }
            std::thread::sleep(POLL);
        }
    }

    fn write(&self, entry: &Entry, out: &mut impl Write) -> io::Result<()> {
        let time = time::local(entry.time).strftime("%m-%d %H:%M:%S");
        let session: String = one_line(&entry.session).chars().take(8).collect();
        write!(
            out,
            "{FAINT}{time}  {:8} {session:8} {:>8}{FAINT:#}  ",
            one_line(&entry.agent),
            millis(entry.micros)
        )?;
        let (style, decision) = match entry.decision {
            Outcome::Deny => (BAD, entry.decision.name()),
            Outcome::None => (FAINT, "-"),
            other => (CAUTION, other.name()),
        };
        write!(out, "{style}{decision:7}{style:#}  {}", entry.event)?;
        for part in entry.tool.iter().chain(&entry.subject) {
            write!(out, " {}", shortened(part, 80))?;
        }
        if !entry.rules.is_empty() {
            write!(out, "  {ACCENT}[{}]{ACCENT:#}", one_line(&entry.rules.join(", ")))?;
        }
        if self.all_projects {
            write!(out, "  {FAINT}{}{FAINT:#}", one_line(&entry.project))?;
        }
        writeln!(out)
    }
}

/// The last few entries, and how many there were in all.
fn last(entries: impl Iterator<Item = Entry>, limit: usize) -> (VecDeque<Entry>, usize) {
    let (mut kept, mut total) = (VecDeque::new(), 0);
    for entry in entries {
        total += 1;
        kept.push_back(entry);
        if kept.len() > limit {
            kept.pop_front();
        }
    }
    (kept, total)
}

fn millis(micros: u64) -> String {
    format!("{:.1} ms", micros as f64 / 1000.0)
}
