//! The inventory as a person reads it.

use std::io::{self, Write};

use anstyle::Style;
use hookwright_rules::{Origin, Verdict};

use super::table::{Column, HEADING};
use super::{Inventory, Item, Note};
use crate::rulebook::Standing;
use crate::terminal::{BAD, CAUTION, FAINT, GOOD, STRONG, count, one_line};

/// Longer cells push the rest of their line along, and not the whole column.
const MAX_PADDING: usize = 44;
const LINE_WIDTH: usize = 100;

pub fn list(out: &mut impl Write, inventory: &Inventory) -> io::Result<()> {
    let of = |scope| inventory.rows.iter().filter(|item| item.scope == scope).collect::<Vec<_>>();
    section(out, "This project", &of(Origin::Project))?;
    section(out, "Personal (never written or checked)", &of(Origin::Personal))?;
    built_in(out, &of(Origin::Pack))?;
    loose_ends(out, inventory)
}

pub fn check(out: &mut impl Write, inventory: &Inventory) -> io::Result<()> {
    notes(out, (BAD, "✗"), &inventory.problems)?;
    loose_ends(out, inventory)?;
    let (hooks, faults) = (count(inventory.of_project().len(), "hook"), inventory.problems.len());
    let advice = "Run `hookwright inventory --write`.";
    match inventory.file.as_deref().map(one_line) {
        Some(file) if faults > 0 && !inventory.has_table => {
            let lack = format!("{file} has no table with a Hook column under \"{HEADING}\"");
            writeln!(out, "{BAD}FAILED{BAD:#}: {lack}. {advice}")
        }
        Some(file) if faults > 0 => {
            writeln!(
                out,
                "{BAD}FAILED{BAD:#}: {file} lacks a sound row for {faults} of {hooks}. {advice}"
            )
        }
        None if faults > 0 => {
            writeln!(
                out,
                "{BAD}FAILED{BAD:#}: no Markdown file has the heading \"{HEADING}\". {advice}"
            )
        }
        _ if !inventory.could_not_verify.is_empty() => {
            writeln!(out, "{CAUTION}COULD NOT VERIFY{CAUTION:#}: not every hook could be listed")
        }
        Some(file) => writeln!(out, "{GOOD}ok{GOOD:#}: {file} has the project's {hooks}"),
        None => writeln!(out, "{GOOD}ok{GOOD:#}: the project has no rules or hooks of its own"),
    }
}

pub fn written(out: &mut impl Write, inventory: &Inventory) -> io::Result<()> {
    let hooks = count(inventory.of_project().len(), "hook");
    match inventory.file.as_deref().map(one_line) {
        Some(file) if inventory.written => writeln!(out, "Wrote {hooks} to {file}.")?,
        Some(file) => writeln!(out, "{file} is up to date.")?,
        None => writeln!(out, "The project has no rules or hooks of its own to write down.")?,
    }
    notes(out, (CAUTION, "to do:"), &inventory.problems)?;
    loose_ends(out, inventory)
}

fn loose_ends(out: &mut impl Write, inventory: &Inventory) -> io::Result<()> {
    notes(out, (FAINT, "note:"), &inventory.advice)?;
    notes(out, (CAUTION, "?"), &inventory.could_not_verify)
}

fn notes(out: &mut impl Write, (style, mark): (Style, &str), notes: &[Note]) -> io::Result<()> {
    notes.iter().try_for_each(|Note { file, line, message }| {
        writeln!(out, "{style}{mark}{style:#} {}:{line}: {}", one_line(file), one_line(message))
    })
}

/// Rule, the reason, stands on a line of its own under Does.
fn section(out: &mut impl Write, title: &str, items: &[&Item]) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let cells = |item: &&Item| {
        let (event, verdict) =
            (item.event_cell().replace('`', ""), item.verdict.map_or("?", Verdict::name));
        [&marked(&item.name(), item), &event, verdict, &item.does, &item.rule]
            .map(|it| one_line(it).into_owned())
    };
    let header = Column::ALL.map(|column| column.title().to_owned());
    let rows: Vec<_> = [header].into_iter().chain(items.iter().map(cells)).collect();
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(|at| width(at).min(MAX_PADDING));
    writeln!(out, "{STRONG}{title}{STRONG:#}")?;
    for (at, [hook, event, verdict, does, rule]) in rows.iter().enumerate() {
        let start = format!("  {hook:a$}  {event:b$}  {verdict:c$}  {does}");
        match at {
            0 => writeln!(out, "{FAINT}{start}, and the {rule} behind it{FAINT:#}")?,
            _ if rule.is_empty() => writeln!(out, "{start}")?,
            _ => writeln!(out, "{start}\n{:1$}{FAINT}{rule}{FAINT:#}", "", a + b + c + 8)?,
        }
    }
    writeln!(out)
}

fn built_in(out: &mut impl Write, items: &[&Item]) -> io::Result<()> {
    writeln!(out, "{STRONG}Built in{STRONG:#}")?;
    let pack = |item: &Item| item.hook.split('.').next().map(str::to_owned);
    for rules in items.chunk_by(|a, b| pack(a) == pack(b)) {
        let mut line = String::new();
        for name in rules.iter().map(|item| marked(&item.hook, item)) {
            if line.len() + name.len() > LINE_WIDTH {
                writeln!(out, "{}", std::mem::take(&mut line))?;
            }
            line.extend(["  ", &name]);
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn marked(name: &str, item: &Item) -> String {
    match item.standing {
        Standing::Active => name.to_owned(),
        Standing::Off => format!("{name} (off)"),
        Standing::Untrusted => format!("{name} (untrusted)"),
    }
}
