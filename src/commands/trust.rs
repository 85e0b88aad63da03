//! `hookwright trust`: shows and records what the project's files would run, read, rewrite or loosen.

use std::io::{self, IsTerminal, Write};

use hookwright_rules::{Origin, Rule};
use serde::Serialize;
use serde_json::{Value, json};

use super::run::project_items;
use crate::cli::{Global, Status};
use crate::places::{Places, RULE_FILE};
use crate::rulebook::Rulebook;
use crate::terminal::{self, CAUTION, FAINT, GOOD, STRONG, count, one_line};
use crate::trust::{self, Item, Trust};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Do not ask before recording
    #[arg(short, long)]
    yes: bool,
    /// Only show the entries. Exits with 1 if any is not trusted
    #[arg(long, conflicts_with = "yes")]
    list: bool,
    /// Withdraw all trust from this project
    #[arg(long, conflicts_with_all = ["yes", "list"])]
    revoke: bool,
}

#[derive(Serialize)]
struct Row {
    source: String,
    name: String,
    /// The keys that make it do something.
    details: Vec<String>,
    trusted: bool,
    #[serde(skip)]
    item: Item,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    if args.revoke {
        trust::revoke_all(&places)?;
    }
    let mut rows = rows(&places)?;
    let waiting = rows.iter().filter(|row| !row.trusted).count();
    if !global.json {
        rows.iter().try_for_each(show)?;
    }
    let records =
        waiting > 0 && !args.list && !args.revoke && (args.yes || global.json || agrees(waiting)?);
    if records {
        trust::grant(&places, rows.iter().map(|row| row.item.clone()))?;
        rows.iter_mut().for_each(|row| row.trusted = true);
    }
    if global.json {
        terminal::print_json(&json!({ "entries": rows }))?;
    } else {
        writeln!(terminal::stdout(), "{}", summary(rows.len(), waiting, records))?;
    }
    Ok(if waiting == 0 || records || args.revoke { Status::Holds } else { Status::Fails })
}

fn rows(places: &Places) -> anyhow::Result<Vec<Row>> {
    let book = Rulebook::load_whole(places, false)?;
    let trust = Trust::load(places, false);
    let row = |source, name, details, item| Row {
        source,
        name,
        details,
        trusted: trust.covers(&item),
        item,
    };
    let rules = book
        .entries
        .iter()
        .filter(|entry| entry.origin == Origin::Project)
        .map(|entry| &entry.rule);
    let rules = rules.filter(|rule| rule.needs_trust()).map(|rule| {
        let events: Vec<_> = rule.on.iter().map(|event| event.name()).collect();
        let name = format!("{} {} on {}", rule.id, rule.verdict, events.join(", "));
        row(format!("{RULE_FILE}:{}", rule.line), name, details(rule), Item::rule(rule))
    });
    let off = (book.project_off.iter()).map(|(name, _)| {
        row(
            RULE_FILE.to_owned(),
            format!("switches off the built-in {name}"),
            Vec::new(),
            Item::off(name),
        )
    });
    let hooks = project_items(places)
        .into_iter()
        .map(|(entry, item)| row(entry.source, entry.summary, Vec::new(), item));
    let tested = crate::cases::trust_entries(&book.hooks, places).into_iter();
    let tested = tested.map(|(source, item)| row(source, item.name.clone(), Vec::new(), item));
    Ok(rules.chain(off).chain(hooks).chain(tested).collect())
}

fn details(rule: &Rule) -> Vec<String> {
    let keys: Value = serde_json::from_str(&rule.definition).unwrap_or_default();
    let keys = keys.as_object().into_iter().flatten();
    let telling = keys.filter(|(key, _)| !matches!(key.as_str(), "verdict" | "on" | "why"));
    telling.map(|(key, value)| format!("{key} = {value}")).collect()
}

fn show(row: &Row) -> io::Result<()> {
    let mut out = terminal::stdout();
    let (mark, style) = if row.trusted { ("trusted", GOOD) } else { ("new", CAUTION) };
    let (name, source) = (one_line(&row.name), one_line(&row.source));
    writeln!(
        out,
        "{style}{mark:<7}{style:#}  {STRONG}{name}{STRONG:#}  {FAINT}({source}){FAINT:#}"
    )?;
    row.details.iter().try_for_each(|detail| writeln!(out, "           {}", one_line(detail)))
}

/// Without a terminal, running the command is the consent.
fn agrees(waiting: usize) -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    terminal::confirm(&format!("\nLet {} act with your rights?", count(waiting, "new item")))
}

fn summary(total: usize, waiting: usize, recorded: bool) -> String {
    match waiting {
        _ if total == 0 => "Nothing in this project needs trust.".to_owned(),
        0 => "Everything is trusted already.".to_owned(),
        _ if recorded => {
            format!("Trusted {}. A change to one needs trust again.", count(waiting, "item"))
        }
        _ => format!("Skipped until trusted: {}.", count(waiting, "item")),
    }
}
