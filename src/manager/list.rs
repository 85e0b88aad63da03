//! The overview as text, for a pipe or a script's reader.

use std::io::{self, Write};

use super::{Note, Overview, Row, State};
use crate::doctor::Severity;
use crate::terminal::{BAD, CAUTION, FAINT, GOOD, STRONG, one_line};

pub fn write(overview: &Overview, out: &mut impl Write) -> io::Result<()> {
    if overview.hooks.is_empty() {
        writeln!(out, "No agent has a hook here. `hookwright hooks add` adds one.\n")?;
    }
    for rows in [&overview.hooks, &overview.rules] {
        for (at, group) in rows.chunk_by(|a, b| a.group == b.group).enumerate() {
            let is_first = at == 0 && (overview.hooks.is_empty() || group[0].verdict.is_none());
            writeln!(
                out,
                "{}{STRONG}{}{STRONG:#}",
                if is_first { "" } else { "\n" },
                one_line(&group[0].group)
            )?;
            write_group(group, out)?;
        }
    }
    if !overview.problems.is_empty() {
        writeln!(out, "\n{STRONG}Problems{STRONG:#}")?;
    }
    overview.problems.iter().try_for_each(|note| write_note(note, "  ", out))?;
    overview.notice.iter().try_for_each(|notice| writeln!(out, "\n{CAUTION}{notice}{CAUTION:#}"))
}

fn write_group(rows: &[Row], out: &mut impl Write) -> io::Result<()> {
    let cells = |row: &Row| {
        [row.state.name(), &row.id, &row.short_event(), &row.scope()]
            .map(|cell| one_line(cell).into_owned())
    };
    let widest = |column: usize| {
        rows.iter().map(|row| cells(row)[column].chars().count()).max().unwrap_or_default()
    };
    let [states, ids, events, scopes] = [0, 1, 2, 3].map(widest);
    for row in rows {
        let style = match row.state {
            State::On => GOOD,
            State::Off => FAINT,
            State::Untrusted => CAUTION,
        };
        let ([state, id, event, scope], states) = (cells(row), states.max(3));
        write!(
            out,
            "  {style}{state:states$}{style:#}  {id:ids$}  {event:events$}  {scope:scopes$}  "
        )?;
        write!(out, "{}", one_line(&row.summary))?;
        let marks = [
            row.is_detached.then(|| "async".to_owned()),
            Some(row.last()).filter(|it| !it.is_empty()),
        ];
        marks.iter().flatten().try_for_each(|mark| write!(out, "  {FAINT}({mark}){FAINT:#}"))?;
        writeln!(out)?;
        row.trouble().iter().try_for_each(|note| write_note(note, "       ", out))?;
        if let Some(reason) = &row.read_only {
            writeln!(out, "       {FAINT}read-only: {}{FAINT:#}", one_line(reason))?;
        }
    }
    Ok(())
}

fn write_note(note: &Note, indent: &str, out: &mut impl Write) -> io::Result<()> {
    let style = if note.severity == Severity::Error { BAD } else { CAUTION };
    let (message, place) = (one_line(&note.message), one_line(&note.place));
    writeln!(
        out,
        "{indent}{style}{}{style:#}: {message}  {FAINT}({place}){FAINT:#}",
        note.code.name()
    )
}
