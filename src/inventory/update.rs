//! Brings a table up to date. What people typed stays, and so does every byte around the table.

use super::markdown::{self, cell, is_typed, signed_cell};
use super::table::{Column, HEADING, Line, Table};
use super::{Item, pairing};

const NO_VERDICT: &str = "?";

/// `text` with a row for each of `items`. With `prunes`, a row that is left over goes, unless a
/// person has written in it.
pub fn updated(text: &str, items: &[&Item], prunes: bool) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let Some(table) = Table::find(text) else {
        let level = if text.trim().is_empty() { "#" } else { "##" };
        let text = format!("{}{level} {HEADING}{newline}", before_block(text, newline));
        let table = Table { span: text.len()..text.len(), ..Table::default() };
        return fill(&text, newline, table, items, prunes);
    };
    fill(text, newline, table, items, prunes)
}

fn fill(text: &str, newline: &str, mut table: Table, items: &[&Item], prunes: bool) -> String {
    let rows = pairing::pair(items, &table);
    add_missing_columns(&mut table);
    let mut users = vec![Vec::new(); table.rows.len()];
    let mut new = Vec::new();
    for (&item, row) in items.iter().zip(rows) {
        row.map_or(&mut new, |at| &mut users[at]).push(item);
    }
    let kept = table.rows.iter().zip(users).filter_map(|(row, users)| match users[..] {
        [] if prunes && is_untouched(&table, row) => None,
        [item] => Some(refreshed(&table, row, item)),
        _ => Some(row.source.clone()),
    });
    let added = new.into_iter().map(|item| refreshed(&table, &Line::default(), item));
    let lines =
        [table.header.source.clone(), table.ruler.clone()].into_iter().chain(kept).chain(added);
    let lines: String = lines.map(|line| format!("{}{line}{newline}", table.margin)).collect();

    let (before, after) = (&text[..table.span.start], &text[table.span.end..]);
    if text[table.span.clone()].lines().eq(lines.lines()) {
        return text.to_owned();
    }
    if table.exists() {
        let is_open_ended = !text[table.span].ends_with('\n');
        return [before, if is_open_ended { lines.trim_end() } else { &lines }, after].concat();
    }
    let gap = if after.is_empty() || after.starts_with(newline) { "" } else { newline };
    [&before_block(before, newline), &lines, gap, after].concat()
}

/// `text`, ending in the blank line that a new block needs before it.
fn before_block(text: &str, newline: &str) -> String {
    let has = if text.is_empty() {
        2
    } else {
        text.rsplit(newline).take_while(|it| it.is_empty()).count()
    };
    format!("{text}{}", newline.repeat(2_usize.saturating_sub(has)))
}

fn add_missing_columns(table: &mut Table) {
    for column in Column::ALL {
        if table.column(column).is_none() {
            let longer = |line: &str, more: &str| {
                markdown::line(&[markdown::cells(line), vec![more.to_owned()]].concat())
            };
            table.header.source = longer(&table.header.source, column.title());
            table.header.shown.push(column.title().to_owned());
            table.ruler = longer(&table.ruler, "---");
        }
    }
}

fn refreshed(table: &Table, row: &Line, item: &Item) -> String {
    let mut before = row.cells();
    before.resize(before.len().max(table.header.shown.len()), String::new());
    let mut cells = before.clone();
    for column in Column::ALL {
        let cell = &mut cells[table.column(column).expect("every column was added")];
        if let Some(text) = replacement(table, row, item, column, cell) {
            *cell = text;
        }
    }
    if cells == before { row.source.clone() } else { markdown::line(&cells) }
}

/// Event and Verdict must tell the truth. The other cells belong to whoever typed in them.
fn replacement(
    table: &Table,
    row: &Line,
    item: &Item,
    column: Column,
    old: &str,
) -> Option<String> {
    match column {
        Column::Hook => {
            let is_ours = is_untouched(table, row) && is_bare(old, &[]);
            (old.is_empty() || is_ours).then(|| cell(&item.hook_cell()))
        }
        Column::Event => (is_bare(old, &item.events) || !pairing::has_events(item, table, row))
            .then(|| cell(&item.event_cell())),
        Column::Verdict => match item.verdict {
            Some(real) => (pairing::verdict_in(table, row) != Some(real)).then(|| real.to_string()),
            None => old.is_empty().then(|| NO_VERDICT.to_owned()),
        },
        Column::Does => (!is_typed(old)).then(|| signed_cell(&item.does)),
        Column::Rule => (!is_typed(old)).then(|| signed_cell(&item.rule)),
    }
}

/// Whether `cell` holds no word outside code spans but these.
fn is_bare(cell: &str, words: &[String]) -> bool {
    let prose = cell.split('`').step_by(2).flat_map(|text| text.split([' ', ',', '(', ')']));
    prose.filter(|word| !word.is_empty()).all(|word| words.iter().any(|known| known == word))
}

/// Whether hookwright wrote the row, and nobody has added to it since.
fn is_untouched(table: &Table, row: &Line) -> bool {
    let facts = [Column::Hook, Column::Event, Column::Verdict].map(|column| table.column(column));
    let cells = row.cells().into_iter().enumerate();
    let texts = cells.filter(|(at, cell)| !facts.contains(&Some(*at)) && !cell.is_empty());
    let texts: Vec<_> = texts.map(|(_, cell)| cell).collect();
    !texts.is_empty() && !texts.iter().any(|cell| is_typed(cell))
}
