//! The report in a terminal.

use std::io::{self, Write};

use super::Report;
use super::outline::{Block, Chart, Note, Table, sections};
use crate::terminal::{ACCENT, CAUTION, FAINT, STRONG, one_line, shortened};

const WIDTH: usize = 100;
const WIDEST_CELL: usize = 48;
const BAR_WIDTH: usize = 30;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let style = if report.verified { STRONG } else { CAUTION };
    for (index, section) in sections(report).into_iter().enumerate() {
        writeln!(out, "{}{style}{}{style:#}", if index == 0 { "" } else { "\n" }, section.title)?;
        for block in section.blocks {
            match block {
                Block::Text(text) => writeln!(out, "{}", wrapped(&text, "  "))?,
                Block::Warning(text) => {
                    writeln!(out, "{CAUTION}{}{CAUTION:#}", wrapped(&text, "  "))?
                }
                Block::Table(rows) => table(&rows, out)?,
                Block::Chart(bars) => chart(&bars, out)?,
            }
        }
    }
    Ok(())
}

fn table(table: &Table, out: &mut impl Write) -> io::Result<()> {
    let width = |column: usize| {
        let cells = table.rows.iter().map(|row| row.cells[column].chars().count());
        cells.fold(table.headings[column].len(), usize::max).min(WIDEST_CELL)
    };
    let widths: Vec<_> = (0..table.headings.len()).map(width).collect();
    let line = |cells: Vec<&str>| -> String {
        let pad = |(column, (cell, &width)): (usize, (&str, &usize))| match shortened(cell, width) {
            cell if column < table.words => format!("  {cell:<width$}"),
            cell => format!("  {cell:>width$}"),
        };
        cells.into_iter().zip(&widths).enumerate().map(pad).collect()
    };
    writeln!(out, "{FAINT}{}{FAINT:#}", line(table.headings.to_vec()))?;
    for row in &table.rows {
        writeln!(out, "{}", line(row.cells.iter().map(String::as_str).collect()))?;
        for note in &row.notes {
            match note {
                Note::Fact(text) => writeln!(out, "{}", wrapped(text, "    "))?,
                Note::Advice(text) => {
                    writeln!(out, "{CAUTION}{}{CAUTION:#}", wrapped(text, "    "))?
                }
                Note::Example(source, text) => {
                    let text = shortened(text, WIDTH - 5 - source.len());
                    writeln!(out, "    {FAINT}{source}{FAINT:#} {ACCENT}{text}{ACCENT:#}")?;
                }
            }
        }
    }
    Ok(())
}

fn chart(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "  {}: {}", chart.title, chart.summary)?;
    for (label, length, figures) in chart.scaled(BAR_WIDTH as u64) {
        let bar = "█".repeat(length as usize);
        writeln!(out, "    {label:>13} {ACCENT}{bar:BAR_WIDTH$}{ACCENT:#} {figures}")?;
    }
    Ok(())
}

fn wrapped(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(text).split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}
