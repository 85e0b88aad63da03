//! One line of the list.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::text::{cell, safe, width};
use crate::doctor::Severity;
use crate::manager::{Note, Row, State};

const STATE: usize = 7;
const EVENT: usize = 17;
const LAST: usize = 8;

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Problem(&'a Note),
    Row(&'a Row),
}

impl<'a> Item<'a> {
    pub fn row(self) -> Option<&'a Row> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }

    pub fn group(self) -> &'a str {
        self.row().map_or("Problems", |row| &row.group)
    }

    pub fn title(self) -> String {
        match self {
            Self::Problem(note) => note.code.name().to_owned(),
            Self::Row(row) if row.verdict.is_some() => format!("{} · {}", row.id, row.state.name()),
            Self::Row(row) => format!("{} · {}", row.short_event(), row.state.name()),
        }
    }

    /// What is wrong comes first, and mere notes last.
    pub fn facts(self) -> Vec<(String, String)> {
        let row = match self {
            Self::Problem(note) => return note.facts().into(),
            Self::Row(row) => row,
        };
        let (notes, trouble): (Vec<_>, Vec<_>) =
            row.findings.iter().partition(|it| it.severity == Severity::Note);
        let facts = trouble.into_iter().flat_map(Note::facts).chain(row.facts());
        facts.chain(notes.into_iter().flat_map(Note::facts)).collect()
    }

    pub fn line(self, columns: usize) -> Line<'static> {
        match self {
            Self::Row(row) => row_line(row, columns),
            Self::Problem(note) => {
                let text = format!("{}: {}", note.place, note.message);
                Line::from_iter([mark(Some(note)), cell(&text, columns.saturating_sub(2))])
            }
        }
    }
}

pub fn headings(columns: usize) -> Line<'static> {
    let (scope, main) = flexible(columns);
    let cells = [
        ("", 2 + STATE),
        ("EVENT", EVENT),
        ("TOOL/VERDICT", scope + 1),
        ("COMMAND OR RULE", main),
        ("    LAST", LAST),
    ];
    Line::from_iter(cells.map(|(text, columns)| cell(text, columns))).dim()
}

/// The widths of the matcher or verdict, and of the command or rule.
fn flexible(columns: usize) -> (usize, usize) {
    let scope = (columns / 7).clamp(13, 24);
    (scope, columns.saturating_sub(2 + STATE + EVENT + scope + 1 + LAST))
}

fn row_line(row: &Row, columns: usize) -> Line<'static> {
    let (scope, main) = flexible(columns);
    let state = match row.state {
        State::On => cell("● on", STATE).green(),
        State::Off => cell("○ off", STATE),
        State::Untrusted => cell("◌ skip", STATE).yellow(),
    };
    let (what, aside) = match row.verdict {
        Some(_) => (row.id.clone(), row.summary.as_str()),
        None if row.read_only.is_some() => (row.brief(), "read-only"),
        None => (row.brief(), if row.is_detached { "async" } else { "" }),
    };
    // A rule's reason gets what room is left, and a hook's tag is always shown.
    let reserved = if row.verdict.is_some() || aside.is_empty() { 0 } else { aside.len() + 2 };
    let lead = (width(&safe(&what).content) + 2).min(main.saturating_sub(reserved));
    let aside = if main - lead < 7 { "" } else { aside };
    let line = Line::from_iter([
        mark(row.trouble()),
        state,
        cell(&row.short_event(), EVENT - 1),
        " ".into(),
        cell(&row.scope(), scope).cyan(),
        " ".into(),
        cell(&what, lead),
        cell(&format!("{}{aside}", if reserved > 0 { " " } else { "" }), main - lead).dim(),
        format!("{:>LAST$}", row.last()).dim(),
    ]);
    if row.enabled { line } else { line.dim() }
}

fn mark(note: Option<&Note>) -> Span<'static> {
    match note.map(|note| note.severity) {
        Some(Severity::Error) => "! ".red().bold(),
        Some(_) => "! ".yellow().bold(),
        None => "  ".into(),
    }
}
