//! Which row of a table stands for which item, and what the rows lack.

use std::collections::HashMap;

use hookwright_rules::Verdict;

use super::Item;
use super::naming::mentions;
use super::table::{Column, Line, Table};

/// For each item, the index of its row. A row stands for several items only on different events.
pub fn pair(items: &[&Item], table: &Table) -> Vec<Option<usize>> {
    let names: Vec<_> =
        table.rows.iter().map(|row| table.shown(row, Column::Hook).unwrap_or_default()).collect();
    let mut by_name = HashMap::<&str, Vec<usize>>::new();
    names.iter().enumerate().for_each(|(at, name)| by_name.entry(name).or_default().push(at));

    let mut rows = vec![None; items.len()];
    let mut users = vec![Vec::<&Item>::new(); names.len()];
    // The surest matches go first, so that a loose one cannot take another item's row.
    for (is_exact, needs_event) in [(true, true), (false, true), (true, false), (false, false)] {
        for (&item, row) in items.iter().zip(&mut rows).filter(|(_, row)| row.is_none()) {
            let is_free = |at: &usize| match needs_event {
                true => {
                    let shares = |other: &&Item| other.events != item.events && alike(item, other);
                    users[*at].iter().all(shares) && has_events(item, table, &table.rows[*at])
                }
                false => users[*at].is_empty(),
            };
            *row = match is_exact {
                true => by_name.get(&*item.name()).into_iter().flatten().copied().find(is_free),
                false => (0..names.len()).filter(|&at| calls(names[at], item)).find(is_free),
            };
            row.iter().for_each(|&at| users[at].push(item));
        }
    }
    rows
}

/// Why `row` does not do for `item`.
pub fn fault(item: &Item, table: &Table, row: &Line) -> Option<String> {
    if !has_events(item, table, row) {
        return Some(format!("has a row, but not for {}", item.events.join(" and ")));
    }
    match (verdict_in(table, row), item.verdict) {
        (Some(written), Some(real)) if written != real => {
            Some(format!("{real}, but its row says that it {written}"))
        }
        (Some(_), _) => None,
        (None, _) => {
            let verdicts = Verdict::ALL.map(Verdict::name).join(", ");
            Some(format!("needs one of these as its Verdict: {verdicts}"))
        }
    }
}

/// The first word of the cell. More may follow: "refuses (asks)".
pub fn verdict_in(table: &Table, row: &Line) -> Option<Verdict> {
    let mut words = table.shown(row, Column::Verdict)?.split(|c: char| !c.is_alphabetic());
    let word = words.find(|word| !word.is_empty())?;
    Verdict::ALL.into_iter().find(|verdict| word.eq_ignore_ascii_case(verdict.name()))
}

pub fn has_events(item: &Item, table: &Table, row: &Line) -> bool {
    table.shown(row, Column::Event).is_none_or(|cell| {
        item.events.iter().all(|event| mentions(&cell.to_lowercase(), &event.to_lowercase()))
    })
}

fn alike(item: &Item, other: &Item) -> bool {
    item.name() == other.name() || item.aliases.iter().any(|it| other.aliases.contains(it))
}

/// Whether a person's name for a hook fits: its id, or the end of its script's path. A bare word
/// counts only at the start, since `format` or `notify` may occur in any name.
fn calls(cell: &str, item: &Item) -> bool {
    let words = cell.split([' ', ',', '(', ')']).map(|word| word.trim_start_matches("./"));
    let mut words = words.enumerate().filter(|(at, word)| *at == 0 || word.contains(['.', '/']));
    let ends_with = |path: &str, end| path.strip_suffix(end).is_some_and(|it| it.ends_with('/'));
    words.any(|(_, word)| {
        let fits = |name: &String| name == word || ends_with(name, word);
        !word.is_empty() && item.aliases.iter().chain([&item.hook]).any(fits)
    })
}
